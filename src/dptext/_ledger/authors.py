"""A total per author needs every release to mean the same people by "author"."""

from collections.abc import Sequence

from dptext._input.spelling import column_key
from dptext._ledger.accounts import Accounts, ReleaseRecord, holds_per_review, shared_author_keys
from dptext._ledger.request import Request, quoted


def author_objection(
    accounts: Accounts, earlier: Sequence[ReleaseRecord], request: Request, command: str
) -> str | None:
    """Why the request may not protect the same people as the `earlier` releases, if so."""
    if request.unit == "review":
        if earlier and not holds_per_review(earlier) and not request.ignores_authors:
            return (
                f"Every release of '{request.dataset}' has protected each author, and this file "
                "has no author column. Its budget would then cover single reviews only, not "
                "people. Nothing was spent. Name the column with --author-column, or accept that "
                "with --ignore-author."
            )
        return None
    column = request.unit_column
    if column is None:
        return None
    key = column_key(column)
    unsure = [each for each in earlier if each.unit == "author" and key not in each.author_keys]
    declare = f"record that with: {command} --set-author-column {quoted(column)}"
    if by_others := [each for each in unsure if each.author_keys]:
        names = sorted({each.unit_column for each in by_others if each.unit_column})
        shared = shared_author_keys(earlier) or set()
        ways = [
            f"keep to --author-column {quoted(name)} or "
            for name in names
            if column_key(name) in shared
        ]
        objection = (
            f"'{request.dataset}' was released for each author in {', '.join(map(repr, names))}, "
            f"and this request takes its authors from '{column}'. No total per author would hold "
            f"for both. Nothing was spent. To go on, {ways[0] if ways else ''}protect single "
            f"reviews only, with --ignore-author{' and a new --series' if request.series else ''}."
        )
        # A file that has both headers has not had one renamed.
        if any(each.author_keys & request.other_columns for each in by_others):
            return objection
        return f"{objection} If these are the same people under a new header, {declare}"
    if any(_was_read_otherwise(accounts, each, request) for each in unsure):
        return (
            f"An earlier dptext released this very file as '{request.dataset}' without recording "
            f"the author column. Read with '{column}', the file gives other authors, texts or "
            "labels than it did then. Nothing was spent. Use the columns of that release. If its "
            f"authors were those of '{column}', {declare}"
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
