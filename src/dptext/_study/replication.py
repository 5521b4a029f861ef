"""Each published number and conclusion beside the measured one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._pages.wording import Text
from dptext._study import published

_OTHER_LABELS = Text(
    "The author's labels were never published; these are crowd and model labels.",
    "著者のラベルは非公開のため、クラウドワーカーとモデルによるラベルを使っている。",
)
_OTHER_DICTIONARY = Text(
    "Unconfirmed: the 2022 dictionary probably kept お部屋 as one word. The labels differ too.",
    "2022年の辞書は「お部屋」を一語としていた可能性がある(未確認)。ラベルも異なる。",
)
_ONE_DRAW = Text(
    "The article shows a single draw, on counts from other labels.",
    "記事は一回の試行の結果で、元の頻度もラベルの違いにより異なる。",
)


@dataclass(frozen=True)
class Claim:
    text: Text
    published: str
    measured: str
    holds: bool | None  # None if the run lacks what the claim is about
    rule: Text
    cause: Text = _OTHER_LABELS


def _near(text: Text, expected: float, measured: float) -> Claim:
    holds = None if math.isnan(measured) else abs(measured - expected) <= 0.02
    rule = Text("within 0.02", "差が0.02以内")
    return Claim(text, f"{expected:.4f}", f"{measured:.4f}", holds, rule)


def _corpus(labels: pd.DataFrame, truth: pd.DataFrame) -> Iterator[Claim]:
    n = labels["reviews"].sum()
    same = Text("equal", "一致")
    yield Claim(
        Text("Sentences", "文の数"), str(published.REVIEWS), str(n), n == published.REVIEWS, same
    )
    for label, share in published.SHARES.items():
        text = Text(f"Table 1: share of {label}", f"表1: {label} の割合")
        yield _near(text, share, labels.set_index("label")["share"][label])
    for label, words in published.TOP_WORDS.items():
        counts = truth[truth["label"] == label].set_index("word")["count"]
        top = list(counts.index[:5])
        text = Text(f"Top 5 words, {label}", f"{label} の上位5語")
        rule = Text("the same words in any order", "順不同で一致")
        yield Claim(text, " ".join(words), " ".join(top), set(top) == set(words), rule)
        for word, expected in words.items():
            count = counts.get(word, 0)
            yield Claim(
                Text(f"Count of {word}, {label}", f"{label} の「{word}」の頻度"),
                str(expected),
                str(count),
                abs(count / expected - 1) <= 0.05,
                Text("within 5%", "差が5%以内"),
                _OTHER_DICTIONARY if word == "部屋" else _OTHER_LABELS,
            )


def _draws(overlap: pd.DataFrame) -> Iterator[Claim]:
    for label, draws in published.TOP_5_KEPT.items():
        for epsilon, expected in draws.items():
            cell = overlap[(overlap[["label", "epsilon", "k"]] == [label, epsilon, 5]).all(axis=1)]
            kept = (cell["overlap"] * 5).round()
            yield Claim(
                Text(
                    f"Tables 5-7: true top 5 kept, {label}, ε = {epsilon}",
                    f"表5-7: {label}、ε = {epsilon} で残る上位5語の数",
                ),
                str(expected),
                f"{kept.min():.0f} to {kept.max():.0f}",
                kept.min() <= expected <= kept.max() if len(kept) else None,
                Text("within the range of the repetitions", "反復の範囲内"),
                _ONE_DRAW,
            )


def _overlap_conclusions(overlap: pd.DataFrame) -> Iterator[Claim]:
    means = overlap.groupby(["label", "epsilon", "k"])["overlap"].mean()
    worst_k = means.groupby(["label", "epsilon"]).min().unstack("label")
    lowest = worst_k[worst_k.index >= 1].min().min()
    yield Claim(
        Text(
            "Overlap is near 100% for every k from ε = 1", "ε ≥ 1 ではどの k でも一致率がほぼ100%"
        ),
        "≈ 1",
        f"{lowest:.3f}",
        None if math.isnan(lowest) else lowest >= 0.95,
        Text("lowest mean overlap ≥ 0.95", "平均一致率の最小値が0.95以上"),
        Text(
            "Words near rank k in the small classes are nearly tied, so slight noise swaps them.",
            "件数の少ないクラスでは k 位前後の語がほぼ同数で、わずかなノイズでも入れ替わる。",
        ),
    )
    reached = worst_k.apply(lambda column: column.index[column >= 0.95].min()).fillna(math.inf)
    yield Claim(
        Text("The positive class gets there sooner", "positive はより小さい ε で一致率が飽和する"),
        "positive first",
        ", ".join(f"{label} {epsilon:g}" for label, epsilon in reached.items()),
        reached["positive"] < reached.drop("positive").min() if len(worst_k) > 1 else None,
        Text(
            "first ε with mean overlap ≥ 0.95 for every k",
            "全ての k で平均一致率0.95以上となる最初の ε",
        ),
    )
    for label, epsilon in (("positive", 0.1), ("neutral", 0.3), ("negative", 0.3)):
        mean = means.get((label, epsilon, 5), math.nan)
        yield Claim(
            Text(
                f"The top 5 of {label} is usable from ε = {epsilon}",
                f"{label} の上位5語は ε = {epsilon} から実用になる",
            ),
            "usable",
            f"{mean:.3f}",
            None if math.isnan(mean) else mean >= 0.8,
            Text("mean overlap ≥ 0.8", "平均一致率が0.8以上"),
        )


def _classifiers(classification: pd.DataFrame) -> Iterator[Claim]:
    for model, expected in published.ACCURACY.items():
        runs = classification[classification["model"] == model].groupby("epsilon")["accuracy"]
        means, spread = runs.mean(), runs.std()
        exact, epsilons = means.get(math.inf, math.nan), means.index.to_numpy(float)
        yield _near(
            Text(f"Non-private accuracy, {model}", f"DPなしの正解率、{model}"), expected, exact
        )
        large = np.isfinite(epsilons) & (epsilons >= 10)
        before, after = spread[epsilons <= 0.1].mean(), spread[large].mean()
        yield Claim(
            Text(
                f"Accuracy varies less as ε grows, {model}",
                f"ε が大きいほどばらつきが小さい、{model}",
            ),
            "falls",
            f"{before:.4f} → {after:.4f}",
            None if math.isnan(before + after) else after < before,
            Text(
                "mean SD at ε ≥ 10 below that at ε ≤ 0.1", "ε ≥ 10 の標準偏差が ε ≤ 0.1 より小さい"
            ),
        )
        gap = (means[large] - exact).abs().max()
        yield Claim(
            Text(
                f"Accuracy reaches the non-private value from ε = 10, {model}",
                f"ε ≥ 10 でDPなしの正解率に収束する、{model}",
            ),
            "≈ 0",
            f"{gap:.4f}",
            None if math.isnan(gap) else gap <= 0.02,
            Text("largest gap in mean accuracy ≤ 0.02", "平均正解率の差の最大値が0.02以内"),
            Text(
                "The article read this off its figure, without a tolerance. The labels differ too.",
                "記事は図からの読み取りで、許容幅を定めていない。ラベルも異なる。",
            ),
        )


def replication_table(
    labels: pd.DataFrame, truth: pd.DataFrame, overlap: pd.DataFrame, classification: pd.DataFrame
) -> pd.DataFrame:
    claims = [
        *_corpus(labels, truth),
        *_draws(overlap),
        *_overlap_conclusions(overlap),
        *_classifiers(classification),
    ]
    records = []
    for claim in claims:
        verdict = "not measured" if claim.holds is None else "replicated"
        if claim.holds is not None and not claim.holds:
            verdict = "differs"
        cause = claim.cause if verdict == "differs" else Text("", "")
        records.append(
            {
                "claim": claim.text.en,
                "published": claim.published,
                "measured": "" if claim.holds is None else claim.measured,
                "verdict": verdict,
                "rule": claim.rule.en,
                "explanation": cause.en,
                "claim_ja": claim.text.ja,
                "rule_ja": claim.rule.ja,
                "explanation_ja": cause.ja,
            }
        )
    return pd.DataFrame(records)
