"""The real `dptext release`, in processes that are killed, run out of disk, or race."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="the driver forks")]

REFUSED = 1
PLAIN = "--epsilon 0.5"
SERIES = "--epsilon 0.5 --series monthly --editions 2 --edition"


class Ending(NamedTuple):
    code: int
    steps: list[str]
    said: str


@pytest.fixture(scope="module")
def run_together(tmp_path_factory):
    home = tmp_path_factory.mktemp("driver")
    rows = [f"u{n},部屋が広かった。,{('positive', 'negative')[n % 2]},{n % 5}" for n in range(40)]
    (home / "hotel.csv").write_text("\n".join(["user_id,text,label,stars", *rows]), "utf-8")
    (home / "mean.yaml").write_text("release: {mean: {column: stars, bounds: [0, 4]}}")
    common = ["release", str(home / "hotel.csv"), "--configfile", str(home / "mean.yaml")]
    common += ["--tagger=dictionary", "--parts=mean", "--ledger=books/ledger.json", "--out=out"]
    warm_up = [*common, "--epsilon=1", "--budget=1"]
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("driver.py"), *warm_up],
        cwd=home,
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as driver:

        def run(desk, *requests, **faults):
            jobs = [
                {"folder": str(desk.folder), "arguments": common + flags.split(), **faults}
                for flags in requests
            ]
            print(json.dumps(jobs), file=driver.stdin, flush=True)
            return [Ending(*ending) for ending in json.loads(driver.stdout.readline())]

        yield run


@pytest.fixture
def run(run_together):
    return lambda desk, flags, **faults: run_together(desk, flags, **faults)[0]


def unpacked(archive):
    with zipfile.ZipFile(archive) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def total_on_label(files):
    return json.loads(files["privacy.json"])["total_spent"]["epsilon"]


def assert_sound_and_recoverable(desk, run, flags, total, earlier):
    """After a fault in a request that brings the dataset to `total`, its whole budget."""
    new = [bundle for bundle in map(unpacked, desk.archives()) if bundle != earlier]
    assert len(new) <= 1
    if new:
        assert desk.spent() == [total]
    if desk.files() not in ({}, earlier):
        assert [desk.files()] == new
        assert set(desk.states()) == {"stored"}

    repeat = run(desk, flags)
    assert repeat.code == 0, repeat.said
    assert ("draw" in repeat.steps) == (not new)
    assert (desk.spent(), total_on_label(desk.files())) == ([total], total)
    assert desk.states() == ["stored"] * (1 + bool(earlier))
    assert new in ([], [desk.files()])
    assert not list(desk.folder.rglob("*.partial"))


def assert_the_message_is_true(desk, said, earlier):
    recorded = len(desk.states()) > bool(earlier)
    assert ("ε = 0.5, δ = 1e-06 is spent" in said) == recorded, said
    for archive in desk.archives():
        assert (str(archive) in said) == (unpacked(archive) != earlier), said


def worth_a_fault(steps, fault):
    """The positions of all steps, less those that only repeat the two steps before them."""
    for at, step in enumerate(steps):
        repeats = at >= 2 and steps[at - 2 : at + 1] == steps[at : at + 3]
        if not repeats and not (fault == "full" and step in ("draw", "unlink", "rmdir")):
            yield at


@pytest.mark.parametrize(
    ("fault", "before", "request_", "total"),
    [
        ("kill", "--epsilon 0.1", PLAIN, 0.5128),
        ("kill", None, f"{SERIES} one", 0.5),
        ("full", None, PLAIN, 0.5),
        ("full", f"{SERIES} one", f"{SERIES} two", 0.5),
    ],
    ids=["kill-replacing", "kill-first_edition", "full-first", "full-last_edition"],
)
def test_a_fault_at_every_step(tmp_path, desk_at, run, fault, before, request_, total):
    flags, start = f"{request_} --budget {total}", desk_at(tmp_path / "start")
    start.folder.mkdir()
    if before:
        assert run(start, f"{before} --budget {total}").code == 0
    earlier = start.files()

    def fresh(name):
        return desk_at(shutil.copytree(start.folder, tmp_path / name))

    steps = run(fresh("rehearsal"), flags).steps
    assert {"draw", "replace .json", "replace .zip", "rename"} <= set(steps)
    for at in worth_a_fault(steps, fault):
        desk = fresh(str(at))
        ending = run(desk, flags, fault=fault, at=at)
        if fault == "kill":
            assert ending.code == -signal.SIGKILL, (steps[at], ending.said)
        else:
            assert (ending.code, "No space left" in ending.said) == (REFUSED, True), ending.said
            assert_the_message_is_true(desk, ending.said, earlier)
        assert_sound_and_recoverable(desk, run, flags, total, earlier)


def test_each_stage_is_on_disk_before_the_next_begins(desk, run):
    steps = run(desk, f"{PLAIN} --budget 1").steps
    order = ", ".join(step for step in steps if step not in ("unlink", "mkdir", "rmdir"))
    ledger = "write, fsync file, replace .json, fsync folder"
    archive = "fsync folder, write, fsync file, replace .zip, fsync folder"
    delivery = "(write, fsync file, )+fsync folder, rename, fsync folder"
    assert re.fullmatch(f"(fsync folder, )*{ledger}, draw, {archive}, {ledger}, {delivery}", order)


@pytest.mark.parametrize(("limit", "states"), [(100, []), (8000, ["unfinished"])])
def test_a_write_that_the_kernel_cuts_short(desk, run, limit, states):
    flags = f"{PLAIN} --budget 0.5"
    ending = run(desk, flags, file_limit=limit)
    assert (ending.code, desk.states()) == (REFUSED, states), ending.said
    assert_the_message_is_true(desk, ending.said, {})
    assert_sound_and_recoverable(desk, run, flags, 0.5, {})


def test_racing_requests_cannot_overspend_even_through_a_symlink(desk, run_together):
    (desk.folder / "alias.json").symlink_to(desk.ledger)
    endings = run_together(
        desk,
        *(
            f"--epsilon 0.1 --budget 0.18 --edition {n} --out out{n} --ledger {route}"
            for n, route in enumerate(["alias.json", "books/ledger.json"] * 3)
        ),
    )
    assert sorted(ending.code for ending in endings) == [0] * 3 + [REFUSED] * 3
    assert all(("draw" in ending.steps) == (ending.code == 0) for ending in endings)
    totals = [total_on_label(desk.files(out)) for out in desk.folder.glob("out*")]
    assert (len(set(totals)), [max(totals)]) == (3, desk.spent())
    assert (desk.folder / "alias.json").is_symlink()
    assert len(list(desk.folder.rglob("*.lock"))) == 1


def test_racing_editions_pay_once_and_fill_no_more_places_than_there_are(desk, run_together):
    endings = run_together(desk, *(f"{SERIES} {n} --budget 9 --out out{n}" for n in range(4)))
    assert sorted(ending.code for ending in endings) == [0, 0, REFUSED, REFUSED]
    labels = [json.loads(path.read_bytes()) for path in desk.folder.glob("out*/privacy.json")]
    assert sorted(label["series"]["number"] for label in labels) == [1, 2]
    assert desk.spent() == [0.5]


@pytest.mark.parametrize("request_", [PLAIN, f"{SERIES} one"], ids=["plain", "edition"])
def test_identical_racing_requests_share_one_spend_and_one_bundle(desk, run_together, request_):
    outs = ["one", "two"] * 2
    endings = run_together(desk, *(f"{request_} --budget 0.5 --out {out}" for out in outs))
    assert [ending.code for ending in endings] == [0] * len(outs)
    assert sum("draw" in ending.steps for ending in endings) == 1
    (archive,) = desk.archives()
    assert all(desk.files(out) == unpacked(archive) for out in outs)
    assert desk.spent() == [0.5]


def test_different_requests_racing_for_one_folder_do_not_mix(desk, run_together):
    endings = run_together(desk, *(f"--epsilon 0.1 --budget 1 --edition {n}" for n in range(3)))
    assert [ending.code for ending in endings] == [0] * 3
    assert desk.files() in [unpacked(archive) for archive in desk.archives()]
    assert desk.states() == ["stored"] * 3
