"""An ordinary file gives the same result as a clean one."""

import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

HEADER = ["text", "label", "author"]
ROWS = [
    ["部屋が広かった。", "positive", "007"],
    ['料金は1,000円;"普通"です。\n髙橋さん\tに感謝', "neutral", "7"],
    ["NA", "negative", "0012"],
    ["部屋が広かった。", "positive", "007"],
]


def test_every_format_gives_the_same_rows(files, write):
    assert files.rows(write([HEADER, *ROWS])) == ROWS


def test_the_content_tells_the_format(files, write):
    path = write([HEADER, *ROWS])
    assert files.rows(path.rename(path.with_name("宿 の 口コミ.txt"))) == ROWS


@pytest.mark.parametrize("delimiter", [",", "\t", ";"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_encodings_line_endings_and_delimiters(files, encoding, ending, delimiter):
    text = files.csv([HEADER, *ROWS], delimiter=delimiter).read_text("utf-8")
    assert files.rows(text.replace("\n", ending).encode(encoding)) == ROWS


def test_cp932_that_starts_late_in_the_file(files):
    text = "text,label\n" + "ok,1\n" * 20_000 + "①番の部屋,-1\n"
    assert files.rows(text.encode("cp932"))[-1] == ["1番の部屋", "negative"]


@pytest.mark.parametrize(
    ("written", "named"), [("euc-jp", "EUC-JP"), ("cp932", "shift_jis"), ("utf-16-be", "utf-16-be")]
)
def test_a_named_encoding(files, written, named):
    text = "髙い部屋" if written == "cp932" else "きれいな部屋"
    assert files.rows(f"text,label\n{text},1\n".encode(written), encoding=named)[0][0] == text


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    "titles",
    [
        [["クチコミ一覧"]],
        [["クチコミ"], []],
        [["クチコミ一覧", "", ""], ["出力日:", "2024/01/02", ""], ["", "", ""]],
        [["内容", "", "投稿者の情報"], []],
    ],
)
def test_title_rows(files, kind, titles):
    reviews = files.read(getattr(files, kind)([*titles, HEADER, *ROWS]))
    assert reviews.table[HEADER].to_numpy().tolist() == ROWS
    assert f"Header: row {len(titles) + 1}" in reviews.notes
    assert any(note.startswith("Title rows skipped") for note in reviews.notes)


def test_empty_rows_extra_columns_and_column_order(files, write):
    rows = [[author, "東京", label, text] for text, label, author in ROWS]
    path = write([[" User ID ", "地域", "ＬＡＢＥＬ", "Review_Text"], rows[0], [""] * 4, *rows[1:]])
    reviews = files.read(path)
    assert reviews.table[HEADER].to_numpy().tolist() == ROWS
    assert list(reviews.table["row"]) == [1, 2, 3, 4]
    assert "Columns ignored: '地域'" in reviews.notes


@pytest.mark.parametrize(
    "text",
    [
        "text,label\n良い宿,1\n悪い宿,-1",
        "text,label\n良い宿,1\n悪い宿,-1\n\x1a",
        "sep=;\ntext;label\n良い宿;1\n悪い宿;-1\n",
        "text,label,\n良い宿,1,\n悪い宿,-1,\n",
        "text,label\n良い宿,1,\n悪い宿,-1,\n",
        'text, label\n"良い宿", "1"\n悪い宿 , -1\n',
        ",text,label\n0,良い宿,1\n1,悪い宿,-1\n",
        "\ufefftext,label\n良い宿,1\n\ufefftext,label\n悪い宿,-1\n",
    ],
)
def test_habits_of_exporters(files, text):
    assert files.rows(text) == [["良い宿", "positive"], ["悪い宿", "negative"]]


def test_a_repeated_header_is_counted(files):
    notes = files.notes("text,label\n良い宿,1\ntext,label\n悪い宿,-1\n")
    assert "Repeated header rows skipped: 1" in notes


def test_a_review_that_is_a_column_name_is_kept(files):
    assert files.rows("text,label\nコメント,1\ntext,-1\n") == [
        ["コメント", "positive"],
        ["text", "negative"],
    ]


def test_a_price_at_the_start_of_a_line_is_not_a_row(files):
    rows = [["1", "良い宿。\n1,000円でした。"], ["-1", "高い"]]
    assert files.rows(files.csv([["label", "text"], *rows]))[0][0] == rows[0][1]


def test_tsv_without_quoting(files):
    path = files.raw('text\tlabel\n"最高の宿\t1\n普通の宿\t0\n"最低"の宿\t-1\n', "plain.tsv")
    assert [text for text, _ in files.rows(path)] == ['"最高の宿', "普通の宿", '"最低"の宿']


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [
        ("ｻｰﾋﾞｽが良い", "サービスが良い"),
        ("ＷｉＦｉ　１０分", "WiFi 10分"),
        ("こ\u3099はん", "ごはん"),
        ("最高👨‍👩‍👧😀", "最高👨‍👩‍👧😀"),
        ("\u3000 良い\u200b", "良い"),
        *((word, word) for word in ("NA", "null", "None", "nan", "0123", "#N/A", "=最高", "-朝食")),
    ],
)
def test_cleaning(files, write, written, cleaned):
    assert files.rows(write([["text", "label"], [written, "positive"]])) == [[cleaned, "positive"]]


def test_a_very_long_review(files):
    text = "とても良い宿でした。" * 90_000
    assert files.rows(f"text,label\n{text},1\n") == [[text, "positive"]]


def test_empty_reviews_are_counted_and_keep_their_row(files, write):
    reviews = files.read(write([HEADER, ROWS[0], ["\u3000", "positive", "9"], ROWS[2]]))
    assert list(reviews.table["row"]) == [1, 3]
    assert reviews.notes[-1].startswith("Empty reviews skipped: 1 (the first in row ")


