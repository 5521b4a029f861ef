"""What the audit says, in English and Japanese. Every entry is indexed by language."""

from collections.abc import Sequence
from typing import Literal

Language = Literal["en", "ja"]
Text = dict[Language, str]


def both(english: str, japanese: str) -> Text:
    return {"en": english, "ja": japanese}


NAMES = {
    "dcr": both("Distance to closest record (DCR)", "最近傍レコード距離（DCR）"),
    "nndr": both("Nearest-neighbour distance ratio (NNDR)", "最近傍距離比（NNDR）"),
    "nndr_article": both("NNDR, the article's variant", "NNDR（記事の定義）"),
    "exact_match": both("Exact matches", "完全一致"),
    "membership": both("Membership inference (AUC)", "メンバーシップ推論（AUC）"),
    "membership_tpr": both("Members found at 1% false positives", "偽陽性率1%での検出率"),
    "attribute": both("Attribute disclosure", "属性開示"),
    "k_anonymity": both("k-anonymity", "k-匿名性"),
    "l_diversity": both("l-diversity", "l-多様性"),
    "utility_auc": both(
        "Train on synthetic, test on real (AUC)", "合成で学習し実データで評価（AUC）"
    ),
    "word_distance": both("Distance between word distributions", "単語分布の距離"),
    "pair_distance": both("Distance between word-pair distributions", "単語対分布の距離"),
}

EXPLANATIONS = {
    "dcr": both(
        "Mean distance from a synthetic row to its closest training row. A copy scores 0.",
        "合成行から最も近い学習行までの平均距離。コピーは0になります。",
    ),
    "nndr": both(
        "That distance over the distance to the second-closest training row. A copy scores 0.",
        "その距離を、2番目に近い学習行までの距離で割った値。コピーは0になります。",
    ),
    "nndr_article": both(
        "That distance over the closest row's distance to its own neighbour. A copy scores 0.",
        "その距離を、最も近い学習行とその隣の行との距離で割った値。コピーは0になります。",
    ),
    "exact_match": both(
        "Share of training rows that reappear whole, or whose id or free text does.",
        "行全体、またはIDや自由記述がそのまま現れる学習行の割合。",
    ),
    "membership": both(
        "How well an attack tells training rows from held-out rows. Guessing scores 0.5.",
        "攻撃モデルが学習行とホールドアウト行を見分ける力。当て推量は0.5です。",
    ),
    "membership_tpr": both(
        "Share of training rows that the attack finds while accusing 1% of held-out rows.",
        "ホールドアウト行の誤検出を1%に抑えたとき、攻撃が見つける学習行の割合。",
    ),
    "attribute": both(
        "How often a forest fitted on the synthetic rows guesses a training row's secret.",
        "合成行で学習したランダムフォレストが、学習行の秘密の値を当てる割合。",
    ),
    "k_anonymity": both(
        "Size of the smallest group of synthetic rows that agree on the known columns.",
        "既知の列の値が同じ合成行のグループのうち、最小のものの行数。",
    ),
    "l_diversity": both(
        "Fewest different secrets within such a group.",
        "そのようなグループに含まれる秘密の値の種類数の最小値。",
    ),
    "utility_auc": both(
        "A classifier fitted on synthetic rows, scored on held-out real rows. "
        "The baseline is fitted on the training rows.",
        "合成行で学習した分類器をホールドアウト行で評価した値。基準値は学習行で学習した場合です。",
    ),
    "word_distance": both(
        "Total variation from the held-out rows' words: 0 is the same, 1 has nothing in common. "
        "The baseline is the training rows' distance.",
        "ホールドアウト行の単語分布との全変動距離（0は同一、1は共通点なし）。基準値は学習行の距離です。",
    ),
    "pair_distance": both(
        "The same for pairs of words that share a row.",
        "同じ行に現れる単語の対について、同様に求めた距離。",
    ),
}

_COPIED = both(
    "the share of rows that would have to be copies to explain how close they are",
    "この近さを説明するのに必要なコピー行の割合",
)
_OVER_BASELINE = both("the value less the baseline", "値と基準値の差")
EXCESSES = {
    **dict.fromkeys(["dcr", "nndr", "nndr_article"], _COPIED),
    **dict.fromkeys(["exact_match", "membership", "membership_tpr", "attribute"], _OVER_BASELINE),
    "k_anonymity": both(
        "how much more often a training row than a held-out row matches a group of fewer than 5",
        "5行未満のグループに一致する割合の、学習行とホールドアウト行の差",
    ),
    "l_diversity": both(
        "how much more often a training row matches a group that holds its secret and no other",
        "本人の秘密の値だけを含むグループに一致する割合の、学習行とホールドアウト行の差",
    ),
}

VERDICTS = {
    "risk": both("Risk", "リスクあり"),
    "ok": both("OK", "問題なし"),
    "inconclusive": both("Inconclusive", "判定不能"),
}

SOURCES = {
    "exact_copy": both("Exact copy", "完全なコピー"),
    "changed_copy": both("Copy with cells changed", "一部のセルを変えたコピー"),
    "partial_copy": both("10% of rows copied", "10%の行がコピー"),
    "noiseless_generator": both("Generator without noise", "ノイズなしの生成器"),
    "fresh_real": both("Fresh real rows", "未使用の実データ"),
    "generator": both("Private generator", "差分プライバシー生成器"),
}

