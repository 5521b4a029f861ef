"""Write the readings of Japanese names that dptext ships. Run it after upgrading the dictionary.

Usage: python tools/name_sounds.py
"""

import json
import re
import textwrap

from sudachipy import Dictionary

from dptext._text.names.spelling import NAME_SOUNDS, sound_of
from dptext._text.tokens.vectors import model_folder

HEADER = """\
# The readings of surnames and given names in SudachiDict (Works Applications, Apache License 2.0),
# romanised. tools/name_sounds.py writes this file.
"""
SHORTEST_SOUND = 4  # shorter ones are too often something else


def main() -> None:
    dictionary = Dictionary(dict="core")
    # Sudachi cannot list its entries. ja_ginza's vocabulary has the spellings that are in use.
    spellings = json.loads((model_folder() / "vocab" / "strings.json").read_bytes())
    sounds = {
        sound_of(entry.reading_form())
        for spelling in spellings
        if re.fullmatch("[一-龥々ヶノ]{1,4}", spelling)
        for entry in dictionary.lookup(spelling)
        if entry.part_of_speech()[3] in ("姓", "名")
    }
    listed = " ".join(sorted(sound for sound in sounds if len(sound) >= SHORTEST_SOUND))
    NAME_SOUNDS.write_text(HEADER + textwrap.fill(listed, 100) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
