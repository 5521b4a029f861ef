import json

import pandas as pd
import pytest

import dptext
from dptext._cli.main import main
from dptext._release.older_words import warn_of_older_words
from dptext._text.names.finding import looks_like_name
from dptext._text.names.spelling import sound_of
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.writer import still_allowed

DICTIONARY = {"keywords": {"tagger": "dictionary"}}
NAMES = """
森川 森川さん 髙橋 髙橋様 𠮷田さん 德永 濵田くん 渡邉氏 葛\U000e0100城さん 小鳥遊さん 東さん
千葉さん 岡田 田中太郎 宮崎駿 山田花子さん
モリカワ モリカワさん タナカサン スズキ マイクさん ジョン・スミス グエンさん ﾀﾅｶ
たなかさん もりかわさん おかださん やまもと みーちゃん ひまわりちゃん
Tanaka TANAKA様 Satoh Hattori-san Mr.Xyzzy Johnさん Kenji YamadaTaro
"""
ORDINARY = """
お客様 店員さん 仲居さん 奥様 お疲れ様 スタッフさん ガイドさん 女将さん おかみさん お子さん
お母さん おばあちゃん 赤ちゃん ワンちゃん 神様 パン屋さん 運転手さん 大家さん 彼氏 メーカーさん
"""


def words(text, **settings):
    return dptext.terms([text], config={"terms": settings})[0]


@pytest.mark.parametrize("name", [*NAMES.split(), "田中 花子さん", "Ms. Jane Quux"])
def test_no_piece_of_a_name_is_a_term_or_a_keyword(name):
    text = f"廊下で{name}が転んだ"
    assert words(text) == ["廊下", "転ぶ"]
    keywords = dptext.keywords([text], config=DICTIONARY)[0]
    assert set(keywords) - {"Mr.", "Mr", "Ms."} == {"廊下", "転ぶ"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("林店長が失礼", "店長 失礼"),
        ("千葉主任と石川先生", "主任 先生"),
        ("担当の宮崎は遅い", "担当 遅い"),
        ("さとう先生と森川的な対応", "先生 対応"),
        ("フードコートの朝日", "フードコート 朝日"),
        ("西山公園とソニー", "西山 公園 ソニー"),
        ("森という店員", "店員"),
        ("千葉の態度が悪い", "態度 悪い"),
        ("千葉さんが来た。千葉は遅い", "来る 遅い"),
        ("千葉の森で遊ぶ", "千葉 森 遊ぶ"),
        ("マイクの音とミラーの角度", "マイク 音 ミラー 角度"),
        ("副店長と営業部長と若女将", "副店長 営業部長 若女将"),
    ],
)
def test_the_words_around_tell_a_person_from_a_place_or_thing(text, expected):
    assert " ".join(words(text)) == expected


@pytest.mark.parametrize("word", ORDINARY.split())
def test_an_ordinary_word_with_an_honorific_stays(word):
    assert len(words(f"{word}が来た")) == 2
    assert not looks_like_name(words(f"{word}が来た")[0])


def test_what_is_said_of_a_name_is_not_given_to_another_noun():
    assert dptext.phrases(["部屋は広く、森川さんが失礼でした"]) == [[("部屋", "広い")]]


def test_an_address_is_no_keyword():
    assert dptext.keywords(["連絡は qx.zv@example.jp へ"], config=DICTIONARY) == [["連絡"]]


@pytest.mark.parametrize("brand", ["スズキ", "シモンズ", "田中ホテル"])
def test_a_listed_brand_comes_back(brand):
    text = f"{brand}が良い"
    assert brand not in words(text)
    assert words(text, keep_together=[brand]) == [brand, "良い"]
    assert words(text, synonyms={"他社": [brand]}) == ["他社", "良い"]


