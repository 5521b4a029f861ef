"""From the values in a label column to labels."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

import pandas as pd

from dptext._errors import DptextError
from dptext._input.report import Report
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import UNANSWERED, number_span, rating_key, value_key

_SPELLINGS = {
    "positive": "1 positive pos good ポジティブ ポジ 肯定 肯定的 好評 高評価 良い よい 良 満足",
    "neutral": "0 neutral neu ニュートラル 中立 中立的 中性 普通 ふつう どちらでもない "
    "どちらともいえない どちらとも言えない",
    "negative": "-1 negative neg bad ネガティブ ネガ 否定 否定的 不評 低評価 悪い わるい 悪 不満",
}
USUAL_LABELS = {value: label for label, values in _SPELLINGS.items() for value in values.split()}

_NUMBER = re.compile(r"-?[0-9]{1,3}(\.[0-9]{1,2})?")
_UNANSWERED = set(map(value_key, UNANSWERED))
_OTHER_CATEGORIES = (
    *("mixed", "unknown", "other", "true", "false", "yes", "no", "very positive", "very negative"),
    *("その他", "不明", "未分類", "混合"),
)
_MOST_CATEGORIES = 12


_DEGREE = re.compile("^(very |somewhat |とても|非常に|大変|たいへん|かなり|やや|少し|まあ)")
_RATING = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def label_rating(key: str) -> float | None:
    """The number that a label such as 4 or ★4 stands for."""
    number = _RATING.fullmatch(rating_key(key))
    return float(number[0]) if number else None


def label_meanings(labels: Sequence[str]) -> list[str | None]:
    """For each label: positive, neutral or negative, where its own words say so."""
    keys = [value_key(label) for label in labels]
    # "1" is praise beside "-1", but the worst of five stars.
    are_signs = {"-1"} <= set(keys) <= {"-1", "0", "1"}
    return [
        USUAL_LABELS.get(_DEGREE.sub("", key)) if are_signs or label_rating(key) is None else None
        for key in keys
    ]


def is_label_like(value: str) -> bool:
    key = value_key(value)
    return key in USUAL_LABELS or bool(_NUMBER.fullmatch(rating_key(key)))


def _may_quote(key: str, settings: InputSettings) -> bool:
    """Whether the value is surely a category, and not a short review in the wrong column."""
    if _NUMBER.fullmatch(key) or key in _OTHER_CATEGORIES:
        return True
    names = [*_SPELLINGS, "ポジティブ", "ネガティブ", "ニュートラル", *settings.label_set]
    misspelt = get_close_matches(key[:100], list(map(value_key, names)), cutoff=0.8)
    return any(len(key) <= len(name) + 1 for name in misspelt)


def label_reader(settings: InputSettings) -> Callable[[str], str | None]:
    """From a cell to its label: "" for a skipped question, and None for an unknown value."""
    known = dict.fromkeys(_UNANSWERED, "")
    if not settings.labels:
        known |= USUAL_LABELS
        return lambda cell: known.get(value_key(cell))
    # A label stands for itself, unless it is a number: that may be a rating left unmapped.
    named = {value_key(label): label for label in settings.label_set}
    known |= {key: label for key, label in named.items() if not _NUMBER.fullmatch(key)}
    known |= {value_key(value): label for value, label in settings.labels.items()}
    spans = {
        span: label for value, label in settings.labels.items() if (span := number_span(value))
    }

    def label_of(cell: str) -> str | None:
        key = value_key(cell)
        if key in known:
            return known[key]
        if rating := number_span(rating_key(key)):
            for (low, high), label in spans.items():
                if low <= rating[0] and rating[1] <= high:
                    return label
        return None

    return label_of


def read_labels(
    cells: pd.Series, is_review: pd.Series, settings: InputSettings, report: Report, column: str
) -> pd.Series:
    """Each row's label, or "". A review with an unknown or missing label is refused."""
    codes, distinct = cells.factorize()
    if not settings.labels:
        keys = pd.Series(distinct.map(value_key).take(codes), index=cells.index)
        _check_numbers(keys[is_review], report, column)
    found = pd.array(list(map(label_reader(settings), distinct)), dtype="str")
    labels = pd.Series(found.take(codes), index=cells.index)
    other = f"choose another column with {option('label_column', 'NAME')}"
    if (unknown := labels[is_review].isna()).any():
        key = rating_key(value_key(cells[unknown.idxmax()]))
        quoted = f" {key!r}" if _may_quote(key, settings) else ""
        expected = settings.labels or [*_SPELLINGS, "the same in Japanese", "or 1, 0, -1"]
        mapping = option("labels", "'VALUE=LABEL,...'")
        message = (
            f"{report.place(unknown)}: unknown label{quoted} in {column} (rows without a known "
            f"label: {unknown.sum():,} of {len(unknown):,}). Expected {', '.join(expected)}. "
            f"Correct the cell, give every value a label with {mapping}, or {other}."
        )
        if unknown.iloc[0]:
            message += f" If this row is part of the header, give {option('header_row', '1-2')}."
        raise DptextError(message)
    empty = labels[is_review] == ""
    if empty.all() or (empty.any() and not settings.skip_unlabelled):
        skip = "" if empty.all() else f"skip and count such rows with {option('skip_unlabelled')}, "
        raise DptextError(
            f"{report.place(empty)}: the label in {column} is empty (rows without a label: "
            f"{empty.sum():,}). Fill it in, {skip}{other}, or use the text alone with "
            f"{option('no_labels')}."
        )
    return labels.fillna("")


def _check_numbers(keys: pd.Series, report: Report, column: str) -> None:
    """Without a mapping, numbers must plainly be 1, 0 and -1."""
    distinct = set(keys.unique()) - _UNANSWERED
    rated = {key: float(rating_key(key)) for key in distinct if _NUMBER.fullmatch(rating_key(key))}
    numbers = sorted(set(rated.values()))
    if doubtful := [key for key in rated if key not in USUAL_LABELS]:
        shown = [f"{number:g}" for number in numbers[:_MOST_CATEGORIES]]
        if len(numbers) > _MOST_CATEGORIES:
            shown.append("…")
        cause = f"its values ({', '.join(shown)}) are not just 1, 0 and -1"
        example = "1=negative,2=negative,3=neutral,4=positive,5=positive"
        if numbers[0] == 0 and numbers[-1] == 2:
            example = "0=negative,1=neutral,2=positive"
        elif numbers[-1] > 5:
            example = "0..6=negative,7..8=neutral,9..10=positive"
    elif "0" in distinct and distinct <= {"0", "1"}:
        doubtful, example = ["0"], "0=negative,1=positive"
        cause = "with no -1 among them, 0 could be negative or neutral"
    else:
        return
    raise DptextError(
        f"{report.place(keys.isin(doubtful))}: the labels in {column} are ambiguous: {cause}. Say "
        f"what each means with {option('labels', repr(example))}."
    )
