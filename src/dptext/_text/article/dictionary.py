"""Universal parts of speech from Sudachi's tags, by rule."""

from functools import cache

import numpy as np

from dptext._text.tokens.morphemes import Morphemes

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
# Words that GiNZA tags differently from the rest of their class, by normalised form and class.
_POS_OF_WORD = {
    ("さ", "接尾辞"): "PART",
    ("又", "接続詞"): "ADV",
    ("大きな", "連体詞"): "ADJ",
    ("小さな", "連体詞"): "ADJ",
    ("同じ", "連体詞"): "ADJ",
}
# Words that are auxiliaries after a token whose tag starts in one of these ways.
_AUXILIARY_AFTER = {
    "為る": ("名詞", "副詞", "動詞"),
    "致す": ("名詞", "動詞"),
    "出来る": ("名詞", "助詞-格助詞"),
    "頂く": ("助詞-接続助詞", "形容詞-一般"),
    "下さる": ("助詞-接続助詞",),
    "欲しい": ("助詞-接続助詞",),
    "無い": ("助動詞",),
}
_LABELS = sorted({*_POS_OF_TAG.values(), "X"})


def dictionary_pos(morphemes: Morphemes) -> tuple[list[str], np.ndarray]:
    """The names of the universal parts of speech, and an index into them for every token."""
    types, tags, forms = morphemes.types, morphemes.tags, morphemes.normal_forms
    chosen = np.fromiter(map(_label, forms, tags), np.int8, len(tags))[types]

    has_previous = np.ones(len(types) + 1, bool)
    has_previous[0] = has_previous[np.cumsum(morphemes.piece_lengths)] = False
    may_be_auxiliary = np.array([form in _AUXILIARY_AFTER for form in forms], bool)[types]
    for token in np.flatnonzero(may_be_auxiliary & has_previous[:-1]).tolist():
        if tags[types[token - 1]].startswith(_AUXILIARY_AFTER[forms[types[token]]]):
            chosen[token] = _LABELS.index("AUX")
    return _LABELS, chosen


def _label(normal_form: str, tag: str) -> int:
    return _LABELS.index(_POS_OF_WORD.get((normal_form, tag.partition("-")[0])) or _pos_of(tag))


@cache
def _pos_of(tag: str) -> str:
    while tag and tag not in _POS_OF_TAG:
        tag = tag.rpartition("-")[0]
    return _POS_OF_TAG.get(tag, "X")
