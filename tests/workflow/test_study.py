"""The whole study through the real Snakemake, on a small grid."""

import json
import re
from collections import Counter
from urllib.parse import unquote

import pandas as pd
import pytest

import dptext
from dptext._files import sha256
from dptext._tables import read_csv

pytestmark = pytest.mark.slow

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
    assert heading.startswith("No ε") == pd.isna(answer["epsilon"]["release"])
    assert set(re.findall(r'src="(data:|.)', page)) == {"data:"}
    links = [finished.study / unquote(link) for link in re.findall('<a href="([^#].*?)"', page)]
    assert all(link.stat().st_size for link in links)
    endings = Counter(link.suffix for link in links)
    assert endings[".pdf"] == endings[".svg"] == page.count("<img")
    assert endings[".csv"] == endings[".tex"] == page.count("<table")
    for phrase in ("Not for publication", "itself leaks", "not a guarantee", "curves differ in δ"):
        assert phrase in page
    assert "met by luck" in page
    assert "<b>../悪い" not in page and "&lt;b&gt;../悪い" in page


def test_provenance_names_the_input_and_the_dictionary(finished):
    provenance = json.loads((finished.study / "provenance.json").read_bytes())
    assert provenance["inputs"] == {finished.file.name: sha256(finished.file)}
    assert provenance["versions"]["sudachidict-core"] == "20260723"
    assert provenance["config"]["counts"]["epsilons"] == [1, 30]


def test_only_the_owner_can_read_what_a_study_writes(finished):
    paths = [finished.out / ".snakemake"]
    for folder in (finished.private, finished.study, finished.out / ".snakemake/log"):
        paths += [folder, *folder.rglob("*")]
    assert len(paths) > 100
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_no_review_reaches_a_log(finished, sample):
    logs = [*finished.private.glob("logs/*"), *finished.out.glob(".snakemake/log/*")]
    text = finished.first_output + "".join(path.read_text(encoding="utf-8") for path in logs)
    assert len(logs) > 25
    assert not any(review[:12] in text for review in sample["text"].head(900))


def test_other_targets_and_japanese_change_the_report_but_fit_nothing(project):
    rules = project.run(flags=["-n"], language="ja", advice={"overlap": 0.01, "quality": 0.51})
    not_plots = {rule for rule in rules if not rule.startswith("plot_")}
    assert not_plots == {"advice", "provenance", "report"} < rules


def test_snakemakes_own_report_has_captions(project):
    project.run(flags=["--report", "workflow.html"])
    assert "Lower bounds on" in (project.folder / "workflow.html").read_text(encoding="utf-8")


def test_an_unknown_key_stops_the_run_before_any_job(project):
    assert project.run(counts={"repetition": 3}, ok=False) == set()
    assert "counts.repetition: unknown key" in project.printed
    assert "Traceback" not in project.printed


def test_the_console_shows_steps_and_ends_with_the_answer(finished):
    advice = read_csv(finished.study / "corrected/tables/advice.csv").set_index("part")
    epsilon, lines = advice["epsilon"]["release"], finished.first_output.splitlines()
    answer = "No ε can be advised" if pd.isna(epsilon) else f"Advised ε for a release: {epsilon:g}"
    assert lines[0].startswith(answer)  # of stdout, which comes first here
    assert lines[1] == f"The report: {finished.study / 'report.html'}"
    assert 10 < sum(bool(re.match(r"\[ ?\d+/\d+] ", line)) for line in lines) < len(lines) < 70


def test_a_dry_run_is_snakemakes_own(project):
    project.run(flags=["-n"], seed=1)
    assert "rule fit:" in project.printed and "The report: " not in project.printed


def test_a_failed_step_is_explained_plainly(project):
    (project.folder / "leaky.py").write_text(
        "from diffprivlib.models import GaussianNB\n"
        "def model(epsilon, **_): return GaussianNB(epsilon=epsilon)\n"
    )
    project.run("corrected/tables/summary", classification={"models": ["leaky:model"]}, ok=False)
    assert "dptext: The model would not be private" in project.printed
    assert str(project.private / "logs/fit.corrected.model.0.log") in project.printed
    assert not re.search("Traceback|CalledProcessError|RuleException|memory", project.printed)


def test_a_file_without_labels_gets_all_that_needs_none(sample, tmp_path, small_config):
    sample.head(300)[["text", "author"]].to_csv(tmp_path / "-a b,c='d'.csv", index=False)
    config = small_config | {"datasets": {"-a b,c='d'": {"no_labels": True}}}
    study = dptext.run_study(tmp_path / "-a b,c='d'.csv", out=tmp_path / "out", config=config)
    tables = {path.stem for path in study.glob("corrected/tables/*.csv")}
    assert {"overlap", "advice", "attack"} <= tables and not {"audit", "summary"} & tables
    assert read_csv(study / "corrected/tables/labels.csv")["label"].tolist() == ["all"]
    assert (study / "report.html").stat().st_size


def test_run_study_raises_when_the_study_fails(tmp_path):
    (tmp_path / "few.csv").write_text("text,label\n良い宿です,positive\n", encoding="utf-8")
    with pytest.raises(dptext.DptextError, match="The study failed"):
        dptext.run_study(tmp_path / "few.csv", out=tmp_path / "out")


def test_run_study_takes_a_dataframe_and_reports_in_japanese(sample, tmp_path, small_config):
    config = small_config | {"language": "ja", "advice": {"overlap": 0.01, "quality": 0.51}}
    frame = sample.head(900).rename(columns={"text": "ひとこと"}).drop(columns="label")
    stars = {1: "low", 2: "low", 3: "low", 4: "high", 5: "high"}
    reading = {"text_column": "ひとこと", "label_column": "rating", "labels": stars}
    study = dptext.run_study(frame, out=tmp_path, config=config, dataset="s3:shop", **reading)
    assert study == tmp_path / "s3:shop/study"
    page = (study / "report.html").read_text(encoding="utf-8")
    assert re.search("<h1>ε = (1|30) でリリースすると目標を満たします</h1>", page)
    assert (study.with_name("private") / "frame.parquet").stat().st_mode & 0o077 == 0
    labels = read_csv(study / "corrected/tables/labels.csv").set_index("label")["reviews"]
    assert labels.to_dict() == frame["rating"].astype(int).map(stars).value_counts().to_dict()
