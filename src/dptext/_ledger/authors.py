"""A total per author needs every release to mean the same people by "author"."""

from collections.abc import Sequence

from dptext._input.spelling import column_key
from dptext._ledger.accounts import Accounts, ReleaseRecord, holds_per_review, shared_author_keys
from dptext._ledger.request import Request
from dptext._messages import message
from dptext._shell import quoted


def author_objection(
    accounts: Accounts, earlier: Sequence[ReleaseRecord], request: Request, command: str
) -> str | None:
    """Why the request may not protect the same people as the `earlier` releases, if so."""
    if request.unit == "review":
        if earlier and not holds_per_review(earlier) and not request.ignores_authors:
            return message("ledger.authors.missing", name=request.dataset)
        return None
    column = request.unit_column
    if column is None:
        return None
    key = column_key(column)
    unsure = [each for each in earlier if each.unit == "author" and key not in each.author_keys]
    declare = message("ledger.authors.declare", command=command, typed_column=quoted(column))
    if by_others := [each for each in unsure if each.author_keys]:
        names = sorted({each.unit_column for each in by_others if each.unit_column})
        shared = shared_author_keys(earlier) or set()
        ways = [
            message("ledger.authors.keep_to", typed_column=quoted(name))
            for name in names
            if column_key(name) in shared
        ]
        new_series = message("ledger.authors.new_series") if request.series else ""
        objection = message(
            "ledger.authors.other_column",
            name=request.dataset,
            earlier=", ".join(map(repr, names)),
            column=column,
            keep_to=ways[0] if ways else "",
            new_series=new_series,
        )
        # A file that has both headers has not had one renamed.
        if any(each.author_keys & request.other_columns for each in by_others):
            return objection
        return message("ledger.authors.renamed", objection=objection, declare=declare)
    if any(_was_read_otherwise(accounts, each, request) for each in unsure):
        return message(
            "ledger.authors.read_otherwise", name=request.dataset, column=column, declare=declare
        )
    return None


def _was_read_otherwise(accounts: Accounts, release: ReleaseRecord, request: Request) -> bool:
    """Whether a format 1 release had the request's file, labels and mean, and yet other rows."""
    together = {release.content, *request.fingerprints}
    if not any(together <= set(entry.get("fingerprints", ())) for entry in accounts.events):
        return False
    comparable = [
        content
        for content, settings in request.earlier_keys
        if all(settings.get(key) == release.settings.get(key) for key in ("labels", "mean_column"))
    ]
    return bool(comparable) and release.content not in comparable
