"""How right the stances and themes are, on the texts of benchmarks/judged, and what they cost."""

import argparse
import csv
import time
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from simulation import DRAWS, Jalan, forecast_of, made_up, show
from threadpoolctl import threadpool_limits

from dptext._files import json_text, write_text
from dptext._text.features import FeatureSpec, feature_table, plainly_spelt, text_features
from dptext._text.meaning.accuracy import ACCURACY_FILE
from dptext._text.meaning.bank import STANCES, TRADES, built_in_bank
from dptext._text.meaning.clauses import Clauses
from dptext._text.meaning.evidence import PieceEvidence
from dptext._text.meaning.stances import Stances
from dptext._text.meaning.themes import LEAST_CHANCE, best_banks, coder_of
from dptext._text.tagging import token_table
from dptext._text.terms.term_rules import TermRules

JUDGED = Path(__file__).parent / "judged"
REAL = {"hotel": "jalan", "tourism": "fukui"}
# Labels for texts that complain, or ask, without saying of what.
VAGUE = {"内容を特定できない不満", "内容を特定できない要望"}
QUESTIONS = ("満足度の理由", "不便さの内容", "施設に求めるもの")


def read_tsv(path: Path, **options: object) -> pd.DataFrame:
    plain = {"dtype": str, "keep_default_na": False, "quoting": csv.QUOTE_NONE}
    return pd.read_csv(path, sep="\t", **plain, **options)


def crowd_labels(jalan: Path) -> pd.DataFrame:
    return read_tsv(jalan / "pn.tsv", names=["id", "label", "text", "votes", "split"])


def real_texts(jalan: Path, fukui: Path) -> dict[str, str]:
    texts = dict(crowd_labels(jalan)[["id", "text"]].to_numpy())
    survey = pd.read_csv(fukui, dtype=str)
    for number, question in enumerate(QUESTIONS, start=1):
        texts |= {f"{row + 1}-{number}": text for row, text in survey[question].dropna().items()}
    return texts


def labelled(name: str, texts: dict[str, str]) -> pd.DataFrame:
    """`text`, and the sets `stances`, `themes` and `other`."""
    table = read_tsv(JUDGED / f"{name}.tsv")
    if "text" not in table:
        table["text"] = table["id"].map(texts)
    for column in ("stances", "themes", "other"):
        table[column] = [set(filter(None, cell.split("|"))) for cell in table[column]]
    return table


def read(texts: pd.Series) -> tuple[PieceEvidence, Stances]:
    tokens = token_table(unicodedata.normalize("NFKC", text) for text in texts)
    evidence = PieceEvidence(Clauses(plainly_spelt(tokens.combine_chunks().to_batches()[0])))
    return evidence, Stances(evidence)


def precision_and_recall(given: np.ndarray, true: np.ndarray) -> dict[str, float]:
    right = (given & true).sum()
    return {"precision": right / max(given.sum(), 1), "recall": right / max(true.sum(), 1)}


def precision_at(recall: float, chances: np.ndarray, true: np.ndarray) -> float:
    right = np.cumsum(true.ravel()[np.argsort(-chances.ravel())])
    needed = int(np.searchsorted(right, recall * true.sum()))
    return right[needed] / (needed + 1)


def judge(trade: str, table: pd.DataFrame) -> tuple[dict[str, float], np.ndarray, np.ndarray]:
    """One bank's figures, and texts × stances as they were given and as they are."""
    evidence, stances = read(table["text"])
    every = [coder_of(built_in_bank(each)).chances(evidence, stances) for each in TRADES]
    chances, titles = every[TRADES.index(trade)], [t.title for t in built_in_bank(trade).themes]
    true = np.array([[title in own for title in titles] for own in table["themes"]])
    given, is_common = chances > LEAST_CHANCE, true.sum(axis=0) >= 8
    recalls = (given & true).sum(axis=0)[is_common] / true.sum(axis=0)[is_common]
    votes = np.bincount(
        best_banks(evidence, dict(zip(TRADES, every, strict=True))) + 1, minlength=len(TRADES) + 1
    )[1:]

    true_stances = np.array([[stance in own for stance in STANCES] for own in table["stances"]])
    given_stances = np.zeros_like(true_stances)
    has_one = stances.codes >= 0
    given_stances[evidence.clauses.review_of_piece[has_one], stances.codes[has_one]] = True
    requests = precision_and_recall(given_stances[:, 1], true_stances[:, 1])
    figures = {
        "texts": len(table),
        "precision at 0.5": precision_at(0.5, chances, true),
        "precision at 0.7": precision_at(0.7, chances, true),
        **precision_and_recall(given, true),
        "a theme's recall, 10th centile": np.quantile(recalls, 0.1),
        "a theme's recall, 90th centile": np.quantile(recalls, 0.9),
        "votes, own bank": votes[TRADES.index(trade)] / len(table),
        "votes, best other": np.delete(votes, TRADES.index(trade)).max() / len(table),
        **{f"requests, {name}": value for name, value in requests.items()},
    }
    return figures, given_stances, true_stances


def balanced_accuracy(jalan: Path, tuning: bool) -> float:
    """Praise against complaint, on the crowd's labels. Tuning saw the training split alone."""
    crowd = crowd_labels(jalan)
    crowd = crowd[(crowd["label"] != "0") & ((crowd["split"] == "train") == tuning)]
    is_right = (read(crowd["text"])[1].leanings > 0) == (crowd["label"] == "1")
    return is_right.groupby(crowd["label"]).mean().mean()


