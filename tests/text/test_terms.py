import random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dptext._text.blocks import tag_shard
from dptext._text.extract import all_features, feature_blocks
from dptext._text.features import FeatureSpec, feature_table
from dptext._text.tagging import tag
from dptext._text.terms import reader
from dptext._text.terms.aspects import load_aspects
from dptext._text.terms.phrases import can_be_opinion, can_be_target
from dptext._text.terms.term_rules import TermRules, load_term_rules
from dptext._text.terms.term_settings import TermSettings
from dptext._text.terms.terms import part_of_speech


def read(text, **settings):
    spec = FeatureSpec(
        "dictionary", 5, rules=load_term_rules(TermSettings(**settings)), phrases=True
    )
    return all_features([text], spec).to_pylist()[0]


def terms(text, **settings):
    return " ".join(read(text, **settings)["terms"])


def phrases(text, **settings):
    row = read(text, **settings)
    pairs = zip(row["phrase_targets"], row["phrase_opinions"], strict=True)
    return " ".join(map("–".join, pairs))


def cases(table):
    """Lines of `text | text → result`."""
    rows = [line.split("→") for line in table.strip().splitlines()]
    found = [(text.strip(), result.strip()) for texts, result in rows for text in texts.split("|")]
    return pytest.mark.parametrize(("text", "expected"), found)


@cases("""
満足できませんでした。| 満足出来ず → 満足できない
満足できるものではなかった | 満足することができない → 満足できない
清潔ではない | 清潔じゃなかったです | 清潔ではありませんでした → 清潔でない
清潔とは言えません | 清潔とはいえない | 清潔とは言い難い → 清潔でない
悪くないと思います | 悪くはありません | 悪くなかったです → 悪くない
美味しくありません | おいしいとは思えなかった | 美味しいわけではない → 美味しくない
使えない | 使えませんでした → 使えない
使えなくなった | 使うことができません | 使えないかもしれない → 使えない
眠れなかった | 眠れず | 全然眠れませんでした → 眠れない
寝られない | 寝れなかった → 寝られない
届かない | 届いていません | 届いてない | 届かん → 届かない
使いにくい | 使いづらかった | 使い難いです | 使いにくくて → 使いにくい
使いやすかった → 使いやすい
使いやすくはない → 使いやすくない
狭すぎる | 狭過ぎました → 狭すぎる
未清掃でした → 未清掃
不親切で無対応、非常識 → 不親切 無対応 非常識
掃除されていない | 掃除がされておらず → 掃除されない
対応してもらえなかった | 対応していただけませんでした → 対応してもらえない
泊まりたくないです → 泊まりたくない
待たされた | 待たせられました → 待たされる
問題なし | 問題ありません | 問題は全くなかった → 問題ない
不満はない | 不満は特にありません | 不満を感じなかった → 不満がない
窓がない → 窓 窓がない
清潔感ゼロ | 清潔感が感じられない → 清潔感がない
静かとは程遠い | 静かとは限りません → 静かでない
広くも狭くもない → 広くない 狭くない
現金しか使えない → 現金 使えない
""")
def test_negation_and_difficulty_stay_with_their_word(text, expected):
    assert terms(text) == expected


@cases("""
使えないことはない | 使えなくもない | 使えないわけではありません → 使える
狭くなくはない | 狭いかもしれません → 狭い
狭いに違いない | 狭いのではないでしょうか | 狭くてたまらない → 狭い
こんなに狭いとは思わなかった | 狭いだけでなく → 狭い
歩かなければならない | 歩かないといけない | 歩かなくてはなりません | 歩かなきゃいけない → 歩く
歩くしかない | 歩きませんか | 歩かざるを得ない | 歩いてもらえませんか → 歩く
部屋だけでなく | 部屋にもかかわらず | 部屋しかない | 部屋にはない → 部屋
高くてできない → 高い
""")
def test_forms_that_deny_nothing(text, expected):
    assert terms(text) == expected


