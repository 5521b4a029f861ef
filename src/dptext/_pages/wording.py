"""The one wording scheme: English and Japanese written side by side, and chosen by `say`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

Language = Literal["en", "ja"]

# Controls, and the marks that would make the rest of a line run backwards.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Text:
    """Words in both languages. Either may hold `str.format` fields."""

    en: str
    ja: str

    def __getitem__(self, language: Language) -> str:
        return {"en": self.en, "ja": self.ja}[language]


@dataclass(frozen=True)
class Wording:
    """`say = Wording("ja")`, then `say(TEXT, *values)` or `say("English", "日本語", *values)`."""

    language: Language = "en"

    def __call__(self, text: Text | str, *values: Any) -> str:
        if isinstance(text, str):
            text, values = Text(text, values[0]), values[1:]
        said = [value[self.language] if isinstance(value, Text) else value for value in values]
        # Without values there are no fields, so a name from the data may hold braces.
        return (
            self._fill(text[self.language], said)
            if said
            else self._fill("{}", [text[self.language]])
        )

    def _fill(self, pattern: str, values: list[Any]) -> str:
        return pattern.format(*values)

    def listed(self, items: Iterable[Text | str]) -> str:
        """The items as a sentence lists them: a, b and c."""
        said = list(items)
        gaps = max(len(said) - 1, 0)
        english = "{}, " * (gaps - 1) + "{} and " * bool(gaps) + "{}" * bool(said)
        return self(english, "、".join(["{}"] * len(said)), *said)

    def quoted(self, items: Iterable[str]) -> str:
        """The same, with each item in quotation marks, which Japanese sets without commas."""
        said = [self("“{}”", "「{}」", item) for item in items]
        return self._fill("{}" * len(said), said) if self.language == "ja" else self.listed(said)

    def sentences(self, items: Iterable[str]) -> str:
        said = [item for item in items if item]
        return self(" ".join(["{}"] * len(said)), "{}" * len(said), *said)


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(UNPRINTABLE.sub(" ", text).split())
    return line if longest is None or len(line) <= longest else line[: longest - 1] + "…"


UNIT = {"author": Text("author", "投稿者"), "review": Text("review", "レビュー")}
UNITS = {"author": Text("authors", "投稿者"), "review": Text("reviews", "レビュー")}
NUMBER_OF = {"author": Text("Authors", "投稿者数"), "review": Text("Reviews", "レビュー数")}
COUNTED = {"author": Text("{} authors", "{}人"), "review": Text("{} reviews", "{}件")}
