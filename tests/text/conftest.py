import itertools
import random

import pytest

WRITTEN = [
    "駅から宿まで歩いて七分ほどで、湯はぬるめでした。",
    "お部屋のWi-Fiが夜中に何度も切れて、仕事になりませんでした",
    "ご主人が焼いてくださった岩魚を、つい三匹も食べ過ぎてしまいました!",
    "枕は硬かったが、布団は軽くて暖かかったし、浴衣も柔らかかった。",
    "決して豪華ではありませんが、掃除はしてあります。",
    "朝市を散歩してから、屋上の足湯でのんびりすることができました(^o^)",
    "タイプBの ツイン  に2泊  しました。\nTVは32型、 ID も case も要りません \n",
    " 先頭が空白で、\t途中にタブ。",
    "ズンドコベロンチョとモケケピロピロを注文した。",
    "雪、雪、雪。また雪を見に来たい😀👍🏻",
    "ああ、鎌倉の大きな古民家で、山田さんと静けさを味わった...",
    "1,280円のランチ(税込)は、うーん、まあまあかなぁ〜",
    "猫",
    "。",
    " ",
    "",
    "A" * 120 + "という名前の部屋",
    "廊下の絵を眺めていると女将さんが由来を教えてくれて、翌朝は作者の工房まで送ってもらえました。"
    "窓の外では川の音が一晩じゅう続きますが、不思議とよく眠れます。次は紅葉の頃に両親を連れて来よう。",
]


@pytest.fixture(scope="session")
def written():
    return WRITTEN


@pytest.fixture(scope="session")
def corpus():
    """Distinct reviews, enough for several blocks."""
    things = ["廊下", "枕", "朝市", "足湯", "中庭", "食堂", "浴衣", "送迎", "窓", "階段"]
    verdicts = ["暗かった", "見事でした", "気に入りました", "古びている", "静かです"]
    reviews = [
        f"{room}号室の{thing}が{verdict}。"
        for room, thing, verdict in itertools.product(range(100, 200), things, verdicts)
    ]
    random.Random(0).shuffle(reviews)
    return reviews
