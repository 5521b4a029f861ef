"""Real people's addresses, ids and passages in the synthetic table that chance does not explain,
whatever became of the rest of their rows. Training and held-out rows count alike.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from dptext._audit import chance
from dptext._audit.cells import serial_numbers, skeletons
from dptext._audit.chance import Copies, standing_out
from dptext._audit.columns import Column, row_codes
from dptext._audit.reuse import hashed_runs, holds_ids, runs_kept, singles_out

_MAIL = r"[a-z0-9._%+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
_ID_WITHIN_A_TEXT = r"[a-z0-9][a-z0-9._%+@-]{6,}"
_CHARACTERS_MODELLED = 48
_FEWEST_ADDRESSES_TO_MODEL = 100
_CROWDED_RATE, _CROWDED_REPEATS = 0.1, 40
# Where no two real people share a text this long, as many honest ones are expected to be real.
_LONG_TEXT, _LONG_TEXTS_SHARED = 25, 0.3
# Passages are measured in runs of this many characters that no other real person wrote.
_RUN_LENGTH = 8
_FEWEST_RUNS, _RUNS_OF_A_REPOST = 10, 25
_LEAST_SCALE_OF_RUNS = 2

# An honest row's chance of holding a real value, from who holds which and from their characters.
_Rate = Callable[[pd.DataFrame, np.ndarray], float]


def _bare(texts: pd.Series) -> pd.Series:
    """An id without punctuation, leading zeros or Japan's dialling code."""
    return skeletons(texts.str.removeprefix("+81")).str.lstrip("0")


def _equal_values(
    kind: str, real: pd.Series, units: np.ndarray, made: pd.Series, tries: int, rate_of: _Rate
) -> Copies:
    """`real` and `made` hold values, indexed by the position of the row that each is from."""
    real = real[real != ""]
    holdings = pd.DataFrame({"value": real, "person": units[real.index]})
    matched = holdings[holdings["value"].isin(made)]
    if matched.empty:
        return Copies(kind)
    characters = real.to_numpy(f"U{_CHARACTERS_MODELLED}").view(np.uint32).reshape(len(real), -1)
    hits = matched.nunique().min()
    rate = rate_of(holdings, characters)
    p_value = stats.binom.sf(hits - 1, max(tries, hits), rate)
    rows = np.unique(made.index[made.isin(matched["value"])])
    return Copies(kind, p_value, rows, matched["person"].nunique())


def _are_crowded(holdings: pd.DataFrame, characters: np.ndarray) -> bool:
    """Whether the values take so few forms that, drawn at random, many would repeat."""
    rate = chance.modelled_rate(holdings, characters)
    return rate > _CROWDED_RATE or rate * len(holdings) > _CROWDED_REPEATS


def _rate_of_ids(holdings: pd.DataFrame, characters: np.ndarray) -> float:
    """Crowded ids are numbering, which a generator may run through from end to end."""
    return 1 if _are_crowded(holdings, characters) else chance.match_rate(holdings, characters)


def _rate_of_addresses(holdings: pd.DataFrame, characters: np.ndarray) -> float:
    """An address is one person's, unless the real ones look drawn at random from a few forms."""
    if len(holdings) < _FEWEST_ADDRESSES_TO_MODEL:
        return 0
    if _are_crowded(holdings, characters):
        is_each_one_persons = chance.repeats(holdings) < _CROWDED_REPEATS / 4
        return 0 if is_each_one_persons else 1
    return chance.modelled_rate(holdings, characters)


def _rate_of_texts(holdings: pd.DataFrame, characters: np.ndarray) -> float:
    """Stock phrases are likelier than their parts suggest, so the model alone will not do."""
    observed = chance.observed_rate(chance.repeats(holdings), len(holdings))
    return max(float(observed), chance.modelled_rate(holdings, characters))


def _whole_texts(real: pd.Series, units: np.ndarray, made: pd.Series) -> Iterator[Copies]:
    """Equal texts among the longer half, and among those longer than any two real people share.
    Short stock answers are left aside, since an honest generator may favour them."""
    real, made = _bare(real[real != ""]), _bare(made)
    lengths = real.str.len()
    shared = pd.Series(units[real.index], real.index).groupby(real).transform("nunique") > 1
    long = max(_LONG_TEXT, 1.2 * lengths.where(shared, 0).max())
    looks: list[tuple[float, _Rate]] = [
        (real.drop_duplicates().str.len().median(), _rate_of_texts),
        (long, lambda holdings, _: _LONG_TEXTS_SHARED / len(holdings)),
    ]
    for least, rate_of in looks:
        tried = made[made.str.len() >= least]
        yield _equal_values("text", real[lengths >= least], units, tried, tried.nunique(), rate_of)


