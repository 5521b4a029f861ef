"""What the audit says, in English and Japanese."""

from collections.abc import Sequence

from dptext._pages.wording import Language, Text, Wording

NAMES = {
    "dcr": Text("Distance to closest record (DCR)", "最近傍レコード距離（DCR）"),
    "nndr": Text("Nearest-neighbour distance ratio (NNDR)", "最近傍距離比（NNDR）"),
    "nndr_article": Text("NNDR (the article's variant)", "NNDR（記事の定義）"),
    "exact_match": Text("Exact matches", "完全一致"),
    "membership": Text("Membership inference (AUC)", "メンバーシップ推論（AUC）"),
    "membership_tpr": Text("Members found at 1% false positives", "偽陽性率1%での検出率"),
    "attribute": Text("Attribute disclosure", "属性開示"),
    "k_anonymity": Text("k-anonymity", "k-匿名性"),
    "l_diversity": Text("l-diversity", "l-多様性"),
    "utility_auc": Text(
        "Train on synthetic, test on real (AUC)", "合成で学習し実データで評価（AUC）"
    ),
    "word_distance": Text("Distance between word distributions", "単語分布の距離"),
    "pair_distance": Text("Distance between word-pair distributions", "単語対分布の距離"),
}

EXPLANATIONS = {
    "dcr": Text(
        "Mean distance from a synthetic row to its closest training row. A copy scores 0.",
        "合成行から最も近い学習行までの平均距離。コピーは0になります。",
    ),
    "nndr": Text(
        "That distance over the distance to the second-closest training row. A copy scores 0.",
        "その距離を、2番目に近い学習行までの距離で割った値。コピーは0になります。",
    ),
    "nndr_article": Text(
        "That distance over the closest row's distance to its own neighbour. A copy scores 0.",
        "その距離を、最も近い学習行とその隣の行との距離で割った値。コピーは0になります。",
    ),
    "exact_match": Text(
        "Share of training rows that reappear whole, or whose id or text does, even reformatted.",
        "行全体、またはIDや自由記述（表記を変えたものを含む）が現れる学習行の割合。",
    ),
    "membership": Text(
        "How well an attack tells training rows from held-out rows. Guessing scores 0.5.",
        "攻撃モデルが学習行とホールドアウト行を見分ける力。当て推量は0.5です。",
    ),
    "membership_tpr": Text(
        "Share of training rows that the attack finds while accusing 1% of held-out rows.",
        "ホールドアウト行の誤検出を1%に抑えたとき、攻撃が見つける学習行の割合。",
    ),
    "attribute": Text(
        "How often a forest fitted on the synthetic rows guesses a training row's secret.",
        "合成行で学習したランダムフォレストが、学習行の秘密の値を当てる割合。",
    ),
    "k_anonymity": Text(
        "Size of the smallest group of synthetic rows that agree on the known columns.",
        "既知の列の値が同じ合成行のグループのうち、最小のものの行数。",
    ),
    "l_diversity": Text(
        "Fewest different secrets within such a group.",
        "そのようなグループに含まれる秘密の値の種類数の最小値。",
    ),
}

_COPIED = Text(
    "the share of rows that would have to be copies to explain how close they are",
    "この近さを説明するのに必要なコピー行の割合",
)
_OVER_BASELINE = Text("the value less the baseline", "値と基準値の差")
EXCESSES = {
    **dict.fromkeys(["dcr", "nndr", "nndr_article"], _COPIED),
    **dict.fromkeys(["exact_match", "membership", "membership_tpr", "attribute"], _OVER_BASELINE),
    "k_anonymity": Text(
        "how much more often a training row than a held-out row matches a group of fewer than 5",
        "5行未満のグループに一致する割合の、学習行とホールドアウト行の差",
    ),
    "l_diversity": Text(
        "how much more often a training row matches a group that holds its secret and no other",
        "本人の秘密の値だけを含むグループに一致する割合の、学習行とホールドアウト行の差",
    ),
}

VERDICTS = {
    "risk": Text("Risk", "リスクあり"),
    "ok": Text("OK", "問題なし"),
    "inconclusive": Text("Inconclusive", "判定不能"),
}

