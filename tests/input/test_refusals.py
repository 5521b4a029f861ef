"""Files that cannot be read, and what their messages may show."""

import gzip
import os
import zipfile

import openpyxl
import pytest

from dptext._errors import DptextError

START = "text,label\n良い宿,1\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("\ufeff\r\n \r\n", "the file is empty"),
        ("text,label\n", "no rows of data below the column names in row 1"),
        ("text,label\ntext,label\n", "no rows of data"),
        ("text,label\n,1\n", "every review in 'text' is empty"),
        (START + "安い,近い,1\n悪い,-1\n", "row 3: wrong number of fields: 3"),
        ("text,label\n安い,近い,1\n悪い,-1\n", "row 2: wrong number of fields: 3"),
        (START + "悪い宿\n", "row 3: wrong number of fields: 1"),
        ('text,label\n"良い\n宿",1\n\n悪い,-1,x\n', "row 4 (line 5): wrong number of fields"),
        (START + '"悪い宿,-1\n普通,0\n', "row 3: a cell opens a double quote that is not closed"),
        (START + '"悪い"宿,-1\n', "row 3: a cell opens a double quote"),
        (
            START + '"良い,1\n普通,0\n悪い",-1\n',
            "row 3: the double quotes can be read in two ways",
        ),
        (START + "とてもわるい,-1\0\n", "line 3: there is a NUL character"),
        (START + "悪い\0,-1\n", "line 3: there is a NUL character"),
        (START.encode() + "悪い宿,-1\n".encode("cp932"), "joins texts in several encodings"),
        (START.encode("utf-16")[:-1], "--encoding"),
        (START.encode("utf-16-le"), "utf-16-le"),
        (gzip.compress(START.encode(), mtime=0), "a compressed file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Excel file"),
        (b"%PDF-1.7", "a PDF document"),
        ("<!DOCTYPE html><html>", "HTML or XML"),
        ('{"text": "良い", "label": 1}\n{"text": "悪', "row 2: the line is not one complete JSON"),
        ('[{"text": "良い", "label": 1}]', "with no enclosing list"),
        ('{"text": "良い", "text": "悪い"}', "row 1: an object has the same key twice"),
    ],
)
def test_the_message_names_the_file_and_the_cause(files, content, cause):
    message = files.refusal(content)
    assert message.startswith("reviews.csv") and cause in message


def test_paths_that_are_no_file(files):
    os.mkfifo(files.folder / "pipe")
    assert "no such file" in files.refusal(files.folder / "absent.csv")
    assert "a folder" in files.refusal(files.folder)
    assert "a pipe" in files.refusal(files.folder / "pipe")


def test_a_named_encoding_shows_the_damaged_line(files):
    content = "text,label\rよい宿です,1\r".encode() + b"\xe6\x82"
    assert "line 3: the bytes are not UTF-8" in files.refusal(content, encoding="utf8")


@pytest.mark.parametrize("number", [1e9, -1e9, 1e15, 1e300, -1e300])
@pytest.mark.parametrize("form", ["yyyy-mm-dd", "[h]:mm:ss"])
def test_an_absurd_date_in_a_workbook_is_read_or_explained(files, number, form):
    book = openpyxl.load_workbook(path := files.xlsx([["text", "日"], ["良い宿", number]]))
    book.active["B2"].number_format = form
    book.save(path)
    try:
        assert files.rows(path, labelled=False) == [["良い宿"]]
    except DptextError as error:
        assert "formatted as a date" in str(error)


def test_an_unknown_encoding(files):
    assert "'sjis9' is not a known text encoding" in files.refusal(START, encoding="sjis9")


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_a_file_cut_short(files, kind):
    whole = getattr(files, kind)([["text", "label"], ["良い", 1]]).read_bytes()
    assert "damaged, cut short or encrypted" in files.refusal(whole[: len(whole) // 2])


def test_parquet_text_that_is_not_utf8(files):
    whole = files.parquet([["text", "label"], ["良い宿", 1]]).read_bytes()
    assert "damaged" in files.refusal(whole.replace("宿".encode(), b"\xff\xff\xff"))


def test_a_zip_archive(files):
    with zipfile.ZipFile(path := files.folder / "export.zip", "w") as archive:
        archive.writestr("reviews.csv", START)
    assert "Unpack it" in files.refusal(path)


def test_sheets_that_cannot_be_chosen(files):
    rows = [["text", "label"], ["良い", 1]]
    path = files.workbook({"1月": rows, "2月": rows, "空": []})
    assert "several sheets hold data: '1月', '2月'. Choose one with --sheet" in files.refusal(path)
    assert "no sheet named '3月'" in files.refusal(path, sheet="3月")
    assert "the sheet '空' is empty" in files.refusal(path, sheet="空")
    assert "every visible sheet is empty" in files.refusal(files.xlsx([]))
    assert "only an xlsx workbook has sheets" in files.refusal(START, sheet="1月")


def test_a_workbook_row_has_its_number_in_excel(files):
    path = files.xlsx([[], [], [None, "text", "label"], [None, "良い", 1], [], [None, "悪い", "?"]])
    assert files.refusal(path).startswith("reviews.xlsx, row 6: unknown label")


@pytest.mark.parametrize("review", ["部屋が汚い", "最低最悪", "filthy", "支配人の態度に驚いた。"])
@pytest.mark.parametrize(
    "content",
    [
        "text,label,author\n良い宿,positive,u1\n悪い宿,negative,u2\nたろう,{},negative\n",
        "text,label\n良い宿,positive\nnegative,{}\n",
        "text,label\n良い宿,1\n{0},{0},1\n",
        'text,label\n良い宿,1\n"{}\n',
        "{},positive,u1\n良い宿,negative,u2\n",
        "{},5,ゲスト\n良い宿,4,u2\n",
        "{}\n良い宿\n",
        "text,rating{},5\n良い宿,4,1\n",
        '{{"{}": "positive"}}\n',
        '{{"text": "{}", "label"\n',
    ],
)
def test_a_misplaced_review_is_never_quoted(files, content, review):
    assert review not in files.refusal(content.format(review))


@pytest.mark.parametrize(
    "content",
    [
        "text,label,author\n良い宿,positive,部屋が汚い\n",
        "部屋が汚い\n\ntext,label\n良い宿,positive\n",
        "text,label,部屋が汚い\n良い宿,positive,x\n",
    ],
)
def test_a_misplaced_review_reaches_no_note(files, content):
    assert "汚" not in files.notes(content)
