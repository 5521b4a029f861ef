"""What survey tools, stores and spreadsheets export reads like a clean file."""

import pytest

STARS = {1: "negative", 2: "negative", 3: "neutral", 4: "positive", 5: "positive"}
ANSWERS = [["R_1", "positive", "良い宿"], ["R_2", "negative", "悪い宿"]]
CLEAN = [["良い宿", "positive"], ["悪い宿", "negative"]]
QUALTRICS = [
    ["ResponseId", "Q1", "Q2"],
    ["回答ID", "感情", "ご感想をお書きください"],
    ['{"ImportId":"_recordId"}', '{"ImportId":"QID1"}', '{"ImportId":"QID2_TEXT"}'],
]
MEMBERS = [["M1", "良い宿", "positive"], ["M1", "悪い宿", "negative"], ["M2", "宿", "neutral"]]
BY_MEMBER = [[text, label, member] for member, text, label in MEMBERS]


@pytest.fixture(params=["csv", "tsv", "xlsx"])
def sheet(request, files):
    return getattr(files, request.param)


@pytest.mark.parametrize("depth", [2, 3])
@pytest.mark.parametrize("names", [{}, {"text_column": "Q2", "label_column": "Q1"}])
def test_qualtrics(files, sheet, depth, names):
    header = QUALTRICS[:depth]
    path = sheet([*header, ANSWERS[0], *header, ANSWERS[1]])
    assert files.rows(path, **names) == CLEAN
    assert files.rows(path, labelled=False, **names) == [["良い宿"], ["悪い宿"]]


def test_qualtrics_without_its_own_columns(files, sheet):
    path = sheet([row[1:] for row in [*QUALTRICS, *ANSWERS]])
    assert files.rows(path) == files.rows(path, text_column="Q2", label_column="Q1") == CLEAN
    assert len(files.rows(path, labelled=False)) == 2
    assert "--header-row" in files.refusal(path, labelled=False, text_column="Q2")
    assert len(files.rows(path, labelled=False, text_column="Q2", header_row="1-3")) == 2


def test_surveymonkey(files, sheet):
    header = [["Respondent ID", "感情", "感想", ""], ["", "Response", "Open-Ended Response", "他"]]
    path = sheet([*header, *([*row, "x"] for row in ANSWERS)])
    assert files.rows(path) == [["良い宿", "positive", "R_1"], ["悪い宿", "negative", "R_2"]]
    assert len(files.rows(path, labelled=False)) == 2


def test_any_other_header_of_several_rows_is_named_with_a_flag(files, sheet):
    path = sheet([["番号", "感情", "感想"], ["no", "feeling", "words"], *ANSWERS])
    assert "--header-row 1-2" in files.refusal(path)
    assert files.rows(path, header_row="1-2") == CLEAN
    assert files.rows(path, header_row=2, text_column="words", label_column="feeling") == CLEAN


@pytest.mark.parametrize(
    ("upper", "lower"),
    [(["会員番号", "回答"], ""), (["会員番号", ""], ""), (["投稿者", "回答"], "ID")],
)
def test_a_header_of_two_levels_does_not_lose_its_author(files, sheet, upper, lower):
    path = sheet([[*upper, ""], [lower, "本文", "感情"], *MEMBERS])
    assert "--header-row 1-2" in files.refusal(path)
    assert files.rows(path, header_row="1-2") == BY_MEMBER


@pytest.mark.parametrize("group", ["回答", "感想"])
def test_a_merged_header(files, group):
    rows = [["会員番号", group, None], [None, "本文", "感情"], *MEMBERS]
    path = files.workbook({"S": rows}, merged=["A1:A2", "B1:C1"])
    assert files.rows(path) == BY_MEMBER
    assert files.rows(path, labelled=False) == [row[:1] for row in BY_MEMBER]


def test_the_author_column_goes_by_both_its_levels(files):
    path = files.csv([["投稿者", "会社", "回答"], ["ID", "ID", "本文"], ["a", "b", "良い宿"]])
    settings = {"no_labels": True, "header_row": "1-2"}
    assert files.rows(path, **settings) == [["良い宿", "all", "a"]]
    for name in ("投稿者ID", "会社ID"):
        assert files.read(path, author_column=name, **settings).author_column == name


def test_the_maker_of_a_report_does_not_name_its_index(files, sheet):
    rows = [["作成者", "山田", ""], ["", "text", "label"], ["0", "良い宿", "1"]]
    assert files.rows(sheet(rows)) == CLEAN[:1]


def test_a_title_that_is_a_column_name(files, sheet):
    path = sheet([["クチコミ"], [], ["会員番号", "本文", "感情"], *MEMBERS])
    assert files.rows(path) == BY_MEMBER
    assert "both row 1 and row 3" in files.refusal(path, no_labels=True)
    assert len(files.rows(path, no_labels=True, header_row=3)) == 3


