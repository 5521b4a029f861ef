"""The part of docs/architecture.md, added to a copy of the source as one file and one line."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from dptext import DptextError, release
from dptext._measure.recipe import Needs
from dptext._parts import PARTS

USE = """
from dptext._cli.main import main
from dptext._study.attack.run import attack

flags = ["reviews.csv", "--parts", "lengths", "--long-from", "3", "--epsilon", "5"]
assert main(["plan", *flags, "--out", "plan"]) == 0
assert main(["release", *flags, "--budget", "5", "--ledger", "ledger.json", "--out", "bundle"]) == 0
result = attack("lengths", 1, 1e-6, 4000, seed=0)
assert result["verdict"] == "within" and result["lower_bound"] > 0
"""


@pytest.mark.slow
def test_the_example_gets_its_table_plan_rows_label_entry_and_section(checkout, sample, tmp_path):
    package = shutil.copytree(checkout / "src/dptext", tmp_path / "src/dptext")
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(checkout / name, tmp_path)
    page = (checkout / "docs/architecture.md").read_text(encoding="utf-8")
    (package / "_parts/lengths.py").write_text(
        re.search(r"```py\n(.*?)```", page, re.S)[1], "utf-8"
    )
    listed = package / "_parts/__init__.py"
    listed.write_text(
        listed.read_text("utf-8").replace('    "mean",\n', '    "mean",\n    "lengths",\n'), "utf-8"
    )
    sample.head(600).to_csv(tmp_path / "reviews.csv", index=False)

    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, env=environment, check=True)

    assert pd.read_csv(tmp_path / "bundle/lengths.csv")["count"].sum() > 300
    assert "lengths" in set(pd.read_csv(tmp_path / "plan/plan.csv")["label"])
    label = json.loads((tmp_path / "bundle/privacy.json").read_bytes())
    assert label["split"]["lengths"]["share"] > 0.9
    for name, title in (("report.html", "Long reviews"), ("report.ja.html", "長いレビュー")):
        assert f"<h2>{title}</h2>" in (tmp_path / "bundle" / name).read_text("utf-8")


def test_a_need_that_is_not_declared_is_found_before_paying(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(PARTS["phrases"], "needs", lambda settings: Needs())
    places = {"out": tmp_path / "bundle", "ledger": tmp_path / "ledger.json", "dataset": "d"}
    with pytest.raises(DptextError, match=r"The part `phrases` reads .* Nothing was spent"):
        release(sample.head(50), epsilon=1, budget=1, parts="phrases", **places)
    assert not places["ledger"].exists()
