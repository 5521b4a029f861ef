"""Which code a rule is tied to."""

import ast
import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from dptext._workflow import code

ROOT = Path(__file__).parents[2]
# Prints the packages that each rule names, and its script.
SNAKEFILE = """
include: {path!r}
import json
print(json.dumps({{
    each.name: [list(each.params.get("code", ())), each.script] for each in workflow.rules
}}), file=open("rules.json", "w"))
"""


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "Snakefile").write_text(SNAKEFILE.format(path=str(ROOT / "Snakefile")))
    (folder / "config.yaml").write_bytes((ROOT / "config.yaml").read_bytes())
    subprocess.run([sys.executable, "-m", "snakemake", "--list-rules"], cwd=folder, check=True)
    return json.loads((folder / "rules.json").read_bytes())


@cache
def imported_files(file):
    modules = set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            modules |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    places = [ROOT / "src" / name.replace(".", "/") for name in modules if "dptext." in name]
    files = [path for at in places for path in (at.with_suffix(".py"), at / "__init__.py")]
    return [path for path in files if path.exists()]


def packages_used(files, ignored):
    seen, waiting = set(), list(files)
    while waiting:
        for file in imported_files(waiting.pop()):
            if file not in seen and code.package_of(file) not in ignored:
                seen.add(file)
                waiting.append(file)
    return {code.package_of(file) for file in seen} - {""}


@pytest.mark.slow
def test_a_rule_names_every_package_that_its_script_imports(rules):
    unnamed = {}
    for name, (named, script) in rules.items():
        if script is None or name == "fetch_jalan":  # A download is pinned by its checksums.
            continue
        files = [ROOT / "scripts" / Path(script).name]
        if name == "fit":  # It loads a model by its name.
            files += (ROOT / "src/dptext/_study/models").glob("*.py")
        # A part imports the pages for its section, which a rule that only measures never draws.
        ignored = {"_workflow"} if "_pages" in named else {"_workflow", "_pages"}
        if missing := packages_used(files, ignored) - set(named):
            unnamed[name] = missing
    assert len(rules) > 25
    assert unnamed == {}


@pytest.mark.slow
def test_only_rules_that_show_something_are_tied_to_the_pages(rules):
    tied = {name for name, (named, _) in rules.items() if "_pages" in named}
    showing = {"article_report", "report", "replication", "bundle", "example"}
    assert {name for name in tied if not name.startswith("plot_")} == showing


@pytest.fixture
def hashes(tmp_path, monkeypatch):
    def fresh():
        code._package_hash.cache_clear()
        return code.code("_text", "_study", "_pages")

    shutil.copytree(ROOT / "src/dptext", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(code, "_DPTEXT", tmp_path)
    yield fresh
    code._package_hash.cache_clear()


@pytest.mark.parametrize(
    ("edited", "changed"),
    [
        ("_text/terms/aspect_lists/hotel.yaml", {"_text"}),
        ("_study/models/article.py", {"_study"}),
        ("_study/report/templates/study.html", {"_pages"}),
        ("_study/locales/en.toml", {"_pages"}),
        ("_pages/new.py", {"_pages"}),
        ("_tables.py", {"_text", "_study", "_pages"}),
        ("_text/__pycache__/new.pyc", set()),
    ],
)
def test_an_edit_changes_the_hash_of_its_package_alone(hashes, tmp_path, edited, changed):
    before = hashes()
    (tmp_path / edited).parent.mkdir(exist_ok=True)
    (tmp_path / edited).write_text("edited")
    assert {package for package, _ in hashes().items() - before.items()} == changed


def test_a_librarys_version_counts_for_the_package_that_uses_it(hashes, monkeypatch):
    before, real = hashes(), code.installed_version
    monkeypatch.setattr(
        code, "installed_version", lambda name: "0" if name == "diffprivlib" else real(name)
    )
    assert {package for package, _ in hashes().items() - before.items()} == {"_study"}


@pytest.mark.parametrize(
    ("factory", "edited", "is_changed"),
    [
        ("mine:model", "mine.py", True),
        ("mine:model", "helper.py", True),
        ("mine:model", "other.py", False),
        ("own.mine:model", "own/deep/helper.py", True),
        ("own.mine:model", "helper.py", False),
        ("dptext.examples:random_forest", "helper.py", False),
    ],
)
def test_a_users_model_is_tied_to_the_code_around_it(tmp_path, factory, edited, is_changed):
    (tmp_path / "own/deep").mkdir(parents=True)
    for name in ("mine.py", "other.py", "helper.py", "own/mine.py", "own/deep/helper.py"):
        (tmp_path / name).write_text("model = 1")
    before = code.factory_hash(factory, [factory, "other:model"], tmp_path)
    (tmp_path / edited).write_text("model = 2")
    after = code.factory_hash(factory, [factory, "other:model"], tmp_path)
    assert (after != before) == is_changed
