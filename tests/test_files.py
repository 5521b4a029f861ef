import os
import stat
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import dptext
from dptext._errors import DptextError
from dptext._files import atomic, make_secret_folder, refuse_bundle, write_text
from dptext._tables import write_csv, write_parquet

STORED = sorted(Path(__file__).parent.glob("released/*/ledger.json.bundles/*.zip"))
TABLE = pd.DataFrame({"text": ["部屋が広い", "朝食がおいしい"] * 30, "age": range(60)})


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.fixture
def bundle(tmp_path):
    zipfile.ZipFile(STORED[0]).extractall(tmp_path / "bundle")
    return tmp_path / "bundle"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def audit(out):
    dptext.audit(train=TABLE[::2], holdout=TABLE[1::2], synthetic=TABLE[:9], out=out)


def plan(out):
    dptext.plan(TABLE[["text"]], out=out, epsilon=3, no_labels=True, parts="counts")


def test_a_secret_file_is_closed_before_anything_is_written(tmp_path):
    with atomic(tmp_path / "results/private/rows.csv", secret=True) as scratch:
        assert (mode(scratch), scratch.stat().st_size) == (0o600, 0)
        assert mode(scratch.parent) == 0o700
    assert mode(tmp_path / "results") == 0o777


@pytest.mark.parametrize("write", [write_csv, write_parquet])
def test_a_secret_table_replaces_an_open_file_and_leaves_its_folder_alone(tmp_path, write):
    path = tmp_path / "shared/table"
    write_text(path, "open to all")
    assert mode(path) == 0o666
    write(path, TABLE, secret=True)
    assert (mode(path), mode(path.parent)) == (0o600, 0o777)


def test_a_folder_that_exists_can_be_closed(tmp_path):
    (tmp_path / "private").mkdir()
    make_secret_folder(tmp_path / "private")
    assert mode(tmp_path / "private") == 0o700


def test_bundles_of_every_released_format_are_refused(tmp_path):
    assert len(STORED) >= 8
    for stored in STORED:
        zipfile.ZipFile(stored).extractall(tmp_path / stored.stem)
        with pytest.raises(DptextError, match="into the bundle"):
            refuse_bundle(tmp_path / stored.stem)


def test_every_way_into_a_bundle_is_refused(tmp_path, bundle, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "way_in").symlink_to(bundle / "not_yet")
    (bundle / "way_out").symlink_to(tmp_path / "elsewhere")
    monkeypatch.chdir(bundle)
    for out in [".", "a/b", "../elsewhere/../bundle/a", tmp_path / "way_in/a", "way_out/a"]:
        with pytest.raises(DptextError, match="into the bundle"):
            refuse_bundle(out)
    for out in ["..", "../elsewhere", tmp_path / "bundle2"]:
        refuse_bundle(out)


@pytest.mark.parametrize("command", [audit, plan])
def test_a_command_keeps_its_secret_files_closed_and_out_of_bundles(tmp_path, bundle, command):
    with pytest.raises(DptextError, match="into the bundle"):
        command(bundle / "inner")
    assert not (bundle / "inner").exists()
    command(tmp_path / "out")
    assert mode(tmp_path / "out") == 0o700
    assert {mode(file) for file in (tmp_path / "out").iterdir()} == {0o600}


def test_a_release_leaves_only_its_bundle_open_and_keeps_secrets_and_bundles_apart(tmp_path):
    def release(out, ledger="kept/ledger.json"):
        flags = {"no_labels": True, "parts": "counts", "dataset": "reviews", "budget": 6}
        dptext.release(
            TABLE[["text"]], epsilon=3, out=tmp_path / out, ledger=tmp_path / ledger, **flags
        )

    release("bundle")
    kept = [tmp_path / "kept", *(tmp_path / "kept").rglob("*")]
    assert {mode(path) for path in kept} == {0o600, 0o700}
    assert mode(tmp_path / "bundle") == 0o777
    assert {mode(file) for file in (tmp_path / "bundle").iterdir()} == {0o666}

    with pytest.raises(DptextError, match="into the bundle"):
        release("another", ledger="bundle/ledger.json")
    assert not list((tmp_path / "bundle").glob("ledger*"))
    write_text(tmp_path / "audit/audit.csv", "true values", secret=True)
    with pytest.raises(DptextError, match="holds audit"):
        release("audit")
