"""Words released, and how right each label's top 20 is, beside PipelineDP at its best.

Usage: uv run --group benchmark python benchmarks/words.py JALAN_FOLDER [--tuning]

PipelineDP takes seconds for each draw. So its mechanism is simulated to find its best limit for
each label, and the library itself, if installed, is run a few times as a check on the simulation.
"""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy import optimize, stats
from simulation import Jalan, forecast_of, made_up, show

from dptext._plan.forecast import Forecast

EPSILONS, DELTA, TOP = (1, 3), 1e-6, 20
DRAWS, LIBRARY_DRAWS, LONG_REVIEWS = 40, 2, 6000


def pipeline_dp_counts(uses: pd.DataFrame, epsilon: float, limit: int) -> pd.DataFrame:
    import pipeline_dp

    accountant = pipeline_dp.NaiveBudgetAccountant(epsilon, DELTA)
    parameters = pipeline_dp.AggregateParams(
        metrics=[pipeline_dp.Metrics.PRIVACY_ID_COUNT],
        noise_kind=pipeline_dp.NoiseKind.GAUSSIAN,
        partition_selection_strategy=pipeline_dp.PartitionSelectionStrategy.GAUSSIAN_THRESHOLDING,
        post_aggregation_thresholding=True,
        max_partitions_contributed=limit,
        max_contributions_per_partition=1,
    )
    extractors = pipeline_dp.DataExtractors(lambda use: use[0], lambda use: use[1:], lambda _: 0)
    engine = pipeline_dp.DPEngine(accountant, pipeline_dp.LocalBackend())
    result = engine.aggregate(list(uses.itertuples(index=False, name=None)), parameters, extractors)
    accountant.compute_budgets()
    rows = [(*key, metrics.privacy_id_count) for key, metrics in result]
    table = pd.DataFrame(rows, columns=["label", "word", "count"])
    return table.sort_values("count", ascending=False)


def simulated_peer(uses: pd.DataFrame, epsilon: float, limit: int) -> Iterator[pd.DataFrame]:
    """Draws of Gaussian thresholding, with `limit` random cells a unit and half of δ for each."""

    def excess_delta(scale: float) -> float:
        near, far = stats.norm.cdf(np.array([1, -1]) / (2 * scale) - epsilon * scale)
        return near - np.exp(epsilon) * far - DELTA / 2

    scale = optimize.brentq(excess_delta, 0.1, 100) * np.sqrt(limit)
    threshold = 1 + scale * stats.norm.isf(DELTA / 2 / limit)
    rng = np.random.default_rng(limit)
    for draw in range(DRAWS):
        if draw % 4 == 0:
            kept = uses.sample(frac=1, random_state=rng).groupby("unit").head(limit)
            table = kept.groupby(["label", "word"]).size().reset_index(name="count")
        noisy = table.assign(count=table["count"] + rng.normal(0, scale, len(table)))
        yield noisy[noisy["count"] > threshold].sort_values("count", ascending=False)


def uses_of(forecast: Forecast) -> pd.DataFrame:
    """The distinct rows of `unit, label, word`."""
    corpus = forecast.corpus
    rows, codes = corpus.lists["words"].entries(np.arange(len(corpus.labels)))
    labels = np.array(forecast.recipe.labels)[corpus.labels[rows]]
    uses = {"unit": corpus.units[rows], "label": labels, "word": corpus.vocabulary[codes]}
    return pd.DataFrame(uses).drop_duplicates()


def compare(title: str, forecast: Forecast, limits: tuple[int, ...]) -> None:
    """`limits` are the values of L0, PipelineDP's limit on a unit's cells, that are tried."""
    uses = uses_of(forecast)
    true_counts = uses.groupby(["label", "word"]).size()

    def overlaps(listed: pd.DataFrame) -> dict[str, float]:
        """A word that ties with the true 20th is right too."""
        found = {}
        for label in forecast.recipe.labels:
            top = true_counts[label].nlargest(TOP, keep="all").index
            found[label] = listed["word"][listed["label"] == label][:TOP].isin(top).sum() / TOP
        return found

    results = []
    for epsilon in EPSILONS:
        for draw in range(DRAWS):
            found = forecast.simulated(epsilon, draw)[0]
            scores = {"words": len(found.words.words), **overlaps(found.tables["top_words"])}
            results.append({"ε": epsilon, "method": "dptext --parts counts", **scores})
        peers = {f"simulated, L0 = {n}": simulated_peer(uses, epsilon, n) for n in limits}
        if limits and find_spec("pipeline_dp"):
            limit = limits[len(limits) // 2]
            draws = [pipeline_dp_counts(uses, epsilon, limit) for _ in range(LIBRARY_DRAWS)]
            peers[f"the library, L0 = {limit}"] = iter(draws)
        for name, tables in peers.items():
            for listed in tables:
                scores = {"words": listed["word"].nunique(), **overlaps(listed)}
                results.append({"ε": epsilon, "method": f"PipelineDP, {name}", **scores})
    show(title, pd.DataFrame(results).groupby(["ε", "method"], sort=False).mean())


def main(jalan: Jalan) -> None:
    # PipelineDP's ε cannot be raised to match the tuning text, so it is left out there.
    has_peer = not jalan.tuning
    keywords = jalan.forecast(EPSILONS, words="keywords", parts=["counts"])
    compare("Jalan's top-5 keywords", keywords, (3, 4, 5) if has_peer else ())
    reviews = made_up("product", LONG_REVIEWS, seed=1 if jalan.tuning else 0)
    long_reviews = forecast_of(reviews, EPSILONS, {"parts": ["counts"]})
    compare("Long reviews, by author", long_reviews, (12, 16, 24, 32, 45) if has_peer else ())


if __name__ == "__main__":
    main(Jalan.from_arguments(__doc__))