@cases("""
子どもが | 子供が | こどもが | 子供達が → 子供
おいしかった | 美味しかった | オイシイ → 美味しい
きれい | 綺麗でした | キレイだ | 奇麗な → きれい
wifi | Wi-Fi | ＷｉＦｉ | ワイファイ → Wi-Fi
アメニティ | アメニティー → アメニティ
朝ごはん | 朝御飯 → 朝ご飯
ぺらぺら | ペラペラ → ペラペラ
お風呂 | 風呂 → 風呂
広めでした | 広かった → 広い
とても気に入りました | 気に入っています → 気に入る
気に入らなかった → 気に入らない
申し分ない | 申し分ありません | 申し分のない → 申し分ない
お勧めです | オススメ | おすすめします → おすすめ
もったいない、物足りない、つまらない → もったいない 物足りない つまらない
不良品と駐車場と露天風呂と高級感とオートロック → 不良品 駐車場 露天風呂 高級感 オートロック
いい加減な対応 → いい加減 対応
""")
def test_spellings_merge_and_expressions_stay_whole(text, expected):
    assert terms(text) == expected


@cases("""
特になし | 特にありません。| なし | ないです | 特記事項なし | わからない | N/A | - →
毎日使っています | そういうこともあると思います | とても少しかなり | 3回 | (^_^)😀www →
静かでした。<br>&amp;写真 https://example.com/a?b=c → 静か 写真
<p class="note">静か</p>&nbsp;写真<br /> | 静か www.example.jp/写真集 写真 → 静か 写真
連絡は taro.yamada@example.co.jp か TEL 03-1234-5678 | 連絡は@someone_1まで | 連絡\\n → 連絡
<良い点>安い → 良い 安い
""")
def test_filler_markup_and_addresses_are_left_out(text, expected):
    assert terms(text) == expected


@cases("""
部屋は狭いが、朝食は美味しかった。| 部屋が狭い 朝食は美味しい → 部屋–狭い 朝食–美味しい
壁が薄くてうるさい。→ 壁–薄い
電池が持たない | 電池が半日も持ちません | 電池はあまり持たないです → 電池–持たない
狭い部屋でした | 部屋狭い | 部屋がとても狭くて残念 → 部屋–狭い
部屋も風呂も広い | 部屋と風呂が広かった → 部屋–広い 風呂–広い
部屋は広くてきれい → 部屋–広い 部屋–きれい
朝食は種類が多くて美味しい → 種類–多い 朝食–美味しい
駅から遠い → 駅–遠い
立地良し → 立地–良い
眺めの良い部屋 → 眺め–良い
スタッフの方が親切に教えてくれた → スタッフ–親切
商品が早く届いた → 商品–届く
麺はもちもちでスープは絶品 → 麺–もちもち スープ–絶品
アプリが落ちる。文字が小さすぎる → アプリ–落ちる 文字–小さすぎる
部屋が広ければ完璧 | 値段を安くしてほしい | 部屋。狭い | 朝食は食べた | 行くことがない →
""")
def test_phrases(text, expected):
    assert phrases(text) == expected


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("noun", "部屋 Wi-Fi 広さ 眺め 匂い 不具合 未清掃 iPhone15 支払い"),
        ("verb", "壊れる 使えない 満足できない 気に入る 待たされる"),
        ("adjective", "狭い 悪くない きれい 清潔でない 使いにくい 問題ない 狭すぎる"),
        ("adverb", "ゆっくり 二度と"),
    ],
)
def test_parts_of_speech(kind, words):
    assert {word: part_of_speech(word) for word in words.split()} == dict.fromkeys(
        words.split(), kind
    )


@given(st.text(max_size=8))
def test_any_string_has_a_part_of_speech(text):
    assert part_of_speech(text) in ("noun", "verb", "adjective", "adverb")
    assert not can_be_target(text) or part_of_speech(text) == "noun"
    assert isinstance(can_be_opinion(text), bool)


def test_stop_words_match_any_spelling_and_inflection():
    text = "こどもがおいしいと言い、キレイなホテルは使えたが、鍵は使えない"
    stopped = ["子供", "美味しかった", "綺麗", "ﾎﾃﾙ", "使います"]
    assert terms(text, stop_words=stopped) == "鍵 使えない"
    assert terms("100円ショップの傘とショップ", stop_words=["100円ショップ"]) == "傘 ショップ"
    assert phrases("部屋が狭い", stop_words=["お部屋"]) == ""
    assert terms("楽天トラベルで予約、楽天で購入", stop_words=["楽天トラベル"]) == "予約 楽天 購入"


