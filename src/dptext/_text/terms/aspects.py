"""Aspects: named lists of words, built in or the user's own."""

from dataclasses import dataclass
from pathlib import Path

from dptext._errors import DptextError
from dptext._text.terms.word_files import WordsByName, read_groups
from dptext._text.words.word_lists import written_as

BUILT_IN = ("hotel", "product", "restaurant", "app", "workplace", "tourism", "town")


@dataclass(frozen=True)
class AspectList:
    names: tuple[str, ...]
    words: tuple[tuple[str, ...], ...]  # for each name

    def record(self) -> dict[str, list[str]]:
        return {name: list(words) for name, words in zip(self.names, self.words, strict=True)}

    @staticmethod
    def title(name: str, language: str) -> str:
        """The name of a built-in aspect in English; any other name as it is."""
        english = written_as("aspects.english")
        return english[name].replace("_", " ") if language == "en" and name in english else name


def load_aspects(source: str | WordsByName) -> AspectList:
    """The list with this built-in name, in the file at this path, or of `{aspect: [words]}`."""
    if isinstance(source, str):
        source = _path_of(source)
    lists: dict[str, tuple[str, ...]] = {}
    for name, words in read_groups(source, "aspects"):
        if name.text in lists:
            raise DptextError(
                f"{name.place}: the aspect {name.text!r} appears twice. Put its words in one list."
            )
        lists[name.text] = tuple(sorted({word.text for word in words}))
    if not lists:
        place = f"{Path(source).name}, line 1" if isinstance(source, str) else "aspects"
        raise DptextError(f"{place}: there is no aspect. Write `aspect: [word, word]`.")
    return AspectList(tuple(lists), tuple(lists.values()))


def _path_of(name_or_path: str) -> str:
    if name_or_path in BUILT_IN:
        return str(Path(__file__).with_name("aspect_lists") / f"{name_or_path}.yaml")
    if not Path(name_or_path).expanduser().exists():
        raise DptextError(
            f"There is no aspect list {name_or_path!r}. Choose {', '.join(BUILT_IN)}, "
            "or give the path of a YAML file of `aspect: [words]`."
        )
    return name_or_path