EVIDENCE_ONLY = both(
    "A passed audit is evidence, not a guarantee: it shows that these attacks failed, and another "
    "may succeed. Only a mechanism such as differential privacy gives a guarantee.",
    "監査の合格は証拠であって、保証ではありません。ここで試した攻撃が失敗したことを示すだけで、"
    "別の攻撃は成功するかもしれません。保証を与えるのは差分プライバシーのような仕組みだけです。",
)
INTERNAL_ONLY = both(
    "These scores are computed from real data without noise. Keep them internal; do not publish "
    "them with the synthetic table.",
    "これらのスコアは実データからノイズなしで計算しています。内部にとどめ、合成データと一緒に"
    "公開しないでください。",
)

_NOTES = {
    "too_few_rows": both(
        "Too few rows: a pass needs 100 in each table, and 100 authors if there are authors.",
        "行が足りません。合格には各表に100行（投稿者がある場合は100人）が必要です。",
    ),
    "too_wide": both(
        "The interval does not rule out a material leak. More real rows would narrow it.",
        "区間が広く、無視できない漏えいを否定できません。実データを増やすと区間は狭まります。",
    ),
    "doubtful": both(
        "There is a sign of a leak, too weak to tell from chance.",
        "漏えいの兆候がありますが、偶然と区別できるほど強くありません。",
    ),
    "negligible": both(
        "The excess is real, but very small.", "超過は確かにありますが、ごく小さいものです。"
    ),
    "needs_secret": both(
        "Not measured: name the sensitive column with --secret, and what an outsider knows with "
        "--known.",
        "未測定です。秘密の列を --secret で、外部の人が知っている列を --known で指定してください。",
    ),
    "all_known": both(
        "Without --known, every compared column but the secret counts as known.",
        "--known がないため、秘密の列を除く比較対象の列をすべて既知としました。",
    ),
    "banded_secret": both(
        "The secret is a number, so it was cut into tenths.",
        "秘密の列は数値のため、十分位に区切りました。",
    ),
    "sampled_synthetic": both(
        "Sampled {:,} of {:,} synthetic rows.", "合成行{1:,}行から{0:,}行を抽出しました。"
    ),
    "sampled_real": both(
        "Sampled {:,} of {:,} real rows.", "実データ{1:,}行から{0:,}行を抽出しました。"
    ),
    "sampled_baseline": both(
        "The baseline uses a sample of {:,} held-out rows.",
        "基準値にはホールドアウト行から抽出した{:,}行を使いました。",
    ),
    "matches": both(
        "Rows that reappear whole or by an id: {:,} training, {:,} held out.",
        "行全体またはIDが再び現れた行：学習行{:,}行、ホールドアウト行{:,}行。",
    ),
    "reused_cells": both(
        'Training values of "{}" reappear unchanged.',
        "列「{}」の学習データの値がそのまま現れています。",
    ),
    "shared_authors": both(
        "{:,} held-out rows were set aside, because their authors are in the training table.",
        "投稿者が学習データにもいるため、ホールドアウトの{:,}行を除外しました。",
    ),
    "drift": both(
        "The training and held-out tables differ in {} by more than a random split would. "
        "That can raise a false alarm or hide a leak; split the real rows at random.",
        "学習データとホールドアウトは、列 {} が無作為な分割では説明できないほど異なります。"
        "誤警報や見逃しの原因になるため、実データは無作為に分割してください。",
    ),
    "foreign": both(
        "Most synthetic cells of {} are written unlike the real ones, so they match nothing and "
        "could hide a copy. Write them the same way.",
        "列 {} の合成データの大半は実データと表記が異なり、何とも一致しないため、コピーを見逃す"
        "おそれがあります。表記をそろえてください。",
    ),
    "left_out": both(
        "Left out of every measure, as numbering that follows the files' order: {}. If such a "
        "column is about people, split the real rows at random so that it is checked.",
        "列 {} はファイル内の順序に従う連番と見なし、すべての指標から除外しました。個人に関する列で"
        "あれば、検査の対象になるよう実データを無作為に分割してください。",
    ),
    "exact_only": both(
        "Ids and free text are checked for exact reuse only, so an edited copy is missed: {}.",
        "IDと自由記述は完全一致のみを検査するため、書き換えたコピーは見逃します：{}。",
    ),
    "unjudged_reuse": both(
        "Training values of {} reappear, and the held-out table cannot show whether by chance.",
        "列 {} の学習データの値が現れていますが、偶然かどうかをホールドアウトから判断できません。",
    ),
    "found_author": both(
        'The column "{}" was taken to say whose row it is. Name another with --author.',
        "列「{}」を投稿者の列と見なしました。別の列は --author で指定できます。",
    ),
    "split_authors": both(
        'The column "{}" seems to name people who are in both real tables, which can hide a leak '
        "about a person. Hold out whole people, and name the column with --author.",
        "列「{}」が示す人は、実データの両方の表にいるようです。個人に関する漏えいを見逃すおそれが"
        "あります。人単位でホールドアウトし、この列を --author で指定してください。",
    ),
    "nothing_held_out": both(
        "The held-out rows have no such words or pairs, so there is no distance.",
        "ホールドアウト行に該当する単語や対がないため、距離を計算できません。",
    ),
    "one_class": both(
        "The held-out rows lack the target label or the others, so there is no AUC.",
        "ホールドアウト行に対象ラベルかそれ以外の一方がないため、AUCを計算できません。",
    ),
}


def note_text(key: str, values: Sequence[object], language: Language) -> str:
    return _NOTES[key][language].format(*values)
