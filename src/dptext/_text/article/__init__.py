"""The article's five keywords, and GiNZA's tagger.

Both methods start from the tokens tagged ADJ, ADV, INTJ, NOUN, PROPN or VERB, and from ja_ginza's
table of 20,000 vectors, which many words share. Both taggers get their tokens from Sudachi's core
dictionary in split mode C. A long review is tagged in pieces, but selection sees the whole of it.

`published` looks a vector up by surface form, so 狭かっ has none. It compares vector rows where the
article compares similarities, which differs only if two round to the same 32-bit similarity.

`corrected` looks a vector up by lemma, else normalised form, else surface form. It ranks distinct
lemmas by cosine similarity to the sum of the review's vectors. Words without a vector come last,
and ties go by code point. It leaves out names, HTML, addresses, prefixes such as お, verbs used as
auxiliaries (the いる of 待っている), symbols, emoji and kaomoji.
"""
