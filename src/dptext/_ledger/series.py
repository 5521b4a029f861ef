"""A series is charged once, so its editions must keep to the terms that were paid for."""

import io
from pathlib import Path

from dptext._errors import DptextError
from dptext._input.periods import period_kind
from dptext._input.spelling import column_key
from dptext._ledger.accounts import Account, ReleaseRecord
from dptext._ledger.amounts import text
from dptext._ledger.request import Request, canonical
from dptext._ledger.store import Store

_NEW_SERIES = "start a series with another name, which is charged anew"
_TAKEN = {
    "stored": "was released on {day} from other data or with other settings",
    "unfinished": "was begun on {day} from other data or with other settings, and only that "
    "request can finish it",
    "failed": "failed on {day}, after its noise may have been drawn",
}


def validate_series(request: Request) -> None:
    series = request.series
    if series is None:
        return
    if not series.name.strip() or series.editions < 1:
        raise DptextError("A series needs a name (--series) and at least one edition (--editions).")
    if not (request.edition or "").strip():
        raise DptextError("Each release in a series needs its own name: give --edition.")
    if series.period_column is not None and request.unit != "review":
        raise ValueError("periods are disjoint only for reviews: an author can write in several")
    _terms(request)  # refuses an edition that is not a period's key


def paid_series(account: Account, request: Request) -> list[ReleaseRecord]:
    """The editions so far of the series that has paid for this new one. Empty if none has."""
    editions = account.editions(request.series.name) if request.series else []
    if request.series is None or not editions:
        return []
    subject, wanted = f"series '{request.series.name}' of '{request.dataset}'", _terms(request)
    # Datasets that merged may each have paid for a series of this name.
    firsts = [each for each in editions if each.charged]
    fitting = [first for first in firsts if _terms(first) == wanted]
    if not fitting:
        differences = [
            f"{term} {paid} (this request: {wanted[term]})"
            for term, paid in _terms(firsts[-1]).items()
            if paid != wanted[term]
        ]
        raise DptextError(
            f"The {subject} was paid for with {', '.join(differences)}. Nothing was spent. "
            f"Keep to its terms, or {_NEW_SERIES}."
        )
    # Without an order, only dates that have a single reading are accepted.
    orders = {each.series.date_order for each in editions if each.series}
    if len((orders | {request.series.date_order}) - {None}) > 1:
        raise DptextError(
            f"Earlier editions of the {subject} read their dates with another --date-order, so a "
            f"review could fall in two periods. Nothing was spent. Keep to it, or {_NEW_SERIES}."
        )
    require_same_zone(editions, request)
    for taken in editions:
        if taken.edition == request.edition:
            raise DptextError(
                f"Edition '{taken.edition}' of the {subject} "
                f"{_TAKEN[taken.state].format(day=taken.time[:10])}. An edition is never drawn "
                "twice. Nothing was spent. Give the next --edition, or release without --series, "
                "which is charged on its own."
            )
    for first in fitting:
        drawn = [each for each in editions if each.paid_by == first.id]
        if len(drawn) < request.series.editions:
            return drawn
    raise DptextError(
        f"The {subject} has had all its {request.series.editions} editions. Nothing was spent. "
        f"To go on, {_NEW_SERIES}."
    )


def require_same_zone(editions: list[ReleaseRecord], request: Request) -> None:
    """In another time zone, an instant near midnight falls on another day."""
    assert request.series is not None
    if request.series.period_column is None:
        return
    subject = f"series '{request.series.name}' of '{request.dataset}'"
    for zone in (each.series.time_zone for each in editions if each.series):
        if zone is None and request.moves_days:
            raise DptextError(
                f"Earlier editions of the {subject} took each date as it was written, and this "
                "request moves some to another day, so a review could fall in two periods. "
                "Nothing was spent. Give the --time-zone that the file's times are written in, "
                f"or {_NEW_SERIES}."
            )
        if zone not in (None, request.series.time_zone):
            raise DptextError(
                f"Earlier editions of the {subject} counted days in {zone}, so a review could "
                f"fall in two periods. Nothing was spent. Give --time-zone {zone}, or "
                f"{_NEW_SERIES}."
            )


def _terms(edition: Request | ReleaseRecord) -> dict[str, str]:
    """What all editions have in common. Distinct periods of one kind cannot overlap."""
    assert edition.series is not None and edition.edition is not None
    column = edition.series.period_column
    return {
        "--epsilon": text(float(edition.epsilon)),
        "--delta": text(float(edition.delta)),
        "--editions": str(edition.series.editions),
        "the unit": edition.unit,
        "the period column": "none" if column is None else repr(column_key(column)),
        "the kind of period": "none" if column is None else period_kind(edition.edition),
    }


def series_words(ledger: Path, dataset: str, series: str) -> list[str]:
    """The words that stored editions have released. They are paid for, so reusing them is free."""
    from dptext._tables import read_csv  # brings pandas, which the ledger otherwise does without

    store = Store(ledger)
    account = store.read().find(canonical(dataset))
    if account is None:
        return []
    words: set[str] = set()
    for edition in account.editions(canonical(series)):
        bundle = store.fetch(edition) if edition.state == "stored" else None
        if bundle and "vocabulary.csv" in bundle:
            words.update(read_csv(io.BytesIO(bundle["vocabulary.csv"]))["word"])  # type: ignore[arg-type]
    return sorted(words)
