"""The manual's commands run as written, and give what its pages say."""

import json
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd
import pytest

from dptext._cli.main import main
from dptext._cli.parser import build_parser
from dptext._config.loading import load_config
from dptext._progress import log

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text("utf-8"))


def commands(script):
    """The arguments of each `dptext` command, and the file that it prints to."""
    for line in re.findall(r"(?m)^(?:\./run )?dptext (.*)", script.replace("\\\n", " ")):
        words = shlex.split(line, comments=True)
        yield (words[:-2], words[-1]) if ">" in words else (words, "printed.txt")


def header(file):
    return Path(file).read_text("utf-8-sig").splitlines()[0]


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Does what a page says in an empty clone. One process, since imports would take longest."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DPTEXT_LEDGER", str(tmp_path / "users-ledger.json"))
    monkeypatch.setattr("dptext._plan.command._REPETITIONS", (2, 2))
    for setting in ("handlers", "propagate", "level"):  # which `main` changes
        monkeypatch.setattr(log, setting, getattr(log, setting))

    def followed(name):
        for language, code in blocks(DOCS / name):
            if language == "python":
                exec(code, {})
            elif language == "yaml":
                Path(code.split()[1]).write_text(code, "utf-8")  # Its first line is "# NAME".
            elif language == "sh":
                for arguments, file in commands(code):
                    with Path(file).open("w", encoding="utf-8") as out, redirect_stdout(out):
                        assert main(arguments) == 0, arguments
        assert not Path("users-ledger.json").exists()
        return (DOCS / name).read_text("utf-8")

    return followed


@pytest.mark.parametrize(
    "page",
    [*sorted(ROOT.glob("README*.md")), *sorted(DOCS.glob("*.md"))],
    ids=lambda page: page.name,
)
def test_commands_have_only_real_flags(page):
    scripts = "".join(code for language, code in blocks(page) if language == "sh")
    for arguments, _ in commands(scripts):
        parsed, unknown = build_parser(arguments).parse_known_args(arguments)
        assert unknown == [] or parsed.command == "run"  # which hands them to Snakemake


def test_the_parts_weights_are_the_defaults():
    page = (DOCS / "publishing.md").read_text("utf-8")
    weights = re.findall(r"(?m)^\| `(\w+)` \|.*\| ([\d.]+) \|$", page)
    assert {part: float(weight) for part, weight in weights} == dict(load_config().release.shares)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bundle"), [("tutorial.md", "my-page"), ("tutorial.ja.md", "公開用")]
)
def test_a_tutorial_ends_in_its_page(follow, name, bundle):
    pages = re.findall(r"`([\w-]+/(?:plan|report)[.a-z]*html)`", follow(name))
    assert len(pages) == 2
    assert all(Path(page).exists() for page in pages)
    spent = json.loads(Path(bundle, "privacy.json").read_bytes())["total_spent"]
    assert (spent["epsilon"], spent["budget"], spent["unit_column"]) == (3, 6, "author")
    marked = pd.read_csv(f"{bundle}/differences.csv").query("direction == 'higher'")
    # The noise is real, so any of the three ways of naming the building work will do.
    assert marked.loc[marked["group"] == "池袋", "subject"].str.contains("工事|音").any()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["surveys.md", "surveys.ja.md"])
def test_the_guide_to_surveys_ends_in_its_pages(follow, name):
    (page,) = re.findall(r"`(survey-page/[.a-z]*)`", follow(name))
    assert Path(page).exists()
    themes = pd.read_csv("survey-page/themes.csv").query("clear == 1")
    assert ["給料が低い", "困っている点"] in themes[["theme", "question"]].values.tolist()
    assert "在宅勤務" in set(pd.read_csv("by-benefit/group_themes.csv")["group"])


@pytest.mark.slow
def test_the_plans_run_and_their_measures_are_explained(follow):
    page = follow("plan.md")
    plans = list(Path().glob("*/plan.csv"))
    assert len(plans) == 3
    for plan in plans:
        assert f"`{header(plan)}`" in page
        assert [name for name in set(pd.read_csv(plan)["measure"]) if f"`{name}`" not in page] == []


@pytest.mark.slow
def test_each_kind_of_data_is_released_and_every_file_is_explained(follow, capsys):
    page = follow("groups.md")
    assert header("stars.csv") in page
    assert set(pd.read_csv("unlabelled/top_words.csv")["label"]) == {"all"}
    assert 4.8 < float(capsys.readouterr().out) < 5.4  # of ε = 3, 3, 1, 2, 1: a series pays once

    page = follow("publishing.md")
    assert header("predictions.csv") == "row,label,score,author"
    for table in Path().glob("*/*.csv"):
        if table.parent.name != "data":
            columns = re.sub(r"(,word_[2-9])+", ",…", header(table))
            assert f"| `{table.name}` | `{columns}` |" in page
    label = json.loads(Path("practice/privacy.json").read_bytes())
    figures = {figure.stem.removesuffix("_2") for figure in Path().glob("*/*.png")}
    assert [name for name in (*label, *figures) if f"`{name}`" not in page] == []


@pytest.mark.slow
def test_the_config_example_reaches_the_plan(follow):
    follow("configuration.md")
    assert {"aspect_error", "mean_error"} <= set(pd.read_csv("mine/plan.csv")["measure"])


@pytest.mark.slow
def test_the_api_example_predicts(follow, capsys):
    follow("api.md")
    assert "positive" in capsys.readouterr().out.splitlines()[-1]


@pytest.mark.slow
def test_the_reports_are_written_and_a_replay_points_to_one(follow, capsys):
    page = follow("report.md")
    assert "価格" not in Path("summer-page/report.ja.html").read_text("utf-8")
    assert all(f"`{header(table)}`" in page for table in Path("what-changed").glob("*.csv"))
    changes = pd.read_csv("what-changed/changes.csv").query("marked == 1 and change > 0")
    assert "negative" in set(changes["label"])

    release, _ = next(commands(blocks(DOCS / "report.md")[0][1]))
    assert main([*release, "--publisher", "青葉 ホテル"]) == 0
    advised = shlex.split(capsys.readouterr().err.partition("run: dptext ")[2].splitlines()[0])
    assert main(advised) == 0
    assert "青葉 ホテル" in Path("spring-report/report.html").read_text("utf-8")
