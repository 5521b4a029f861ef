import errno
import json
import os
import shutil
import stat
import zipfile
from pathlib import Path

import pytest

from dptext._errors import DptextError
from dptext._ledger.commands import default_ledger, describe, merge, set_budget, summary

DAMAGE = {
    "emptied": lambda raw: b"",
    "truncated": lambda raw: raw[: len(raw) // 2],
    "zeroed": lambda raw: bytes(len(raw)),
    "not text": lambda raw: b"\xff\xfe\xfd" + raw,
    "empty object": lambda raw: b"{}",
    "list": lambda raw: b"[]",
    "smaller spend": lambda raw: raw.replace(b'"epsilon": "0.1"', b'"epsilon": "0.01"'),
    "larger budget": lambda raw: raw.replace(b'"budget": "1"', b'"budget": "9"'),
    "no events": lambda raw: json.dumps(json.loads(raw) | {"events": []}).encode(),
    "added key": lambda raw: json.dumps(json.loads(raw) | {"budget": 9}).encode(),
    "version 0": lambda raw: raw.replace(b'"version": 3', b'"version": 0'),
    "newer": lambda raw: raw.replace(b'"version": 3', b'"version": 4'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_ledger_is_refused_and_left_alone(desk, damage):
    desk.release()
    damaged = DAMAGE[damage](desk.ledger.read_bytes())
    desk.ledger.write_bytes(damaged)
    advice = "Upgrade dptext" if damage == "newer" else "damaged.*backup"
    desk.refuse(advice)
    desk.refuse(advice, name="other", data="b")
    with pytest.raises(DptextError, match=advice):
        describe(desk.ledger)
    with pytest.raises(DptextError, match=advice):
        set_budget(desk.ledger, "hotel", 2, None)
    assert desk.ledger.read_bytes() == damaged


def test_a_deleted_ledger_is_noticed_while_its_bundles_remain(desk):
    desk.release()
    desk.ledger.unlink()
    desk.refuse("is missing, but its bundles remain", out="new")
    assert not desk.ledger.exists()


def test_an_old_copy_of_the_ledger_is_noticed(desk):
    desk.release(0.1)
    old = desk.ledger.read_bytes()
    desk.release(0.9)
    desk.ledger.write_bytes(old)
    desk.refuse("out of date", 0.5, out="new")


def test_a_folder_is_not_a_ledger(desk):
    desk.ledger.mkdir(parents=True)
    desk.refuse("must be a file")
    assert list(desk.ledger.parent.iterdir()) == [desk.ledger]


def _repack(archive):
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("privacy.json", "{}")


@pytest.mark.parametrize("harm", [Path.unlink, _repack, lambda path: path.write_bytes(b"PK")])
def test_a_lost_bundle_is_refused_not_redrawn(desk, harm):
    desk.release()
    harm(desk.archives()[0])
    desk.refuse("missing, unreadable or altered", out="new")
    assert "lost: " in describe(desk.ledger)
    assert desk.release(0.2, out="new").totals.releases == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_everything_the_ledger_keeps_is_private(desk):
    previous = os.umask(0)
    try:
        desk.release()
    finally:
        os.umask(previous)
    kept = [desk.ledger.parent, *desk.ledger.parent.rglob("*")]
    assert sorted(stat.S_IMODE(path.stat().st_mode) for path in kept) == [0o600] * 3 + [0o700] * 2


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_a_file_system_without_locks_is_refused(desk, monkeypatch, code):
    fcntl = pytest.importorskip("fcntl")

    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", flock)
    desk.refuse("Cannot lock")
    assert not desk.ledger.exists()


def test_a_format_1_ledger_opens_replays_and_goes_on(desk):
    # Never regenerate this fixture: it stands for the ledgers that users already have.
    shutil.copytree(Path(__file__).with_name("format1"), desk.ledger.parent)
    assert desk.states() == ["stored", "failed", "unfinished"]
    settings = {"unit": "author", "labels": ["良", "悪"], "bounds": [1.0, 5.0]}
    totals = desk.replay(0.1, name="宿", settings=settings, budget=None).totals
    assert desk.files() == {"privacy.json": b'{"epsilon": 0.1}\n', "top_words.csv": b"label,word\n"}
    assert (totals.epsilon, totals.delta, totals.budget) == (0.6, 3e-6, 2)
    assert json.loads(desk.ledger.read_bytes())["version"] == 1
    assert desk.release(0.3, budget=None).resumed
    # A dptext that knows only format 1 would miscount what may follow, and refuses this.
    assert json.loads(desk.ledger.read_bytes())["version"] == 3
    assert desk.datasets()[0]["epsilon_remaining"] == 1.4
    assert desk.release(1.4, name="宿", data="new", budget=None).totals.epsilon == 2


def test_a_format_2_ledger_opens_replays_and_goes_on(desk):
    # Never regenerate this one either.
    shutil.copytree(Path(__file__).with_name("format2"), desk.ledger.parent)
    assert (desk.spent(), desk.states()) == ([1, 1], ["stored", "unfinished", "failed", "stored"])
    desk.replay(**desk.period("2026-05"), name="shop")
    assert desk.files()["privacy.json"] == b'{"edition": 2}\n'
    desk.refuse("failed on", **desk.period("2026-04"), name="shop")
    desk.refuse("No total per author", name="宿", unit_column="company")
    assert desk.release(**desk.edition("夏"), name="宿").resumed
    totals = desk.release(**desk.edition("秋", unit_column="会員番号"), name="宿").totals
    assert (totals.epsilon, totals.unit, desk.label()["edition_number"]) == (1, "author", 3)


def test_looking_creates_nothing(desk):
    assert "Nothing has been spent" in describe(desk.ledger)
    with pytest.raises(DptextError, match="no dataset 'hotel'"):
        set_budget(desk.ledger, "hotel", 1, None)
    assert not list(desk.folder.iterdir())


def test_the_description_shows_balances_releases_and_changes(desk):
    desk.release(0.1)
    merge(desk.ledger, "hotel", "宿")
    desk.release(0.2, name="宿", settings={"unit": "review"})
    assert "next release can have ε = 1.9" in set_budget(desk.ledger, "宿", 2, None)
    shown = " ".join(describe(desk.ledger).split())
    for part in (
        "Dataset: hotel, 宿",
        "of 2, and δ = 3e-06 of 1e-05. The next release can have ε = 1.9",
        "guess about one review is right at most 51.7% of",
        "'hotel' and '宿' were declared one dataset",
        "0.1 1e-06 author unknown - stored",
        "0.2 1e-06 review - - stored",
        "budget set to ε = 2, δ = 1e-05",
        "totals are per review",
    ):
        assert part in shown
    assert json.loads(json.dumps(summary(desk.ledger))) == summary(desk.ledger)


def test_a_merge_that_reveals_an_overspend_is_shown(desk):
    desk.release(0.8)
    desk.release(0.8, name="other", data="b")
    merge(desk.ledger, "hotel", "other")
    desk.replay(0.8, data="b")
    desk.refuse("does not fit", 0.001)
    assert "Over budget" in describe(desk.ledger)


def test_a_budget_can_fall_to_what_is_spent_but_no_lower(desk):
    desk.release(0.1)
    desk.release(0.2)
    for budgets in [(0.22, None), (None, 1e-6), (float("nan"), None), (1, 1)]:
        with pytest.raises(DptextError):
            set_budget(desk.ledger, "hotel", *budgets)
    set_budget(desk.ledger, "hotel", desk.spent()[0], None)
    set_budget(desk.ledger, "hotel", None, 2e-6)
    (dataset,) = desk.datasets()
    assert (dataset["epsilon_remaining"], dataset["delta_remaining"]) == (0, 0)
    assert len(dataset["budget_changes"]) == 2


def test_the_default_ledger_follows_the_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("DPTEXT_LEDGER", str(tmp_path / "mine.json"))
    assert default_ledger() == tmp_path / "mine.json"
    monkeypatch.setenv("DPTEXT_LEDGER", "")
    assert default_ledger().parts[-2:] == ("dptext", "ledger.json")
