"""Terms and phrases say nothing that their text does not."""

import pytest

from dptext._text.extract import all_features
from dptext._text.features import FeatureSpec
from dptext._text.listing import list_terms
from dptext._text.terms.aspects import load_aspects
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.terms import words_of
from dptext._text.words.context import bears_on_others, clauses, reread_around
from dptext._text.words.respelling import needs_respelling, respelt


def read(text, rules=None, **spec):
    """The terms, a semicolon, and the phrases."""
    spec = FeatureSpec("dictionary", 5, rules=rules or TermRules(), phrases=True, **spec)
    row = all_features([text], spec).to_pylist()[0]
    phrases = map("–".join, zip(row["phrase_targets"], row["phrase_opinions"], strict=True))
    return " ".join([*row["terms"], ";", *phrases])


def cases(table):
    """Lines of `text | text → terms ; phrases`. In a text, / stands for a new line."""
    rows = [line.split("→") for line in table.strip().splitlines()]
    found = [
        (text.strip().replace("/", "\n"), result.strip())
        for texts, result in rows
        for text in texts.split("|")
    ]
    return pytest.mark.parametrize(("text", "expected"), found)


@cases("""
大きな変化はない | 目立った変化はありません → 変化 変化がない ;
おいしい店がない | 安くて美味しい店がなかった → 店 店がない ;
特に悪い点はなかった | 悪いところはない | 悪いところは見当たらない | 気になる点はない → ;
不便と感じたことはない | 古さを感じさせない → ;
美味しいお店が少ない → お店 少ない ; お店–少ない
子供が遊べる場所がない → 子供 場所 場所がない ;
良い印象は持てなかった → 印象 持てない ;
広い部屋ではない → 広くない 部屋 ; 部屋–広くない
働きやすい職場とは言えない → 働きやすくない 職場 ; 職場–働きやすくない
清潔な部屋ではなかった → 清潔でない 部屋 ; 部屋–清潔でない
複雑な設定は不要 → 設定 不要 ; 設定–不要
難しい操作は必要ありません → 操作 必要ない ; 操作–必要ない
正当な評価がされない → 評価されない ;
清潔感のかけらもない → 清潔感がない ;
広いなんて嘘 | 高品質は嘘 → 嘘 ;
静かどころか騒がしい → 騒がしい ;
ゴミひとつない → ゴミ ゴミがない ;
広い部屋で窓がない → 広い 部屋 窓 窓がない ; 部屋–広い
高い店しかない → 高い 店 ; 店–高い
""")
def test_what_describes_a_denied_thing_is_denied(text, expected):
    assert read(text) == expected


@cases("""
タオルも歯ブラシもない | タオルと歯ブラシがない → タオル タオルがない 歯ブラシ 歯ブラシがない ;
清潔でも快適でもない → 清潔でない 快適でない ;
掃除も洗濯もできない → 掃除できない 洗濯できない ;
写真と差がない → 写真 差 差がない ;
味も量も問題ない → 味 量 問題ない ; 味–問題ない 量–問題ない
洋式トイレがない → 洋式 トイレ トイレがない ;
""")
def test_one_negation_reaches_every_item_of_a_list(text, expected):
    assert read(text) == expected


@cases("""
広い駐車場がほしい | 駐車場が広いと嬉しい | 駐車場を広くしてください → 駐車場 ;
もっと広い駐車場を! | 駐車場が広くて綺麗だったら良かった | 広い駐車場があれば、/ → 駐車場 ;
駐車場が広ければ完璧 | 駐車場が近いと便利 | 駐車場は広くすべきだ → 駐車場 ;
安くなりませんか | もっと軽くならないかな | 安くしろ → ;
きれいなトイレを作ってください → トイレ 作る ;
美味しい魚が食べたい → 魚 食べる ;
安全な歩道が必要です → 歩道 必要 ;
お土産が買えるといい → お土産 ;
段差がないと助かる → 段差 ;
トイレが汚いので直してほしい → トイレ 汚い 直す ; トイレ–汚い
汚いトイレを直してほしい → 汚い トイレ 直す ; トイレ–汚い
値段が高い、安いと助かる → 値段 高い ; 値段–高い
店を探しにくかった → 店 探しにくい ; 店–探しにくい
素敵な宿でまた来たい → 素敵 宿 来る ; 宿–素敵
丁寧に対応してくださいました → 丁寧 対応 ;
温泉に入ると最高 → 温泉 入る 最高 ;
立地を考えれば最高 → 立地 最高 ;
拠点としても便利 → 拠点 便利 ;
""")
def test_a_wish_is_no_praise(text, expected):
    assert read(text) == expected


@cases("""
この案は安全とされるが根拠がない → 案 根拠 根拠がない ;
部屋は広いらしい | 部屋は広いそうです | 部屋が広いはずが | 部屋は広いかと思ったら → 部屋 ;
部屋は広いと聞いていたが狭かった → 部屋 聞く 狭い ;
すぐ壊れるという口コミ → 口コミ ;
部屋が広いかどうか → 部屋 ;
予約できないと言われた → 予約できない ;
部屋は広いと思います | 部屋は広いかと思います | 部屋が広いこともあり → 部屋 広い ; 部屋–広い
""")
def test_a_quoted_claim_is_not_the_writers(text, expected):
    assert read(text) == expected


