"""What a file leaves open is asked before a release, with the flag that settles it."""

import re
import zipfile

import openpyxl
import pandas as pd
import pytest

HEADER = ["text", "label", "author"]
PEOPLE = [f"u{n}" for n in range(60)]
LONG = "通院のたびに泊まりますが、送迎の車がいつも来なくて困っています。"


def written_by(*authors):
    return pd.DataFrame({"text": "良い宿", "label": 1, "author": authors})


def saying(*texts):
    return pd.DataFrame({"text": texts, "label": 1})


def test_an_unused_column_could_be_the_author(files):
    text = "text,label,カード番号\n良い宿,1,7\n"
    message = files.open_points(text)
    assert (
        "'カード番号'" in message and "--author-column" in message and "--ignore-author" in message
    )
    assert not files.open_points(text, author_column="カード番号")
    assert not files.open_points(text, ignore_author=True)
    assert "Warning: reviews.csv, row 1: no author column was found" in files.notes(text)


@pytest.mark.parametrize(
    ("header", "settings"),
    [
        ("text,label", {}),
        ("text,label", {"no_labels": True}),
        ("text,label,点", {"value_column": "点"}),
        ("text,label,店", {"groups": ["店"]}),
        ("text,label,author,備考", {}),
    ],
)
def test_nothing_is_asked_where_no_column_could_be_the_author(files, header, settings):
    assert not files.open_points(f"{header}\n宿{',1' * header.count(',')}\n", **settings)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "匿名",
            "匿名希望",
            "ｹﾞｽﾄ",
            "（非公開）",
            "Google ユーザー",
            "退会済みユーザー",
            "名称未設定",
        ),
        *("Anonymous", "[deleted]", "guest@example.com", "0", "000000", "-1", "99999", "―", "???"),
    ],
)
def test_a_stand_in_name(files, name):
    table = written_by(*PEOPLE, *[name] * 10)
    assert re.search("row 61: .* stand-in .*10 of 70.* --shared-ids skip", files.open_points(table))
    for choice, people in [("skip", 60), ("keep", 61)]:
        assert not files.open_points(table, shared_ids=choice)
        assert files.read(table, shared_ids=choice).table["author"].nunique() == people


def test_missing_authors_are_skipped_or_one_person(files):
    table = written_by("u1", "", "-", "NA", None)
    assert "--shared-ids skip" in files.refusal(table)
    assert list(files.read(table, shared_ids="skip").table["row"]) == [1]
    assert files.read(table, shared_ids="keep").table["author"].nunique() == 2
    assert "no review is left" in files.refusal(table[1:], shared_ids="skip")


