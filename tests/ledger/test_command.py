"""Budgets as a user meets them, through the real command."""

import json
import shutil
from pathlib import Path

import pytest

from dptext._cli.main import main

pytestmark = pytest.mark.slow

CONFIG = (
    "release: {mean: {column: stars, bounds: [0, 4]}, parts: [mean], ledger: books/ledger.json}"
)


def write_reviews(file, months):
    rows = [
        f"u{n},m{n % 20},c{n % 5},{month}月の部屋は広かった。,positive,{n % 5},2026-{month:02}-15"
        for month in months
        for n in range(30)
    ]
    Path(file).write_text(
        "\n".join(["user_id,member,company,text,label,stars,day", *rows]), "utf-8"
    )


@pytest.fixture
def release(desk, monkeypatch, capsys):
    monkeypatch.chdir(desk.folder)
    Path("mine.yaml").write_text(CONFIG)

    def run(flags, code=0):
        common = ["release", "--configfile=mine.yaml", "--tagger=dictionary", "--out=out"]
        assert main(common + flags.split()) == code, capsys.readouterr().err
        return capsys.readouterr().err

    return run


def label(desk):
    return json.loads(desk.files()["privacy.json"])


def test_a_second_author_column_is_refused(desk, release):
    write_reviews("a.csv", [1])
    release("a.csv --epsilon 1 --budget 5 --author-column user_id")
    assert "--author-column user_id" in release("a.csv --epsilon 1 --author-column company", 1)
    total = label(desk)["total_spent"]
    assert (desk.spent(), total["unit"], total["unit_column"]) == ([1], "author", "user_id")


def test_next_months_file_is_charged_to_the_configs_dataset(desk, release):
    shop = "\ndataset: shop\ndatasets: {shop: {path: jan.csv, author_column: member}}"
    Path("mine.yaml").write_text(CONFIG + shop)
    for file, month in (("jan.csv", 1), ("feb.csv", 2)):
        write_reviews(file, [month])
        said = release(f"{file} --epsilon 1 --budget 5")
        assert ("new budget" in said) == (month == 1)
    (dataset,) = desk.datasets()
    assert (dataset["names"], dataset["delta"]) == (["shop"], 2e-6)
    assert [each["unit_column"] for each in dataset["releases"]] == ["member"] * 2


def test_a_tilde_in_the_folder_is_the_home_folder(desk, release, monkeypatch):
    monkeypatch.setenv("HOME", str(desk.folder / "home"))
    write_reviews("a.csv", [1])
    release("a.csv --epsilon 1 --budget 1 --out=~/bundle")
    assert "privacy.json" in desk.files("home/bundle")


def test_a_period_replays_after_later_rows_arrive_and_is_never_drawn_twice(desk, release):
    series = "a.csv --epsilon 6 --ignore-author --series year --editions 12 --period-column day"
    write_reviews("a.csv", [1])
    release(f"{series} --edition 2026-01 --budget 6")
    january = desk.files()
    write_reviews("a.csv", [1, 2])
    release(f"{series} --edition 2026-02")
    assert (label(desk)["series"]["number"], label(desk)["total_spent"]["epsilon"]) == (2, 6)
    release(f"{series} --edition 2026-01")
    assert desk.files() == january
    write_reviews("a.csv", [1, 1, 2])
    assert "never drawn twice" in release(f"{series} --edition 2026-01", 1)
    assert "kind of period" in release(f"{series} --edition 2026-Q1", 1)


def test_a_ledger_without_columns_still_knows_the_files_authors(desk, release, checkout):
    shutil.copytree(checkout / "tests/released/aae05c6", "books")
    Path("mine.yaml").write_text("release: {parts: [counts], ledger: books/ledger.json}")
    assert "this very file" in release("books/reviews.csv --epsilon 1 --author-column rating", 1)
    release("books/reviews.csv --epsilon 1")
    total = label(desk)["total_spent"]
    assert (total["epsilon"], total["unit"], total["unit_column"]) == (38, "author", "user_id")
    assert (total["assumed_releases"], total["plain_epsilon"]) == (3, 37)


@pytest.mark.parametrize("months", [[1, 2], [1], [3]], ids=["a copy", "a subset", "other rows"])
def test_a_second_file_needs_to_be_told_whose_budget_it_has(desk, release, months):
    write_reviews("export.csv", [1, 2])
    write_reviews("export(1).csv", months)
    release("export.csv --epsilon 3 --budget 3")
    before = desk.ledger.read_bytes()
    assert "--dataset export" in release("export(1).csv --epsilon 2 --budget 3", 1)
    assert "does not fit" in release("export(1).csv --epsilon 2 --dataset export", 1)
    assert desk.ledger.read_bytes() == before


def test_check_shows_the_ledgers_refusal_and_writes_nothing(desk, release, capsys):
    write_reviews("a.csv", [1])
    write_reviews("b.csv", [2])
    check = ["check", "b.csv", "--configfile=mine.yaml", "--author-column=user_id"]
    main([*check, "--epsilon=1", "--budget=1"])
    assert not desk.ledger.parent.exists()
    release("a.csv --epsilon 1 --budget 1 --author-column user_id")
    before = desk.ledger.read_bytes()
    for flags, refusal in (([], "--dataset a"), (["--dataset=a", "--epsilon=1"], "does not fit")):
        main(check + flags)
        assert refusal in capsys.readouterr().err
    assert desk.ledger.read_bytes() == before


@pytest.mark.parametrize("flags", ["", "--parts counts", "--series s --editions 1 --edition a"])
def test_the_ledger_charges_the_noise_that_was_drawn(desk, release, flags):
    write_reviews("a.csv", [1])
    release(f"a.csv --epsilon 1 --budget 1 --author-column user_id {flags}")
    drawn, total = label(desk)["accounting"], label(desk)["total_spent"]
    assert total["rho"] * 0.999 < drawn["rho"] <= total["rho"]
    assert drawn["selection_delta"] <= total["selection_delta"]