@cases("""
写真と違う商品が届いた → 写真 写真と違う 商品 届く ; 商品–写真と違う
色が画像と全然異なる → 色 画像 写真と違う ; 色–写真と違う
壊れた商品が届いた → 壊れる 商品 届く ; 商品–壊れる
""")
def test_a_defect_outweighs_an_arrival(text, expected):
    assert read(text) == expected


CASUAL = """
部屋がせまっ! | 部屋狭っ | 部屋がせま〜い | 部屋がせっまい → 部屋 狭い ; 部屋–狭い
スープがぬるーい → スープ ぬるい ; スープ–ぬるい
おいしー | おいしーい → 美味しい ;
最高ー | 最高っ → 最高 ;
届いたー → 届く ;
予約ができひん → 予約できない ;
つまんない → つまらない ;
対応遅すぎて草 | 対応遅すぎて草生える → 対応 遅すぎる ; 対応–遅すぎる
草が伸びている → 草 伸びる ; 草–伸びる
としょかんのほんをふやしてほしい | としょかんの本を増やしてほしい → 図書館 本 増やす ;
こうえんにゆうぐがすくない → 公園 遊具 少ない ; 遊具–少ない
といれがきたない → トイレ 汚い ; トイレ–汚い
朝\u200b食が良い | 朝\u00ad食が良\u2060い → 朝食 良い ; 朝食–良い
麺がおいしい//(Translated by Google)/Tasty | 麺がおいしい。It was nice. → 麺 美味しい ; 麺–美味しい
房间很干净,服务员很热情 | 房間很乾淨。態度親切 | The room was clean | 위치가 좋아요 → ;
接客最高 → 接客 最高 ; 接客–最高
"""


@cases(CASUAL)
def test_casual_writing_and_other_languages(text, expected):
    assert read(text) == expected


def test_the_quick_test_misses_no_text_that_is_respelt(written):
    texts = [*written, *CASUAL.replace("|", "\n").replace("→", "\n").split()]
    for text, is_tried in zip(texts, needs_respelling(texts).to_pylist(), strict=True):
        assert is_tried or respelt(text) == text


@cases("""
WH-1000XM5が良い | wh-1000xm5が良い → WH-1000XM5 良い ; WH-1000XM5–良い
5Gが遅い → 5G 遅い ; 5G–遅い
iphone15とps5と4K → iPhone15 PS5 4K ;
500mlと64GBと5gと3F → ;
""")
def test_product_codes_stay_whole(text, expected):
    assert read(text) == expected


def test_the_users_lists_match_text_that_was_respelt():
    kept = TermRules(keep_together=("もりのようちえん", "the north face"))
    assert read("もりのようちえんとThe North Face", kept) == "もりのようちえん the north face ;"
    assert read("としょかんと図書館", TermRules(stop_words=("としょかん",))) == ";"
    assert read("としょかんと図書館", TermRules(synonyms=(("施設", "としょかん"),))) == "施設 ;"
    aspects = load_aspects({"本": ["としょかん"]})
    assert list_terms(["としょかん"], [1], TermRules(), aspects=aspects)["aspect"].tolist() == [
        "本"
    ]


def test_a_code_can_be_stopped_or_kept_together():
    assert read("WH-1000XM5と5G", TermRules(stop_words=("wh-1000xm5", "5G"))) == ";"
    assert read("RTX4090 Ti", TermRules(keep_together=("RTX 4090 Ti",))) == "RTX 4090 Ti ;"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("workplace", "残業時間が長い", ["労働時間"]),
        ("workplace", "評価基準が不透明", ["評価・昇進"]),
        ("workplace", "残業代", ["給与"]),
        ("town", "消費税", ["税・料金"]),
        ("town", "北海道", []),
        ("hotel", "静かな宿がいい。きれいだと嬉しい", ["清潔さ", "騒音"]),
    ],
)
def test_aspects_are_found_inside_compounds_and_wishes(name, text, expected):
    found = list_terms([text], [1], TermRules(), aspects=load_aspects(name))
    assert found["aspect"].tolist() == expected


def test_each_clause_has_its_words_and_its_mood():
    words = words_of("道が狭いので、広い歩道がほしい。")
    for at in [at for at, word in enumerate(words) if bears_on_others(word)]:
        reread_around(words, at)
    found = [
        (words[each[-1]].mood.name, [words[at].base for at in each]) for each in clauses(words)
    ]
    assert found == [("WISHED", ["広い", "歩道", "欲しい"]), ("STATED", ["道", "狭い"])]


@cases("""
大きな変化はない → 大きい 変化 変化がない
部屋がせまっ! → 部屋 迫る
としょかんの本 → しょかん 本
WH-1000XM5と髙橋様 → WH xm5 髙橋
""")
def test_the_first_revision_still_gives_the_terms_that_stored_classifiers_weigh(text, expected):
    assert read(text, revision=1).partition(" ;")[0] == expected
