"""Banks of themes: the built-in ones, and the user's YAML files."""

import re
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, Field, ValidationError

from dptext._errors import DptextError
from dptext._settings import Settings, nearest
from dptext._text.meaning.model import stored_about
from dptext._text.terms.word_files import compose_yaml, place_of, read_list_file

TRADES = ("hotel", "product", "restaurant", "app", "workplace", "tourism", "town")
STANCES = ("complaint", "request", "praise")
BANKS, MODELS = Path(__file__).parent / "banks", Path(__file__).parent / "models"
MOST_THEMES, MOST_EXAMPLES = 100, 10_000

_Stance = Literal["complaint", "request", "praise"]


@dataclass(frozen=True)
class Theme:
    title: str
    english: str
    stance: str
    aspect: str
    example: str  # made up, and shown as such; empty for a theme of the user's


@dataclass(frozen=True)
class Example:
    text: str
    stance: str  # or "none"
    theme: int | None  # its place in the bank


@dataclass(frozen=True)
class Bank:
    """A built-in bank has a stored model, so its `examples` are left out until it is trained."""

    name: str  # a trade, or "own"
    themes: tuple[Theme, ...]
    examples: tuple[Example, ...] = ()

    def record(self) -> list[list[dict[str, Any]]]:
        return [[asdict(each) for each in items] for items in (self.themes, self.examples)]


def _words(text: str) -> str:
    line = " ".join(text.split())
    if not re.search(r"\w", line) or not line.isprintable():
        raise ValueError("should be plain words")
    return line


_Title = Annotated[str, Field(max_length=100), AfterValidator(_words)]
_Sentence = Annotated[str, Field(max_length=200), AfterValidator(_words)]


class _WrittenTheme(Settings):
    title: _Title
    english: _Title | None = None
    stance: _Stance
    aspect: _Title | None = None
    examples: list[_Sentence] = Field(min_length=3)


class _WrittenBank(Settings):
    extends: Literal[TRADES] | None = None  # type: ignore[valid-type]
    themes: list[_WrittenTheme] = Field(min_length=1, max_length=MOST_THEMES)
    others: dict[Literal["none"] | _Stance, list[_Sentence]] = {}


@cache
def built_in_bank(trade: str) -> Bank:
    themes = stored_about(MODELS / f"{trade}.npz")["themes"]
    return Bank(trade, tuple(Theme(**theme) for theme in themes))


def bank_named(name_or_path: str) -> Bank:
    """A built-in bank, or that of the user's file."""
    if name_or_path in TRADES:
        return built_in_bank(name_or_path)
    if not Path(name_or_path).expanduser().exists():
        raise DptextError(
            f"There is no bank of themes {name_or_path!r}{nearest(name_or_path, TRADES) or '.'} "
            f"Choose {', '.join(TRADES)}, or give the path of a YAML file."
        )
    return read_bank(name_or_path)


def read_bank(file: str, name: str = "own") -> Bank:
    """The bank of a YAML file, with its examples. Every error names its line."""
    path, text = read_list_file(file, "themes")
    root = compose_yaml(text, path)
    if root is None:
        raise DptextError(f"{path.name}, line 1: there is no theme. Start with `themes:`.")
    try:
        written = _WrittenBank.model_validate(_plain(root, path, set()))
    except ValidationError as error:
        raise _refusal(error, root, path) from None

    base = read_bank(str(BANKS / f"{written.extends}.yaml")) if written.extends else Bank("", ())
    themes, examples = list(base.themes), list(base.examples)
    for number, theme in enumerate(written.themes):
        titles = [each.title for each in themes]
        if theme.title in titles[len(base.themes) :]:
            place = place_of(_node_at(root, ("themes", number)), path)
            raise DptextError(f"{place}: the theme {theme.title!r} appears twice. Give it once.")
        if theme.title not in titles:  # Otherwise these are more examples of a built-in theme.
            titles.append(theme.title)
            english, aspect = theme.english or theme.title, theme.aspect or ""
            # A user may have copied examples from the reviews, so none of theirs is published.
            shown = theme.examples[0] if Path(file).parent == BANKS else ""
            themes.append(Theme(theme.title, english, theme.stance, aspect, shown))
        at = titles.index(theme.title)
        examples += [Example(text, themes[at].stance, at) for text in theme.examples]
    for stance, texts in written.others.items():
        examples += [Example(text, stance, None) for text in texts]
    if len(examples) > MOST_EXAMPLES:
        raise DptextError(f"{path.name} has over {MOST_EXAMPLES:,} examples. Keep the most varied.")
    return Bank(name, tuple(themes), tuple(examples))


def _plain(node: yaml.Node, path: Path, seen: set[yaml.Node]) -> Any:
    """A node as lists, mappings and text. YAML would make `none`, `007` or `no` something else."""
    if isinstance(node, yaml.ScalarNode):
        return node.value or None
    if node in seen:
        raise DptextError(f"{place_of(node, path)}: write this out again, in place of an alias.")
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, path, seen) for item in node.value]
    mapping = {}
    for key, value in node.value:
        if str(key.value) in mapping:
            raise DptextError(
                f"{place_of(key, path)}: `{key.value}` is repeated. Start each theme with `-`."
            )
        mapping[str(key.value)] = _plain(value, path, seen)
    return mapping


def _node_at(node: yaml.Node, location: tuple[int | str, ...]) -> yaml.Node:
    """The node at that place, or the nearest one above it."""
    for step in location:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
        elif isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if key.value == step), node)
    return node


def _refusal(error: ValidationError, root: yaml.Node, path: Path) -> DptextError:
    # A mistyped key also leaves the right one missing, and the first says more.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    keys = [step for step in problem["loc"] if isinstance(step, str)]
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        cause = "unknown key" + nearest(
            keys[-1], [*_WrittenBank.model_fields, *_WrittenTheme.model_fields]
        )
    elif problem["type"] == "model_type":
        cause = "write `themes:`, and under it a `title`, a `stance` and `examples` for each theme"
    about = f"`{keys[-1]}`: " if keys else ""
    return DptextError(f"{place_of(_node_at(root, problem['loc']), path)}: {about}{cause}")
