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


LONG = "駅から近くて便利でしたが、部屋の壁が薄くて隣の音が気になりました。"
IDS = [f"u{number}" for number in range(38)]


@pytest.mark.parametrize(
    ("columns", "flags", "remedy"),
    [
        ({"author": None, "memo": ["x"] * 40}, "", "--ignore-author"),
        ({"author": [*IDS, "匿名", "匿名"]}, "", "--shared-ids keep"),
        ({"author": [*IDS, "u0", ""]}, "", "--shared-ids skip"),
        ({"author": [*IDS, "007", "7"]}, "", "--similar-ids keep"),
        ({"email": ["a@example.com"] * 40}, "", "--author-column"),
        ({"author": None, "text": [LONG] * 40}, "", "--copies keep"),
        ({"n": [99] * 40}, "--parts mean --mean n=1..5", "--out-of-bounds clip"),
        ({"n": [*IDS, "a", "b"]}, "--parts counts,groups --by n=u1,u2", "--public-groups"),
        ({"ご意見": [LONG] * 40}, "", "--text-column"),
        ({}, "--encoding ascii", "--encoding"),
        ({}, "--epsilon 4", "--budget"),
    ],
)
def test_a_refusal_asks_for_its_decision_in_japanese(run, columns, flags, remedy):
    code, said = run("release", reviews(**columns), f"--epsilon 1 --budget 3 --language ja {flags}")
    refusal = said.partition("dptext: ")[2]
    assert code == 1
    assert remedy in refusal
    assert_japanese(refusal)


def test_the_ledger_refuses_in_japanese_and_its_commands_stay_as_typed(run):
    assert run("release", reviews(), "--epsilon 1 --budget 1")[0] == 0
    other = reviews(text=["風呂が広かったです。"] * 40)
    for table, flags, remedy in [
        (reviews(), "--dataset b", "--dataset a --same-as b"),
        (other, "", "--dataset b と --budget"),
        (other, "--dataset a", "--dataset a --set-budget NEW"),
        (other.drop(columns="author"), "--dataset a", "--ignore-author"),
    ]:
        code, said = run("release", table, f"--epsilon 1 --language ja {flags}", file="b.csv")
        refusal = said.partition("dptext: ")[2]
        assert code == 1
        assert remedy in refusal
        assert_japanese(refusal)
