"""What `dptext run` refuses before it writes anything."""

import os

import pytest

import dptext
from dptext._cli.main import main


@pytest.fixture
def bundle(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())  # `run` leaves a note for its jobs there.
    sample.head(300).to_csv("shop.csv", index=False)
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/privacy.json").write_text("{}")
    yield tmp_path / "shop"
    assert [path.name for path in (tmp_path / "shop").iterdir()] == ["privacy.json"]


@pytest.mark.parametrize(
    "flags",
    [
        ["--out", "shop"],
        ["--out", "shop/results"],
        ["--out", "."],  # The dataset's folder would be the bundle.
        ["--out", "results", "--report", "shop/workflow.html"],
    ],
)
def test_results_never_go_into_a_bundle(bundle, capsys, flags):
    assert main(["run", "shop.csv", *flags]) == 1
    assert f"secret files into the bundle {bundle}" in capsys.readouterr().err


@pytest.mark.parametrize("out", ["shop", "."])
def test_a_dataframe_is_never_saved_in_a_bundle(bundle, sample, out):
    with pytest.raises(dptext.DptextError, match="secret files into the bundle"):
        dptext.run_study(sample.head(300), out=out, dataset="shop")


def test_a_name_that_snakemake_would_misread_is_explained(bundle, capsys):
    file = bundle.with_name("shop.csv").rename("shop<old>.csv")
    assert main(["run", str(file), "--out", "results"]) == 1
    assert "takes <old> for a variable" in capsys.readouterr().err