@pytest.mark.parametrize(
    "authors",
    [
        [str(n // 20) for n in range(200)],
        [*PEOPLE, "ゲスト", "guest1", "guest1"],
        [*PEOPLE, *["u7"] * 20],
        ["007", "070", "700", "0"],
        [str(4100_0000_0000_0000 + n) for n in range(60)],
    ],
    ids=["the number 0", "a lone guest", "a regular", "zeros", "long numbers"],
)
def test_ordinary_ids_raise_no_question(files, authors):
    assert not files.open_points(written_by(*authors))


@pytest.mark.parametrize(("name", "rows"), [("店頭受付", 15), ("web", 40)])
def test_any_id_with_an_implausible_share(files, name, rows):
    table = written_by(*PEOPLE, *[name] * rows)
    assert not files.open_points(table)  # One text over and over is one person's.
    table["text"] = [f"良い宿{n % 5}" for n in table.index]
    message = files.open_points(table)
    assert f"row 61: this author id holds {rows} of" in message and name not in message
    assert not files.open_points(table, shared_ids="keep")


@pytest.mark.parametrize("pair", [("007", "7"), ("Taro", "taro")])
def test_ids_that_may_be_one_person(files, pair):
    table = written_by(*pair, "u1")
    assert "--similar-ids merge" in files.open_points(table)
    for choice, people in [("merge", 2), ("keep", 3)]:
        assert not files.open_points(table, similar_ids=choice)
        assert files.read(table, similar_ids=choice).table["author"].nunique() == people


def test_one_address_behind_several_ids(files):
    text = "Respondent ID,email,text,label\n1,a@b.jp,宿,1\n2,{},宿,1\n3,,宿,1\n4,,宿,1\n"
    assert not files.open_points(text.format("c@b.jp"))
    assert "'email' has several ids" in files.open_points(text.format("A@b.jp"))
    assert not files.open_points(text.format("A@b.jp"), author_column="Respondent ID")


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_ids_cut_to_15_digits(files, kind):
    rows = [["宿", 1, 4100_0000_0000_0000 + 10 * (n // 2)] for n in range(6)]
    path = getattr(files, kind)([HEADER, *rows])
    assert "looks like a rounded number" in files.refusal(path)
    assert files.read(path, shared_ids="keep").table["author"].nunique() == 3


def test_ids_that_went_through_a_float(files):
    path = files.folder / "float32.parquet"
    written_by(1, 2**24 - 1).astype({"author": "float32"}).to_parquet(path)
    assert not files.open_points(path)
    written_by(1, 2**24 + 1).astype({"author": "float32"}).to_parquet(path)
    assert "row 2: the author in 'author' looks like a rounded" in files.refusal(path)
    assert "rounded" in files.refusal(written_by("1.2345678901234568e+18"))


def test_copies_of_a_long_review(files):
    table = saying("良い宿", *[LONG] * 5, "良い宿")
    message = files.open_points(table)
    assert "row 2: " in message and "--copies once" in message and "通院" not in message
    for choice, rows in [("once", [1, 2, 7]), ("keep", [1, 2, 3, 4, 5, 6, 7])]:
        assert not files.open_points(table, copies=choice)
        assert list(files.read(table, copies=choice).table["row"]) == rows


@pytest.mark.parametrize("choice", [None, "once"])
def test_copies_that_differ_a_little_are_not_merged_but_still_refused(files, choice):
    table = saying(*(LONG + "!" * n for n in range(5)))
    assert "delete the copies" in files.open_points(table, copies=choice)


def test_copies_are_found_in_any_part_of_a_file(files, monkeypatch):
    monkeypatch.setattr("dptext._input.copies._ROWS_AT_ONCE", 2)
    assert "such a review: 5" in files.open_points(saying(*["宿", "宿", LONG] * 5))


def test_what_many_people_write_is_no_copy(files):
    table = saying(*["特になし", "良かったです", "ありがとうございました。また来ます。"] * 50)
    assert not files.open_points(table)
    assert len(files.rows(table, copies="once")) == 150
    assert not files.open_points(saying(*[LONG] * 60).assign(author=PEOPLE))


def hiding(files, hide):
    rows = [["良い宿", 1, person] for person in PEOPLE[:4]]
    book = openpyxl.load_workbook(path := files.xlsx([HEADER, *rows]))
    hide(book.active.row_dimensions)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "hide",
    [
        lambda rows: setattr(rows[3], "hidden", True),
        lambda rows: setattr(rows[3], "height", 0.1),
        lambda rows: rows.group(3, 3, hidden=True),
    ],
    ids=["filtered or by hand", "no height", "collapsed"],
)
def test_hidden_rows(files, hide):
    path = hiding(files, hide)
    assert re.search("row 3: .* hidden.*1 of 4.* --hidden-rows skip", files.open_points(path))
    for choice, rows in [("skip", [1, 3, 4]), ("keep", [1, 2, 3, 4])]:
        assert not files.open_points(path, hidden_rows=choice)
        assert list(files.read(path, hidden_rows=choice).table["row"]) == rows


@pytest.mark.parametrize("tag", [b'<row r="3" hidden="true"', b"<row ht='0'"])
def test_hidden_rows_as_other_programs_write_them(files, tag):
    path = files.folder / "other.xlsx"
    with (
        zipfile.ZipFile(hiding(files, lambda rows: None)) as source,
        zipfile.ZipFile(path, "w") as edited,
    ):
        for member in source.namelist():
            edited.writestr(member, source.read(member).replace(b'<row r="3"', tag))
    assert list(files.read(path, hidden_rows="skip").table["row"]) == [1, 3, 4]


def test_hidden_rows_without_a_review_raise_no_question(files):
    assert not files.open_points(hiding(files, lambda rows: rows.group(6, 9, hidden=True)))


def test_values_outside_the_bounds(files):
    text = "text,label,点\n宿,1,1\n宿,1,99\n,,0\n宿,1,5\n"
    mean = {"value_column": "点", "value_bounds": (1, 5)}
    assert re.search("row 3: .* 1..5 .*rows: 2.* --out-of-b", files.open_points(text, **mean))
    skipped = files.read(text, out_of_bounds="skip", **mean)
    assert len(skipped.table) == 3 and skipped.value_only.empty
    assert skipped.table["value"].mean() == 3
    assert not files.open_points(text, out_of_bounds="clip", **mean)


def test_the_authors_are_never_groups(files):
    table = written_by("u1", "u2")
    assert "the authors' ids" in files.refusal(table, groups=["ＡＵＴＨＯＲ"], public_groups=True)
    assert "--public-groups" in files.open_points(table, groups=["author"], ignore_author=True)


@pytest.mark.parametrize("ignore_author", [False, True])
def test_nor_are_their_ids_under_another_name(files, ignore_author):
    table = written_by(*PEOPLE * 3).assign(カード=[f"c{n}" for n in range(60)] * 3)
    settings = {"groups": ["カード"], "ignore_author": ignore_author}
    assert "seems to say who a person is" in files.open_points(table, **settings)
    assert not files.open_points(table, public_groups=True, **settings)
    branches = table.assign(カード=[n // 9 for n in range(180)])
    assert not files.open_points(branches, **settings)
