"""The whole study through the real Snakemake, on a small grid."""

import json
import re

import pandas as pd
import pytest

from dptext._files import sha256
from dptext._tables import read_csv

COLUMNS = {
    "labels": "label,reviews,share",
    "true_counts": "label,word,count",
    "private_top_words": "label,epsilon,rank,word,count",
    "overlap": "label,epsilon,k,repetition,overlap",
    "classification": "model,epsilon,repetition,accuracy,balanced_accuracy,auc",
}


@pytest.mark.parametrize("method", ["article", "corrected"])
def test_tables_and_figures_have_their_documented_form(finished, method):
    folder = finished.study / method
    for name, columns in COLUMNS.items():
        text = (folder / f"tables/{name}.csv").read_text(encoding="utf-8")
        assert text.startswith(f"\ufeff{columns}")
        assert not re.search(r"(^|,)=", text, re.MULTILINE)
    assert read_csv(folder / "tables/labels.csv")["reviews"].sum() == 900
    overlap = read_csv(folder / "tables/overlap.csv")
    assert overlap.groupby("epsilon")["overlap"].mean().is_monotonic_increasing
    assert (folder / "tables/tables.md").read_text(encoding="utf-8").count("## Table") == 7
    for name in (
        "laplace_density",
        "overlap_良い",
        "overlap_label-3",
        "accuracy_logistic_regression",
    ):
        assert (folder / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (folder / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_report_is_self_contained_and_opens_with_the_answer(finished):
    page = (finished.study / "report.html").read_text(encoding="utf-8")
    answer = read_csv(finished.study / "corrected/tables/advice.csv").set_index("part")
    heading = re.search("<h1>(.*)</h1>", page)[1]
    assert heading.startswith("No ε") == pd.isna(answer["epsilon"]["both"])
    assert set(re.findall(r'(?:src|href)="(#|data:|.)', page)) == {"#", "data:"}
    for phrase in ("Not for publication", "itself leaks", "not a guarantee", "curves differ in δ"):
        assert phrase in page
    assert "met by luck" in page
    assert "<b>../悪い" not in page and "&lt;b&gt;../悪い" in page


def test_provenance_names_the_input_and_the_dictionary(finished):
    provenance = json.loads((finished.study / "provenance.json").read_bytes())
    assert provenance["inputs"] == {finished.file.name: sha256(finished.file)}
    assert provenance["versions"]["sudachidict-core"] == "20260723"
    assert provenance["config"]["counts"]["epsilons"] == [1, 30]


def test_no_review_reaches_a_log(finished, sample):
    logs = [*finished.private.glob("logs/*"), *finished.out.glob(".snakemake/log/*")]
    text = finished.first_output + "".join(path.read_text(encoding="utf-8") for path in logs)
    assert len(logs) > 30
    assert not any(review[:12] in text for review in sample["text"].head(900))


def test_met_targets_and_japanese_change_the_report_but_fit_nothing(project):
    rules = project.run(language="ja", advice={"overlap": 0.01, "quality": 0.51})
    page = (project.study / "report.html").read_text(encoding="utf-8")
    assert re.search("<h1>目標を満たす最小の ε は (1|30) です</h1>", page)
    assert {rule for rule in rules if not rule.startswith("plot_")} <= {
        *("advice", "provenance", "report", "all")
    }


def test_snakemakes_own_report_has_captions(project):
    project.run(flags=["--report", "workflow.html"])
    assert "Lower bounds on" in (project.folder / "workflow.html").read_text(encoding="utf-8")


def test_an_unknown_key_stops_the_run_before_any_job(project):
    assert project.run(counts={"repetition": 3}, ok=False) == set()
    assert "counts.repetition: unknown key" in project.printed
    assert "Traceback" not in project.printed


def test_the_release_target_spends_once(project):
    release = {"epsilon": 2, "budget": 2, "ledger": "ledger.json", "classifier": "count_nb"}
    folder = project.study.with_name("release")
    assert project.run(flags=["release"], release=release) == {"bundle", "release"}
    first = (folder / "label_totals.csv").read_bytes()
    assert "bundle" in project.run(flags=["release", "--forceall"], release=release)
    assert (folder / "label_totals.csv").read_bytes() == first
    ledger = json.loads((project.folder / "ledger.json").read_bytes())
    assert [event["event"] for event in ledger["events"]].count("spend") == 1
    project.run(flags=["release"], release=release, methods=["article"], ok=False)
    assert "cannot release" in project.printed


def test_jalan_is_fetched_credited_and_released(jalan_dir, dptext_command, tmp_path, monkeypatch):
    monkeypatch.setenv("DPTEXT_JALAN_DIR", str(jalan_dir))
    (tmp_path / "c.yaml").write_text(
        "{dataset: jalan, keywords: {tagger: dictionary}, "
        "release: {epsilon: 1, budget: 1, ledger: l.json, classifier: count_nb}}"
    )
    arguments = [
        "run",
        "release",
        "jalan/study/provenance.json",
        "--out",
        ".",
        "--configfile",
        "c.yaml",
    ]
    assert "non-commercial" in dptext_command(*arguments, cwd=tmp_path).stderr
    provenance = json.loads((tmp_path / "jalan/study/provenance.json").read_bytes())
    assert provenance["inputs"]["pn.tsv"] == sha256(jalan_dir / "pn.tsv")
    assert read_csv(tmp_path / "jalan/release/top_words.csv")["word"][0] == "良い"