def test_rows_stay_aligned_across_batches(files):
    rows = [[f"ﾍﾔ{n}" if n % 7 else "", "positive", f"{n:05}"] for n in range(10_000)]
    expected = [[f"ヘヤ{n}", "positive", f"{n:05}"] for n in range(10_000) if n % 7]
    for write in (files.csv, files.jsonl, files.parquet):
        assert files.rows(write([HEADER, *rows])) == expected


@pytest.mark.parametrize("kind", ["xlsx", "jsonl", "parquet"])
def test_typed_cells(files, kind):
    path = getattr(files, kind)([HEADER, ["良い", 1.0, 12], ["悪い", -1.0, 123456789012345]])
    assert files.rows(path) == [["良い", "positive", "12"], ["悪い", "negative", "123456789012345"]]


def test_nested_json_and_late_keys(files):
    lines = '{"text": "良い", "label": 1, "user": {"id": 9007199254740993}}\n' * 5000
    lines += '{"label": -1, "user": {"id": 2}, "text": "悪い\\ud83d", "new": [1]}\n'
    rows = files.rows(files.raw(lines, "nested.jsonl"))
    assert rows[0] == ["良い", "positive", "9007199254740993"]
    assert rows[-1] == ["悪い\ufffd", "negative", "2"]


def test_parquet_from_pandas_with_an_index_and_categories(files):
    table = pd.DataFrame(ROWS, columns=HEADER, index=[9, 3, 5, 1]).astype({"label": "category"})
    table.to_parquet(path := files.folder / "pandas.parquet")
    assert files.rows(path) == ROWS
    assert "Columns ignored" not in files.notes(path)


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"])
def test_parquet_text_in_any_encoding(files, encoding):
    table = pa.Table.from_pandas(pd.DataFrame(ROWS, columns=HEADER))
    path = files.folder / "delta.parquet"
    pq.write_table(table, path, use_dictionary=["label"], column_encoding={"text": encoding})
    assert files.rows(path) == ROWS


@pytest.mark.parametrize(
    "unused",
    [
        *(pa.array([2**63 - 1], pa.timestamp("us", zone)) for zone in (None, "UTC")),
        pa.array([1 - 2**63], pa.timestamp("ns", "Asia/Tokyo")),
        pa.array([0], pa.timestamp("us", "Nowhere/Town")),
        pa.array([2**31 - 1], pa.date32()),
        pa.array([[2**63 - 1]], pa.list_(pa.timestamp("us"))),
        pa.array([2**63 - 1], pa.duration("s")),
        pa.array([1], pa.time64("ns")),
        pa.array([[("a", "b")]], pa.map_(pa.string(), pa.string())),
        pa.array([[{"a": "b"}]]),
        pa.array([["a", "b"]], pa.list_(pa.string(), 2)),
        pa.array([b"\xff" * 16], pa.uuid()),
        pa.array(['{"a": 1}'], pa.json_()),
        pa.array([b"\xff"], pa.large_binary()),
        pa.array(["a"], pa.string_view()),
        pa.array([1.5]).cast(pa.float16()),
        pa.nulls(1),
    ],
    ids=lambda column: str(column.type),
)
def test_any_valid_parquet_column_may_stand_beside_the_reviews(files, unused):
    path = files.folder / "types.parquet"
    pq.write_table(pa.table({"text": ["良い宿"], "label": [1], "other": unused}), path)
    assert files.rows(path) == [["良い宿", "positive"]]


def test_the_sheet_with_reviews_is_found(files):
    sheets = {
        "表紙": [["月次の報告"], ["総務部"]],
        "データ": [HEADER, *ROWS],
        "旧": [HEADER, ROWS[0]],
    }
    path = files.workbook(sheets, hidden=["旧"])
    assert files.rows(path) == ROWS
    assert "Sheet: 'データ' (not read: '表紙', '旧')" in files.notes(path)
    assert files.rows(path, sheet="旧") == ROWS[:1]


def test_errors_and_formulas_in_a_workbook_are_not_taken_for_empty(files):
    rows = [[], [None, "text"], [None, "#NAME?"], [None, "良い"], [None, "=A&B<良い>"]]
    reviews = files.read(files.xlsx(rows), labelled=False)
    assert list(reviews.table["text"]) == ["#NAME?", "良い", "=A&B<良い>"]
    notes = "\n".join(reviews.notes)
    assert "read as written: 2 (the first is row 3)" in notes
    assert "error such as #NAME?: 1 (the first in row 3)" in notes


@pytest.mark.parametrize(
    "cell",
    [
        '<c r="A2" t="str"><f>C2</f><v>部屋</v></c>',
        '<c r="A2" t="inlineStr"><is><t>部屋</t><rPh sb="0" eb="2"><t>ヘヤ</t></rPh></is></c>',
        '<c r="A2" t="inlineStr"><is><r><t>部</t></r><r><rPr><b/></rPr><t>屋</t></r></is></c>',
    ],
    ids=["computed formula", "furigana", "rich text"],
)
def test_cells_as_japanese_excel_saves_them(files, cell):
    path = files.folder / "excel.xlsx"
    with (
        zipfile.ZipFile(files.xlsx([["text", "label"], ["x", 1]])) as source,
        zipfile.ZipFile(path, "w") as edited,
    ):
        for member in source.namelist():
            content = source.read(member)
            if "worksheets/" in member:
                start, end = content.index(b'<c r="A2"'), content.index(b'<c r="B2"')
                content = content[:start] + cell.encode() + content[end:]
            edited.writestr(member, content)
    assert files.rows(path) == [["部屋", "positive"]]
