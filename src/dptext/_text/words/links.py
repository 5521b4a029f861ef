"""How a word leans on what follows it, as told by its particles and its form."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from dptext._text.words.inflection import U_ROW, VERBS, Kind


class Link(IntEnum):
    # A noun's:
    SUBJECT = auto()  # が
    TOPIC = auto()  # は
    ALSO = auto()  # も
    OF = auto()  # の
    AND = auto()  # と, や or a comma
    BARE = auto()  # no particle
    TOWARD = auto()  # に, から, まで
    OBJECT = auto()  # を
    ASIDE = auto()  # any other particle, or an adverb
    # A predicate's:
    MODIFIES = auto()  # 狭い部屋
    MANNER = auto()  # 早く届く
    GOES_ON = auto()  # 狭くて, 狭いし
    BUT = auto()  # 狭いが
    SUPPOSED = auto()  # no judgement: 広ければ, 広くしてほしい, 預かってくれた
    ENDS = auto()


NOUN_LINKS = frozenset(link for link in Link if link <= Link.ASIDE)

_PARTICLES = {
    link: re.compile(rf"(?:(?:など|等|だけ|と か|と も|自体) )*(?:{particles})(?:、 )*")
    for link, particles in {
        Link.SUBJECT: "が ",
        Link.TOPIC: "は |って ",
        Link.ALSO: "も ",
        Link.OF: "の ",
        Link.AND: "と |や |、 ",
        Link.BARE: "",
        Link.TOWARD: "(?:に|から|まで|へ) (?:は |も |が )?",
        Link.OBJECT: "を ",
    }.items()
}
_ONLY_PARTICLES = re.compile(
    r"(?:(?:で|に|と|へ|から|まで|より|は|も|の|だけ|など|しか|のみ|か|ほど|くらい|ずつ|、) )*"
)
_SUPPOSED = re.compile(r"(?<!\S)(?:(?:ば|なら|欲しい|\?) |です か |と (?:、 )*$)")
_FAVOUR = re.compile("(?:もらう|くれる) (?!.*ない )")
_GOES_ON = re.compile(r"(?<!\S)(?:て|で|\| し|ある) (?:、 )*$|^(?:ない )?(?:、 )+$")
_BUT = re.compile(r"\| (?:が|けれど|けど|けれども|ながら) (?:も )?(?:、 )*$")
_I_ADJECTIVES = ("形容詞", "接尾辞-形容詞的")


@lru_cache(maxsize=2**14)
def read_link(kind: Kind, grammar: str, last_tag: str, last_letter: str) -> Link:
    """`last_tag` and `last_letter` are those of the chunk's last token."""
    if kind is Kind.ADVERB and _ONLY_PARTICLES.fullmatch(grammar):
        return Link.ASIDE
    if kind is Kind.NA_ADJECTIVE and grammar in ("に ", "で ", "で 、 ", "、 ", ""):
        return Link.MANNER if grammar == "に " or last_tag == "副詞" else Link.GOES_ON
    if kind in (Kind.NOUN, Kind.NA_ADJECTIVE):
        for link, pattern in _PARTICLES.items():
            if pattern.fullmatch(grammar):
                return link
        if _ONLY_PARTICLES.fullmatch(grammar):
            return Link.ASIDE
    if _SUPPOSED.search(grammar) or (kind in VERBS and _FAVOUR.search(grammar)):
        return Link.SUPPOSED
    if grammar.endswith(("よう に ", "ほど ", "くらい ")):
        return Link.ASIDE
    if last_letter == "く" and last_tag.startswith(_I_ADJECTIVES):
        return Link.MANNER
    if _GOES_ON.search(grammar):
        return Link.GOES_ON
    if _BUT.search(grammar):
        return Link.BUT
    if last_tag.startswith("動詞") and last_letter not in U_ROW:
        return Link.GOES_ON
    is_polite = "です " in grammar or (last_tag == "助動詞" and last_letter in "すん")
    is_open = last_tag.startswith((*_I_ADJECTIVES, "動詞", "助動詞", "連体詞"))
    return Link.MODIFIES if is_open and not is_polite else Link.ENDS
