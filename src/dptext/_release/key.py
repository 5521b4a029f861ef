"""How the ledger recognises a repeated request: by a digest of its data, and by its settings.

Version 2 records only the settings that differ from their defaults, so a setting that is added
later leaves old keys as they are. When a default changes, keep the old one here, as for version 1.
Ledgers store all of this, so the recipes of the digests are fixed.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dptext._config.loading import load_config
from dptext._config.schema import Config
from dptext._input.reviews import Reviews
from dptext._ledger.request import RequestKey
from dptext._measure.recipe import Recipe, chosen_parts
from dptext._text.terms.aspects import BUILT_IN

KEY_VERSION = 2

_ROWS_AT_ONCE = 50_000
_SHARES_1 = {"counts": 0.65, "classifier": 0.3, "mean": 0.05}
_CHOICES_1 = {
    *("tagger", "max_per_review", "max_words_per_author", "top_k", "classifier", "mean"),
    *("synthetic_rows", *(f"share of {part}" for part in _SHARES_1)),
}


def _digest(pieces: Iterable[tuple[object, list]]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(json.dumps(piece, ensure_ascii=False).encode())
    return digest.hexdigest()


def _pieces(*columns: pd.Series) -> Iterator[tuple[object, list]]:
    for column in columns:
        for start in range(0, len(column), _ROWS_AT_ONCE):
            yield column.name, column.iloc[start : start + _ROWS_AT_ONCE].tolist()


def texts_digest(reviews: Reviews) -> str:
    """It survives re-saving, re-sorting and relabelling."""
    texts = pa.table(reviews.table[["text"]])["text"]
    order = pc.sort_indices(texts).to_numpy().astype(np.int64)
    ends = np.cumsum([len(chunk) for chunk in texts.chunks])

    def taken(rows: np.ndarray) -> list[str]:
        # Chunk by chunk, since Arrow would first copy all the text into one array.
        ascending = np.sort(rows)
        parts = np.split(ascending, np.searchsorted(ascending, ends[:-1]))
        found = [
            chunk.take(part - (end - len(chunk)))
            for chunk, part, end in zip(texts.chunks, parts, ends, strict=True)
        ]
        return pa.concat_arrays(found).take(np.searchsorted(ascending, rows)).to_pylist()

    starts = range(0, len(order), _ROWS_AT_ONCE)
    return _digest(("text", taken(order[start : start + _ROWS_AT_ONCE])) for start in starts)


def request_keys(reviews: Reviews, config: Config, recipe: Recipe) -> list[RequestKey]:
    """Today's key, and then those that earlier versions would have given the same request."""
    used = ["author"] * recipe.by_author + ["value"] * (recipe.mean is not None)
    content_1 = _digest(_pieces(*(reviews.table[name] for name in ["text", "label", *used])))
    tables = [reviews.table, *[reviews.value_only] * bool(len(reviews.value_only))]
    further = [table[name] for table in tables[1:] for name in used]
    further += [pd.Series(by.codes(table)) for by in recipe.groupings for table in tables]
    content = _digest([(content_1, []), *_pieces(*further)]) if further else content_1

    defaults = _choices(load_config())
    choices = {name: value for name, value in _choices(config).items() if value != defaults[name]}
    if recipe.rules and "terms" in choices:
        choices["terms"] = _digest([(recipe.rules.record(), [])])
    if recipe.aspects and config.release.aspects not in BUILT_IN:
        choices["aspects"] = _digest([(recipe.aspects.record(), [])])
    if "parts" in choices:
        choices["parts"] = chosen_parts(config, config.dataset)
    settings = {
        "key_version": KEY_VERSION,
        "unit": recipe.unit,
        "labels": recipe.labels,
        "target": recipe.target,
        "choices": choices,
    }
    is_old = choices.keys() <= _CHOICES_1
    earlier = [(content_1, each) for each in _settings_1(config, recipe, choices)] if is_old else []
    if config.release.period_column is None:
        # This matches no request. Its digest tells the ledger if old releases had these authors.
        earlier.append(
            (
                content_1,
                {"labels": recipe.labels, "mean_column": recipe.mean and recipe.mean.column},
            )
        )
    return [(content, settings), *earlier]


def _choices(config: Config) -> dict[str, Any]:
    """Every setting that bears on the numbers in a bundle."""
    release = config.release.model_dump(mode="json")
    shaping = "parts", "words", "aspects", "groups", "period_column", "top_k", "classes"
    return {
        **{name: release[name] for name in (*shaping, "classifier", "mean", "synthetic_rows")},
        **{f"share of {part}": share for part, share in release["shares"].items()},
        **config.keywords.model_dump(),
        **config.privacy.model_dump(exclude={"unit", "delta"}),
        "terms": config.terms.model_dump(mode="json"),
    }


def _settings_1(
    config: Config, recipe: Recipe, choices: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    release, per_review = config.release, config.keywords.max_per_review
    parts = ["counts", *["classifier"] * (release.classifier == "vector_logistic")]
    parts += ["mean"] * bool(release.mean)
    # A share at today's default was either left out, or typed with that very value.
    candidates = (
        (choices.get(f"share of {part}", _SHARES_1[part]), getattr(release.shares, part))
        for part in parts
    )
    for shares in dict.fromkeys(product(*candidates)):
        yield {
            "unit": recipe.unit,
            "labels": recipe.labels,
            "target": recipe.target,
            "tagger": recipe.tagger,
            "max_per_review": per_review,
            "max_words_per_unit": config.privacy.keywords_per_author
            if recipe.by_author
            else per_review,
            "top_k": release.top_k,
            "classifier": release.classifier,
            "mean_column": release.mean and release.mean.column,
            "mean_bounds": release.mean and release.mean.bounds,
            "synthetic_rows": release.synthetic_rows,
            "shares": {part: s / sum(shares) for part, s in zip(parts, shares, strict=True)},
            "edition": release.edition,
        }