def commonest_named(trade: str, judged: pd.DataFrame, complaints: pd.Series) -> dict[str, float]:
    """How many of the judged texts' 10 commonest complaints a default release names."""
    praise = {theme.title for theme in built_in_bank(trade).themes if theme.stance == "praise"}
    said = [sorted(own - praise) for own in judged["themes"]] + [
        sorted(own - VAGUE) for own in judged["other"]
    ]
    top = {name for name, _ in Counter(name for own in said for name in own).most_common(10)}
    named = {}
    for people, epsilon in ((2000, 1), (500, 3)):
        texts = complaints.sample(people, random_state=0).str.normalize("NFKC").to_list()
        forecast = forecast_of(pd.DataFrame({"text": texts, "label": "negative"}), (epsilon,), {})
        draws = [forecast.simulated(epsilon, draw)[0].tables["themes"] for draw in range(DRAWS)]
        found = [len(top & set(themes.loc[themes["clear"] == 1, "theme"])) for themes in draws]
        named[f"{people} at ε = {epsilon}"] = np.mean(found)
    return named


def classifier_auc(reviews: pd.DataFrame) -> pd.Series:
    forecast = forecast_of(reviews, (0.1, 1), {"parts": ["classifier"]})
    return forecast.trials(5).query("measure == 'auc'").groupby("epsilon")["value"].mean()


@threadpool_limits.wrap(1)  # Idle BLAS threads spin, which would count as CPU time.
def cpu_ratios(texts: list[str]) -> dict[str, float]:
    """What each adds to the CPU time of terms and phrases, over that time. The best of three."""
    plain = {"rules": TermRules(), "phrases": True}
    coders = tuple(coder_of(built_in_bank(trade)) for trade in TRADES)
    specs = {
        "terms and phrases": FeatureSpec("dictionary", 1, **plain),
        "stances, one bank": FeatureSpec("dictionary", 1, **plain, coders=coders[:1]),
        "stances, all banks": FeatureSpec("dictionary", 1, **plain, coders=coders),
        "and subjects": FeatureSpec("dictionary", 1, **plain, coders=coders, subjects=True),
    }
    seconds = dict.fromkeys(specs, np.inf)
    feature_table(token_table(texts[:10]), specs["and subjects"])
    for _ in range(3):
        for name, spec in specs.items():
            start = time.process_time()
            for first in range(0, len(texts), 1000):
                text_features(texts[first : first + 1000], spec)
            seconds[name] = min(seconds[name], time.process_time() - start)
    base = seconds.pop("terms and phrases")
    return {name: each / base - 1 for name, each in seconds.items()}


def main(jalan: Path, fukui: Path, tuning: bool, record: bool) -> None:
    texts = real_texts(jalan, fukui)
    names = {trade: REAL.get(trade, trade) for trade in TRADES}
    if tuning:
        names = {trade: f"{name}_tuning" for trade, name in REAL.items()}
    tables = {trade: labelled(name, texts) for trade, name in names.items()}
    results = {trade: judge(trade, table) for trade, table in tables.items()}
    figures = pd.DataFrame({trade: result[0] for trade, result in results.items()})
    show("Themes and requests", figures)
    print(f"\nPraise against complaint, balanced accuracy: {balanced_accuracy(jalan, tuning):.3f}")
    if tuning:
        return

    given, true = (np.vstack([results[trade][at] for trade in REAL]) for at in (1, 2))
    by_stance = {
        name: precision_and_recall(given[:, at], true[:, at]) for at, name in enumerate(STANCES)
    }
    by_stance["all"] = precision_and_recall(given, true)
    show("Stances of the real texts", pd.DataFrame(by_stance))
    if record:
        rounded = figures.loc[["precision", "recall"]].round(2).to_dict()
        accuracy = {
            trade: own | {"texts": "real" if trade in REAL else "written"}
            for trade, own in rounded.items()
        }
        accuracy["stances"] = {name: round(value, 2) for name, value in by_stance["all"].items()}
        write_text(ACCURACY_FILE, json_text(accuracy))

    sentences, survey = Jalan(jalan, tuning=False).reviews, pd.read_csv(fukui, dtype=str)
    troubles = tables["tourism"][tables["tourism"]["id"].str.endswith("-2")]
    named = {
        "Jalan": commonest_named(
            "hotel", tables["hotel"], sentences.query("label == 'negative'")["text"]
        ),
        "Fukui": commonest_named("tourism", troubles, survey[QUESTIONS[1]].dropna()),
    }
    show(
        f"Of the 10 commonest complaints, named in a release: means of {DRAWS}", pd.DataFrame(named)
    )

    long_reviews = made_up("product", 6000, 0).drop(columns="author", errors="ignore")
    reasons = survey.dropna(subset=QUESTIONS[0])
    is_content = reasons["満足度"].isin(["満足", "とても満足"])
    real = pd.DataFrame(
        {"text": reasons[QUESTIONS[0]], "label": np.where(is_content, "positive", "negative")}
    )
    aucs = {
        "made-up long reviews": classifier_auc(long_reviews),
        "Fukui's reasons": classifier_auc(real),
    }
    show("The classifier's AUC, trained on four fifths", pd.DataFrame(aucs))
    show(
        "CPU time added",
        pd.Series(cpu_ratios(long_reviews["text"][:3000].to_list())).to_frame("ratio"),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jalan", type=Path, help="the folder of the Jalan corpus")
    parser.add_argument("fukui", type=Path, help="the Fukui survey of 2024, as CSV")
    parser.add_argument("--tuning", action="store_true", help="use the texts that are for tuning")
    parser.add_argument("--record", action="store_true", help="store the figures that pages show")
    main(**vars(parser.parse_args()))
