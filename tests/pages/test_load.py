"""`dptext.load` opens what every release of dptext stored."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import dptext
from dptext._release.label import FORMAT_VERSION
from dptext._tables import csv_bytes

RELEASED = Path(__file__).parents[1] / "released"
STORED = sorted(RELEASED.glob("*/ledger.json.bundles/*.zip"))
FULLEST = RELEASED / "0.2.0/ledger.json.bundles/c99cec7a45414fbb88a0c5b050a2d5d4.zip"


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(FULLEST, tmp_path / "bundle")
    return tmp_path / "bundle"


@pytest.mark.parametrize("archive", STORED, ids=lambda path: path.stem[:6])
def test_every_stored_bundle_opens_whole_as_a_folder_and_as_a_zip(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    for bundle in (dptext.load(tmp_path), dptext.load(str(archive))):
        assert bundle.privacy == json.loads((tmp_path / "privacy.json").read_bytes())
        assert set(bundle.tables) == {path.stem for path in tmp_path.glob("*.csv")}
        for stem, table in bundle.tables.items():
            text = (tmp_path / f"{stem}.csv").read_text("utf-8-sig")
            header, *rows = csv.reader(text.splitlines())
            assert (list(table), len(table)) == (header, len(rows))
        assert bundle.tables["label_totals"]["count"].dtype == "int64"
        assert all(bundle.figure(path.stem).width > 500 for path in tmp_path.glob("*.png"))
        assert "label_totals" in repr(bundle) and "ε = " in repr(bundle)
        assert ("<iframe" in bundle._repr_html_()) == (tmp_path / "report.html").exists()


def test_text_comes_back_as_written_and_stays_text_in_a_notebook(folder):
    words = ["NA", "007", "None", "", "=1+1", "'=x", "1e3", "<script>x()</script>"]
    tables = {
        "top_words": pd.DataFrame({"label": "1", "word": words, "count": range(-1, 7)}),
        "mean": pd.DataFrame({"column": ["2026"], "mean": [float("nan")], "low": [1e-7]}),
        "synthetic": pd.DataFrame({"word_1": ["12", "1.50"], "word_2": ""}),
        "vocabulary": pd.DataFrame({"word": ["null", "3"]}),
        "of_a_new_part": pd.DataFrame({"code": ["007", "12"], "reply": ["NA", "nan"]}),
    }
    for stem, table in tables.items():
        (folder / f"{stem}.csv").write_bytes(csv_bytes(table))
    bundle = dptext.load(folder)
    for stem, table in tables.items():
        pd.testing.assert_frame_equal(bundle.tables[stem], table)
    assert "<script>" not in bundle._repr_html_()


def test_a_zipped_folder_opens_despite_the_litter_of_macos(folder, tmp_path):
    (folder / "._groups.csv").write_bytes(b"\x00\x05\x16\x07\xff")
    archive = shutil.make_archive(tmp_path / "mailed", "zip", tmp_path, "bundle")
    with zipfile.ZipFile(archive, "a") as opened:
        opened.writestr("__MACOSX/bundle/._privacy.json", b"\xff")
    assert set(dptext.load(archive).tables) == set(dptext.load(FULLEST).tables)


@pytest.mark.slow
def test_predict_is_that_of_dptext(folder):
    texts = pd.Series(["朝食が美味しかった。", "部屋が汚い。"], index=[7, 9])
    for source in (folder, FULLEST):
        predicted = dptext.load(source).predict(texts)
        pd.testing.assert_frame_equal(predicted, dptext.predict(folder, texts))
    assert list(predicted.index) == [7, 9]


def test_what_a_bundle_lacks_is_named(folder):
    (folder / "classifier.json").unlink()
    with pytest.raises(dptext.DptextError, match="without the part `classifier`"):
        dptext.load(folder).predict(["良い"])
    with pytest.raises(dptext.DptextError, match=r"no figure 'cloud'.*word_cloud"):
        dptext.load(folder).figure("cloud")


@pytest.mark.parametrize(
    ("name", "message"),
    [("nowhere", "does not exist"), (".", "no privacy.json"), ("bundle/report.html", "the folder")],
)
def test_a_wrong_path_is_explained(folder, name, message):
    with pytest.raises(dptext.DptextError, match=message):
        dptext.load(folder.parent / name)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("privacy.json", json.dumps({"format_version": FORMAT_VERSION + 1}), "Upgrade dptext"),
        ("privacy.json", '{"format_version": 2}', "privacy.json is not as"),
        ("privacy.json", "[", "privacy.json is not as"),
        ("privacy.json", "[]", "privacy.json is not as"),
        ("groups.csv", "", "groups.csv is not as"),
        ("groups.csv", "group\n渋谷\n", "groups.csv is not as"),
    ],
)
def test_a_newer_or_damaged_bundle_is_refused(folder, name, content, message):
    (folder / name).write_text(content, encoding="cp932")
    with pytest.raises(dptext.DptextError, match=message):
        dptext.load(folder)
