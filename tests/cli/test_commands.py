import io
import re
import subprocess
import sys

import pandas as pd
import pytest

import dptext
from dptext._cli.main import main

REVIEWS = "クチコミ,感情,投稿者\r\n駅に近い宿でした。,ポジティブ,007\r\n"
REVIEWS += ",中立,8\r\nお部屋が狭かったです,ネガティブ,9\r\n"


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "口コミ 一覧.csv"
    path.write_bytes(REVIEWS.encode("cp932"))
    return path


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "dptext", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "release" in result.stdout
    assert not re.search(r"\| +(numpy|pandas|pydantic|snakemake)$", result.stderr, re.MULTILINE)


def test_version(dptext_command):
    assert re.fullmatch(r"dptext \d+\.\d+\.\d+\n", dptext_command("--version").stdout)


def test_check_prints_the_cleaned_table_and_counts_what_it_skipped(dptext_command, export):
    result = dptext_command("check", export, "--print")
    assert result.stdout.splitlines() == [
        "text,label,author",
        "駅に近い宿でした。,positive,007",
        "お部屋が狭かったです,negative,9",
    ]
    assert "too few rows" in result.stderr
    assert re.search(r"(?i)skipped.*\b1\b|\b1\b.*skipped", result.stderr)


def test_check_warns_of_a_small_file_and_of_groups_that_match_nothing(export, capsys):
    assert main(["check", str(export), "--by", "感情=ポジティブ,ネガ"]) == 0
    printed = capsys.readouterr().err
    assert "dptext plan" in printed and "--parts themes" in printed
    assert "no row is in ネガ." in printed


def test_keywords_keep_the_files_row_numbers(dptext_command, export):
    table = pd.read_csv(io.StringIO(dptext_command("keywords", export).stdout))
    words = table.groupby("row")["word"].agg(set).to_dict()
    assert words == {1: {"駅", "近い", "宿"}, 3: {"部屋", "狭い"}}


@pytest.mark.parametrize("command", ["check", "run", "release"])
def test_a_bad_file_gets_a_message_and_leaves_nothing(dptext_command, tmp_path, command):
    (tmp_path / "a.csv").write_text("text,label\n秘密の話です,0\n良い宿,2\n", encoding="utf-8")
    flags = {"run": ["--out", "out"], "release": ["--out", "out", "--epsilon=1", "--budget=1"]}
    error = dptext_command(command, "a.csv", *flags.get(command, []), cwd=tmp_path, ok=False).stderr
    assert error.startswith("dptext: a.csv")
    assert "--labels" in error
    assert "Traceback" not in error and "秘密" not in error
    assert not (tmp_path / "out").exists()


def test_the_api_reads_and_finds_keywords(export):
    reviews = dptext.read_reviews(export)
    assert reviews["author"].tolist() == ["007", "9"]
    assert set(dptext.keywords(["ﾎﾃﾙが綺麗", ""])[0]) == {"ホテル", "綺麗"}
    with pytest.raises(dptext.DptextError, match="list of strings"):
        dptext.keywords("一つの文")


def test_the_api_warns_of_what_it_left_out_or_could_not_evaluate(tmp_path, caplog):
    table = pd.DataFrame({"text": ["良い宿", "=A1", ""], "label": "positive"})
    table.to_excel(tmp_path / "a.xlsx", index=False, engine="openpyxl")
    dptext.read_reviews(tmp_path / "a.xlsx")
    warnings = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert [message.split()[0] for message in warnings] == ["Rows", "Empty"]


def test_the_public_names_are_documented(checkout):
    page = (checkout / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in dptext.__all__ if f"`{name}" not in page] == []


def test_a_second_column_is_not_silently_taken_for_the_first(export, capsys):
    with pytest.raises(SystemExit):
        main(["check", str(export), "--label-column", "感情", "--label-column", "投稿者"])
    assert "--label-column is given twice" in capsys.readouterr().err
