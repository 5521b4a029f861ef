import csv
import re
from html.parser import HTMLParser
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dptext
from dptext._audit.verdicts import RULES
from dptext._cli.main import main
from dptext._files import sha256
from dptext._pages.wording import Wording

TABLES = ("train", "holdout", "synthetic")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def tables(people):
    rng = np.random.default_rng(0)
    train = people(200, rng)
    return [train, people(200, rng), train]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(tables, *options):
        for name, table in zip(TABLES, tables, strict=True):
            table.to_csv(f"{name}.csv", index=False)
        return main(["audit", *(f"--{name}={name}.csv" for name in TABLES), "--out=out", *options])

    return run


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("language", "heading"), [("en", "Do not share"), ("ja", "共有しないで")])
def test_it_writes_the_table_and_the_page(language, heading, run, tables, tmp_path, capsys):
    assert run(tables, "--known", "age,region", "--secret", "illness", "--language", language) == 0
    header, *rows = rows_of(tmp_path / "out/audit.csv")
    assert header[:5] == ["measure", "value", "low", "high", "verdict"]
    assert [row[0] for row in rows] == list(RULES)
    assert rows[0][:5] == ["dcr", "0.0", "0.0", "0.0", "risk"]
    assert (tmp_path / "out/audit.csv").read_bytes().startswith(b"\xef\xbb\xbf")

    page = Page(tmp_path / "out/audit.html")
    for text in (heading, Wording(language)("audit.internal_only"), "age, region"):
        assert text in page.text
    assert "&#" not in page.text
    assert heading in capsys.readouterr().out


def test_the_header_decides_in_both_languages_and_the_page_says_what_it_is_of(run, tables):
    assert run(tables, "--known", "age", "region", "--seed=7") == 0
    header, rest = Path("out/audit.html").read_text(encoding="utf-8").split("</header>")
    for words in ("Do not share", "real data itself", "Next step", "共有しないで", "次にすること"):
        assert words in header
    assert re.search(r"20\d\d-\d\d-\d\d \d\d:\d\d[+-]", header)
    for record in (f"dptext {version('dptext')}", sha256("holdout.csv"), "--known age,region"):
        assert record in rest


@pytest.mark.parametrize("mistake", ["--synthetic=absent.csv", "--secret=x", "--header-row=top"])
def test_a_failed_rerun_leaves_no_earlier_result(mistake, run, tables, tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("audit.csv", "audit.html", "notes.txt"):
        (tmp_path / "out" / name).write_text("ok")
    assert run(tables, mistake) == 1
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["notes.txt"]


def test_a_mistyped_keyword_names_the_real_one(tables, tmp_path):
    with pytest.raises(dptext.DptextError, match="did you mean secret"):
        dptext.audit(**dict(zip(TABLES, tables, strict=True)), out=tmp_path, secrets="illness")


@pytest.mark.slow
def test_the_seed_and_not_the_format_decides_the_result(run, tables, tmp_path):
    def result(*options):
        assert run(tables, "--secret=illness", *options) == 0
        return rows_of(tmp_path / "out/audit.csv")

    tables[2] = tables[2].assign(age=tables[1]["age"], income=tables[1]["income"])[:120]
    tables[0].to_parquet(tmp_path / "train.parquet")
    tables[1].to_excel(tmp_path / "holdout.xlsx", index=False)
    tables[2].to_json(tmp_path / "synthetic.jsonl", orient="records", lines=True)
    others = "--train=train.parquet", "--holdout=holdout.xlsx", "--synthetic=synthetic.jsonl"
    assert result() == result(*others) != result("--seed=1")


def test_without_a_secret_those_measures_are_not_passed(run, tables, tmp_path):
    assert run(tables) == 0
    rows = {row[0]: row for row in rows_of(tmp_path / "out/audit.csv")}
    for measure in ("attribute", "l_diversity"):
        assert rows[measure][1:5] == ["", "", "", "inconclusive"]
        assert "--secret" in rows[measure][-1]


def test_columns_that_do_not_match_are_named(run, tables, tmp_path, capsys):
    train, holdout, synthetic = tables
    assert run([train, holdout.drop(columns="job"), synthetic.rename(columns={"age": "年齢"})]) == 1
    message = capsys.readouterr().err
    for part in ("held-out table lacks column 7", "lacks column 1 of the synthetic"):
        assert part in message
    assert run([train, holdout, synthetic.drop(columns="job")]) == 1
    assert 'synthetic table lacks "job"' in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--secret=salary"], '--secret: there is no column "salary"'),
        (["--known=age,town"], '--known: there is no column "town"'),
        (["--known=age", "--secret=age"], "not the --secret column"),
        (["--author=who"], '--author: there is no column "who" in the training table'),
        (["--holdout=train.csv"], "repeats rows of the training table"),
        (["--synthetic=absent.csv"], "absent.csv"),
        (["--out=train.csv"], "is a file"),
        (["--header-row=top"], "--header-row is not valid"),
    ],
)
def test_mistakes_get_a_message(options, message, run, tables, tmp_path, capsys):
    assert run(tables, *options) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("headerless", [[0], [1], [2], [0, 2], [0, 1, 2]])
