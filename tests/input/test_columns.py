import pytest

from dptext._input.reviews import read_reviews

ROW = "良い宿,positive,007\n"
CLEAN = [["良い宿", "positive", "007"]]


@pytest.mark.parametrize(
    "header",
    [
        "review,sentiment,user_id",
        "Text,Label,Author",
        "reviewText,polarity,reviewerID",
        "クチコミ,感情,投稿者",
        "本文,評価,会員番号",
        "ｸﾁｺﾐ 本文,ラベル,ユーザーＩＤ",
        "口コミ（必須）,総合評価,ニックネーム（必須）",
    ],
)
def test_usual_names(files, header):
    assert files.rows(f"{header}\n{ROW}") == CLEAN


def test_given_names(files):
    names = {"text_column": "Q 1", "label_column": "判定", "author_column": "pid"}
    assert files.rows(f"調査の結果\nq1,判定,PID\n{ROW}", **names) == CLEAN


def test_the_more_telling_name_wins_and_says_so(files):
    text = "text,rating,sentiment,投稿者,user_id\n良い宿,1,positive,太郎,007\n"
    assert files.rows(text) == CLEAN
    assert "'sentiment', preferred to 'rating'" in files.notes(text)
    assert "'user_id', preferred to '投稿者'" in files.notes(text)


@pytest.mark.parametrize(
    ("header", "role"),
    [
        ("review,本文,label", "text"),
        ("text,label,感情", "label"),
        ("text,label,user_id,会員ID", "author"),
    ],
)
def test_two_candidates_are_refused(files, header, role):
    message = files.refusal(f"{header}\n{','.join('1' * len(header.split(',')))}\n")
    assert f"reviews.csv, row 1: more than one column could be the {role} column" in message
    assert f"--{role}-column NAME" in message


def test_a_given_name_settles_two_candidates(files):
    assert files.rows("review,本文,label\n題,良い宿,1\n", text_column="本文")[0][0] == "良い宿"


@pytest.mark.parametrize(
    ("header", "settings", "cause"),
    [
        ("q1,label,author", {}, "no text column"),
        ("text,q2,author", {}, "The columns are 'text', 'q2', 'author'"),
        ("text,label,author", {"author_column": "pid"}, "no column named 'pid'"),
        ("text,label,text", {}, "Rename or delete all but one"),
        ("q,label,q", {"text_column": "q"}, "columns 1 and 3 are both named"),
        ("q,label,author", {"text_column": "q", "author_column": "q"}, "cannot be both"),
    ],
)
def test_columns_that_cannot_be_chosen(files, header, settings, cause):
    assert cause in files.refusal(f"{header}\n{ROW}", **settings)


@pytest.mark.parametrize("name", ["投稿者（年代）", "宿泊者(人数)", "user_age", "id"])
def test_a_column_about_the_author_is_not_the_author(files, name):
    reviews = files.read(f"text,label,{name}\n{ROW}")
    assert "author" not in reviews.table
    assert "single reviews are protected, not people" in "\n".join(reviews.notes)


def test_unlabelled_reading_looks_at_the_text_only(files):
    assert files.rows("text,label,author\n良い宿,?,\n", labelled=False) == [["良い宿"]]
    assert files.rows("本文\n良い宿\n悪い宿\n", labelled=False) == [["良い宿"], ["悪い宿"]]


def test_a_numeric_column(files):
    text = "text,label,点\n良い,1,４.5\n悪い,-1,−2\n普通,0,\n"
    values = files.read(text, value_column="点").table["value"]
    assert list(values[:2]) == [4.5, -2] and values.isna()[2]


def test_the_rating_can_be_both_label_and_value(files):
    settings = {"labels": {5: "good", 1: "bad"}, "value_column": "rating"}
    assert files.rows("text,rating\n良い,5\n", **settings) == [["良い", "good", 5.0]]


@pytest.mark.parametrize("cell", ['"1,200"', "4円", "inf", "nan", "1e999"])
def test_a_value_that_is_no_finite_number_is_refused(files, cell):
    message = files.refusal(f"text,label,点\n良い,1,3\n悪い,-1,{cell}\n", value_column="点")
    assert "row 3: the value in '点' is not a finite number" in message


def test_groups_are_cleaned_and_kept_columns_are_not(files):
    path = files.raw("text,店\n良い宿,ｼﾌﾞﾔ\n宿,\n")
    table = read_reviews(path, labelled=False, group_columns=["店"], kept_columns=["店"]).table
    assert (list(table["group:店"]), list(table["kept:店"])) == (["シブヤ", ""], ["ｼﾌﾞﾔ", ""])


QUESTIONS = [
    "良かった点を教えてください",
    "改善してほしい点（任意）",
    "その他ご感想があればお書きください",
]


def test_several_questions_are_not_reduced_to_one(files):
    path = files.csv(
        [["年代を教えてください", *QUESTIONS], ["30代", "親切でした", "汚い", "また来ます"]]
    )
    message = files.refusal(path, no_labels=True)
    assert all(name in message for name in QUESTIONS) and "年代" not in message
    assert files.rows(path, no_labels=True, text_column=QUESTIONS[1]) == [["汚い", "all"]]


def test_a_question_beside_the_usual_text_is_a_choice_for_the_release(files):
    text = "本文,感情,会員番号,コメント数,ご要望\n良い宿,1,a,2,広くしてほしい\n"
    assert files.rows(text) == [["良い宿", "positive", "a"]]
    assert "free text: '本文', 'ご要望'." in files.open_points(text)
    assert not files.open_points(text, text_column="本文")


def test_a_name_that_ends_like_one_for_text(files):
    text = "寄せられた御意見,年月\n道が暗い,202604\n"
    assert files.rows(text, labelled=False) == [["道が暗い"]]
    assert files.rows("お客様のご意見\n本文,年月\n宿,202604\n", labelled=False) == [["宿"]]


@pytest.mark.parametrize("cell", ["2026/4/1", "営業"])
def test_a_missing_column_lists_the_columns(files, cell):
    path = files.csv([["区分", "施設に求めるもの", "なぜですか？"], *[[cell, "宿", "宿"]] * 20])
    assert "are '区分', '施設に求めるもの', 'なぜですか？'." in files.refusal(path, labelled=False)
