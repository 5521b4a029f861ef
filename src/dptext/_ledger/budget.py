"""Whether a spend fits, and what to tell the user when it does not."""

from fractions import Fraction

from dptext._ledger.accounts import Account, holds_per_review
from dptext._ledger.amounts import exact, remaining, rounded_up, text
from dptext._ledger.composition import Spend
from dptext._ledger.request import Request
from dptext._messages import message


def budget_objection(account: Account, request: Request, spend: Spend, command: str) -> str | None:
    """Why the spend does not fit the recorded budgets, or lower ones that the request gives."""
    name, before, after = request.dataset, account.spent(), account.spent(spend)
    for symbol, flag, recorded, given in (
        ("ε", "--set-budget", account.budget, request.budget),
        ("δ", "--set-delta-budget", account.delta_budget, request.delta_budget),
    ):
        if given is not None and exact(given) > recorded:
            return message(
                "ledger.budget.cannot_raise",
                symbol=symbol,
                name=name,
                recorded=text(float(recorded)),
                given=text(given),
                command=command,
                flag=flag,
            )

    limit = account.budget if request.budget is None else exact(request.budget)
    if after.epsilon > limit:
        room = account.room(request.unit, request.delta, limit)
        return (
            message(
                "ledger.budget.over_epsilon",
                asked=text(request.epsilon),
                budget=text(float(limit)),
                name=name,
                before=text(rounded_up(before.epsilon)),
                after=text(rounded_up(after.epsilon)),
                of_units=_of_units(account, request),
            )
            + (
                message("ledger.budget.at_most_epsilon", room=text(room))
                if room
                else message("ledger.budget.to_go_on")
            )
            + _more(account, limit, account.budget, "--budget", command)
        )
    limit = account.delta_budget if request.delta_budget is None else exact(request.delta_budget)
    if after.delta > limit:
        # A release per author takes twice its δ from a total per review.
        weight = 2 if request.unit == "author" and holds_per_review(account.releases) else 1
        room = remaining(limit / weight, after.delta / weight - spend.delta)
        return (
            message(
                "ledger.budget.over_delta",
                asked=text(request.delta),
                budget=text(float(limit)),
                name=name,
                before=text(rounded_up(before.delta)),
                after=text(rounded_up(after.delta)),
                of_units=_of_units(account, request),
            )
            + (
                message("ledger.budget.at_most_delta", room=text(room))
                if room
                else message("ledger.budget.to_go_on")
            )
            + _more(account, limit, account.delta_budget, "--delta-budget", command)
        )
    return None


def _of_units(account: Account, request: Request) -> str:
    if {request.unit, *(each.unit for each in account.releases)} != {"author", "review"}:
        return ""
    return message("ledger.budget.mixed_units")


def _more(account: Account, limit: Fraction, recorded: Fraction, flag: str, command: str) -> str:
    """The way to a larger budget, which `flag` gives."""
    if not account.releases:
        return message("ledger.budget.give_more", flag=flag)
    if limit < recorded:
        return message("ledger.budget.use_recorded", flag=flag, recorded=text(float(recorded)))
    setting = flag.replace("--", "--set-")
    return message("ledger.budget.raise", command=command, setting=setting)
