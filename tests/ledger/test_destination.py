import os
import shutil
import stat
import tempfile
import time
from pathlib import Path

import pytest

from dptext._errors import DptextError


@pytest.mark.parametrize("out", ["out", "deep/er/out", "x" * 255])
def test_the_folder_holds_exactly_the_latest_bundle(desk, out):
    desk.release(0.1, out=out, prepare=lambda: lambda *_: {"privacy.json": b"1", "old.csv": b"1"})
    (desk.folder / out / ".DS_Store").touch()
    desk.release(0.2, out=out)
    assert set(desk.files(out)) == {"privacy.json", "top_words.csv"}
    assert not list(desk.folder.rglob("*.partial"))


def test_an_empty_folder_keeps_its_permissions(desk):
    desk.out.mkdir()
    desk.out.chmod(0o750)
    desk.release()
    assert stat.S_IMODE(desk.out.stat().st_mode) == 0o750


@pytest.mark.parametrize("name", ["privacy.json", "top_words.csv"])
def test_a_replay_restores_a_deleted_file(desk, name):
    desk.release()
    whole = desk.files()
    (desk.out / name).unlink()
    desk.replay()
    assert desk.files() == whole


def _link_in_place_of_a_file(desk):
    moved = (desk.out / "top_words.csv").rename(desk.folder / "moved.csv")
    (desk.out / "top_words.csv").symlink_to(moved)


@pytest.mark.parametrize(
    "change",
    [
        lambda desk: (desk.out / "notes.txt").write_text("mine"),
        lambda desk: (desk.out / ".git").mkdir(),
        lambda desk: (desk.out / "top_words.csv").write_text("edited"),
        lambda desk: desk.archives()[0].unlink(),
        _link_in_place_of_a_file,
    ],
    ids=["extra file", "subfolder", "edited", "only copy", "symlink"],
)
def test_nothing_of_the_users_is_replaced(desk, change):
    desk.release(0.1)
    change(desk)
    before = {path: path.lstat().st_ino for path in desk.out.iterdir()}
    desk.refuse("would lose it", 0.2)
    assert {path: path.lstat().st_ino for path in desk.out.iterdir()} == before
    assert desk.spent() == [0.1]


def test_another_ledgers_bundle_is_not_replaced(desk):
    desk.release(ledger="other.json")
    desk.refuse("would lose it")


@pytest.mark.parametrize(("stage", "spent"), [("prepare", []), ("draw", [0.1])])
def test_a_file_that_arrives_during_the_work_survives(desk, stage, spent):
    def arrive(now):
        if now == stage:
            desk.out.mkdir()
            (desk.out / "notes.txt").write_bytes(b"mine")

    def draw(totals, number):
        arrive("draw")
        return desk.noisy_bundle(totals, number)

    with pytest.raises(DptextError, match="would lose it"):
        desk.release(prepare=lambda: arrive("prepare") or draw)
    assert (desk.files(), desk.spent()) == ({"notes.txt": b"mine"}, spent)
    assert desk.release(out="elsewhere").totals.epsilon == 0.1


@pytest.mark.parametrize("out", ["file", "file/out", "loop", "x" * 300])
def test_an_impossible_folder_is_refused_before_spending(desk, out):
    (desk.folder / "file").touch()
    (desk.folder / "loop").symlink_to("loop")
    desk.refuse("Cannot write to", out=out)
    assert not desk.ledger.exists()


@pytest.mark.parametrize("out", ["closed", "closed/out"])
def test_a_read_only_folder_is_refused_before_spending(desk_at, out):
    # Root may write anywhere, so the release runs as a user who cannot enter pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        desk = desk_at(Path(folder))
        desk.folder.chmod(0o777)
        (desk.folder / "closed").mkdir(0o555)
        root = os.geteuid() == 0
        if root:
            os.setresuid(65534, 65534, 0)
        try:
            desk.refuse(f"{out}: Permission denied", out=out)
        finally:
            if root:
                os.setresuid(0, 0, 0)
        assert not desk.ledger.exists()


@pytest.mark.parametrize(
    "out", [".", "books", "alias", "books/ledger.json", "books/ledger.json.bundles/out"]
)
def test_the_folder_and_the_ledger_may_not_overlap(desk, out):
    (desk.folder / "alias").symlink_to("books")
    desk.refuse("overlaps the ledger", out=out)
    assert not desk.ledger.parent.exists()


def test_the_current_folder_is_not_pulled_from_under_the_shell(desk, desk_at, monkeypatch):
    desk.out.mkdir()
    monkeypatch.chdir(desk.out)
    here = desk_at(Path())
    here.refuse("Name a folder inside it", out=".", ledger=desk.ledger)
    here.release(out="release", ledger=desk.ledger)
    assert "privacy.json" in desk.files("out/release")


def test_a_symlink_stays_and_its_target_is_filled(desk):
    desk.out.symlink_to("real")
    for epsilon in (0.1, 0.2):
        desk.release(epsilon)
        assert desk.out.is_symlink()
        assert "privacy.json" in desk.files("real")


def test_file_times_do_not_tell_how_long_the_work_took(desk, monkeypatch):
    clock = [1_700_000_000.5]
    monkeypatch.setattr(time, "time", lambda: clock[0])

    def prepare():
        clock[0] += 321
        return desk.noisy_bundle

    desk.release(prepare=prepare)
    assert {path.stat().st_mtime for path in [desk.out, *desk.out.iterdir()]} == {1_700_000_000}


def test_deleting_the_results_does_not_touch_the_ledger(desk):
    desk.release(out="results/hotel/release")
    shutil.rmtree(desk.folder / "results")
    assert desk.replay(out="results/hotel/release").totals.epsilon == 0.1


def test_a_folder_is_replaced_where_path_cannot_tell_a_mount_point(desk, monkeypatch):
    def as_on_windows(path):
        raise NotImplementedError

    monkeypatch.setattr("pathlib.Path.is_mount", as_on_windows)
    desk.release()
    (desk.out / "desktop.ini").touch()
    desk.release(0.2)
    assert desk.label()["releases"] == 2