@pytest.mark.parametrize(
    ("entry", "spellings"),
    [
        ("福井", "福井 ふくい フクイ FUKUI"),
        ("ながさき", "長崎 長﨑 ナガサキ"),
        ("Kyoto", "京都 kyoto キョウト"),
        ("千葉　福島", "千葉 福島"),
        ("千葉太郎", "千葉"),
        ("ぽにょぽにょ", "ポニョポニョ"),
    ],
)
def test_a_stop_word_matches_in_every_spelling(entry, spellings):
    for spelling in spellings.split():
        assert words(f"{spelling}が遠い", stop_words=[entry]) == ["遠い"]


def test_a_stop_word_leaves_ordinary_words_that_sound_alike():
    assert words("橋と箸と雨", stop_words=["橋", "飴"]) == ["箸", "雨"]


@pytest.mark.parametrize(
    "spellings",
    ["サトウ さとう Sato Satoh Satō", "ハッチョウ Hatcho", "シンバシ Shimbashi sinbasi"],
)
def test_one_sound_for_every_script(spellings):
    assert len(set(map(sound_of, spellings.split()))) == 1


def test_a_series_does_not_carry_names_or_stop_words_over():
    names = ["森川", "髙橋", "モリカワ", "tanaka", "田中がいない"]
    earlier = [*names, "スズキ", "部屋", "仲居", "光", "ホテル", "ホテル内"]
    rules = TermRules(stop_words=("ほてる", "ホテル"), keep_together=("スズキ",))
    assert still_allowed(earlier, rules) == ["スズキ", "部屋", "仲居", "光"]
    assert not set(names) & set(still_allowed(earlier, None))


@pytest.mark.parametrize(("version", "warns"), [("0.2.0", True), ("0.3.0", False)])
def test_the_replay_of_an_older_bundle_lists_its_names(tmp_path, monkeypatch, version, warns):
    (tmp_path / "phrases.csv").write_text("label,target,opinion\nbad,森川,失礼\n", encoding="utf-8")
    (tmp_path / "classifier.json").write_text(json.dumps({"words": ["タナカ", "部屋"]}))
    said = []
    monkeypatch.setattr("dptext._progress.log.warning", lambda text, *of: said.append(text % of))
    warn_of_older_words(tmp_path, {"dptext_version": version}, None)
    assert ("These look like names: タナカ, 森川." in "".join(said)) == warns


@pytest.mark.parametrize(
    ("features", "score"), [("terms-1", 1), ("terms-2", 0), ("keywords", 1), ("keywords-2", 0)]
)
def test_a_stored_classifier_reads_words_as_its_own_version_did(tmp_path, features, score):
    stored = {
        "format_version": 2,
        "model": "count_nb",
        "target": "bad",
        "otherwise": "good",
        "tagger": "dictionary",
        "max_per_review": 5,
        "features": features,
        "term_rules": TermRules().record() if features.startswith("terms") else None,
        "words": ["森川"],
        "intercept": 0,
        "weights": [1],
    }
    (tmp_path / "classifier.json").write_text(json.dumps(stored))
    assert dptext.predict(tmp_path, ["森川さんが失礼"])["score"].tolist() == [score]


@pytest.mark.slow
@pytest.mark.parametrize("words", ["terms", "keywords"])
def test_no_file_of_a_bundle_holds_a_name(tmp_path, words):
    texts = [f"{room}号室で受付の森川さんが失礼でした" for room in range(150)]
    pd.DataFrame({"text": texts, "label": "negative"}).to_csv(tmp_path / "r.csv", index=False)
    flags = f"--epsilon 20 --budget 20 --words {words} --tagger dictionary --classifier count_nb"
    places = ["--out", str(tmp_path / "out"), "--ledger", str(tmp_path / "ledger.json")]
    assert main(["release", str(tmp_path / "r.csv"), *flags.split(), *places]) == 0
    everything = b"".join(path.read_bytes() for path in (tmp_path / "out").iterdir())
    assert "失礼".encode() in everything
    assert "森川".encode() not in everything
