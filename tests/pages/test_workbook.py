"""tables.xlsx, read back with another library than the one that writes it."""

import io
import zipfile
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from dptext._pages.release import release_workbook
from dptext._pages.wording import Wording
from dptext._pages.workbook import workbook


def sheets(content):
    return {sheet.title: sheet for sheet in openpyxl.load_workbook(io.BytesIO(content))}


@pytest.mark.parametrize(
    ("language", "sheet", "headings"),
    [
        ("en", "Aspects", ("Label", "Aspect", "Authors", "95% from", "95% to")),
        ("ja", "観点", ("ラベル", "観点", "投稿者数", "95%区間の下限", "95%区間の上限")),
    ],
)
def test_every_table_has_a_sheet_with_readable_headings(made_up, language, sheet, headings):
    release = made_up()
    book = sheets(release_workbook(release.tables, release.label, language))
    contents, *others = book.values()
    assert len(others) == len(release.tables)
    assert any("ε = 3" in str(row[0]) for row in contents.values)
    for own, (name, table) in zip(others, release.tables.items(), strict=True):
        assert own.title != name and own.max_row == len(table) + 1
        assert not set(next(own.values)) & set(table)
    first, *rows = book[sheet].values
    assert first[: len(headings)] == headings
    assert rows == list(release.tables["aspects"].itertuples(index=False, name=None))


def test_text_stays_text_and_a_new_table_keeps_its_names():
    words = [
        "007",
        "=1+1",
        "{=A1}",
        "+81",
        "1e3",
        "2026-04",
        "TRUE",
        "http://a.example",
        "<r>a</r>",
    ]
    table = pd.DataFrame({"=mark": words, "count": [float("nan"), float("inf"), *range(7)]})
    sheet = sheets(workbook({"marks": table}, "Authors", [], Wording()))["marks"]
    assert [cell.value for cell in sheet["A"]] == ["=mark", *words]
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert [cell.value for cell in sheet["B"]] == ["Authors", None, None, *range(7)]


def test_made_up_rows_are_cut_and_the_contents_say_so():
    book = sheets(
        workbook({"synthetic": pd.DataFrame({"word_1": ["駅"] * 5000})}, "", [], Wording())
    )
    assert book["Made-up rows"].max_row == 201
    assert book["Contents"]["C2"].value.startswith("The first 200 of 5,000.")


def test_the_file_holds_no_time_of_making():
    content = workbook({"mean": pd.DataFrame({"mean": [1.5]})}, "", [], Wording())
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()} == {
        1980
    }
    properties = openpyxl.load_workbook(io.BytesIO(content)).properties
    assert (properties.created.year, properties.modified.year) == (2000, 2000)
    assert not properties.creator


def test_a_figure_is_svg_too_with_its_words_as_text(made_up):
    release = made_up(aspects=["<客室>", "食事&酒"])
    release.tables = {name: release.tables[name] for name in ("label_totals", "aspects")}
    release.label["date"] = "2026-10-01"
    files = release.files("ja")
    figure = ElementTree.fromstring(files["aspects.svg"])
    assert {"<客室>", "食事&酒"} <= set(figure.itertext())
    assert "Meiryo" in figure.get("font-family")
    header = files["report.ja.html"].decode().partition("</header>")[0]
    for words in ("推移：2026年1月〜2026年12月", "2026年10月1日作成", 'href="report.html"'):
        assert words in header
