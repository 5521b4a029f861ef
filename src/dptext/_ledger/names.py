"""Whose budget a request draws on. Its name alone decides; its rows can only get it refused.

That way no label shows whether two files had equal rows.
"""

from dptext._errors import DptextError
from dptext._ledger.accounts import Accounts
from dptext._ledger.request import Request
from dptext._ledger.store import Store
from dptext._messages import message
from dptext._shell import quoted

_MOST_LISTED = 5


def require_one_budget(accounts: Accounts, request: Request, store: Store) -> None:
    """Refuse a request that may give the same people a second budget."""
    name = request.dataset
    others = [each for each in accounts.datasets if name not in each.names]
    for other in others:
        if other.fingerprints.intersection(request.fingerprints):
            known = other.releases[-1].dataset
            raise DptextError(
                message(
                    "ledger.datasets.same_reviews",
                    known=known,
                    name=name,
                    typed_known=quoted(known),
                    command=store.command(known),
                    typed_name=quoted(name),
                )
            )
    if others and not request.is_named and accounts.find(name) is None:
        latest = others[-1].releases[-1].dataset
        raise DptextError(
            message(
                "ledger.datasets.unnamed",
                ledger=store.path,
                others=other_datasets(accounts, name),
                typed_latest=quoted(latest),
                typed_name=quoted(name),
            )
        )


def other_datasets(accounts: Accounts, name: str) -> str:
    """The datasets other than `name`, newest first, for a message. Empty if there are none."""
    others = [each for each in reversed(accounts.datasets) if name not in each.names]
    listed = ", ".join(f"'{each.releases[-1].dataset}'" for each in others[:_MOST_LISTED])
    unlisted = len(others) - _MOST_LISTED
    return message("ledger.and_more", listed=listed, unlisted=unlisted) if unlisted > 0 else listed
