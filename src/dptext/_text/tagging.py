"""Reviews to a token table."""

from collections.abc import Iterable
from typing import Literal

import pyarrow as pa

from dptext._errors import DptextError
from dptext._text.article.dictionary import dictionary_pos
from dptext._text.article.network import network_pos
from dptext._text.names.finding import name_flags
from dptext._text.tokens.lexicon import find_rows
from dptext._text.tokens.morphemes import analyse
from dptext._text.tokens.table import TOKEN_SCHEMA, as_lists

Tagger = Literal["ginza", "dictionary"]

_TAGGERS = {"ginza": network_pos, "dictionary": dictionary_pos}


def check_tagger(tagger: str) -> None:
    if tagger not in _TAGGERS:
        raise DptextError(f"There is no tagger {tagger!r}. Choose {' or '.join(_TAGGERS)}.")


def tag(texts: Iterable[str], tagger: Tagger) -> pa.Table:
    """One row of token lists for each text, as laid out in TOKEN_SCHEMA."""
    check_tagger(tagger)
    return token_table(texts, tagger, vectors=True)


def token_table(
    texts: Iterable[str], tagger: Tagger | None = None, *, vectors: bool = False
) -> pa.Table:
    """The same, without `pos` if there is no tagger, and with vector rows only if asked."""
    morphemes = analyse(texts)
    forms = {
        "surface": morphemes.surfaces,
        "lemma": morphemes.lemmas,
        "normal": morphemes.normal_forms,
    }
    by_type = {name: pa.array(values, pa.string()) for name, values in forms.items()}
    by_type["tag"] = pa.array(morphemes.tags, pa.string())
    if vectors:
        by_type |= {f"{name}_row": pa.array(find_rows(values)) for name, values in forms.items()}
    by_token = {name: values.take(morphemes.types) for name, values in by_type.items()}
    by_token["before_space"] = pa.array(morphemes.before_space)
    by_token["is_markup"] = pa.array(morphemes.is_markup)
    by_token["is_name"] = pa.array(name_flags(morphemes))
    if tagger:
        labels, chosen = _TAGGERS[tagger](morphemes)
        by_token["pos"] = pa.array(labels).take(chosen)
    schema = pa.schema(field for field in TOKEN_SCHEMA if field.name in by_token)
    return pa.table(
        [as_lists(by_token[name], morphemes.review_lengths) for name in schema.names], schema=schema
    )
