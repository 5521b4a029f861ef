"""What a release asks of the ledger."""

import json
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from dptext._errors import DptextError

# A digest of the cleaned data, and the settings that shape the bundle.
RequestKey = tuple[str, dict[str, Any]]

_UNITS = ("author", "review")


@dataclass(frozen=True)
class Series:
    """Editions that share one charge. With a period column, each edition is a period's key."""

    name: str
    editions: int
    period_column: str | None = None
    # How the period column was read.
    date_order: str | None = field(default=None, compare=False)
    time_zone: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Request:
    """`dataset` says who pays. `content`, `settings` and the amounts say which bundle is wanted."""

    dataset: str
    fingerprints: tuple[str, ...]  # digests of the whole file, which only ever lead to a refusal
    content: str
    settings: dict[str, Any]
    epsilon: float
    delta: float
    selects_words: bool = True  # whether half of δ is set aside for that
    budget: float | None = None
    delta_budget: float | None = None
    is_named: bool = True  # whether `dataset` was typed or configured, and is not a file's stem
    earlier_keys: tuple[RequestKey, ...] = ()  # as older versions would have keyed this request
    # Whether stored settings ask for the same bundle, though they are not these very settings.
    means_the_same: Callable[[dict[str, Any]], bool] = lambda settings: False
    unit_column: str | None = None
    ignores_authors: bool = False  # whether the user chose to protect single reviews
    other_columns: frozenset[str] = frozenset()  # keys of the file's other headers; never stored
    edition: str | None = None
    series: Series | None = None
    moves_days: bool = False  # whether the time zone put any row on another day than is written
    content_as_written: str | None = None  # `content` before that, as formats 1 and 2 took it

    @property
    def key(self) -> RequestKey:
        return self.content, self.settings

    @property
    def unit(self) -> str:
        return self.settings["unit"]


def canonical(name: str) -> str:
    """One printable spelling: macOS decomposes file names, and Linux allows any bytes in them."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def normalised(request: Request) -> Request:
    """The request as it will read back from the ledger, where a tuple has become a list."""
    if not request.dataset.strip():
        raise DptextError("The dataset needs a name. Give one with --dataset.")
    if request.settings.get("unit") not in _UNITS:
        raise ValueError(f"settings['unit'] must be one of {_UNITS}")
    series, edition = request.series, request.edition or request.settings.get("edition")
    return replace(
        request,
        dataset=canonical(request.dataset),
        settings=_as_stored(request.settings),
        earlier_keys=tuple((content, _as_stored(old)) for content, old in request.earlier_keys),
        unit_column=request.unit_column if request.unit == "author" else None,
        edition=canonical(edition) if edition else None,
        series=series and replace(series, name=canonical(series.name)),
    )


def _as_stored(settings: dict[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(settings, allow_nan=False))
