"""Write the two lists of Japanese names that dptext ships. Run it after upgrading the dictionary.

Usage: python tools/name_lists.py
"""

import json
import re
import textwrap

import numpy as np
from sudachipy import Dictionary

from dptext._text.names.spelling import NAME_LISTS, sound_of
from dptext._text.tokens.lexicon import find_rows
from dptext._text.tokens.morphemes import dictionary_tags
from dptext._text.tokens.table import NO_VECTOR
from dptext._text.tokens.vectors import load_vectors, model_folder

CREDIT = (
    "# tools/name_lists.py wrote this from SudachiDict (Works Applications, Apache License 2.0)."
)
SHORTEST_SOUND = 4  # shorter ones are too often something else
SURNAMES = ["佐藤", "鈴木", "高橋", "田中", "伊藤", "渡辺", "山本", "中村", "小林", "加藤"]
PLACES = ["金沢", "横浜", "福井", "仙台", "熱海", "箱根", "松江", "新宿", "小樽", "別府"]
# How much closer a word's vector must be to those surnames than to those places.
# 森川 has 0.27, 松本 0.19, 千葉 -0.02 and 小浜 -0.19.
MARGIN = 0.12


def sounds(spellings: list[str]) -> set[str]:
    dictionary = Dictionary(dict="core")
    found = {
        sound_of(entry.reading_form())
        for spelling in spellings
        for entry in dictionary.lookup(spelling)
        if entry.part_of_speech()[3] in ("姓", "名")
    }
    return {sound for sound in found if len(sound) >= SHORTEST_SOUND}


def directions(words: list[str]) -> np.ndarray:
    vectors = load_vectors()[find_rows(words)]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def mostly_surnames(spellings: list[str]) -> set[str]:
    both = {"名詞-固有名詞-人名-姓", "名詞-固有名詞-地名-一般"}
    words = [word for word in spellings if len(word) > 1 and both <= dictionary_tags(word)]
    words = [word for word, row in zip(words, find_rows(words), strict=True) if row != NO_VECTOR]
    towards_surnames = directions(SURNAMES).mean(axis=0) - directions(PLACES).mean(axis=0)
    margins = directions(words) @ towards_surnames
    return {word for word, margin in zip(words, margins, strict=True) if margin > MARGIN}


def write(name: str, description: str, words: set[str]) -> None:
    lines = [f"# {description}", CREDIT, *textwrap.wrap(" ".join(sorted(words)), 100)]
    (NAME_LISTS / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    # Sudachi cannot list its entries. ja_ginza's vocabulary has the spellings that are in use.
    vocabulary = json.loads((model_folder() / "vocab" / "strings.json").read_bytes())
    spellings = [word for word in vocabulary if re.fullmatch("[一-龥々ヶノ]{1,4}", word)]
    write("sounds.txt", "The readings of surnames and given names, romanised.", sounds(spellings))
    write(
        "surnames.txt",
        "Places that are mostly used as surnames, to judge by ja_ginza's word vectors.",
        mostly_surnames(spellings),
    )


if __name__ == "__main__":
    main()
