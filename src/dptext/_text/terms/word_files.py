"""The user's word lists, typed in a config or saved as files. Every error names its place."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from dptext._errors import DptextError
from dptext._input.decoding import decode

LONGEST_WORD = 100

_YAML_SUFFIXES = (".yaml", ".yml", ".json")
_LOOKS_LIKE_YAML = re.compile(r"^\s*- |: *\[", re.MULTILINE)
_SEPARATORS = re.compile("[,、;\t]")
_COMMENT = re.compile(r"(?:^|\s)#.*|^sep=.$")  # the second is a line that Excel reads
_NAME_ENDS = re.compile(r":|=>|->|→|=")


class ListedWord(NamedTuple):
    text: str
    place: str  # where the user wrote it


WordGroup = tuple[ListedWord, list[ListedWord]]  # a name and its words
WordsByName = Mapping[str, Iterable[str] | str]


def listed_word(text: str, place: str) -> ListedWord:
    # Text pasted from a page brings invisible marks along.
    visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
    text = " ".join(unicodedata.normalize("NFKC", visible).split())
    if not any(character.isalnum() for character in text):
        raise DptextError(f"{place}: an entry has no letter or digit. Write a word, or remove it.")
    if len(text) > LONGEST_WORD:
        raise DptextError(
            f"{place}: an entry is over {LONGEST_WORD} characters long. Write one word an entry."
        )
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise DptextError(f"{place}: an entry holds a control character. Type it again.")
    return ListedWord(text, place)


def read_words(source: Iterable[str] | str, setting: str) -> list[ListedWord]:
    """The words of a list, or of the file at that path: one word a line, or a YAML list."""
    if not isinstance(source, str):
        return _typed_words(source, setting)
    path, text = read_list_file(source, setting)
    if path.suffix.lower() in _YAML_SUFFIXES:
        return _words_in(compose_yaml(text, path), path)
    words = []
    for place, line in _lines(text, path):
        if re.search(r":(?:\s|$)|^\[|\]$", line):
            raise DptextError(f"{place}: this is not a plain word. Write one word a line.")
        words += _cells(line.removeprefix("- "), place)
    return words


def read_groups(source: WordsByName | str, setting: str) -> list[WordGroup]:
    """The names and words of a mapping, or of the file at that path.

    A file is YAML of `name: [words]`, or lines that each hold a name and then its words.
    """
    if isinstance(source, str):
        path, text = read_list_file(source, setting)
        is_yaml = path.suffix.lower() in _YAML_SUFFIXES or _LOOKS_LIKE_YAML.search(text)
        groups = _yaml_groups(text, path) if is_yaml else _line_groups(text, path)
    else:
        groups = [
            (listed_word(str(name), setting), _typed_words(words, f"{setting}.{name}"))
            for name, words in source.items()
        ]
    for name, words in groups:
        if not words:
            raise DptextError(
                f"{name.place}: {name.text!r} has no words. Write `name: [word, word]`, "
                "or put # before a title."
            )
    return groups


def _typed_words(words: Iterable[str] | str, setting: str) -> list[ListedWord]:
    entries = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    if isinstance(words, Mapping) or not all(isinstance(each, str | int) for each in entries):
        raise DptextError(f"{setting}: expected a list of words: [word, word].")
    return [
        listed_word(str(entry), f"{setting}, entry {number}")
        for number, entry in enumerate(entries, 1)
    ]


def read_list_file(file: str, setting: str) -> tuple[Path, str]:
    path = Path(file).expanduser()
    try:
        data = path.read_bytes()
    except OSError as error:
        raise DptextError(
            f"{setting}: cannot read the file {path}: {error.strerror}. Correct the path."
        ) from None
    # Japanese keyboards give full-width colons, commas, brackets and spaces.
    text = unicodedata.normalize("NFKC", decode(data, path.name).text)
    return path, "\n".join(text.splitlines())


def _lines(text: str, path: Path) -> list[tuple[str, str]]:
    stripped = (_COMMENT.sub("", line).strip() for line in text.split("\n"))
    return [
        (f"{path.name}, line {number}", line) for number, line in enumerate(stripped, 1) if line
    ]


def _cells(text: str, place: str) -> list[ListedWord]:
    cells = (cell.strip().strip('"').strip() for cell in _SEPARATORS.split(text))
    return [listed_word(cell, place) for cell in cells if cell]


def _line_groups(text: str, path: Path) -> list[WordGroup]:
    rows = [_cells(_NAME_ENDS.sub(",", line, count=1), place) for place, line in _lines(text, path)]
    return [(row[0], row[1:]) for row in rows if row]


def _yaml_groups(text: str, path: Path) -> list[WordGroup]:
    root = compose_yaml(text, path)
    if root is None:
        return []
    if not isinstance(root, yaml.MappingNode):
        raise DptextError(
            f"{place_of(root, path)}: expected `name: [word, word]`, one name a line."
        )
    groups = []
    for key, value in root.value:
        if not isinstance(key, yaml.ScalarNode):
            raise DptextError(f"{place_of(key, path)}: expected one name before the colon.")
        groups.append((listed_word(key.value, place_of(key, path)), _words_in(value, path)))
    return groups


def compose_yaml(text: str, path: Path) -> yaml.Node | None:
    """Nodes keep their line, and their text: `no` and `007` stay words."""
    text = re.sub(r"(?m)^([^\s#:\"'{][^:\n]*):(?=\S)", r"\1: ", text.replace("\t", "  "))
    try:
        return yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if error.context and "flow" in error.context else None
        mark = mark or error.problem_mark
        line, problem = mark.line + 1 if mark else 1, error.problem
    except yaml.reader.ReaderError as error:
        line, problem = text.count("\n", 0, error.position) + 1, "a control character"
    raise DptextError(
        f"{path.name}, line {line}: this is not valid YAML ({problem}). "
        "Check its brackets, quotes and indentation."
    )


def _words_in(node: yaml.Node | None, path: Path) -> list[ListedWord]:
    if node is None:
        return []
    words = []
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if not isinstance(item, yaml.ScalarNode):
            raise DptextError(f"{place_of(item, path)}: expected a list of words: [word, word].")
        words += _cells(item.value, place_of(item, path))
    return words


def place_of(node: yaml.Node, path: Path) -> str:
    return f"{path.name}, line {node.start_mark.line + 1}"
