"""The target `release`, beside a finished study."""

import json
import shutil

import pandas as pd
import pytest

import dptext
from dptext._files import sha256
from dptext._tables import read_csv

pytestmark = pytest.mark.slow

RELEASE = {"epsilon": 20, "budget": 40, "ledger": "ledger.json", "parts": ["counts"]}
TOKENS = "tokens/*.parquet"


def release(project, *, target="release", ok=True, terms=None, **changes):
    return project.run(flags=[target], ok=ok, terms=terms or {}, release=RELEASE | changes)


def spends(project):
    ledger = json.loads((project.folder / "ledger.json").read_bytes())
    return [event["event"] for event in ledger["events"]].count("spend")


def test_it_spends_once_on_the_studys_tokens_and_loses_no_file(project):
    folder, tokens = project.study.with_name("release"), project.stamps(TOKENS)
    assert "bundle" in release(project)
    assert project.stamps(TOKENS) == tokens
    first = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert not any(name.startswith(".") for name in first)
    assert len({path.stat().st_mtime for path in [folder, *folder.iterdir()]}) == 1
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o644}
    assert {path.stat().st_mode & 0o777 for path in (folder, *folder.parents[:2])} == {0o755}
    assert release(project) == set()

    shutil.rmtree(folder)
    assert "bundle" in release(project, target=f"{folder.parent.name}/release")
    (folder / "notes.txt").write_bytes(b"mine")
    release(project, epsilon=39, ok=False)
    assert "dptext: " in project.printed
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == first | {
        "notes.txt": b"mine"
    }
    assert spends(project) == 1


def test_an_edit_of_the_users_word_list_is_a_new_request(project):
    words, terms = project.study.with_name("release") / "top_words.csv", {"stop_words": "stop.txt"}
    (project.folder / "stop.txt").write_text("宇宙\n", encoding="utf-8")
    release(project, terms=terms)
    commonest = read_csv(words)["word"][0]
    (project.folder / "stop.txt").write_text(f"{commonest}\n", encoding="utf-8")
    assert release(project, terms=terms) == {"bundle", "release"}
    assert commonest not in set(read_csv(words)["word"])


def test_a_grown_file_tags_only_its_new_rows_and_keeps_the_studys_blocks(project, sample):
    before = project.stamps(TOKENS)
    sample.head(950).to_csv(project.file, index=False)
    release(project, edition="2026-02")
    after = project.stamps(TOKENS)
    assert before.items() < after.items()
    assert 50 <= sum(len(pd.read_parquet(path)) for path in after.keys() - before.keys()) < 500


def test_a_file_that_no_study_would_take_is_released(project, sample):
    sample.query("label == 'positive'").head(15).to_csv(project.file, index=False)
    release(project)
    assert spends(project) == 1


def test_it_asks_the_decisions_that_a_release_asks_before_any_spend(project, sample):
    spending = {"epsilon": 1, "budget": 1, "parts": ["counts"], "out": project.folder / "first"}
    dptext.release(project.file, ledger=project.folder / "ledger.json", **spending)
    other = project.folder / "copy (1).csv"
    sample.tail(200).rename(columns={"author": "けいやく"}).to_csv(other, index=False)
    arguments = project.arguments(release=RELEASE)[2:]
    refusal = project.command("run", other, *arguments, "release", cwd=project.folder, ok=False)
    assert "--ignore-author" in refusal.stderr and "--dataset" in refusal.stderr
    assert spends(project) == 1
    decided = ["release", "--ignore-author", "--dataset", "other people"]
    project.command("run", other, *arguments, *decided, cwd=project.folder)
    assert spends(project) == 2


def test_method_article_is_refused_before_any_tagging(project):
    rules = project.run(flags=["release"], release=RELEASE, methods=["article"], ok=False)
    assert rules == {"release_texts"} and "cannot release" in project.printed


def test_jalan_is_fetched_credited_and_released(jalan_dir, dptext_command, tmp_path, monkeypatch):
    monkeypatch.setenv("DPTEXT_JALAN_DIR", str(jalan_dir))
    (tmp_path / "c.yaml").write_text(
        "{dataset: jalan, keywords: {tagger: dictionary}, shards: {tagging: 2}, "
        "release: {epsilon: 1, budget: 1, ledger: l.json, parts: [counts]}}"
    )
    targets = ["release", "jalan/study/provenance.json"]
    done = dptext_command("run", *targets, "--out", ".", "--configfile", "c.yaml", cwd=tmp_path)
    assert "non-commercial" in done.stderr
    provenance = json.loads((tmp_path / "jalan/study/provenance.json").read_bytes())
    assert provenance["inputs"]["pn.tsv"] == sha256(jalan_dir / "pn.tsv")
    assert "良い" in set(read_csv(tmp_path / "jalan/release/top_words.csv")["word"][:5])
