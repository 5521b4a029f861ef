"""Writing a word with its ending: 使う, potential and negated, is 使えない."""

from enum import IntEnum, auto
from typing import NamedTuple


class Kind(IntEnum):
    NOUN = auto()
    ADVERB = auto()
    NA_ADJECTIVE = auto()
    I_ADJECTIVE = auto()
    GODAN = auto()
    ICHIDAN = auto()
    SURU = auto()
    KURU = auto()


VERBS = frozenset({Kind.GODAN, Kind.ICHIDAN, Kind.SURU, Kind.KURU})
ADJECTIVES = frozenset({Kind.NA_ADJECTIVE, Kind.I_ADJECTIVE})


class Ending(NamedTuple):
    """What a term keeps of the grammar that follows its word."""

    voice: str = ""  # "potential", "passive" or "forced" (待たされる)
    degree: str = ""  # にくい, やすい, がたい, すぎる or たい
    negation: str = ""  # ない, or a longer form such as がない or てもらえない


PLAIN = Ending()

U_ROW = "うくぐすつぬぶむる"
_A_ROW, _I_ROW, _E_ROW = (
    dict(zip(U_ROW, row, strict=True))
    for row in ("わかがさたなばまら", "いきぎしちにびみり", "えけげせてねべめれ")
)
_TE_FORMS = dict(
    zip(
        U_ROW,
        ["って", "いて", "いで", "して", "って", "んで", "んで", "んで", "って"],
        strict=True,
    )
)


def is_potential(lemma: str, normal: str) -> bool:
    """Sudachi gives 使える the normalised form 使う."""
    ending = _E_ROW.get(normal[-1:], "?") + "る"
    return lemma.endswith(ending) and not normal.endswith(ending)


def stem(word: str, kind: Kind, row: dict[str, str] = _I_ROW) -> str:
    """The form that takes にくい or すぎる, or with another row of the kana table, ない."""
    if kind is Kind.I_ADJECTIVE:
        is_yoi = word.endswith("いい") and not word.endswith("かわいい")
        return word[:-2] + "よ" if is_yoi else word[:-1]
    if kind not in VERBS:
        return word
    if kind is Kind.SURU:
        return word[:-2] + "し"
    return word[:-1] + (row.get(word[-1], word[-1]) if kind is Kind.GODAN else "")


def inflect(word: str, kind: Kind, ending: Ending) -> str:
    voice, degree, negation = ending
    if voice and kind in VERBS:
        word, kind = _with_voice(word, kind, voice), Kind.ICHIDAN
    if degree:
        word = stem(word, kind) + degree
        kind = Kind.ICHIDAN if degree == "すぎる" else Kind.I_ADJECTIVE
    if not negation:
        return word
    if kind is Kind.I_ADJECTIVE:
        return stem(word, kind) + "くない"
    if kind not in VERBS:
        return word + ("でない" if negation == "ない" else negation)
    if negation.startswith("て"):
        return _te_form(word, kind) + negation[1:]
    if negation == "きれない":
        return stem(word, kind) + negation
    return stem(word, kind, _A_ROW) + "ない"


def _with_voice(verb: str, kind: Kind, voice: str) -> str:
    if kind is Kind.SURU:
        return (
            verb[:-2] + {"potential": "できる", "passive": "される", "forced": "させられる"}[voice]
        )
    if kind is not Kind.GODAN:
        return verb[:-1] + ("させられる" if voice == "forced" else "られる")
    if voice == "potential":
        return stem(verb, kind, _E_ROW) + "る"
    forced = "せられる" if verb.endswith("す") else "される"
    return stem(verb, kind, _A_ROW) + (forced if voice == "forced" else "れる")


def _te_form(verb: str, kind: Kind) -> str:
    if kind is not Kind.GODAN:
        return stem(verb, kind) + "て"
    return verb[:-1] + (
        "って" if verb.endswith(("行く", "いく")) else _TE_FORMS.get(verb[-1], "て")
    )
