"""Reviews to a token table."""

from collections.abc import Iterable
from typing import Literal

import pyarrow as pa

from dptext._errors import DptextError
from dptext._keywords.dictionary import dictionary_pos
from dptext._keywords.lexicon import find_rows
from dptext._keywords.morphemes import analyse
from dptext._keywords.network import network_pos
from dptext._keywords.tokens import TOKEN_SCHEMA, as_lists

Tagger = Literal["ginza", "dictionary"]

_TAGGERS = {"ginza": network_pos, "dictionary": dictionary_pos}


def tag(texts: Iterable[str], tagger: Tagger) -> pa.Table:
    """One row of token lists for each text, as laid out in TOKEN_SCHEMA."""
    if tagger not in _TAGGERS:
        raise DptextError(f"There is no tagger {tagger!r}. Choose {' or '.join(_TAGGERS)}.")
    morphemes = analyse(texts)
    labels, chosen = _TAGGERS[tagger](morphemes)
    by_type = {
        "surface": pa.array(morphemes.surfaces, pa.string()),
        "lemma": pa.array(morphemes.lemmas, pa.string()),
        "tag": pa.array(morphemes.tags, pa.string()),
        "surface_row": pa.array(find_rows(morphemes.surfaces)),
        "lemma_row": pa.array(find_rows(morphemes.lemmas)),
        "normal_row": pa.array(find_rows(morphemes.normal_forms)),
    }
    by_token = {name: values.take(morphemes.types) for name, values in by_type.items()}
    by_token["pos"] = pa.array(labels).take(chosen)
    return pa.table(
        {name: as_lists(values, morphemes.review_lengths) for name, values in by_token.items()},
        schema=TOKEN_SCHEMA,
    )
