"""What the pages say, in each language.

Prose lives in the catalogue: the files `locales/*en.toml` and `locales/*ja.toml` of each package.
Code asks for a sentence by its dotted key, and gives the values of its `str.format` fields.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup, escape

from dptext._messages import Language as Language
from dptext._messages import catalogue as catalogue

# Controls, what XML cannot hold, and the marks that would make a line run backwards.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


@dataclass(frozen=True)
class Text:
    """Words in both languages, for when the reader's language is not known yet."""

    en: str
    ja: str

    @classmethod
    def of(cls, key: str, /, **fields: Any) -> "Text":
        """An entry of the catalogue, with its fields filled."""
        return cls(Wording("en")(key, **fields), Wording("ja")(key, **fields))

    def __getitem__(self, language: Language) -> str:
        return {"en": self.en, "ja": self.ja}[language]


@dataclass(frozen=True)
class Wording:
    """Speaks one language. With `say = Wording("ja")`:

    - `say("unit.author.counted", count=12)` is an entry of the catalogue, with its fields filled.
    - `say(text)` is the Japanese of a `Text`. The value of a field may be a `Text` too.
    - `say("{} authors", "{}人", 12)` gives both languages in place, as a template may.

    The result is plain text, unless a value is `Markup`. Then it is too, with the rest escaped.
    """

    language: Language = "en"
    # Entries that stand in for the catalogue's, such as a publisher's word for the unit.
    own_words: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __call__(self, words: str | Text, /, *values: Any, **fields: Any) -> str:
        if isinstance(words, str) and not values:
            entry = self.own_words.get(words, catalogue(self.language)[words])
            return self._fill(entry, (), fields)
        if isinstance(words, str):
            words, values = Text(words, values[0]), values[1:]
        if not values and not fields:
            return self._joined("", [words])  # not a pattern: a name from the data may hold braces
        return self._fill(words[self.language], values, fields)

    def listed(self, items: Iterable[Text | str]) -> str:
        """The items as a sentence lists them: a, b and c."""
        said = list(items)
        if len(said) < 2:
            return self._joined("", said)
        return self("list.ending", first=self._joined(self("list.comma"), said[:-1]), last=said[-1])

    def quoted(self, items: Iterable[Text | str]) -> str:
        """The same, with each item in quotation marks, which Japanese sets without commas."""
        said = [self("list.quoted", item=item) for item in items]
        return self._joined("", said) if self.language == "ja" else self.listed(said)

    def sentences(self, items: Iterable[str]) -> str:
        """One paragraph of the sentences that are not empty."""
        return self._joined(self("list.between_sentences"), [item for item in items if item])

    def _joined(self, separator: str, items: Sequence[Text | str]) -> str:
        return self._fill(separator.join(["{}"] * len(items)), items, {})

    def _fill(self, pattern: str, values: Sequence[Any], fields: Mapping[str, Any]) -> str:
        def spoken(value: Any) -> Any:
            return value[self.language] if isinstance(value, Text) else value

        if any(isinstance(value, Markup) for value in (*values, *fields.values())):
            pattern = escape(pattern)
        named = {name: spoken(value) for name, value in fields.items()}
        return pattern.format(*map(spoken, values), **named)


def one_line(text: str, longest: int | None = None) -> str:
    """The text without line breaks or controls, cut with an ellipsis if it is too long."""
    line = " ".join(UNPRINTABLE.sub(" ", text).split())
    return line if longest is None or len(line) <= longest else line[: longest - 1] + "…"


def text_width(text: str, size: float) -> float:
    """About how many pixels wide the text is, in a font of this size."""

    def ems(letter: str) -> float:
        if ord(letter) > 0x2FF or letter in "MWmw%@":
            return 1
        return 0.35 if letter in " .,:;()-fijlrtI" else 0.66

    return size * sum(map(ems, text))


def fitted(text: str, size: float, width: float) -> str:
    """The text on one line, cut with an ellipsis to fit so many pixels in a font of this size."""
    line = one_line(text, 200)
    while len(line) > 1 and text_width(line, size) > width:
        line = one_line(line, len(line) - 1)
    return line