def test_a_title_does_not_join_a_name_that_is_known_by_itself(files, sheet):
    assert files.rows(sheet([["クチコミ"], ["投稿者", "本文", "感情"], *MEMBERS])) == BY_MEMBER


def test_a_title_over_an_index_without_a_name(files, sheet):
    rows = [["クチコミ", "4月分", ""], ["", "text", "label"], ["0", "良い宿", "1"]]
    assert files.rows(sheet(rows)) == CLEAN[:1]


def test_merged_authors(files):
    path = files.workbook({"S": [["会員番号", "本文", "感情"], *MEMBERS]}, merged=["A2:A3"])
    assert files.rows(path) == BY_MEMBER


def test_a_review_merged_over_several_rows_counts_once(files):
    rows = [["本文", "感情", "点", "項目"], ["良い宿", 1, 5, "部屋"], [None, None, 3, "食事"]]
    reviews = files.read(files.workbook({"S": rows}, merged=["A2:A3", "B2:B3"]), value_column="点")
    assert (len(reviews.table), len(reviews.value_only)) == (1, 0)


@pytest.mark.parametrize("delimiter", ["|", ";", "\t", "^"])
def test_a_sep_line(files, delimiter):
    text = f"sep={delimiter}\r\ntext{delimiter}label\r\n良い,安い宿{delimiter}1\r\n"
    assert files.rows(text) == [["良い,安い宿", "positive"]]


@pytest.mark.parametrize(
    "cell",
    [
        *("★★★★☆", "★★★★", "⭐️⭐️⭐️⭐️", "星4つ", "★4", "4点", "4つ星", "5つ星のうち4.0", "4/5"),
        *(
            "4 - やや満足",
            "４．やや満足",
            "4:満足",
            "4 やや満足",
            "やや満足（4）",
            "4 stars",
            "4.0 out of 5 stars",
        ),
    ],
)
def test_ratings_as_stars_or_words(files, cell):
    text = f"text,評価\n良い宿,{cell}\n"
    assert files.rows(text, labels=STARS, value_column="評価") == [["良い宿", "positive", 4.0]]
    assert "--labels" in files.refusal(text)


@pytest.mark.parametrize("cell", ["☆☆☆", "3-5", "1 - 5年", "4.5点"])
def test_a_rating_that_is_unclear_or_unmapped_is_refused(files, cell):
    assert "unknown label" in files.refusal(f"text,評価\n良い宿,{cell}\n", labels=STARS)


def test_one_star_is_not_the_label_1(files):
    assert "ambiguous" in files.refusal("text,評価\n悪い宿,1 - 非常に不満\n")


@pytest.mark.parametrize("skipped", ["", "未回答", "NA"])
def test_a_skipped_question(files, skipped):
    text = f"text,label,user_id,点\n良い宿,1,a,4\n宿,{skipped},b,3\n悪い宿,-1,c,\n"
    assert "--skip-unlabelled" in files.refusal(text)
    reviews = files.read(text, skip_unlabelled=True, value_column="点")
    assert list(reviews.table["row"]) == [1, 3]
    assert list(reviews.value_only["value"]) == [3]
    assert "Reviews without a label skipped: 1 (the first in row 3)" in reviews.omissions


def test_ratings_without_text_are_kept_for_the_mean(files, write):
    rows = [["text", "label", "user_id", "点"], ["良い", "1", "a", 4], ["", "", "b", 5]]
    reviews = files.read(write([*rows, ["", "1", "c", None]]), value_column="点")
    assert list(reviews.table["author"]) == ["a"]
    assert reviews.value_only[["author", "value"]].to_numpy().tolist() == [["b", 5]]
    assert list(reviews.value_only.columns) == list(reviews.table.columns)
    assert "is missing" in files.refusal(write([*rows, ["", "", "", 5]]), value_column="点")


def test_a_skipped_number_is_no_value_and_a_unit_is_no_rating(files):
    reviews = files.read("text,label,点\n良い宿,1,NA\n,,未回答\n", value_column="点")
    assert reviews.table["value"].isna().all() and reviews.value_only.empty
    assert "not a finite number" in files.refusal("text,label,点\n宿,1,5 万円\n", value_column="点")


def test_without_labels(files):
    text = "感想,会員番号\n良い宿,7\n"
    assert "--no-labels" in files.refusal(text)
    reviews = files.read(text, no_labels=True)
    assert files.rows(text, no_labels=True) == [["良い宿", "all", "7"]]
    assert reviews.author_column == "会員番号"


def test_euc_jp_is_detected(files):
    assert files.rows("本文,感情\nとてもよい,1\n".encode("euc-jp")) == [["とてもよい", "positive"]]
