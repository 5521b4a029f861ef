"""One name in several scripts: 髙橋 and 高橋, or タカハシ, たかはし and Takahashi."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

NAME_LISTS = Path(__file__).parent

_VARIATION_SELECTORS = [*range(0xFE00, 0xFE0F), *range(0xE0100, 0xE01F0)]
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_LATIN = re.compile("[a-z]+")
# Applied in order, these give Hepburn, Kunrei and the names of the kana one spelling.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("i_y", "y"),  # キャ
        ("_tu(.)", r"\1\1"),  # ッ doubles the next consonant
        ("tch", "tty"),
        ("sh", "sy"),
        ("ch", "ty"),
        ("j|dy", "zy"),
        ("yi", "i"),
        ("tsu", "tu"),
        ("fu", "hu"),
        ("d(?=[iu])", "z"),
        ("m(?=[bpm])", "n"),
        ("oh(?![aiueoy])|o[ou]+", "o"),  # Satoh, Satou and Sato
        ("uu", "u"),
    ]
]


@cache
def name_words(key: str) -> frozenset[str]:
    """The words of a list of words.toml."""
    lists = tomllib.loads((NAME_LISTS / "words.toml").read_text(encoding="utf-8"))
    return frozenset(lists[key].split())


@cache
def name_list(file: str) -> frozenset[str]:
    """The words of a list that tools/name_lists.py has written."""
    lines = (NAME_LISTS / file).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def usual_kanji(word: str) -> str:
    """The word with each variant kanji in its usual form: 髙橋 gives 高橋."""
    return word.translate(_usual_forms())


def sound_of(word: str) -> str:
    """A word in kana or Latin letters, romanised in one way. Any other word gives ""."""
    if _KANA.fullmatch(word):
        sound = "".join(map(_romanised, word))
    else:
        sound = unicodedata.normalize("NFD", word.lower())
        sound = sound.replace("\u0304", "").replace("\u0302", "")  # ō and ô
        if not _LATIN.fullmatch(sound):
            return ""
    for pattern, replacement in _RESPELLINGS:
        sound = pattern.sub(replacement, sound)
    return sound


def sounds_like_name(word: str) -> bool:
    """Whether a word in kana or Latin letters is the reading of a Japanese name."""
    sound = sound_of(word)
    return bool(sound) and sound in name_list("sounds.txt")


def _romanised(kana: str) -> str:
    """Unicode calls カ "KATAKANA LETTER KA". A small kana is marked with an underscore."""
    if kana == "ー":
        return ""
    return unicodedata.name(kana).partition("LETTER ")[2].replace("SMALL ", "_").lower()


@cache
def _usual_forms() -> dict[int, str]:
    forms = {ord(variant): each[0] for each in name_words("variant_kanji") for variant in each[1:]}
    return forms | dict.fromkeys(_VARIATION_SELECTORS, "")
