"""What the commands say with `--language ja`."""

import re

import numpy as np
import pandas as pd
import pytest

from dptext._cli.main import main
from dptext._messages import catalogue, message, messages_in

JAPANESE = re.compile("[ぁ-ゖァ-ヺ一-鿿]")
ENGLISH_PROSE = re.compile(r"\b(the|is|of|and|was|with|row|column)\b(?![-_])(?<!-column)")


def reviews(**columns):
    usual = {
        "text": ["部屋がきれいでした。", "朝食がまずかったです。"] * 20,
        "label": ["positive", "negative"] * 20,
        "author": [f"u{number}" for number in range(40)],
    }
    return pd.DataFrame({name: cells for name, cells in (usual | columns).items() if cells})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command on a table, and gives its exit code and what it said."""
    monkeypatch.chdir(tmp_path)

    def run(command, table, flags="", file="a.csv"):
        table.to_csv(file, index=False)
        words = [command, file, "--ledger", "ledger.json", "--parts", "counts", *flags.split()]
        code = main(words if command == "check" else [*words, "--out", command])
        return code, capsys.readouterr().err.replace(str(tmp_path), "")

    return run


def assert_japanese(said):
    assert [line for line in said.splitlines() if not JAPANESE.search(line)] == []
    assert ENGLISH_PROSE.findall(said) == []


def test_the_language_ends_with_its_block_even_after_an_error():
    with pytest.raises(ValueError, match="レビュー：1,200件"), messages_in("ja"):
        raise ValueError(message("input.notes.reviews", count=1200))
    assert message("input.notes.reviews", count=1200) == "Reviews: 1,200"


def test_both_languages_name_the_same_flags():
    def flags(language):
        entries = catalogue(language).items()
        return {key: set(re.findall("--[a-z][a-z-]+", words)) for key, words in entries}

    assert flags("ja") == flags("en")


@pytest.mark.parametrize("flags", ["--language ja", "--configfile ja.yaml"])
def test_check_speaks_the_language_of_the_flag_or_the_config(run, tmp_path, flags):
    (tmp_path / "ja.yaml").write_text("language: ja")
    code, said = run("check", reviews(), flags)
    assert code == 0
    assert {"投稿者の列：'author'", "レビュー：40件"} <= set(said.splitlines())
    assert_japanese(said)
    assert not JAPANESE.search(run("check", reviews())[1])


def test_a_release_and_its_replay_are_summed_up_in_japanese(run):
    flags = "--epsilon 1 --budget 3 --language ja"
    _, first = run("release", reviews(), flags)
    assert "ε = 1、δ = 1e-06 を使いました。公開するページは /release/report.ja.html です。" in first
    _, again = run("release", reviews(), flags)
    assert "予算は使っていません。" in again
    assert_japanese(first + again)


def test_a_plan_is_summed_up_in_japanese(run):
    _, said = run("plan", reviews(), "--epsilon 1 --language ja")
    assert "公開しないでください。" in said
    assert_japanese(re.sub(r"(?m)^ε +1\.0\n", "", said))


def test_an_audit_is_summed_up_in_japanese(tmp_path, capsys):
    words = ["audit", "--out", str(tmp_path / "audit"), "--language", "ja"]
    random = np.random.default_rng(0)
    for name in ("train", "holdout", "synthetic"):
        table = pd.DataFrame(random.normal(size=(30, 3)), columns=["a", "b", "c"])
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        words += [f"--{name}", str(tmp_path / f"{name}.csv")]
    assert main(words) == 0
    printed = capsys.readouterr()
    assert printed.out.split()[:3] == ["指標", "値", "判定"]
    assert "完全一致" in printed.out
    assert "総合判定は「判定不能」です。" in printed.err
