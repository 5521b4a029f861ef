"""Real processes that are killed, run out of disk, or race."""

import json
import signal
import subprocess
import sys
import zipfile

import pytest


def unpacked(archive):
    with zipfile.ZipFile(archive) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def assert_sound_and_recoverable(desk, total, earlier):
    """After a fault in a release of 0.5 that brings the dataset to `total`, its whole budget."""
    stored = [unpacked(archive) for archive in desk.archives()]
    new = [bundle for bundle in stored if bundle != earlier]
    assert len(new) <= 1
    if new:
        assert desk.spent() == [total]
    if desk.files() not in ({}, earlier):
        assert [desk.files()] == new
        assert set(desk.states()) == {"stored"}

    assert desk.release(0.5, budget=total).totals.epsilon == total
    assert set(desk.states()) == {"stored"}
    assert json.loads(desk.files()["privacy.json"])["epsilon"] == total
    assert new in ([], [desk.files()])
    assert not list(desk.folder.rglob("*.partial"))


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("replacing", [False, True], ids=["first", "replacing"])
def test_a_fault_at_every_step(tmp_path, desk_at, run_forked, fault, replacing):
    total = 0.6 if replacing else 0.5

    def fresh(name):
        desk = desk_at(tmp_path / name)
        desk.folder.mkdir()
        if replacing:
            desk.release(0.1, budget=total)
        return desk

    steps = json.loads(run_forked(fresh("rehearsal"), epsilon=0.5, budget=total).stdout)
    assert steps.count("write") == 5  # spend, archive, stored, and two files
    for at, step in enumerate(steps):
        if fault == "full" and step in ("draw", "unlink", "rmdir"):
            continue
        desk = fresh(str(at))
        earlier = desk.files()
        result = run_forked(desk, epsilon=0.5, budget=total, fault=fault, at=at)
        if fault == "kill":
            assert result.returncode == -signal.SIGKILL, (step, result.stderr)
        else:
            assert result.returncode == desk.REFUSED, (step, result.stderr)
            assert "No space left" in result.stderr
        assert_sound_and_recoverable(desk, total, earlier)


def test_each_stage_is_on_disk_before_the_next_begins(desk):
    steps = json.loads(desk.run().stdout)
    order = ", ".join(step for step in steps if step not in ("unlink", "mkdir", "rmdir"))
    ledger = "write, fsync file, replace .json, fsync folder"
    archive = "fsync folder, write, fsync file, replace .zip, fsync folder"
    delivery = "write, fsync file, write, fsync file, fsync folder, rename, fsync folder"
    assert order.endswith(f"{ledger}, draw, {archive}, {ledger}, {delivery}")


@pytest.mark.parametrize(("limit", "states"), [(100, []), (4000, ["unfinished"])])
def test_a_write_that_the_kernel_cuts_short(desk, limit, states):
    result = desk.run(epsilon=0.5, budget=0.5, file_limit=limit)
    assert result.returncode == desk.REFUSED, result.stderr
    assert desk.states() == states
    assert_sound_and_recoverable(desk, 0.5, {})


def test_racing_requests_cannot_overspend_even_through_a_symlink(desk):
    (desk.folder / "alias.json").symlink_to(desk.ledger)
    routes = ["alias.json", "books/ledger.json"] * 4
    results = desk.run_together(
        *(
            {"data": str(n), "out": f"out{n}", "ledger": route, "budget": 0.3, "peers": len(routes)}
            for n, route in enumerate(routes)
        )
    )
    assert sorted(result.returncode for result in results) == [0] * 3 + [desk.REFUSED] * 5
    labels = [json.loads(path.read_bytes()) for path in desk.folder.glob("out*/privacy.json")]
    assert sorted(label["epsilon"] for label in labels) == [0.1, 0.2, 0.3]
    assert desk.spent() == [0.3]
    assert (desk.folder / "alias.json").is_symlink()
    assert len(list(desk.folder.rglob("*.lock"))) == 1


def test_identical_racing_requests_share_one_spend_and_one_bundle(desk):
    outs = ["one", "two", "three"] * 2
    results = desk.run_together(*({"out": out, "budget": 0.1, "peers": len(outs)} for out in outs))
    assert [result.returncode for result in results] == [0] * len(outs)
    assert sum("draw" in json.loads(result.stdout) for result in results) == 1
    (archive,) = desk.archives()
    assert all(desk.files(out) == unpacked(archive) for out in outs)
    assert desk.spent() == [0.1]


def test_different_requests_racing_for_one_folder_do_not_mix(desk):
    results = desk.run_together(*({"data": data, "peers": 4} for data in "abcd"))
    assert [result.returncode for result in results] == [0] * 4
    assert desk.files() in [unpacked(archive) for archive in desk.archives()]
    assert desk.spent() == [0.4]


def test_the_ledger_loads_no_heavy_library():
    code = (
        "import sys, dptext._ledger.transaction, dptext._ledger.commands;"
        "print(*{'numpy', 'pandas', 'pydantic'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b""
