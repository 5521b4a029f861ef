"""Each published number and conclusion beside the measured one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._pages.wording import Text
from dptext._study import published

_OTHER_LABELS = Text.of("replication.cause.other_labels")
_OTHER_DICTIONARY = Text.of("replication.cause.other_dictionary")


@dataclass(frozen=True)
class Claim:
    text: Text
    published: str
    measured: str
    rule: Text
    holds: bool
    # False if the run lacks what the claim is about, such as one of its ε.
    is_measured: bool = True
    # Why the claim might not hold.
    cause: Text = _OTHER_LABELS

    @property
    def verdict(self) -> str:
        if not self.is_measured:
            return "not measured"
        return "replicated" if self.holds else "differs"


def replication_table(
    labels: pd.DataFrame, truth: pd.DataFrame, overlap: pd.DataFrame, classification: pd.DataFrame
) -> pd.DataFrame:
    """replication.csv, from four tables of method `article` on the Jalan corpus."""
    claims = [
        *_labels(labels),
        *_top_words(truth),
        *_draws(overlap),
        *_overlap_conclusions(overlap),
        *_classifiers(classification),
    ]
    records = []
    for claim in claims:
        cause = claim.cause if claim.verdict == "differs" else Text("", "")
        records.append(
            {
                "claim": claim.text.en,
                "published": claim.published,
                "measured": claim.measured if claim.is_measured else "",
                "verdict": claim.verdict,
                "rule": claim.rule.en,
                "explanation": cause.en,
                "claim_ja": claim.text.ja,
                "rule_ja": claim.rule.ja,
                "explanation_ja": cause.ja,
            }
        )
    return pd.DataFrame(records)


def _near(text: Text, expected: float, measured: float) -> Claim:
    return Claim(
        text,
        published=f"{expected:.4f}",
        measured=f"{measured:.4f}",
        rule=Text.of("replication.rule.near"),
        holds=abs(measured - expected) <= 0.02,
        is_measured=not math.isnan(measured),
    )


def _labels(labels: pd.DataFrame) -> Iterator[Claim]:
    reviews = labels["reviews"].sum()
    yield Claim(
        Text.of("replication.claim.sentences"),
        published=str(published.REVIEWS),
        measured=str(reviews),
        rule=Text.of("replication.rule.equal"),
        holds=reviews == published.REVIEWS,
    )
    shares = labels.set_index("label")["share"]
    for label, expected in published.SHARES.items():
        yield _near(Text.of("replication.claim.share", label=label), expected, shares[label])


def _top_words(truth: pd.DataFrame) -> Iterator[Claim]:
    for label, words in published.TOP_WORDS.items():
        counts = truth[truth["label"] == label].set_index("word")["count"]
        top = list(counts.index[:5])
        yield Claim(
            Text.of("replication.claim.top_words", label=label),
            published=" ".join(words),
            measured=" ".join(top),
            rule=Text.of("replication.rule.same_words"),
            holds=set(top) == set(words),
        )
        for word, expected in words.items():
            count = counts.get(word, 0)
            yield Claim(
                Text.of("replication.claim.count", word=word, label=label),
                published=str(expected),
                measured=str(count),
                rule=Text.of("replication.rule.count"),
                holds=abs(count / expected - 1) <= 0.05,
                cause=_OTHER_DICTIONARY if word == "部屋" else _OTHER_LABELS,
            )


def _draws(overlap: pd.DataFrame) -> Iterator[Claim]:
    for label, draws in published.TOP_5_KEPT.items():
        of_label = overlap[(overlap["label"] == label) & (overlap["k"] == 5)]
        for epsilon, expected in draws.items():
            kept = (of_label.loc[of_label["epsilon"] == epsilon, "overlap"] * 5).round()
            yield Claim(
                Text.of("replication.claim.kept", label=label, epsilon=epsilon),
                published=str(expected),
                measured=f"{kept.min():.0f} to {kept.max():.0f}",
                rule=Text.of("replication.rule.in_range"),
                holds=kept.min() <= expected <= kept.max(),
                is_measured=not kept.empty,
                cause=Text.of("replication.cause.one_draw"),
            )


def _overlap_conclusions(overlap: pd.DataFrame) -> Iterator[Claim]:
    means = overlap.groupby(["label", "epsilon", "k"])["overlap"].mean()
    # A line for each ε and a column for each label.
    at_worst_k = means.groupby(["label", "epsilon"]).min().unstack("label")
    lowest = at_worst_k[at_worst_k.index >= 1].min().min()
    yield Claim(
        Text.of("replication.claim.full_overlap"),
        published="≈ 1",
        measured=f"{lowest:.3f}",
        rule=Text.of("replication.rule.full_overlap"),
        holds=lowest >= 0.95,
        is_measured=not math.isnan(lowest),
        cause=Text.of("replication.cause.near_ties"),
    )
    first_epsilon = at_worst_k.apply(lambda column: column.index[column >= 0.95].min())
    first_epsilon = first_epsilon.fillna(math.inf)
    yield Claim(
        Text.of("replication.claim.positive_first"),
        published="positive first",
        measured=", ".join(f"{label} {epsilon:g}" for label, epsilon in first_epsilon.items()),
        rule=Text.of("replication.rule.positive_first"),
        holds=first_epsilon["positive"] < first_epsilon.drop("positive").min(),
        is_measured=len(at_worst_k) > 1,
    )
    for label, epsilon in published.TOP_5_USABLE_FROM.items():
        mean = means.get((label, epsilon, 5), math.nan)
        yield Claim(
            Text.of("replication.claim.usable", label=label, epsilon=epsilon),
            published="usable",
            measured=f"{mean:.3f}",
            rule=Text.of("replication.rule.usable"),
            holds=mean >= 0.8,
            is_measured=not math.isnan(mean),
        )


def _classifiers(classification: pd.DataFrame) -> Iterator[Claim]:
    for model, expected in published.ACCURACY.items():
        runs = classification[classification["model"] == model].groupby("epsilon")["accuracy"]
        means, spread = runs.mean(), runs.std()
        without_noise = means.get(math.inf, math.nan)
        yield _near(Text.of("replication.claim.accuracy", model=model), expected, without_noise)

        epsilons = means.index.to_numpy(float)
        is_small, is_large = epsilons <= 0.1, np.isfinite(epsilons) & (epsilons >= 10)
        before, after = spread[is_small].mean(), spread[is_large].mean()
        yield Claim(
            Text.of("replication.claim.steadier", model=model),
            published="falls",
            measured=f"{before:.4f} → {after:.4f}",
            rule=Text.of("replication.rule.steadier"),
            holds=after < before,
            is_measured=not (math.isnan(before) or math.isnan(after)),
        )
        gap = (means[is_large] - without_noise).abs().max()
        yield Claim(
            Text.of("replication.claim.converges", model=model),
            published="≈ 0",
            measured=f"{gap:.4f}",
            rule=Text.of("replication.rule.converges"),
            holds=gap <= 0.02,
            is_measured=not math.isnan(gap),
            cause=Text.of("replication.cause.no_tolerance"),
        )
