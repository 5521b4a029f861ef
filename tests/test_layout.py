"""The shape of the source, as docs/architecture.md gives it."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "src/dptext"
LAYERS = (
    "_cli _api _workflow _study _plan _report _release _ledger _config _audit _parts _pages "
    "_measure _text _privacy _input"
)
TEXT_ROOMS = "listing extract features blocks meaning tagging terms article words names tokens"
NODES = {
    path.relative_to(PACKAGE): list(ast.walk(ast.parse(path.read_bytes())))
    for path in PACKAGE.rglob("*.py")
}


def module_name(path):
    return ".".join(("dptext", *path.with_suffix("").parts)).removesuffix(".__init__")


MODULES = set(map(module_name, NODES))


def imported_by(nodes):
    """The package's own modules, wherever the import stands: in a function, or for typing only."""
    found = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(name if name in MODULES else node.module for name in names)
    return found & MODULES


IMPORTS = {module_name(path): imported_by(nodes) for path, nodes in NODES.items()}


def upward_imports(package, layers):
    """The imports within `package` that go from a layer to one listed before it."""
    depth = {name: number for number, name in enumerate(layers.split())}

    def depth_of(module):
        return depth.get(module.removeprefix(f"{package}.").split(".")[0])

    return [
        (module, imported)
        for module, imports in IMPORTS.items()
        for imported in imports
        if None not in (depth_of(module), depth_of(imported))
        if depth_of(imported) < depth_of(module)
    ]


def test_imports_flow_one_way():
    assert upward_imports("dptext", LAYERS) == []


def test_imports_flow_one_way_between_the_rooms_of_the_text_code():
    assert upward_imports("dptext._text", TEXT_ROOMS) == []


def test_the_config_does_not_import_the_study():
    assert upward_imports("dptext", "_study _config") == []


def test_no_modules_import_each_other():
    TopologicalSorter(IMPORTS).prepare()  # Its CycleError lists the modules.


def test_imports_inside_functions_and_of_submodules_are_seen():
    source = "def f():\n    from dptext._text import extract\n    import dptext._errors, os"
    assert imported_by(ast.walk(ast.parse(source))) == {"dptext._text.extract", "dptext._errors"}


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