def _ids_with_their_rows(column: Column, rest: np.ndarray, units: np.ndarray) -> Copies:
    """Any generator may hit on a customer number, but not on that customer's other cells too."""
    steps = serial_numbers(column.texts[len(units) :]).diff()[1:]
    if steps.isin([0, 1]).all():
        return Copies("rows")  # Numbered in the file's order, which sorted real rows would match.
    rows = pd.DataFrame({"id": column.codes, "rest": rest})
    real = rows[: len(units)].assign(person=units).query("id >= 0")
    made = rows[len(units) :].reset_index(drop=True)
    matched = made.reset_index().merge(real.drop_duplicates(["id", "rest"]), on=["id", "rest"])
    if matched.empty:
        return Copies("rows")
    pairs = {key: made[key].map(real[key].value_counts()).sum() for key in ("id", "rest")}
    # An honest table would pair ids and rows at random.
    rate = chance.with_slack(pairs["rest"] / (len(real) * len(made)))
    # Unless the id decides the other cells, as a postcode does: real people who share one show it.
    holdings = real.assign(value=real["id"])
    same_row = chance.repeats(holdings.assign(value=real.groupby(["id", "rest"]).ngroup()))
    rate = max(rate, chance.with_slack(same_row / (chance.repeats(holdings) + 1)))
    people = matched["person"].nunique()
    p_value = stats.binom.sf(people - 1, pairs["id"], rate)
    return Copies("rows", p_value, np.unique(matched["index"]), people)


def _runs_by_row(texts: pd.Series, one_in: int) -> pd.DataFrame:
    runs, places = hashed_runs(texts.to_numpy(), _RUN_LENGTH, one_in)
    return pd.DataFrame({"run": runs, "row": texts.index[places]})


def _passages(real: pd.Series, units: np.ndarray, made: pd.Series) -> Copies:
    """Synthetic texts that share far more with one real person than other real people's do.
    `made` holds their skeletons."""
    real = skeletons(real)
    one_in = runs_kept(real)
    runs = _runs_by_row(real, one_in)
    runs = runs.assign(person=units[runs["row"]]).drop_duplicates(["run", "person"])
    writers = runs.groupby("run")["person"].transform("size")

    def links(asking: pd.DataFrame, owned: pd.DataFrame) -> pd.DataFrame:
        shared = asking[["run", "row"]].merge(owned[["run", "person"]], on="run")
        return (shared.groupby(["row", "person"]).size() * one_in).reset_index(name="score")

    among_real = links(runs[writers == 2], runs[writers == 2])
    among_real = among_real[units[among_real["row"]] != among_real["person"]]
    yardstick = among_real.groupby("row")["score"].max().reindex(real.index, fill_value=0)
    yardstick = yardstick[real.str.len() >= _RUN_LENGTH].to_numpy()
    # Someone who sent one text twice would make a copy look like chance.
    reposts = yardstick >= _RUNS_OF_A_REPOST
    if reposts.sum() <= chance.ENTERED_TWICE * len(yardstick):
        yardstick = yardstick[~reposts]
    found = links(_runs_by_row(made, one_in).drop_duplicates(), runs[writers == 1])
    found = found[found["score"] >= _FEWEST_RUNS]
    if found.empty:
        return Copies("passage")
    # A text that quotes many people is that many tries.
    tries = max(int(np.sum(made.str.len() >= _RUN_LENGTH)), len(found))
    return standing_out("passage", found, tries, yardstick, _LEAST_SCALE_OF_RUNS * one_in)


def copied_cells(columns: Sequence[Column], units: np.ndarray) -> Iterator[Copies]:
    """What each real column has in the synthetic table, in its own column or within any text."""
    real_rows, rest = len(units), row_codes(columns, lambda column: column.compared)

    def made_cells(column: Column) -> pd.Series:
        return column.texts[real_rows:].reset_index(drop=True)

    def found_within(texts: pd.Series, pattern: str) -> pd.Series:
        return _bare(texts[texts.str.contains(pattern)].str.findall(pattern).explode().astype(str))

    free = [made_cells(column) for column in columns if column.numbers is None]
    texts = pd.concat(free) if free else pd.Series(dtype="str")
    prose = skeletons(texts[texts.str.len() >= _RUN_LENGTH].drop_duplicates())
    addresses = found_within(texts, _MAIL)
    for column in columns:
        real, made, found = column.texts[:real_rows], made_cells(column), []
        is_text, is_id = column.numbers is None, holds_ids(column, real_rows)
        is_personal = singles_out(column, units) or not column.compared
        if is_text and real.str.contains(_MAIL).any():
            ours, theirs = found_within(real, _MAIL), pd.concat([_bare(made), addresses])
            found.append(_equal_values("mail", ours, units, theirs, len(made), _rate_of_addresses))
        elif is_personal and is_id:
            ids = pd.concat([_bare(made), found_within(texts, _ID_WITHIN_A_TEXT)])
            found.append(_equal_values("id", _bare(real), units, ids, len(made), _rate_of_ids))
        if is_personal and is_text and not is_id:
            found += _whole_texts(real, units, made)
        is_long = real.str.len() > _RUN_LENGTH + _FEWEST_RUNS
        if is_text and not real[is_long].str.fullmatch("[!-~]*").all():
            found.append(_passages(real, units, prose))
        if not column.compared and (is_id or not is_text):
            yield _ids_with_their_rows(column, rest, units)
        yield from (copies._replace(column=column.name) for copies in found)
