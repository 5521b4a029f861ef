"""`dptext report` on stored bundles of every format, and on new ones."""

import html
import io
import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import dptext
from dptext._cli.main import main
from dptext._pages.wording import Wording
from dptext._report.combined import Combined
from dptext._tables import csv_bytes

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[1] / "released"
STORED = {path.stem[:6]: path for path in sorted(RELEASED.glob("*/ledger.json.bundles/*.zip"))}
FULLEST, BY_REVIEW, FORMAT_1, FIRST_EDITION, SECOND_EDITION = (
    STORED[start] for start in ("c99cec", "26b40b", "489bdd", "f1af4b", "713216")
)


@pytest.fixture(autouse=True)
def _without_pngs(monkeypatch):
    """A PNG is drawn from the SVG, which the tests read, and takes most of the time."""
    monkeypatch.setattr("resvg_py.svg_to_bytes", lambda *_, **__: b"")


def unpacked(archive, folder):
    shutil.unpack_archive(archive, folder)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def all_text(folder):
    """Everything in a report's files, the workbook's cells too."""
    files = contents(folder)
    book = zipfile.ZipFile(io.BytesIO(files.pop("tables.xlsx")))
    return b"".join([*files.values(), *map(book.read, book.namelist())]).decode()


def page(folder, name="report.html"):
    return html.unescape((folder / name).read_text("utf-8"))


def label_of(archive):
    return {"example": False, "series": None, "unit_column": None} | dptext.load(archive).privacy


@pytest.mark.parametrize("archive", STORED.values(), ids=STORED)
def test_every_stored_bundle_gives_a_report(archive, tmp_path):
    assert dptext.report(archive, out=tmp_path / "out") == tmp_path / "out/report.html"
    source, report = dptext.load(archive), dptext.load(tmp_path / "out")
    pd.testing.assert_frame_equal(report.tables["label_totals"], source.tables["label_totals"])
    assert report.privacy["total_spent"] == source.privacy["total_spent"]
    assert "nan" not in page(tmp_path / "out").split("<main>")[1]


def test_what_older_bundles_have_wrong_is_left_out_and_the_page_says_so(tmp_path):
    dptext.report(FULLEST, out=tmp_path / "author")
    tables, shown = dptext.load(tmp_path / "author").tables, page(tmp_path / "author")
    assert not {"phrases", "distinctive_words", "differences", "group_aspects"} & set(tables)
    assert tables["top_words"][["low", "high"]].isna().all(axis=None)
    assert tables["groups"]["high"].notna().all()
    for words in ("Phrases are left out", "Distinctive words are left out", "have no intervals"):
        assert words in shown
    assert 'id="top_words"' in shown and 'id="phrases"' not in shown
    # The stored bundle marks no difference, which is no longer a finding.
    assert Wording()("groups.card.differs") not in shown

    dptext.report(BY_REVIEW, out=tmp_path / "review")
    kept = dptext.load(tmp_path / "review").tables["top_words"]
    pd.testing.assert_frame_equal(kept, dptext.load(BY_REVIEW).tables["top_words"])


def test_names_and_files_put_beside_the_tables_stay_behind(tmp_path):
    bundle = unpacked(SECOND_EDITION, tmp_path / "bundle")
    for name in ("top_words.csv", "synthetic.csv", "vocabulary.csv", "classifier.json"):
        (bundle / name).write_bytes(
            (bundle / name).read_bytes().replace("朝食".encode(), "森川".encode())
        )
    (bundle / "predictions.csv").write_text("row,text\n1,秘密\n", "utf-8")
    dptext.report(bundle, out=tmp_path / "out")
    written = all_text(tmp_path / "out")
    assert "美味しい" in written and "森川" not in written and "秘密" not in written


def test_a_new_heading_and_words_left_out_reach_every_file(tmp_path, capsys):
    bundle, out = unpacked(FULLEST, tmp_path / "bundle"), tmp_path / "out"
    before = contents(bundle)
    dptext.report(bundle, out=out)
    assert all(word in all_text(out) for word in ("朝食", "渋谷", "風呂", "きれい"))
    flags = ["--title", "<声>", "--publisher", "青葉", "--contact", "広報課"]
    flags += ["--language", "ja", "--unit-word", "社"]
    flags += ["--leave-out", "朝食、渋谷", "--leave-out", "風呂,キレイ,駱駝,店舗"]
    assert main(["report", str(bundle), "--out", str(out), *flags]) == 0

    assert not any(word in all_text(out) for word in ("朝食", "渋谷", "風呂", "きれい", "駱駝"))
    japanese = page(out, "report.ja.html")
    for words in (
        "<h1><声></h1>",
        "青葉",
        "お問い合わせ先：広報課",
        "社数",
        "保護の単位は投稿者",
        "新宿",
    ):
        assert words in japanese
    assert "頻出語" in all_text(out) and contents(bundle) == before
    warnings = capsys.readouterr().err
    assert "no table holds 駱駝" in warnings and "店舗 is still in the privacy label" in warnings


