"""From the values in a label column to labels."""

import re
from collections.abc import Callable
from difflib import get_close_matches

import pandas as pd

from dptext._errors import DptextError
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import value_key

_SPELLINGS = {
    "positive": "1 positive pos good ポジティブ ポジ 肯定 肯定的 好評 高評価 良い よい 良 満足",
    "neutral": "0 neutral neu ニュートラル 中立 中立的 中性 普通 ふつう どちらでもない "
    "どちらともいえない どちらとも言えない",
    "negative": "-1 negative neg bad ネガティブ ネガ 否定 否定的 不評 低評価 悪い わるい 悪 不満",
}
USUAL_LABELS = {value: label for label, values in _SPELLINGS.items() for value in values.split()}

_STARS = "'1=negative,2=negative,3=neutral,4=positive,5=positive'"
_NUMBER = re.compile(r"-?[0-9]{1,3}(\.[0-9]{1,2})?|[★☆]{1,10}")
_OTHER_CATEGORIES = (
    *("mixed", "unknown", "other", "none", "null", "na", "n/a", "#n/a", "nan", "true", "false"),
    *("yes", "no", "very positive", "very negative", "その他", "不明", "未分類", "混合", "未回答"),
)
_MOST_CATEGORIES = 12


def is_label_like(value: str) -> bool:
    key = value_key(value)
    return key in USUAL_LABELS or bool(_NUMBER.fullmatch(key))


def _may_quote(key: str, settings: InputSettings) -> bool:
    """Whether the value is surely a category, and not a short review in the wrong column."""
    if _NUMBER.fullmatch(key) or key in _OTHER_CATEGORIES:
        return True
    # A misspelt label.
    names = [
        *_SPELLINGS,
        "ポジティブ",
        "ネガティブ",
        "ニュートラル",
        *map(value_key, settings.label_set),
    ]
    close = get_close_matches(key[:100], names, cutoff=0.8)
    return any(len(key) <= len(name) + 1 for name in close)


def _ambiguous(place: str, cause: str, example: str) -> DptextError:
    return DptextError(f"{place}: {cause}. Say what each means with {option('labels', example)}.")


def _check_numbers(keys: pd.Series, place: Callable[[int], str], column: str) -> None:
    """Without a mapping, numbers must plainly be 1, 0 and -1."""
    distinct = set(keys.unique()) - {""}
    numbers = sorted(key for key in distinct if _NUMBER.fullmatch(key))
    if others := [key for key in numbers if key not in USUAL_LABELS]:
        listed = ", ".join(numbers[:_MOST_CATEGORIES]) + ", …" * (len(numbers) > _MOST_CATEGORIES)
        three = set(numbers) <= {"0", "1", "2"} and "0" in numbers
        raise _ambiguous(
            place(int(keys.isin(others).argmax())),
            f"the labels in {column} are ambiguous: its values ({listed}) are not just 1, 0 and -1",
            "'0=negative,1=neutral,2=positive'" if three else _STARS,
        )
    if "0" in distinct and distinct <= {"0", "1"}:
        raise _ambiguous(
            place(int((keys == "0").argmax())),
            f"the labels in {column} are ambiguous: with no -1 among them, 0 could be negative "
            "or neutral",
            "'0=negative,1=positive'",
        )


def to_labels(
    cells: pd.Series,
    settings: InputSettings,
    place: Callable[[int], str],
    column: str,
) -> pd.Series:
    """Each cell's label. `place` names the file and row at a position, for messages."""
    codes, distinct = cells.factorize()
    distinct_keys = distinct.map(value_key)
    keys = pd.Series(distinct_keys.take(codes))
    if settings.labels:
        # A label stands for itself, unless it is a number: that may be a rating left unmapped.
        named = {value_key(label): label for label in settings.label_set}
        known = {key: label for key, label in named.items() if not _NUMBER.fullmatch(key)}
        known |= {value_key(value): label for value, label in settings.labels.items()}
    else:
        known = USUAL_LABELS
        _check_numbers(keys, place, column)
    labels = pd.Series(distinct_keys.map(known).take(codes))
    unknown = labels.isna()
    if not unknown.any():
        return labels.astype("str")

    first = int(unknown.argmax())
    key = keys.iloc[first]
    if not key:
        raise DptextError(
            f"{place(first)}: the label in {column} is empty (rows without a label: "
            f"{(keys == '').sum():,}). Fill it in or delete the row, or choose another column "
            f"with {option('label_column', 'NAME')}."
        )
    quoted = f" {key!r}" if _may_quote(key, settings) else ""
    expected = ", ".join(settings.labels or [*_SPELLINGS, "the same in Japanese", "or 1, 0, -1"])
    mapping = option("labels", "'VALUE=LABEL,...'")
    raise DptextError(
        f"{place(first)}: unknown label{quoted} in {column} (rows without a known label: "
        f"{unknown.sum():,} of {len(keys):,}). Expected {expected}. Correct the cell, give every "
        f"value a label with {mapping}, or choose another column with "
        f"{option('label_column', 'NAME')}."
    )
