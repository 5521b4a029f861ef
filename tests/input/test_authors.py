import pytest


def written_by(*authors):
    return "text,label,author\n" + "".join(f"良い宿,positive,{author}\n" for author in authors)


def test_ids_stay_text_and_rows_are_not_deduplicated(files):
    authors = ["007", "007", "7", "1e5", "Nan", "=^_^=", "12345678901234567891"]
    reviews = files.read(written_by(*authors))
    assert list(reviews.table["author"]) == authors
    assert "Authors: 6 (most reviews by one: 2)" in reviews.notes


def test_width_and_outer_space_do_not_split_a_person(files):
    assert files.read(written_by("u01", "ｕ０１", " u01\u3000")).table["author"].nunique() == 1


@pytest.mark.parametrize("author", ["", " ", "NA", "NULL", "\\N", "#N/A", "#REF!", "-"])
def test_a_missing_author_is_refused(files, author):
    message = files.refusal(written_by("u1", author))
    assert "reviews.csv, row 3: the author in 'author' is missing" in message
    assert "--ignore-author" in message


def test_a_null_author_is_refused_in_every_format(files, write):
    path = write([["text", "label", "author"], ["良い", 1, "u1"], ["悪い", -1, None]])
    assert "the author in 'author' is missing" in files.refusal(path)


@pytest.mark.parametrize("author", ["1.23457E+11", "=D3", "=会員!$A$3", "=ROW()"])
def test_an_id_lost_in_a_spreadsheet_is_refused(files, author):
    path = files.xlsx([["text", "label", "author"], ["良い", 1, "u1"], ["悪い", -1, author]])
    assert "row 3: the author in 'author' is a number rounded by a spread" in files.refusal(path)


def test_ignoring_the_author_says_what_is_protected(files):
    reviews = files.read(written_by("u1", ""), ignore_author=True)
    assert "author" not in reviews.table
    assert "Authors: ignored as asked, so single reviews are protected, not people" in reviews.notes


@pytest.mark.parametrize(
    "pair",
    [
        *(("12", "12.0"), ("007", "'007"), ("007", '="007"'), ("山田 太郎", "山田太郎")),
        *(("u01", "u0\u200b1"), ("u01", "\u202au01\u202c"), ("Taro@a.jp", "taro@a.jp")),
    ],
)
def test_what_an_export_adds_to_an_id_does_not_split_a_person(files, pair):
    assert list(files.read(written_by(*pair, "u9")).table["author"]) == [pair[0], pair[0], "u9"]


@pytest.mark.parametrize("kind", ["xlsx", "jsonl", "parquet"])
def test_an_id_too_long_for_a_float_is_refused(files, kind):
    path = getattr(files, kind)([["text", "label", "author"], ["良い", 1, 1.2345678901234567e18]])
    assert "a number rounded" in files.refusal(path)
