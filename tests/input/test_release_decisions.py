"""Open decisions, as each command meets them."""

import datetime as dt
import json
import shlex

import pytest

import dptext
from dptext._cli.main import main
from dptext._errors import DptextError
from dptext._parts import PARTS

LONG = "通院のたびに泊まりますが、送迎の車がいつも来なくて困っています。"
FLAGS = ["--ignore-author", "--copies once", "--out-of-bounds skip"]


@pytest.fixture
def release(tmp_path):
    def run(source, out="bundle", **flags):
        where = {"ledger": tmp_path / "ledger.json", "out": tmp_path / out, "dataset": "inn"}
        return dptext.release(source, parts="mean", mean="点=1..5", epsilon=1, **where, **flags)

    return run


@pytest.fixture
def undecided(files):
    return files.csv([["text", "label", "点", "カード"], *[[LONG, 1, 99, 7]] * 5, ["宿", -1, 3, 8]])


def test_a_release_names_every_flag_at_once_and_spends_nothing(undecided, release, tmp_path):
    with pytest.raises(DptextError) as refusal:
        release(undecided, budget=1)
    assert all(flag in str(refusal.value) for flag in FLAGS)
    assert not (tmp_path / "ledger.json").exists() and not (tmp_path / "bundle").exists()
    release(undecided, budget=1, ignore_author=True, copies="once", out_of_bounds="skip")
    assert json.loads((tmp_path / "bundle/privacy.json").read_bytes())["unit"] == "review"


def test_the_ledgers_refusal_is_told_with_them(undecided, release):
    with pytest.raises(DptextError, match=r"(?s)--ignore-author.*--budget"):
        release(undecided)


def test_a_paid_request_replays_without_the_decisions(undecided, release):
    paid = release(undecided, budget=1, ignore_author=True, copies="keep", out_of_bounds="clip")
    assert release(undecided, "again") == paid


def test_check_shows_them_all(undecided, capsys):
    assert main(["check", str(undecided), "--mean", "点=1..5"]) == 0
    shown = capsys.readouterr().err
    assert "A release would be refused" in shown and all(flag in shown for flag in FLAGS)


def test_check_fails_for_a_file_that_is_misread(files, capsys):
    path = files.raw('text,x\n"良い宿,a\n狭い宿,b\n32",c\n')
    assert main(["check", str(path), "--no-labels"]) == 1
    shown = capsys.readouterr().err
    assert "--quoting" in shown and "--author-column" in shown


def test_a_plan_is_refused_as_its_release_would_be(undecided, tmp_path):
    with pytest.raises(DptextError, match="--ignore-author"):
        dptext.plan(undecided, out=tmp_path, parts="mean", mean="点=1..5")


def test_the_command_of_a_plan_that_drops_a_column_is_not_refused(
    files, tmp_path, capsys, monkeypatch
):
    rows = [["部屋が広い", 1, "1"], ["風呂が汚い", -1, "2"]] * 300
    path = files.csv([["text", "label", "店"], *rows])
    flags = {"aspects": "hotel", "parts": "aspects,groups", "by": {"店": range(1, 6)}}
    monkeypatch.setattr(type(PARTS["groups"]), "is_worth_its_share", lambda *_: False)
    command = dptext.plan(path, out=tmp_path, epsilon=3, **flags).attrs["command"]
    assert "--by" not in command
    assert main(["check", *shlex.split(command.partition(" --out ")[0])[2:]]) == 0
    assert "A release would be refused" not in capsys.readouterr().err


def test_a_period_that_has_not_ended_is_refused(files, release):
    path = files.csv([["text", "label", "点", "日"], ["良い宿", 1, 3, "2020-01-01"]])
    series = {"series": "years", "editions": 2, "period_column": "日", "budget": 1}
    next_year = dt.date.today().year + 1
    with pytest.raises(DptextError, match=f"has not ended.* from {next_year + 1}-01-01"):
        release(path, edition=str(next_year), **series)
    assert release(path, edition="2020", **series)["unit"] == "review"


def test_another_time_zone_is_another_request(files, release):
    times = ["2020-03-31T16:00:00Z", "2020-04-01T01:00:00Z"]
    path = files.csv([["text", "label", "点", "日"], *(["良い宿", 1, 3, time] for time in times)])
    april = {"period_column": "日", "edition": "2020-04", "budget": 9}
    release(path, time_zone="UTC", **april)
    assert release(path, "again", **april)["total_spent"]["epsilon"] > 1


def test_groups_that_match_no_row_are_refused(files, tmp_path):
    path = files.csv([["text", "label", "店"], ["良い宿", 1, "渋谷店"]])
    where = {"ledger": tmp_path / "ledger.json", "out": tmp_path / "bundle"}
    with pytest.raises(DptextError, match="no row is in any listed group"):
        dptext.release(path, by={"店": ["渋谷"]}, parts="groups", epsilon=1, budget=1, **where)
