"""How the ledger recognises a repeated request: by a digest of its data, and by its settings.

A key records only the settings that shape the bundle and differ from their defaults, so a setting
that is added later leaves old keys as they are. A changed default needs a new version of the key.
Ledgers store all of this, so the recipes of the digests are fixed.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dptext._config.schema import Config, Keywords, Privacy, Release
from dptext._digests import digest_of, digest_of_pieces
from dptext._input.questions import answer_keys
from dptext._input.reviews import Reviews
from dptext._ledger.request import RequestKey
from dptext._measure.recipe import Recipe
from dptext._parts import OPTIONAL_PARTS, parts_of
from dptext._release.first_key import first_settings
from dptext._text.terms.term_settings import TermSettings

KEY_VERSION = 2

_ROWS_AT_ONCE = 50_000


def _pieces(*columns: pd.Series) -> Iterator[tuple[object, list]]:
    for column in columns:
        for start in range(0, len(column), _ROWS_AT_ONCE):
            yield column.name, column.iloc[start : start + _ROWS_AT_ONCE].tolist()


def texts_digest(reviews: Reviews) -> str:
    """A digest of the sorted texts, which re-saving, re-sorting or relabelling does not change."""
    texts = pa.table(reviews.table[["text"]])["text"]
    order = pc.sort_indices(texts).to_numpy().astype(np.int64)
    ends = np.cumsum([len(chunk) for chunk in texts.chunks])

    def taken(rows: np.ndarray) -> list[str]:
        # Chunk by chunk, since Arrow would first copy all the text into one array.
        ascending = np.sort(rows)
        rows_of_chunks = np.split(ascending, np.searchsorted(ascending, ends[:-1]))
        found = [
            chunk.take(own - (end - len(chunk)))
            for chunk, own, end in zip(texts.chunks, rows_of_chunks, ends, strict=True)
        ]
        return pa.concat_arrays(found).take(np.searchsorted(ascending, rows)).to_pylist()

    starts = range(0, len(order), _ROWS_AT_ONCE)
    return digest_of_pieces(("text", taken(order[at : at + _ROWS_AT_ONCE])) for at in starts)


def _content_digests(reviews: Reviews, recipe: Recipe) -> tuple[str, str]:
    """Digests of the cells that the release reads: today's, and that of version 1."""
    columns = ["author"] if recipe.by_author else []
    if recipe.needs.rating:
        columns.append("value")
    first = digest_of_pieces(
        _pieces(*(reviews.table[name] for name in ["text", "label", *columns]))
    )
    # Version 2 added the rows that have a value alone, and the groups.
    tables, further = [reviews.table], []
    if len(reviews.value_only):
        tables.append(reviews.value_only)
        further += [reviews.value_only[name] for name in columns]
    further += [
        pd.Series(by.codes(table).ravel()) for by in recipe.needs.groupings for table in tables
    ]
    if recipe.n_questions > 1:
        further += [reviews.table[key] for key in answer_keys(recipe.n_questions)]
    return digest_of_pieces([(first, []), *_pieces(*further)]) if further else first, first


def request_keys(reviews: Reviews, config: Config, recipe: Recipe) -> list[RequestKey]:
    """Today's key, and then those that version 1 would have given the same request."""
    content, first_content = _content_digests(reviews, recipe)
    used = used_choices(config, recipe)
    target = used.pop("target", None)
    choices = {name: value for name, value in used.items() if value != default_choices()[name]}
    if config.release.parts is not None:
        choices["parts"] = list(recipe.parts)
    settings = {
        "key_version": KEY_VERSION,
        "unit": recipe.unit,
        "labels": recipe.labels,
        "target": target,
        "choices": choices,
    }
    earlier = [(first_content, each) for each in first_settings(config, recipe, choices)]
    if config.release.period_column is None:
        # This matches no request. Its digest tells the ledger if old releases had these authors.
        rating = recipe.needs.rating
        earlier.append(
            (first_content, {"labels": recipe.labels, "mean_column": rating and rating.column})
        )
    return [(content, settings), *earlier]


def is_same_request(config: Config, recipe: Recipe, stored: dict[str, Any]) -> bool:
    """Whether the settings of a stored key ask for this recipe's bundle.

    They may differ in settings that the release does not use, which older keys recorded too.
    """
    if stored.get("key_version") != KEY_VERSION:
        return False
    if (stored["unit"], tuple(stored["labels"])) != (recipe.unit, recipe.labels):
        return False
    theirs = default_choices() | stored["choices"] | {"target": stored["target"]}
    settings = Release.model_construct(**theirs)
    parts = theirs["parts"] or [
        part.name for part in OPTIONAL_PARTS if not part.lack(settings, recipe.labels)
    ]
    return set(parts) == set(recipe.parts) and all(
        theirs[name] == value for name, value in used_choices(config, recipe).items()
    )


def used_choices(config: Config, recipe: Recipe) -> dict[str, Any]:
    """Every setting that bears on the numbers of this bundle, given its parts, unit and labels."""
    choices: dict[str, Any] = {"period_column": config.release.period_column}
    choices["questions"] = _questions(recipe)
    if recipe.needs.words:
        choices["words"] = recipe.words
        if recipe.words == "keywords":
            choices |= config.keywords.model_dump()
        else:
            choices["max_terms_per_unit"] = config.privacy.max_terms_per_unit
        if recipe.by_author:
            choices["max_words_per_author"] = config.privacy.max_words_per_author
    if recipe.rules:
        is_default = config.terms == TermSettings()
        choices["terms"] = None if is_default else digest_of(recipe.rules.record())
    # A share is a weight against the other parts', so it means nothing if there are none.
    drawing = [name for name in recipe.parts if name in recipe.shares]
    if len(drawing) > 1:
        choices |= {f"share of {name}": getattr(config.release.shares, name) for name in drawing}
    for part in parts_of(recipe):
        choices |= part.choices(recipe)
    return choices


def _questions(recipe: Recipe) -> list[list[str | None]] | None:
    """Several questions are published by name. A sole one counts only by what it asks for."""
    if recipe.n_questions > 1:
        return [[question.column, question.asks_for] for question in recipe.questions]
    asks_for = recipe.features.asks_for
    return [[None, asks_for]] if asks_for else None


@cache
def default_choices() -> dict[str, Any]:
    """What a key means by leaving a setting out."""
    return {
        **Release().model_dump(mode="json"),
        **{f"share of {part.name}": part.share for part in OPTIONAL_PARTS},
        **Keywords().model_dump(),
        **Privacy().model_dump(exclude={"unit", "delta"}),
        "terms": None,
        "questions": None,
    }