@cases("""
iphone15 proが重い | ＩＰＨＯＮＥ 15 Ｐｒｏが重い → iPhone 15 Pro–重い
私はいろはすが重い | イロハスが重い → いろはす–重い
星の宿は狭い → 星の宿–狭い
お値段以上ニトリが良い → お値段以上ニトリ–良い
""")
def test_words_to_keep_together(text, expected):
    kept = ["iPhone 15 Pro", "いろはす", "星の宿", "お値段以上ニトリ"]
    assert phrases(text, keep_together=kept) == expected


def test_synonyms_keep_their_negation():
    synonyms = {"お風呂": ["浴室", "バス ルーム"], "きれい": "清潔", "壊れる": ["故障"]}
    text = "浴室が清潔ではない。バスルームと風呂。故障した。故障しません。"
    assert terms(text, synonyms=synonyms) == "お風呂 きれいでない 壊れる 壊れない"
    assert phrases(text, synonyms=synonyms) == "お風呂–きれいでない"
    assert terms("浴室が狭い", synonyms=synonyms, stop_words=["風呂"]) == "狭い"


def test_parts_of_speech_filter():
    text = "狭い部屋でゆっくり眠れない"
    assert terms(text, parts_of_speech=["noun", "verb"]) == "部屋 眠れない"
    assert terms(text, parts_of_speech=["adjective"]) == "狭い"


def everything(tagger="dictionary"):
    rules = TermRules(keep_together=("星の宿", "いろはす"))
    return FeatureSpec(tagger, 5, True, True, rules, True, load_aspects("hotel"))


WORDS = "部屋 が は 狭い 狭く ない 気 に 入る 星の 宿 いろ はす 未 清掃 すぐ 壁 薄い"
WORDS += " も と ほしい ば 写真 違う もり かわ 髙 さん 店長 せまっ ー としょかん 5 G - \u200b 很"
PIECES = [*WORDS.split(), "。", "、", " ", "<br>", "a@b.jp"]
reviews = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join)


@pytest.mark.slow
@given(st.lists(reviews, max_size=8))
def test_a_review_is_read_alike_alone_and_in_any_company(texts):
    rows = all_features(texts, everything()).to_pylist()
    assert rows == [all_features([text], everything()).to_pylist()[0] for text in texts]
    for row in rows:
        pairs = list(zip(row["phrase_targets"], row["phrase_opinions"], strict=True))
        assert len(set(pairs)) == len(pairs)
        assert len(set(row["terms"])) == len(row["terms"])
        assert {side for pair in pairs for side in pair} <= set(row["terms"])
        assert all(can_be_target(target) and can_be_opinion(opinion) for target, opinion in pairs)


@pytest.mark.slow
def test_what_was_read_before_changes_nothing(written, monkeypatch):
    texts = [*written, *PIECES]
    expected = all_features(texts, everything()).to_pylist()
    order = random.Random(0).sample(range(len(texts)), len(texts))
    monkeypatch.setattr(reader, "_CHUNKS_REMEMBERED", 4)
    reader.term_reader.cache_clear()
    shuffled = all_features([texts[at] for at in order], everything()).to_pylist()
    reader.term_reader.cache_clear()
    assert shuffled == [expected[at] for at in order]


@pytest.mark.slow
def test_both_taggers_and_stored_tokens_give_the_same_terms(written, tmp_path):
    expected = all_features(written, everything()).drop_columns("corrected")
    assert (
        feature_table(tag(written, "ginza"), everything("ginza")).drop_columns("corrected")
        == expected
    )
    tag_shard(written, tmp_path, 0, 1, "dictionary")
    stored = pa.concat_tables(feature_blocks(written, everything(), store=tmp_path))
    assert stored.drop_columns("corrected") == expected


def test_only_wanted_columns_are_made():
    assert all_features(["宿"], FeatureSpec("ginza", 5, rules=TermRules())).column_names == [
        "terms"
    ]
    assert all_features([], everything()).column_names == everything().schema.names


@pytest.mark.slow
@pytest.mark.parametrize(
    "unit", ["ない", "a.", "<a ", "部屋も", "あ@", "お", "スマホ", "1-", "っ", "東さん", "ほしい"]
)
def test_endless_repeats_give_few_short_terms(unit):
    found = read(unit * 5000 + "狭い")["terms"]
    assert len(found) <= 3
    assert all(len(term) <= 40 for term in found)
