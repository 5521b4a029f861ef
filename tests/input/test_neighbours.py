"""A row's content may cause a refusal, but never changes how the other rows are read."""

import json
from collections import Counter

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dptext._errors import DptextError

PIECES = st.sampled_from(
    [
        *',;\t|"\n ',
        *(
            "text",
            "label",
            "user_id",
            "本文",
            "感想",
            "positive",
            "1",
            "u1",
            "とても良い",
            "ｶﾞ",
            "sep=;",
        ),
        *('{"text": "宿"}', '{"ImportId":"QID1"}', "Open-Ended Response", "出力日:", "2026/04/01"),
        *("\nu1\tpositive\t宿", "\nu1,positive,宿", "\ntext;label\n", "\n本文\t感情\t会員番号\n"),
    ]
)
CELLS = st.lists(PIECES, min_size=1, max_size=4).map("".join)
HEADERS = st.sampled_from(
    [
        ["user_id", "label", "text"],
        ["本文", "感情", "会員番号"],
        ["text", "label"],
        ["感想", "備考"],
        ["本文"],
    ]
)
ROLES = {"text": "text", "本文": "text", "感想": "text", "label": "label", "感情": "label"}


@st.composite
def neighbours(draw):
    """A header, some rows, and the place of one more row, in which any cell may hold anything."""
    header = draw(HEADERS)
    usual = {"text": CELLS, "label": st.sampled_from(["positive", "negative"])}
    ids = st.sampled_from(["u1", "u2", "007"])
    cells = [usual.get(ROLES.get(name), ids) for name in header]
    rows = draw(st.lists(st.tuples(*cells), min_size=1, max_size=4))
    extra = draw(st.tuples(*(cell | CELLS for cell in cells)))
    return header, rows, extra, draw(st.integers(0, len(rows)))


def reading(files, source, **options):
    try:
        return files.rows(source, **options)
    except DptextError:
        return None


def assert_one_row_apart(without, within):
    if without is not None and within is not None:
        others = [within, *(within[:n] + within[n + 1 :] for n in range(len(within)))]
        assert without in others


def plain(files, rows, delimiter):
    """As written by a program that quotes nothing, and so must keep breaks out of its cells."""
    flat = str.maketrans({"\n": " ", delimiter: " "})
    text = "".join(delimiter.join(cell.translate(flat) for cell in row) + "\n" for row in rows)
    return files.raw(text, "plain.tsv" if delimiter == "\t" else "plain.csv")


