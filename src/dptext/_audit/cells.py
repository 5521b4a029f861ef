"""What a cell says, however it is written: 30歳 is 30, and 令和8年4月1日 is 2026-04-01."""

import re
from collections import Counter
from math import nan

import numpy as np
import pandas as pd

from dptext._input.dates import parse_dates

_MISSING = ["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"]
_QUOTES = "\"'“”‘’「」『』 "
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

_QUANTITY = re.compile(
    r"(?P<before>[^0-9+\-.]{0,6}?)(?P<sign>[+-]?)[¥$€£]? ?"
    r"(?P<digits>\.?[0-9](?:[0-9.,]| (?=[0-9]{3}))*(?:e[+-]?[0-9]+)?) ?"
    r"(?P<times>[千万億]?)(?P<after>[^0-9]{0,8}[23]?)"
)
_POINT = re.compile(r"([0-9]{1,3}([, ][0-9]{3})+|[0-9]*)(\.[0-9]*)?(e.*)?")
_COMMA = re.compile(r"([0-9]{1,3}([. ][0-9]{3})+|[0-9]*)(,[0-9]+)?")
_FROM_POINT, _FROM_COMMA = str.maketrans("", "", ", "), str.maketrans(",", ".", ". ")
_TIMES = {"": 1, "千": 1e3, "万": 1e4, "億": 1e8}
_LARGEST_NUMBER = 1e300  # the range of a column must not overflow


def folded(cells: pd.Series) -> pd.Series:
    """Without case, width or outer quotation marks, and "" for any way of writing no value."""
    texts = cells.str.normalize("NFKC").str.strip().str.lower().str.replace("−", "-")
    texts = texts.str.removeprefix('="').str.strip(_QUOTES)
    return texts.mask(texts.isin(_MISSING), "")


def skeletons(texts: pd.Series) -> pd.Series:
    """Letters and digits alone, in one kana: what reformatting leaves as it was."""
    return texts.astype(object).str.replace(r"[\W_]+", "", regex=True).str.translate(_HIRAGANA)


def digits(texts: pd.Series) -> pd.Series:
    """What is left of an id whose prefix was changed, or which a spreadsheet took for a number."""
    return texts.str.replace(r"[^0-9]+", "", regex=True).str.lstrip("0")


def serial_numbers(texts: pd.Series) -> pd.Series:
    """The number in each id, such as 12 in "row-012", or 0 if there is none."""
    return ("0" + digits(texts).str[-15:]).astype(int)


def numbers(texts: list[str], *, lenient: bool) -> np.ndarray:
    """NaN for what is no number. Only the commonest unit is read, unless `lenient`: seats 1a and
    1b, or codes r1 and r2, are not numbers."""
    found = [_QUANTITY.fullmatch(text) for text in texts]
    written = [match["digits"] for match in found if match]
    with_point = sum(map(bool, map(_POINT.fullmatch, written)))
    with_comma = sum(map(bool, map(_COMMA.fullmatch, written)))
    form, to_plain = (_COMMA, _FROM_COMMA) if with_comma > with_point else (_POINT, _FROM_POINT)
    units = Counter(match["after"] for match in found if match and match["after"])
    usual = {"", *dict(units.most_common(1))}

    def value(match: re.Match[str] | None) -> float:
        if not match or not form.fullmatch(match["digits"]):
            return nan
        if not lenient and (match["before"] or match["after"] not in usual):
            return nan
        number = float(match["sign"] + match["digits"].translate(to_plain)) * _TIMES[match["times"]]
        return number if abs(number) < _LARGEST_NUMBER else nan

    return np.array([value(match) for match in found], float)


def seconds(texts: list[str], *, lenient: bool, order: str) -> np.ndarray:
    """Dates as seconds from 1970, NaN for what is none. If `lenient`, 20260401 is a date too."""
    cells = pd.Series(texts, dtype="str")
    may_be_dates = cells.str.fullmatch(".{0,40}([0-9].{2,}[0-9]|月).{0,40}")
    if not may_be_dates.any():  # Parsing is slow.
        return np.full(len(texts), nan)
    dates = parse_dates(cells.where(may_be_dates, ""), order=order, numbers=lenient)
    return (dates - np.datetime64(0, "us")).dt.total_seconds().to_numpy(copy=True)
