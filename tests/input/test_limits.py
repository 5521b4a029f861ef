import zipfile

import openpyxl
import pytest

from dptext._input import limits
from dptext._input.formats import workbook

ROWS = [["text", "label"], *[["良い宿でした" * 20, "positive"]] * 50]


def test_the_docs_state_the_limits(checkout):
    page = (checkout / "docs" / "input.md").read_text("utf-8")
    stated = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert stated and all(f"| {value:,} " in page for value in stated)


def test_a_huge_file_is_refused_unread(files):
    with (path := files.folder / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    assert "more than the limit of 4,000,000,000 bytes" in files.refusal(path)
    path.unlink()


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_the_unpacked_size_counts(files, monkeypatch, kind):
    path = getattr(files, kind)(ROWS)
    monkeypatch.setattr(limits, "MAX_BYTES", path.stat().st_size + 1000)
    assert "unpacks to more than the limit" in files.refusal(path)


def test_the_longest_cell(files, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_CHARACTERS", 120)
    assert len(files.rows(write(ROWS))) == 50
    message = files.refusal(write([*ROWS, ["あ" * 121, "positive"]]))
    assert "a cell is longer than the limit of 120" in message and ", row 5" in message


def test_a_cell_that_cleaning_makes_too_long(files, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_CHARACTERS", 10)
    assert "row 2: a cell is longer" in files.refusal("text,label\n㍿㍿㍿,1\n")


def test_the_number_of_cells(files, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 99)
    assert "and 99 cells" in files.refusal(write(ROWS))


def test_the_number_of_columns(files):
    names = ["text", "label", *(f"q{n}" for n in range(limits.MAX_COLUMNS))]
    assert "2,002 columns" in files.refusal(files.csv([names, ["1"] * len(names)]))


def test_json_lines_whose_rows_share_few_keys(files):
    lines = (f'{{"text": "宿", "label": 1, "key{n % 1900}": 1}}\n' for n in range(5000))
    assert "1,902 different keys" in files.refusal("".join(lines))


def test_the_longest_line(files, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 100)
    assert "line 2: the line is longer" in files.refusal(files.csv(ROWS))


def test_a_stray_cell_far_from_the_table(files):
    book = openpyxl.load_workbook(path := files.xlsx(ROWS))
    book.active["XFD1048576"] = "x"
    book.save(path)
    assert "stray cell far from the table" in files.refusal(path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "size"),
    [
        ("sharedStrings.xml", 2_000_000),
        ("sharedStrings.xml", 20_000_000),
        ("worksheets/2.xml", 20_000_000),
    ],
)
def test_a_huge_cell_is_refused_before_the_workbook_is_loaded(files, monkeypatch, part, size):
    with zipfile.ZipFile(path := files.xlsx(ROWS), "a") as archive:
        archive.writestr(f"xl/{part}", b"<si><t>" + b"a" * size + b"</t></si>")
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    assert "a cell is longer than the limit" in files.refusal(path)


def test_five_million_reviews_are_within_the_limits():
    assert limits.check_shape(5_000_000, 20, "a.csv") is None
    assert limits.check_bytes(5_000_000 * 600, "a.csv") is None
