"""The catalogue and the code that asks for its entries agree."""

import ast
import re
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path
from string import Formatter

import jinja2
import pytest

import dptext
from dptext._messages import catalogue, catalogue_entries

PACKAGE = Path(dptext.__file__).parent
KEY = re.compile(r"[a-z0-9_]+(\.[\w*/-]+)+")


def fields_of(words):
    return {re.split(r"[.\[]", name)[0] for _, name, _, _ in Formatter().parse(words) if name}


def pattern_of(node):
    """A string as the code writes it, with * for whatever is worked out as it runs."""
    if isinstance(node, ast.Constant | jinja2.nodes.Const) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(map(pattern_of, node.values))
    if isinstance(node, jinja2.nodes.Concat):
        return "".join(map(pattern_of, node.nodes))
    return "*"


def nodes_of(path):
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return ast.walk(ast.parse(source))
    return jinja2.Environment().parse(source).find_all(jinja2.nodes.Node)


def request_of(node):
    """The key and the fields of a call that asks for an entry. The fields are None after `**`."""
    if isinstance(node, ast.Call):
        name, fields = ast.unparse(node.func), {keyword.arg for keyword in node.keywords}
    elif isinstance(node, jinja2.nodes.Call):
        name = getattr(node.node, "name", "")
        fields = {None} if node.dyn_kwargs else {keyword.key for keyword in node.kwargs}
    else:
        return None
    if len(node.args) != 1 or not re.search(r"(\bsay|^self|^message|\bText\.of)$", name):
        return None
    key = pattern_of(node.args[0])
    return None if key.startswith("*") else (key, None if None in fields else fields)


@pytest.fixture(scope="module")
def nodes():
    paths = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".html", ".svg", ".md")]
    return [node for path in paths for node in nodes_of(path)]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_no_two_files_hold_the_same_key(language):
    keys = Counter(key for key, _ in catalogue_entries(language))
    assert [key for key, count in keys.items() if count > 1] == []


def test_both_languages_have_the_same_keys_and_fields():
    english = {key: fields_of(words) for key, words in catalogue("en").items()}
    japanese = {key: fields_of(words) for key, words in catalogue("ja").items()}
    assert english == japanese


def test_every_entry_that_is_asked_for_exists_and_is_given_its_fields(nodes):
    requests = list(filter(None, map(request_of, nodes)))
    assert requests
    for key, given in requests:
        entries = [words for name, words in catalogue("en").items() if fnmatchcase(name, key)]
        assert entries, f"{key} is not in the catalogue"
        if given is not None and "*" not in key:
            assert fields_of(entries[0]) == given, key


def test_every_entry_is_used(nodes):
    written = {pattern for pattern in map(pattern_of, nodes) if KEY.fullmatch(pattern)}
    written |= {key for key, _ in filter(None, map(request_of, nodes))}
    patterns = [pattern for pattern in written if "*" in pattern]
    unused = [
        key
        for key in catalogue("en").keys() - written
        if not any(fnmatchcase(key, pattern) for pattern in patterns)
    ]
    assert unused == []