def test_no_bundle_and_no_other_file_is_overwritten(tmp_path):
    bundle, other = (unpacked(STORED["ea05b9"], tmp_path / name) for name in ("bundle", "other"))
    edited = dptext.report(bundle, out=tmp_path / "edited")
    edited.write_text("my own words")
    (tmp_path / "link").symlink_to(bundle)
    before = [contents(folder) for folder in (bundle, other, edited.parent)]
    for out in (bundle, bundle / "page", tmp_path / "link", other, edited.parent, tmp_path, edited):
        with pytest.raises(dptext.DptextError, match="Choose a new or empty folder"):
            dptext.report(bundle, out=out)
    assert [contents(folder) for folder in (bundle, other, edited.parent)] == before
    with pytest.raises(dptext.DptextError, match="is a report"):
        dptext.report(edited.parent, out=tmp_path / "new")
    with pytest.raises(dptext.DptextError, match="the same release"):
        dptext.report([bundle, other], out=tmp_path / "new")


def test_a_comparison_names_complaints_first(tmp_path, open_page):
    folders = [unpacked(BY_REVIEW, tmp_path / name) for name in ("spring", "<b>summer", "autumn")]
    for folder, (noise, view) in zip(folders, [(20, 900), (300, 200), (310, 210)], strict=True):
        label = json.loads((folder / "privacy.json").read_bytes())
        tables = {
            "label_totals": {
                "label": ["positive", "neutral", "negative"],
                "count": [1500, 100, 400],
            },
            "themes": {
                "theme": ["景色が良い", "工事の音がうるさい", "部屋が狭い"],
                "stance": ["praise", "complaint", "complaint"],
                "count": [view, noise, 100],
                "english": ["A fine view", "Building work is loud", "The room is small"],
            },
        }
        for name, columns in tables.items():
            table = pd.DataFrame(columns).eval("low = count - 20").eval("high = count + 20")
            (folder / f"{name}.csv").write_bytes(csv_bytes(table))
        label |= {"tables": list(tables), "themes": {"bank": "hotel"}, "language": "en"}
        (folder / "privacy.json").write_text(json.dumps(label))

    for count in (2, 3):
        out = dptext.report(folders[:count], out=tmp_path / "out").parent
        said = open_page((out / "report.html").read_text("utf-8")).inner_text("#findings")
        rise = said.index("“Building work is loud” rose from 1.0% in spring to 1")
        assert rise < said.index("“A fine view” fell from 45%") and "room" not in said
        changes = pd.read_csv(out / "changes.csv").query("marked == 1")
        assert set(changes["item"]) == {"景色が良い", "工事の音がうるさい"}
        assert (out / "themes.svg").exists()


@pytest.mark.parametrize(
    "starts", [("713216", "f1af4b"), ("489bdd", "c99cec", "fb6c7b"), ("1c1f4b", "ea05b9")]
)
def test_older_bundles_can_be_put_side_by_side(starts, tmp_path):
    shown = page(dptext.report([STORED[start] for start in starts], out=tmp_path / "out").parent)
    assert "nan" not in shown.split("<main>")[1]
    if starts[0] == "713216":
        assert "from Q1 2026 to Q2 2026" in shown
        assert "ε = 40 for each author, over these 2 releases (more with others)" in shown


def test_a_series_is_one_charge_and_any_other_release_adds_to_it():
    first, second, full = map(label_of, (FIRST_EDITION, SECOND_EDITION, FULLEST))
    series = Combined([first, second])
    assert series.record() == {"epsilon": 40, "delta": 1e-6, "unit": "author", "charges": 1}
    assert series.loss_if_apart.epsilon > 40
    # The same number twice cannot be one series, whatever its name.
    assert Combined([first, first | {"edition": "2027-Q1"}]).loss == series.loss_if_apart
    assert 40 < Combined([first, second, full]).loss.epsilon < 48
    assert Combined([label_of(FORMAT_1), full]).loss.epsilon == 18


def test_other_units_or_authors_are_counted_for_each_review():
    full = label_of(FULLEST)
    by_author = Combined([full, full])
    for other in ({"unit_column": "company"}, {"unit": "review", "unit_column": None}):
        mixed = Combined([full, full | other])
        assert mixed.unit == "review" and mixed.loss.epsilon > by_author.loss.epsilon
