"""Universal parts of speech from Sudachi's tags, by rule."""

import numpy as np

from dptext._keywords.morphemes import Morphemes

# The longest entry that a tag starts with decides.
_POS_OF_TAG = {
    "名詞": "NOUN",
    "名詞-固有名詞": "PROPN",
    "名詞-数詞": "NUM",
    "名詞-助動詞語幹": "AUX",
    "代名詞": "PRON",
    "動詞": "VERB",
    "形容詞": "ADJ",
    "形状詞": "ADJ",
    "形状詞-助動詞語幹": "AUX",
    "副詞": "ADV",
    "連体詞": "DET",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
    "助動詞": "AUX",
    "助詞": "ADP",
    "助詞-終助詞": "PART",
    "助詞-接続助詞": "SCONJ",
    "助詞-準体助詞": "SCONJ",
    "接頭辞": "NOUN",
    "接尾辞": "PART",
    "接尾辞-名詞的": "NOUN",
    "接尾辞-形容詞的": "AUX",
    "記号": "NOUN",
    "補助記号": "PUNCT",
    "補助記号-一般": "SYM",
    "補助記号-ＡＡ": "SYM",
}
_LABELS = sorted({*_POS_OF_TAG.values(), "X"})


def dictionary_pos(morphemes: Morphemes) -> tuple[list[str], np.ndarray]:
    """The names of the universal parts of speech, and an index into them for every token."""
    by_tag = {tag: _LABELS.index(_pos_of(tag)) for tag in set(morphemes.tags)}
    chosen = np.array([by_tag[tag] for tag in morphemes.tags], np.int8)[morphemes.types]
    return _LABELS, chosen


def _pos_of(tag: str) -> str:
    while tag and tag not in _POS_OF_TAG:
        tag = tag.rpartition("-")[0]
    return _POS_OF_TAG.get(tag, "X")
