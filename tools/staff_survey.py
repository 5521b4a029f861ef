"""A made-up staff survey with planted complaints. Its sentences are model-written.

Usage: python tools/staff_survey.py > data/synthetic_survey.csv
"""

import random
import sys

import pandas as pd

DEPARTMENTS = ("営業", "開発", "製造", "管理")
BENEFITS = ("社員食堂", "在宅勤務", "研修")
# Each planted complaint, by its title in the bank `workplace`: the share who make it, and how.
PLANTED = {
    "残業が多い": (
        0.05,
        [
            "毎晩遅くまで残業している",
            "残業続きで家族と過ごせません",
            "月末の残業が長すぎる",
            "残業",
        ],
    ),
    "給料が低い": (
        0.25,
        ["仕事のわりに給料が安いです", "手取りが少なくて生活が苦しい", "同業より給与水準が低い"],
    ),
    "人手が足りない": (
        0.2,
        ["うちの班は人が足りていません", "慢性的な人員不足", "欠員が補充されず現場が回らない"],
    ),
    "会議が多い・長い": (
        0.18,
        ["定例会議が多すぎます", "打ち合わせが長引いて作業が進まない", "意味のない会議が多い"],
    ),
    "評価の基準があいまい・不公平": (
        0.15,
        ["何で評価されているのか分からない", "人事評価が不透明です", "上司の好みで評価が決まる"],
    ),
}
# One department makes one of them far more often.
HOT_DEPARTMENT, HOT_COMPLAINT, _HOT_SHARE = "営業", "残業が多い", 0.4
_OTHER_TROUBLES = ["特になし", "", "駐車場", "更衣室が狭い", "パソコンの動作が遅い", "なし"]
_PRAISE = [
    "同僚と仲が良く相談しやすい",
    "職場の人間関係",
    "有給を気兼ねなく取れます",
    "休みの希望が通りやすい",
    "仕事にやりがいを感じる",
    "社員食堂",
    "特になし",
    "",
]


def generate(people: int = 400, seed: int = 0) -> pd.DataFrame:
    """One row a person, as a form would export it."""
    rng, rows = random.Random(seed), []
    for number in range(people):
        department = DEPARTMENTS[number % len(DEPARTMENTS)]
        troubles = []
        for complaint, (share, wordings) in PLANTED.items():
            is_hot = (department, complaint) == (HOT_DEPARTMENT, HOT_COMPLAINT)
            if rng.random() < (_HOT_SHARE if is_hot else share):
                troubles.append(rng.choice(wordings))
        rng.shuffle(troubles)
        rows.append(
            {
                "部署": department,
                "利用した制度": ";".join(each for each in BENEFITS if rng.random() < 0.45),
                "おすすめ度": max(rng.choice([6, 7, 8, 9, 9, 10, 10]) - len(troubles), 0),
                "良い点": rng.choice(_PRAISE),
                "困っている点": "。".join(troubles) or rng.choice(_OTHER_TROUBLES),
            }
        )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    sys.stdout.buffer.write(generate().to_csv(index=False, lineterminator="\n").encode("utf-8-sig"))
