import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dptext._errors import DptextError
from dptext._input.spelling import SPACE, clean_text

HEADER = ["text", "label", "author"]
AWKWARD = "あ宿髙ｶﾞＡa1 ,;\t\"'\n\\={}#。"
LABELS = st.sampled_from(["positive", "neutral", "negative"])
AUTHORS = st.text("0123456789", max_size=19).map(lambda digits: digits + "7")
UNICODE = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff"))


def tables(texts):
    filled = texts.filter(lambda text: text.strip(SPACE))
    return st.lists(st.tuples(filled, LABELS, AUTHORS), min_size=1, max_size=8)


def plainly_cleaned(text):
    for ending in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(ending, "\n")
    return unicodedata.normalize("NFKC", text).strip(SPACE)


def expected(rows):
    return [[plainly_cleaned(text.strip(SPACE)), label, author] for text, label, author in rows]


@settings(max_examples=300)
@given(UNICODE | st.text("かはカｶﾊﾞﾟ゛\u3099\u309ae\u0301\u0323ᄀ\u1161\r\n　"))
def test_cleaning_is_nfkc(text):
    assert clean_text(text) == plainly_cleaned(text)


@pytest.mark.slow
@settings(max_examples=200)
@given(
    rows=tables(st.text(AWKWARD, max_size=12)),
    order=st.permutations(range(3)),
    titles=st.sampled_from([[], [["クチコミ一覧"]], [["集計"], [], ["出力日:", "2024/01/02"]]]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp932", "utf-16"]),
    delimiter=st.sampled_from(",;\t"),
)
def test_any_csv_reads_back(files, rows, order, titles, encoding, delimiter):
    shuffled = [[row[position] for position in order] for row in [HEADER, *rows]]
    path = files.csv(titles + shuffled, encoding=encoding, delimiter=delimiter)
    try:
        found = files.rows(path)
    except DptextError as error:
        assert "can be read" in str(error)
        found = files.rows(path, quoting="standard", encoding=encoding)
    assert found == expected(rows)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
@given(rows=tables(UNICODE))
def test_any_text_reads_back(files, kind, rows):
    assert files.rows(getattr(files, kind)([HEADER, *rows]), quoting="standard") == expected(rows)


@pytest.mark.slow
@given(rows=tables(st.text(AWKWARD, max_size=12)))
def test_any_workbook_reads_back(files, rows):
    assert files.rows(files.xlsx([HEADER, *rows])) == expected(rows)


@pytest.mark.slow
@settings(max_examples=150)
@given(row=st.integers(0, 5), place=st.integers(0, 20), stray=st.sampled_from(',"\n\t;'))
def test_a_stray_character_is_refused_or_loses_no_row(files, row, place, stray):
    lines = [f"秘密の宿{n},positive,u{n}" for n in range(6)]
    lines[row] = lines[row][:place] + stray + lines[row][place:]
    try:
        reviews = files.read("\n".join(["text,label,author", *lines, ""]))
    except DptextError as error:
        assert re.match(f"reviews.csv, row [{row + 2}{row + 3}]", str(error))
        assert "秘密" not in str(error)
    else:
        assert list(reviews.table["label"]) == ["positive"] * 6


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl", "parquet"])
def test_damage_gives_a_message_and_never_a_crash(files, kind):
    whole = getattr(files, kind)([HEADER, *[["秘密の宿です", "positive", "u1"]] * 3]).read_bytes()

    @settings(max_examples=100)
    @given(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4))
    def check(share, length, noise):
        start = int(share * len(whole))
        try:
            shown = files.notes(whole[:start] + noise + whole[start + length :])
        except DptextError as error:
            shown = str(error)
        assert "秘密" not in shown

    check()
