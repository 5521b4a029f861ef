"""What the tagger's two hand-written shortcuts gain. Each stays only if it gains a tenth.

Usage: python shortcuts.py [FILE.csv]. The file needs a `text` column; the default is the sample.
Every run is a new process, so that imports count.

On the sample, on one core of a shared x86-64 machine, Winograd's pairs saved 16% of the CPU time
with `ginza`. Hashing strings without importing spaCy saved 26% with `dictionary`.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

SAMPLE = Path(__file__).resolve().parent.parent / "data" / "synthetic_reviews.csv"
TAGGER_OF = {"winograd": "ginza", "murmurhash": "dictionary"}


def plain_convolution(layer, states, state_at, needed):
    """Equal windows are still computed once, but each by three products."""
    windows = np.stack([state_at[needed + step] for step in (-1, 0, 1)], axis=1)
    keys = np.ravel_multi_index(windows.T, (len(states),) * 3)
    _, first, state_at[needed] = np.unique(keys, return_index=True, return_inverse=True)
    parts = np.array_split(windows[first], len(first) // 1024 + 1)
    return np.concatenate(
        [states[part[:, 1]] + layer._maxout(states[part].reshape(len(part), -1)) for part in parts]
    )


def tagging_seconds(file: str, shortcut: str, way: str) -> float:
    import pyarrow.csv

    from dptext._text.article import layers
    from dptext._text.tagging import tag
    from dptext._text.tokens import lexicon
    from dptext._text.tokens.cutting import cut

    texts = pyarrow.csv.read_csv(file)["text"]
    start = time.process_time()
    if (shortcut, way) == ("winograd", "plain"):
        layers.Convolution.__call__ = plain_convolution
    if (shortcut, way) == ("murmurhash", "plain"):
        from spacy.strings import get_string_id

        lexicon._string_key = get_string_id
    for block in cut(texts):
        tag(block.texts, TAGGER_OF[shortcut])
    return time.process_time() - start


def best_seconds(*arguments: str) -> float:
    command = [sys.executable, __file__, *arguments]
    return min(float(subprocess.check_output(command)) for _ in range(2))


def main(file: str = str(SAMPLE)) -> None:
    for shortcut, tagger in TAGGER_OF.items():
        own, plain = (best_seconds(file, shortcut, way) for way in ("own", "plain"))
        seconds = {"own_cpu_s": round(own, 2), "plain_cpu_s": round(plain, 2)}
        saved = round(1 - own / plain, 2)
        print(json.dumps({"shortcut": shortcut, "tagger": tagger, **seconds, "saved": saved}))


if __name__ == "__main__":
    if len(sys.argv) == 4:
        print(tagging_seconds(*sys.argv[1:]))
    else:
        main(*sys.argv[1:])