@pytest.mark.parametrize("options", [[], ["--author=who"]])
def test_a_first_row_that_may_be_data_is_never_quoted(headerless, options, run, capsys):
    def table(person, place):
        rows = [[person, "高血圧", "港区"], ["佐藤", "健康", "北区"], ["鈴木", "高血圧", "港区"]]
        if place in headerless:
            return pd.DataFrame(rows[1:], columns=rows[0])
        return pd.DataFrame(rows, columns=["name", "illness", "town"])

    assert run([table(*each) for each in [("猫田", 0), ("犬山", 1), ("猫田", 2)]], *options) == 1
    message = capsys.readouterr().err
    assert "column" in message
    assert not any(cell in message for cell in ("猫田", "犬山", "高血圧", "港区"))


@pytest.mark.slow
def test_fail_on_exits_with_3_after_writing(run, people, tmp_path):
    rng = np.random.default_rng(0)
    train, holdout, fresh = (people(600, rng) for _ in range(3))
    for synthetic, codes in [(train[:200], [3, 3]), (fresh[:50], [0, 3]), (fresh, [0, 0])]:
        tables = [train, holdout, synthetic]
        assert [run(tables, f"--fail-on={each}") for each in ("risk", "inconclusive")] == codes
        assert (tmp_path / "out/audit.html").exists()
    tables = [table.assign(note="") for table in (train, holdout, fresh)]
    assert run(tables, "--secret=note", "--fail-on=inconclusive") == 3


@pytest.mark.slow
def test_dataframes_are_audited_like_their_files(run, tables, tmp_path):
    assert run(tables) == 0
    typed = [
        table.astype({"age": int, "height": float, "sex": "category"}).set_axis([7] * len(table))
        for table in tables
    ]
    dptext.audit(train=typed[0], holdout="holdout.csv", synthetic=typed[2], out="frames")
    assert rows_of(tmp_path / "frames/audit.csv") == rows_of(tmp_path / "out/audit.csv")


@pytest.mark.slow
def test_semicolons_with_decimal_commas_are_read(run, tables, tmp_path):
    assert run(tables) == 0
    for name, table in zip(TABLES, tables, strict=True):
        table.astype({"height": float}).to_csv(f"{name}2.csv", sep=";", decimal=",", index=False)
    assert main(["audit", *(f"--{name}={name}2.csv" for name in TABLES), "--out=commas"]) == 0
    assert rows_of(tmp_path / "commas/audit.csv") == rows_of(tmp_path / "out/audit.csv")


@pytest.mark.slow
def test_the_layout_flags_apply_to_every_file(run, tables, tmp_path):
    assert run(tables) == 0
    for name, table in zip(TABLES, tables, strict=True):
        title = ",".join("abcdefgh") + "\n"
        (tmp_path / f"{name}2.csv").write_text(title + table.to_csv(index=False))
    files = [f"--{name}={name}2.csv" for name in TABLES]
    assert main(["audit", *files, "--out=titled", "--header-row=2"]) == 0
    assert rows_of(tmp_path / "titled/audit.csv") == rows_of(tmp_path / "out/audit.csv")


def test_a_table_without_rows_is_refused(run, tables, capsys):
    assert run([*tables[:2], tables[2][:0]]) == 1
    assert "synthetic" in capsys.readouterr().err


def test_an_input_is_never_overwritten(run, tables, tmp_path, capsys):
    tables[2].to_csv(tmp_path / "audit.csv", index=False)
    assert run(tables, "--synthetic=audit.csv", "--out=.") == 1
    assert "would be overwritten" in capsys.readouterr().err
    assert rows_of(tmp_path / "audit.csv")[0] == list(tables[2])


def test_hostile_names_stay_text_and_cells_stay_out(run, tables, tmp_path):
    script, formula, braces = "<script>alert(1)</script>", "=SUM(A1)\n@x", "{0}{{ 7*7 }}"
    ids = np.random.default_rng(1).choice(10**6, (2, 200))
    hostile = [
        table.rename(columns={"job": script}).assign(
            **{formula: [f"=HIDDEN({n})<img src=x>" for n in ids[side]], braces: "ab"[side]}
        )
        for table, side in zip(tables, (0, 1, 0), strict=True)
    ]
    hostile[2].to_csv(tmp_path / "<b>.csv", index=False)
    assert run(hostile, f"--secret={script}", "--synthetic=<b>.csv") == 0

    page = Page(tmp_path / "out/audit.html")
    assert not {"img", "b"} & set(page.tags)
    assert page.tags.count("script") == 1  # every page's own
    assert all(name in page.text for name in (script, formula, braces, "<b>.csv"))
    cells = [cell for row in rows_of(tmp_path / "out/audit.csv") for cell in row]
    assert any(formula in cell for cell in cells)
    assert not any(cell.startswith(("=", "@", "+")) for cell in cells)
    assert "HIDDEN" not in page.text + "".join(cells)


@pytest.mark.slow
def test_the_page_fits_screens_and_paper(run, tables, open_page):
    assert run(tables) == 0
    page = open_page(Path("out/audit.html").read_text(encoding="utf-8"))
    assert "Do not share" in page.inner_text("h1")
