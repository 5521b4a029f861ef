"""Words to terms, phrases and aspects, under the user's lists.

Each depends on its own review alone. Beyond the examples in docs/terms.md:

- 清潔とは言えない gives 清潔でない. One negation reaches a whole list: 清潔でも快適でもない.
- Some negations deny nothing: 使えないことはない gives 使える, and 狭いかもしれない gives 狭い.
- A missing thing is also mentioned, a missing quality is not: 窓がない gives 窓 and 窓がない, but
  不満はない only 不満がない.
- 美味しい店が少ない denies 美味しい, and 安全とされる only quotes 安全, so neither is a term.
- A plain 使う, 見る or 買う is filler, as are adverbs of degree and time.
- Of nouns in hiragana, everyday ones are turned into kanji. An unknown one gives no term.
- Both sides of a phrase are terms of its review. Of nouns side by side, the last is the target.
- `keep_together` ignores width, case, spaces and hyphens, and brings back filler or a name.
  Addresses are removed before it applies, so Booking.com cannot be kept.
- A series drops stop words and names from the vocabulary of its earlier editions.
"""
