"""The ranked list at the top of a page: what people complain of, then ask for, then praise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from dptext._pages.charts.panels import Estimate, Panel, on_one_axis
from dptext._pages.findings import rounded_count
from dptext._pages.published import Published
from dptext._pages.wording import Wording

# In the order of the page. Complaints and praise have the colours of the labels of that meaning.
STANCE_COLOURS = {"complaint": "#d1491f", "request": "#6b4fa8", "praise": "#1f6fb5"}
_MOST_POINTS = {"complaint": 5, "request": 3, "praise": 3}

PointKey = tuple[str, str, str]  # its kind, its name in the tables, and its stance


@dataclass(frozen=True)
class Point:
    """One thing that people say, with their number and its 95% interval."""

    key: PointKey
    statement: str
    count: float
    low: float
    high: float
    details: Sequence[str] = ()  # what it opens into
    is_vague: bool = False  # It names only a subject, and gives way to those that say what.
    places: Sequence[str] = field(default=())  # where and since when; see `Whereabouts`
    question: str = ""  # that it was written under, if there are several

    @property
    def stance(self) -> str:
        return self.key[2]


@dataclass(frozen=True)
class Whereabouts:
    """Where or since when a point is made more often: a few words, and the whole sentence."""

    key: PointKey
    words: str
    sentence: str


@dataclass(frozen=True)
class PointList:
    title: str
    colour: str
    points: Sequence[Point]
    sizes: Sequence[str]  # for each point, such as "about 210 authors"


def point_lists(
    points: Sequence[Point], whereabouts: Sequence[Whereabouts], bundle: Published, say: Wording
) -> list[PointList]:
    """The largest points of each stance. A smaller one joins them if it has a place or a start."""
    lists, points = [], _each_once(points, bundle, say)
    for stance, most in _MOST_POINTS.items():
        ranked = sorted(
            (_placed(point, whereabouts) for point in points if point.stance == stance),
            key=lambda point: -point.count,
        )
        shown = [point for point in ranked if not point.is_vague]
        # A subject that a statement already names would only repeat it.
        named = "".join(point.key[1] for point in shown)
        shown += [point for point in ranked if point.is_vague and point.key[1] not in named]
        shown = shown[:most] + [point for point in shown[most:] if point.places][:2]
        shown.sort(key=lambda point: -point.count)
        # The narrowest margin, so that rounding neither reorders them nor leaves an interval.
        margin = min([point.count - point.low for point in shown], default=0)
        sizes = [rounded_count(point.count, margin, bundle.unit, say) for point in shown]
        if shown:
            lists.append(PointList(say(f"stance.{stance}"), STANCE_COLOURS[stance], shown, sizes))
    return lists


def _each_once(points: Sequence[Point], bundle: Published, say: Wording) -> list[Point]:
    """Each point under the question where most made it. Adding up would count people twice."""
    largest: dict[PointKey, Point] = {}
    for point in sorted(points, key=lambda point: -point.count):
        if point.key not in largest:
            largest[point.key] = point
            continue
        size = rounded_count(point.count, point.count - point.low, bundle.unit, say)
        also, first = say("questions.also", question=point.question, size=size), largest[point.key]
        largest[point.key] = replace(first, details=[*first.details, also])
    return list(largest.values())


def _placed(point: Point, whereabouts: Sequence[Whereabouts]) -> Point:
    own = [each for each in whereabouts if each.key == point.key]
    sentences = [each.sentence for each in own]
    places = list(dict.fromkeys(each.words for each in own))
    return replace(point, places=places, details=[*sentences, *point.details])


def stance_panels(rows: Mapping[str, Sequence[Estimate]], say: Wording) -> list[Panel]:
    """A panel for each stance in `rows`, with its name and colour, on one axis."""
    return on_one_axis(
        [
            Panel(say(f"stance.{stance}"), STANCE_COLOURS[stance], own)
            for stance, own in rows.items()
        ]
    )
