"""What each label is called, what it is known to mean, and its one colour."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass

from dptext._input.labels import label_meanings, label_rating
from dptext._input.spelling import value_key
from dptext._pages.wording import Text

NAVY, SLATE, UNLABELLED = "#14304f", "#566372", "#303c49"

# No label is green: one whose meaning is unknown may well be a complaint.
_SHADES = {
    "positive": ("#1f6fb5", "#123f73", "#5b9fd6"),
    "neutral": ("#8b8578", "#5e594f", "#8794a3"),
    "negative": ("#d1491f", "#8f2410", "#e58a4e"),
}
_SCALE = ("#b5330f", "#e58a4e", "#8b8578", "#5b9fd6", "#17558f")
_OTHERS = ("#6b4fa8", "#b9820a", "#c2518f", "#2b8cbe", "#8a5a3c", "#39467f")


@dataclass(frozen=True)
class LabelLook:
    name: Text
    reviews: Text  # "negative reviews", for use in a sentence
    colour: str
    meaning: str | None  # positive, neutral or negative, where the label's own words say so


def spare_colour(index: int) -> str:
    if index < len(_OTHERS):
        return _OTHERS[index]
    hue = (205 + 190 * (index * 0.618 % 1)) / 360  # from blue through red to orange
    channels = colorsys.hls_to_rgb(hue % 1, 0.32 + 0.1 * (index % 3), 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def _colours(keys: Sequence[str], meanings: Sequence[str | None]) -> list[str]:
    ratings = sorted({rating for rating in map(label_rating, keys) if rating is not None})
    if 1 < len(ratings) == len(keys) <= len(_SCALE) and not any(meanings):
        steps = {2: (0, 4), 3: (0, 2, 4), 4: (0, 1, 3, 4), 5: range(5)}[len(ratings)]
        by_rating: dict[float | None, int] = dict(zip(ratings, steps, strict=True))
        return [_SCALE[by_rating[label_rating(key)]] for key in keys]
    shades = {meaning: iter(own) for meaning, own in _SHADES.items()}
    spare = map(spare_colour, range(len(keys)))
    return [(meaning and next(shades[meaning], "")) or next(spare) for meaning in meanings]


def label_looks(labels: Sequence[str]) -> dict[str, LabelLook]:
    if list(labels) == ["all"]:
        name, reviews = Text.of("labels.all.name"), Text.of("labels.all.reviews")
        return {"all": LabelLook(name, reviews, "#2f5d8c", None)}
    keys = [value_key(label) for label in labels]
    meanings = label_meanings(labels)
    looks = {}
    for label, key, meaning, colour in zip(
        labels, keys, meanings, _colours(keys, meanings), strict=True
    ):
        if key in _SHADES:
            name = Text.of(f"labels.{key}.name")
            reviews = Text.of(f"labels.{key}.reviews")
        else:
            name = Text(label, label)
            reviews = Text.of("labels.own", label=label)
        looks[label] = LabelLook(name, reviews, colour, meaning)
    return looks
