"""Long made-up Japanese product reviews, for benchmarks and tests. Nobody is behind any row."""

# `generate(100_000)` takes 1.0 CPU seconds on one AMD EPYC core.

import random
from functools import cache

import pandas as pd
import writing
from conjugation import conjugate
from grammar import Phrases, Uniform, Weights

# Commonest first. ∅ is no word.
_WORDS = {
    "very": "∅ とても すごく かなり 本当に 非常に",
    "rather": "∅ 少し ちょっと とても かなり やや",
    "thing": """
        イヤホン 掃除機 リュック 充電器 加湿器 水筒 キーボード 財布 扇風機 ドライヤー フライパン 傘
        腕時計 スピーカー マウス 電気ケトル 懐中電灯 体重計 枕 炊飯器 三脚 ミキサー 髭剃り 寝袋
    """,
    "part": """
        ボタン ケーブル ファスナー 蓋 ケース 取っ手 画面 スイッチ ベルト フィルター ねじ 端子 金具
        パッキン キャスター ノズル ダイヤル 蝶番 ストラップ 留め具 吸盤 歯車 目盛り 裏地 台座
    """,
    "person": "子供 家族 妻 夫 母 子ども 娘 息子 友人 父 こども 同僚 祖母 孫 姉 弟 上司 恩師 甥",
    "use": """
        仕事 通勤 旅行 キャンプ 料理 散歩 出張 勉強 釣り 登山 防災 引っ越し 介護 園芸 合宿 撮影 育児
        裁縫 陶芸 将棋 天体観測 座禅 養蜂 盆栽 写経 乗馬 弓道 潮干狩り 腹話術 燻製 川柳 製本
    """,
    "period": "一週間 一か月 三日 半年 二週間 一年",
    # Invented brands, thousands of them, are the long tail of rare words.
    "brand": "{head}{middle}{tail}",
    "head": "ゼノ ヴェル ルミ ガル ネオ ミラ ポル ドラ キュ フィオ ザイ ヌー ビオ テラ ギャ モル",
    "middle": "ラ ティ ネ ボ リ ガ ピ ゾ ミュ デ フェ ヌ シャ グ ペ",
    "tail": "ックス リア ノン トス ルド ーム ント ーゼ ティカ ニクス ーヴ ッタ リオン ンザ",
}
_PRAISE = """
    {操作部|アプリ}が{very}使いやすい 音質が{very}良い 値段が{very}安い デザインが{very}気に入る
    本体が{very}軽い 配送が{very}早い 電池が長持ちする 設定が{very}簡単だ 作りが{very}丈夫だ
    サイズがちょうど良い 梱包が丁寧だ 色が{very}{きれい|綺麗}だ 性能は申し分ない 音が気にならない
    {person}が{very}喜ぶ {part}の質感も悪くない {use}で重宝する 手入れが楽だ
"""
_PLAIN = """
    性能は普通だ 品質は値段相応だ 色は写真どおりだ {part}は一般的なものだ 重さはそれなりだ
    説明書が付いている {brand}の{thing}と似ている
"""
_COMPLAINTS = """
    電池が{∅|全然|一日も}持たない {period}で使えなくなる {商品|部品|交換品}が届かない
    {part}が{∅|すぐに}壊れる 説明書が{分かり|わかり}にくい {part}が{rather}使いにくい
    {アプリ|リモコン|保証}が使えない 音が{rather}うるさい サイズが合わない 届いたものが不良品だ
    サポートの対応が{rather}悪い 作りが{rather}安っぽい 充電ができない 本体が{rather}重い
    {Wi-Fi|wifi|Bluetooth}がつながらない 品質に満足できない {part}が丈夫とは言えない 臭いがきつい
"""
_OPENINGS = """
    {use}用に{thing}を購入しました。 {person}へのプレゼントに買いました。
    {brand}の{thing}からの買い替えです。 レビューを見て{brand}の{thing}に決めました。
"""
_FILLERS = """
    {period}ほど使ってみた感想です。 こういうものは人によると思います。 毎日使うことが多いです。
    {use}のときに使うこともあります。 前は{brand}のものを使っていました。
    {person}も同じものを持っています。 とても迷いましたが、セールだったのでこちらにしました。
    ほかの色もあるようです。 参考になればと思います。 {brand}と比べたわけではないです。
"""
# The tuples below are in the order of the labels.
_LABELS = ("positive", "neutral", "negative")
_CLOSINGS = (
    "買って良かったと思います。 とても満足しています。 おすすめです。 また購入したいと思います。",
    "しばらく様子を見ようと思います。 可もなく不可もなくです。 値段を考えると仕方ないと思います。",
    "返品しました。 とても残念です。 返品しようと思います。 おすすめできません。 返金希望です。",
)
_SENTIMENT = Weights([62, 13, 25])
_TONE = (Weights([82, 11, 7]), Weights([30, 40, 30]), Weights([10, 10, 80]))
_STARS = (Weights([0, 0, 0, 40, 60]), Weights([0, 0, 1, 0, 0]), Weights([55, 45, 0, 0, 0]))
_SENTENCES_PAST_FOUR = Weights([14, 18, 18, 15, 12, 9, 6, 5, 3])
_FILLER_SHARE = 0.4
_RETURNING_SHARE = 0.3


@cache
def _bank(bank: str) -> Phrases:
    return Phrases(bank.split(), _WORDS)


@cache
def _remarks(tone: int) -> Phrases:
    sentences = []
    for clause in (_PRAISE, _PLAIN, _COMPLAINTS)[tone].split():
        forms = conjugate(clause)
        endings = forms.polite_past, clause, forms.plain_past, f"{forms.plain_past}ように思います"
        sentences.append([f"{ending}。" for ending in endings])
    return Phrases(sentences, _WORDS)


def _review(sentiment: int, uniform: Uniform) -> str:
    # A dictionary, so that no sentence is said twice.
    sentences = {_bank(_OPENINGS).draw(uniform): None}
    before_closing = 3 + _SENTENCES_PAST_FOUR.at(uniform())
    while len(sentences) < before_closing:
        filler = uniform() < _FILLER_SHARE
        bank = _bank(_FILLERS) if filler else _remarks(_TONE[sentiment].at(uniform()))
        sentences[bank.draw(uniform)] = None
    return "".join(sentences) + _bank(_CLOSINGS[sentiment]).draw(uniform)


def generate(reviews: int = 6000, seed: int = 0) -> pd.DataFrame:
    """Reviews of 4 to 12 sentences, as `text`, `label`, `rating` and `author`."""
    uniform = random.Random(seed).random
    rows: list[tuple[str, str, int, str]] = []
    for number in range(reviews):
        sentiment = _SENTIMENT.at(uniform())
        # Whoever has written much is the likeliest to write again.
        returning = rows and uniform() < _RETURNING_SHARE
        author = rows[int(uniform() * number)][3] if returning else f"u{number:07d}"
        stars = 1 + _STARS[sentiment].at(uniform())
        rows.append((_review(sentiment, uniform), _LABELS[sentiment], stars, author))
    return pd.DataFrame(rows, columns=["text", "label", "rating", "author"])


if __name__ == "__main__":
    writing.write(generate, writing.arguments(__doc__))
