"""The shape of the source, as docs/architecture.md gives it."""

import ast
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "src/dptext"
LAYERS = "_cli _api _workflow _release _ledger _study _audit _pages _measure _text _privacy _input"
NODES = {
    path.relative_to(PACKAGE): list(ast.walk(ast.parse(path.read_bytes())))
    for path in PACKAGE.rglob("*.py")
}


def test_imports_flow_one_way():
    depth = {name: number for number, name in enumerate(LAYERS.split())}
    upward = [
        (str(path), node.module)
        for path, nodes in NODES.items()
        for node in nodes
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("dptext.")
        if depth.get(node.module.split(".")[1], 99)
        < depth.get(path.parts[0].removesuffix(".py"), 0)
    ]
    assert upward == []


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
