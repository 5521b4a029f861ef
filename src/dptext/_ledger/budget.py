"""Whether a spend fits, and what to tell the user when it does not."""

from fractions import Fraction

from dptext._ledger.accounts import Account, holds_per_review
from dptext._ledger.amounts import exact, remaining, rounded_up, text
from dptext._ledger.composition import Spend
from dptext._ledger.request import Request


def budget_objection(account: Account, request: Request, spend: Spend, command: str) -> str | None:
    """Why the spend does not fit the recorded budgets, or lower ones that the request gives."""
    name, before, after = request.dataset, account.spent(), account.spent(spend)
    for symbol, flag, recorded, given in (
        ("ε", "--set-budget", account.budget, request.budget),
        ("δ", "--set-delta-budget", account.delta_budget, request.delta_budget),
    ):
        if given is not None and exact(given) > recorded:
            return (
                f"The recorded {symbol} budget of '{name}' is {text(float(recorded))}. A release "
                f"cannot raise it to {text(given)}; nothing was spent. Use the recorded budget, "
                f"or raise it on purpose with: {command} {flag} {text(given)}"
            )

    limit = account.budget if request.budget is None else exact(request.budget)
    if after.epsilon > limit:
        room = account.room(request.unit, request.delta, limit)
        return (
            f"ε = {text(request.epsilon)} does not fit the ε budget of {text(float(limit))} for "
            f"'{name}': {text(rounded_up(before.epsilon))} is spent, and it would bring that to "
            f"{text(rounded_up(after.epsilon))}. {_of_units(account, request)}Nothing was spent. "
            + (f"Give at most --epsilon {text(room)}, or " if room else "To go on, ")
            + _more(account, limit, account.budget, "--budget", command)
        )
    limit = account.delta_budget if request.delta_budget is None else exact(request.delta_budget)
    if after.delta > limit:
        # A release per author takes twice its δ from a total per review.
        weight = 2 if request.unit == "author" and holds_per_review(account.releases) else 1
        room = remaining(limit / weight, after.delta / weight - spend.delta)
        return (
            f"δ = {text(request.delta)} does not fit the δ budget of {text(float(limit))} for "
            f"'{name}': {text(rounded_up(before.delta))} is spent, and it would bring that to "
            f"{text(rounded_up(after.delta))}. {_of_units(account, request)}Nothing was spent. "
            + (f"Give at most --delta {text(room)}, or " if room else "To go on, ")
            + _more(account, limit, account.delta_budget, "--delta-budget", command)
        )
    return None


def _of_units(account: Account, request: Request) -> str:
    if {request.unit, *(each.unit for each in account.releases)} != {"author", "review"}:
        return ""
    return (
        "With releases both per author and per review, the total holds per review, and each "
        "release per author counts about twice. "
    )


def _more(account: Account, limit: Fraction, recorded: Fraction, flag: str, command: str) -> str:
    """The way to a larger budget, which `flag` gives."""
    if not account.releases:
        return f"give a larger {flag}."
    if limit < recorded:
        return f"use the recorded {flag} {text(float(recorded))}."
    setting = flag.replace("--", "--set-")
    return f"raise the budget, which weakens the guarantee, with: {command} {setting} NEW"
