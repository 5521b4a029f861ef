"""Which code a rule is tied to."""

import shutil

import pytest

from dptext import DptextError
from dptext._workflow import sources


def digest(*files, **where):
    for function in vars(sources).values():
        getattr(function, "cache_clear", lambda: None)()
    return sources.code_digest(*files, **where)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edited", "reruns", "spared"),
    [
        ("_study/figures/classifiers.py", {"plot_models"}, {"fit", "plot_counts", "tag"}),
        ("_text/article/corrected.py", {"keywords"}, {"tag", "read_corpus"}),
        ("_text/article/network.py", {"tag"}, {"read_corpus", "overlap"}),
        ("_study/report/templates/study.html", {"report"}, {"fit", "tag", "audit"}),
        ("_pages/templates/release.html", {"bundle", "example"}, {"fit", "tag", "audit"}),
        ("_text/terms/lists/aspects/hotel.yaml", {"bundle", "parts"}, {"tag", "overlap"}),
    ],
)
def test_an_edit_reruns_the_rules_that_use_the_file(
    checkout, tmp_path, monkeypatch, edited, reruns, spared
):
    def digests():
        digest()
        return {name: sources.code_digest(checkout / f"scripts/{name}.py") for name in names}

    names = reruns | spared
    shutil.copytree(checkout / "src/dptext", tmp_path / "dptext")
    monkeypatch.setattr(sources, "_SOURCE_ROOT", tmp_path)
    before, path = digests(), tmp_path / "dptext" / edited
    path.write_bytes(path.read_bytes() + b"\nEDITED = True\n")
    assert {name for name, now in digests().items() if now != before[name]} == reruns


@pytest.mark.parametrize(
    ("source", "is_used"),
    [
        ("from . import helper", True),
        ("from .helper import x", True),
        ("from ..models.helper import *", True),
        ("import os, own.models.helper as h", True),
        ("x = 1; from own.models import (  # (a comment)\n helper,\n)", True),
        ("def f():\n try: pass\n except OSError: from \\\n . import helper", True),
        ('"""\nfrom own.models import helper\n"""', False),
        ("if TYPE_CHECKING:\n from . import helper", False),
    ],
)
def test_imports_are_found_however_they_are_written(tmp_path, source, is_used):
    (folder := tmp_path / "own/models").mkdir(parents=True)
    (folder / "main.py").write_text(source)
    found = set()
    for value in (1, 2):
        (folder / "helper.py").write_text(f"x = {value}")
        found.add(digest(folder / "main.py", user_root=tmp_path))
    assert len(found) == 1 + is_used


@pytest.mark.parametrize(
    ("module", "library"),
    [("pandas", "pandas"), ("pyarrow.parquet", "pyarrow"), ("pydp", "python-dp")],
)
def test_a_librarys_version_counts(tmp_path, monkeypatch, module, library):
    (script := tmp_path / "script.py").write_text(f"import {module}")
    before, real = digest(script), sources.version
    monkeypatch.setattr(sources, "version", lambda name: "0" if name == library else real(name))
    assert digest(script) != before


def test_a_syntax_error_in_a_users_module_is_placed(tmp_path):
    (script := tmp_path / "mine.py").write_text("\ndef (")
    with pytest.raises(DptextError, match=r"mine\.py, line 2"):
        digest(script)