SOURCES = {
    "exact_copy": Text("Exact copy", "完全なコピー"),
    "changed_copy": Text("Copy with cells changed", "一部のセルを変えたコピー"),
    "partial_copy": Text("10% of rows copied", "10%の行がコピー"),
    "noiseless_generator": Text("Generator without noise", "ノイズなしの生成器"),
    "fresh_real": Text("Fresh real rows", "未使用の実データ"),
    "generator": Text("Private generator", "差分プライバシー生成器"),
}

EVIDENCE_ONLY = Text(
    "A passed audit is evidence, not a guarantee: it shows that these attacks failed, and another "
    "may succeed. Only a mechanism such as differential privacy gives a guarantee.",
    "監査の合格は証拠であって、保証ではありません。ここで試した攻撃が失敗したことを示すだけで、"
    "別の攻撃は成功するかもしれません。保証を与えるのは差分プライバシーのような仕組みだけです。",
)
INTERNAL_ONLY = Text(
    "These scores are computed from real data without noise. Keep them internal; do not publish "
    "them with the synthetic table.",
    "これらのスコアは実データからノイズなしで計算しています。内部にとどめ、合成データと一緒に"
    "公開しないでください。",
)

_NOTES = {
    "too_few_rows": Text(
        "Too few rows: a pass needs 100 in each table, and 100 authors if there are authors.",
        "行が足りません。合格には各表に100行（投稿者がある場合は100人）が必要です。",
    ),
    "too_wide": Text(
        "The interval does not rule out a material leak. More real rows would narrow it.",
        "区間が広く、無視できない漏えいを否定できません。実データを増やすと区間は狭まります。",
    ),
    "tied": Text(
        "Most real rows are identical in the compared columns, so distances cannot tell a copy, "
        "however many rows there are. Ids and free text are judged by exact_match.",
        "比較する列の値が同じ実データが多く、行を増やしても距離ではコピーを見分けられません。"
        "IDと自由記述は exact_match で判定します。",
    ),
    "doubtful": Text(
        "There is a sign of a leak, too weak to tell from chance.",
        "漏えいの兆候がありますが、偶然と区別できるほど強くありません。",
    ),
    "negligible": Text(
        "The excess is real, but very small.", "超過は確かにありますが、ごく小さいものです。"
    ),
    "needs_secret": Text(
        "Not measured: name the sensitive column with --secret, and what an outsider knows with "
        "--known.",
        "未測定です。秘密の列を --secret で、外部の人が知っている列を --known で指定してください。",
    ),
    "all_known": Text(
        "Without --known, every compared column but the secret counts as known.",
        "--known がないため、秘密の列を除く比較対象の列をすべて既知としました。",
    ),
    "banded_secret": Text(
        "The secret is a number, so it was cut into tenths.",
        "秘密の列は数値のため、十分位に区切りました。",
    ),
    "sampled_synthetic": Text(
        "Sampled {:,} of {:,} synthetic rows.", "合成行{1:,}行から{0:,}行を抽出しました。"
    ),
    "sampled_real": Text(
        "Sampled {:,} of {:,} real rows.", "実データ{1:,}行から{0:,}行を抽出しました。"
    ),
    "sampled_baseline": Text(
        "The baseline uses a sample of {:,} held-out rows.",
        "基準値にはホールドアウト行から抽出した{:,}行を使いました。",
    ),
    "matches": Text(
        "Rows that reappear whole or by an id: {:,} training, {:,} held out.",
        "行全体またはIDが再び現れた行：学習行{:,}行、ホールドアウト行{:,}行。",
    ),
    "reused_cells": Text(
        'Training values of "{}" reappear, unchanged or reworked.',
        "列「{}」の学習データの値が、そのまま、または形を変えて現れています。",
    ),
    "shared_authors": Text(
        "{:,} held-out rows were set aside, because their authors are in the training table.",
        "投稿者が学習データにもいるため、ホールドアウトの{:,}行を除外しました。",
    ),
    "drift": Text(
        "The training and held-out tables differ in {} by more than a random split would. "
        "That can raise a false alarm or hide a leak; split the real rows at random.",
        "学習データとホールドアウトは、列 {} が無作為な分割では説明できないほど異なります。"
        "誤警報や見逃しの原因になるため、実データは無作為に分割してください。",
    ),
    "foreign": Text(
        "Many synthetic cells of {} are empty or written unlike the real ones, so they match "
        "nothing and could hide a copy. Write them the same way.",
        "列 {} の合成データには、空のセルや実データと表記の異なるセルが多く、コピーを見逃すおそれが"
        "あります。表記をそろえてください。",
    ),
    "rescaled": Text(
        "The synthetic values of {} seem to be on another scale than the real ones, which could "
        "hide a copy. Undo any scaling, shift or change of unit.",
        "列 {} の合成データは実データと尺度が異なるようで、コピーを見逃すおそれがあります。"
        "標準化、ずらし、単位の変換を元に戻してください。",
    ),
    "disguised": Text(
        "The synthetic ids or texts of {} have another length or script than the real ones, so "
        "hashed, masked or translated copies cannot be ruled out. If they are made up, remove the "
        "column from all three tables.",
        "列 {} の合成データは実データと長さや文字種が異なり、ハッシュ化、伏せ字、翻訳によるコピーを"
        "否定できません。架空の値であれば、3つの表からこの列を除いてください。",
    ),
    "realigned": Text(
        "Measured after putting {} on the real rows' scale, by rank.",
        "列 {} を順位によって実データの尺度に合わせてから測定しました。",
    ),
    "only_ids": Text(
        "The tables hold nothing but ids and free text, which have no distance.",
        "表にはIDと自由記述しかなく、距離を測れません。",
    ),
    "empty_secret": Text(
        "The --secret column is empty or constant, or nearly so, in the real or synthetic rows, "
        "so there was nothing to guess. Fill it, or name another.",
        "--secret の列が実データか合成データでほぼ空または一定のため、推測する対象がありません。"
        "値を入れるか、別の列を指定してください。",
    ),
    "empty_known": Text(
        "The known columns are empty or constant, so there was nothing to guess from. Name others "
        "with --known.",
        "既知の列が空または一定のため、推測の手がかりがありません。--known で別の列を指定して"
        "ください。",
    ),
    "left_out": Text(
        "Left out of every measure, as numbering that follows the files' order: {}. If such a "
        "column is about people, split the real rows at random so that it is checked.",
        "列 {} はファイル内の順序に従う連番と見なし、すべての指標から除外しました。個人に関する列で"
        "あれば、検査の対象になるよう実データを無作為に分割してください。",
    ),
    "exact_only": Text(
        "Ids and free text are checked for reused wording, so a paraphrase is missed: {}.",
        "IDと自由記述は文字列の再利用を検査するため、言い換えは見逃します：{}。",
    ),
    "unjudged_reuse": Text(
        "Training values of {} reappear, and the held-out table cannot show whether by chance.",
        "列 {} の学習データの値が現れていますが、偶然かどうかをホールドアウトから判断できません。",
    ),
    "found_author": Text(
        'The column "{}" was taken to say whose row it is. Name another with --author.',
        "列「{}」を投稿者の列と見なしました。別の列は --author で指定できます。",
    ),
    "split_authors": Text(
        'The column "{}" seems to name people who are in both real tables, which can hide a leak '
        "about a person. Hold out whole people, and name the column with --author.",
        "列「{}」が示す人は、実データの両方の表にいるようです。個人に関する漏えいを見逃すおそれが"
        "あります。人単位でホールドアウトし、この列を --author で指定してください。",
    ),
    "nothing_held_out": Text(
        "The held-out rows have no such words or pairs, so there is no distance.",
        "ホールドアウト行に該当する単語や対がないため、距離を計算できません。",
    ),
    "one_class": Text(
        "The held-out rows lack the target label or the others, so there is no AUC.",
        "ホールドアウト行に対象ラベルかそれ以外の一方がないため、AUCを計算できません。",
    ),
}


def note_text(key: str, values: Sequence[object], language: Language) -> str:
    return Wording(language)(_NOTES[key], *values)