WRITERS = {
    "csv": lambda files, rows: files.csv(rows),
    "semicolons in cp932": lambda files, rows: files.csv(rows, encoding="cp932", delimiter=";"),
    "tsv in utf-16": lambda files, rows: files.csv(rows, "a.tsv", "utf-16", delimiter="\t"),
    "tsv": lambda files, rows: files.tsv(rows),
    "titled csv": lambda files, rows: files.csv([["クチコミ一覧"], [], *rows]),
    "plain tsv": lambda files, rows: plain(files, rows, "\t"),
    "plain csv": lambda files, rows: plain(files, rows, ","),
    "xlsx": lambda files, rows: files.xlsx(rows),
    "jsonl": lambda files, rows: files.jsonl(rows),
    "parquet": lambda files, rows: files.parquet(rows),
    "frame": lambda files, rows: files.frame(rows),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(case=neighbours(), no_labels=st.booleans())
def test_one_more_row_leaves_the_others_as_they_were(files, kind, case, no_labels):
    header, rows, extra, place = case
    if len(header) == 1 and kind.startswith(("plain", "semicolons")):
        header, rows, extra = [*header, "備考"], [(*row, "x") for row in rows], (*extra, "x")
    options = {"no_labels": no_labels or len(ROLES.keys() & header) < 2}
    if "cp932" in kind:  # Without any hiragana, a few bytes can also be valid EUC-JP.
        rows = [*rows, ["positive" if ROLES.get(name) == "label" else "あ" for name in header]]
    without = reading(files, WRITERS[kind](files, [header, *rows]), **options)
    both = [header, *rows[:place], extra, *rows[place:]]
    assert_one_row_apart(without, reading(files, WRITERS[kind](files, both), **options))


@pytest.mark.slow
@pytest.mark.parametrize("as_frame", [False, True])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(data=st.data())
def test_one_more_record_with_other_keys_leaves_the_others(files, as_frame, data):
    names = [("message", "comment", "Message"), ("rating", "label"), ("author", "user_id", "備考")]
    usual = [data.draw(st.sampled_from(group)) for group in names]
    records = [dict(zip(usual, (f"宿{n}", "positive", f"u{n}"), strict=True)) for n in range(3)]
    keys = st.sampled_from([name for group in names for name in group])
    extra = data.draw(st.dictionaries(keys, st.sampled_from(["negative", "", None])))
    options = data.draw(st.sampled_from([{}, {"text_column": "message"}]))

    def read(records):
        text = "".join(json.dumps(record) + "\n" for record in records)
        source = pd.DataFrame(records) if as_frame else text
        return reading(files, source, skip_unlabelled=True, **options)

    assert_one_row_apart(read(records), read([extra, *records]))


def test_an_optional_key_is_refused_with_both_names(files):
    text = '{"message": "良い", "label": 1}\n{"message": "宿", "comment": "電話を", "label": 1}\n'
    message = files.refusal(text)
    assert "'comment' and 'message'" in message and "--text-column" in message
    assert len(files.rows(text, text_column="message")) == 2


@pytest.mark.parametrize("no_labels", [False, True])
@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_table_pasted_into_a_review_is_not_taken_for_rows(files, delimiter, no_labels):
    pasted = "表です。" + "".join(f"\np{n}{delimiter}1{delimiter}猫田さん" for n in range(3))
    rows = [["user_id", "label", "text"], ["u1", "1", "宿"], ["u2", "1", pasted]]
    path = files.csv(rows, delimiter=delimiter)
    assert "--quoting standard" in files.refusal(path, no_labels=no_labels)
    assert len(files.rows(path, quoting="standard", no_labels=no_labels)) == 2
    assert len(files.rows(path, quoting="none", no_labels=no_labels)) == 5


def test_a_broken_row_does_not_unquote_the_others(files):
    start = 'user_id\tlabel\ttext\nu0\t1\t"最高"の宿\n'
    for rest in ('u1\t1\t"良い宿"\n', 'u1\t1\t"表\np1\t1\t宿"\n'):
        assert "--quoting" in files.refusal(files.raw(start + rest, "a.tsv"))


@pytest.mark.parametrize(
    "swallowed",
    [
        'u1,"良い宿\nu2,テレビは32"',
        'u1,"良い宿\nたろう,狭い\nはなこ,テレビは32"',
        'u1,"良い宿,安い\nu2,狭い\nu3,テレビは32"',
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_stray_quotes_are_seen_without_labels_and_beside_real_ones(files, swallowed, ending):
    text = f'user_id,text\n{swallowed}\nu5,"駅から近い,便利"\n'.replace("\n", ending)
    assert "row 2: the double quotes can be read in two" in files.refusal(text, no_labels=True)
    assert len(files.rows(text, no_labels=True, quoting="standard")) == 2


def test_a_quoted_review_with_a_comma_is_no_row(files):
    text = 'user_id,text\nu1,"良い宿\n朝食,夕食とも良い"\nu5,"駅から近い,便利"\n'
    assert len(files.rows(text, no_labels=True)) == 2


def test_stray_quotes_in_a_list_of_one_column(files):
    text = 'text\n"良い宿\n狭い\nテレビは32"\n近い\n'
    assert "--quoting none" in files.refusal(text, no_labels=True)
    assert len(files.rows(text, no_labels=True, quoting="none")) == 4
    assert "--quoting none" in files.notes(text, labelled=False)


@pytest.mark.parametrize(("ending", "count"), [("\r\n", 1), ("\n", 3)])
def test_a_list_that_a_spreadsheet_or_library_quoted_needs_no_flag(files, ending, count):
    path = files.csv([["text"], *[["良い宿\nまた来ます"]] * count], lineterminator=ending)
    assert len(files.rows(path, no_labels=True)) == count


def test_a_price_does_not_hide_swallowed_rows(files):
    assert "two ways" in files.refusal('label,text\n1,"宿\n1,500円でした\n-1,宿"\n')


def test_a_column_without_a_name_is_found_by_the_header_alone(files):
    rows = [["一覧"], ["", "label"], ["良い宿", "1"]]
    assert files.rows(files.csv(rows), text_column="column 1") == [["良い宿", "positive"]]


def test_prose_with_a_comma_on_each_line_is_one_review(files):
    assert len(files.rows('text,label\n"朝食は最高,でも\n部屋は狭い",1\n')) == 1


def test_a_row_of_column_names_does_not_become_the_header(files):
    assert "--header-row" in files.refusal("本文\n良い宿\ntext;label\na;1\n", no_labels=True)
    path = files.csv([["感想", "備考"], ["良い宿", "x"], ["user_id", "text"], ["a", "b"]])
    assert "--header-row" in files.refusal(path, no_labels=True)
    assert len(files.rows(path, no_labels=True, header_row=1)) == 3


@pytest.mark.parametrize("no_labels", [False, True])
def test_quotes_in_rows_out_of_shape_do_not_swallow_the_rows_between(files, no_labels):
    rows = ['x\t"ひどい\tよ\t-1', "a\t宿\t1", "b\t宿\t1\t", 'x\tひどい"\t-1']
    path = files.raw("\n".join(["user_id\ttext\tlabel", *rows, ""]), "a.tsv")
    assert "two ways" in files.refusal(path, no_labels=no_labels)


def test_joined_tables_with_columns_in_another_order_are_refused(files):
    text = "user_id,ref,text\ntaro,r1,良い宿\nref,user_id,text\nr2,taro,宿\n"
    assert "row 3: the column names are repeated in" in files.refusal(text, no_labels=True)


def test_a_column_is_not_counted_from_where_a_row_happens_to_start(files):
    rows = [[None, None, "text", "label"], [None, "taro", "良い宿", 1]]
    assert "column A" in files.refusal(files.xlsx(rows), author_column="column 1")


def test_a_review_taken_into_the_header_does_not_name_the_author_column(files):
    text = "user_id,text,label\ncust-7,良い宿,1\ncust-8,宿,1\n"
    assert "--header-row" in files.refusal(text, header_row="1-2")
    for named in ({}, {"author_column": "User ID"}):
        reviews = files.read(text, header_row="1-2", no_labels=True, **named)
        assert reviews.author_column == "user_id"


def test_values_hidden_under_a_merged_cell_are_not_read(files):
    book = openpyxl.load_workbook(files.xlsx([["user_id", "text"], ["a", "宿"], ["old", "湯"]]))
    book.active.merged_cells.add("A2:A3")
    book.save(path := files.folder / "hidden.xlsx")
    assert list(files.read(path, no_labels=True).table["author"]) == ["a", "a"]


CHOICES = {"shared_ids": "skip", "copies": "once", "out_of_bounds": "skip"}
LONG = "送迎の車がいつも来なくて、毎回とても困っています"


@pytest.mark.parametrize("ignore_author", [False, True])
@settings(max_examples=30, deadline=None, derandomize=True)
@given(data=st.data())
def test_skipping_rows_and_copies_lets_one_row_change_only_itself(files, ignore_author, data):
    cells = [
        [LONG, LONG + "。", "宿"],
        ["positive", "negative"],
        ["u1", "匿名", "'匿名", ""],
        ["3", "99"],
    ]
    row = st.tuples(*map(st.sampled_from, cells))
    rows = [("良い宿", "positive", "u0", "3"), *data.draw(st.lists(row, max_size=12))]

    def counted(rows):
        frame = files.frame([["text", "label", "author", "点"], *rows])
        asked = {"value_column": "点", "value_bounds": (1, 5), "ignore_author": ignore_author}
        return Counter(map(str, files.rows(frame, **asked, **CHOICES)))

    without, within = counted(rows), counted([data.draw(row), *rows])
    assert without <= within and within.total() - without.total() <= 1
