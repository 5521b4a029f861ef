"""The Snakefile under plain Snakemake."""

import json
import subprocess
import sys

import pytest
import yaml

from dptext._tables import read_csv

pytestmark = pytest.mark.slow


@pytest.fixture
def snakemake(checkout, tmp_path):
    def run(*configs, targets=(), ok=True):
        paths = [tmp_path / f"{number}.yaml" for number in range(len(configs))]
        for path, text in zip(paths, configs, strict=True):
            path.write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "snakemake", *targets, "-s", checkout / "Snakefile", "-j2"]
        result = subprocess.run(
            [*command, "--configfile", *paths],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            umask=0o022,
        )
        assert (result.returncode == 0) == ok, result.stderr[-4000:]
        return result.stdout + result.stderr

    return run


def test_label_mappings_of_two_config_files_do_not_mix(snakemake, tmp_path):
    first, second = ({"1": "low", "2": "high"}, {"4": "poor", "5": "fine"})
    configs = [yaml.safe_dump({"datasets": {"sample": {"labels": m}}}) for m in (first, second)]
    snakemake(*configs, targets=["results/sample/study/provenance.json"])
    record = json.loads((tmp_path / "results/sample/study/provenance.json").read_bytes())
    assert record["config"]["datasets"]["sample"]["labels"] == second


def test_a_key_given_twice_is_refused(snakemake):
    assert "`release` twice" in snakemake("release: {ledger: a}\nrelease: {top_k: 3}\n", ok=False)


def test_the_default_target_builds_an_example_and_touches_no_ledger(
    snakemake, tmp_path, small_config, monkeypatch
):
    monkeypatch.setenv("DPTEXT_LEDGER", str(tmp_path / "ledgers/default.json"))
    config = yaml.safe_dump(small_config | {"release": {"ledger": "ledgers/own.json"}})
    planned = snakemake(config, targets=["--dry-run"])
    assert "rule example:" in planned and "rule bundle:" not in planned
    snakemake(config, targets=["results/sample/example/report.html"])
    example = tmp_path / "results/sample/example"
    assert json.loads((example / "privacy.json").read_bytes())["example"]
    assert set(read_csv(example / "groups.csv")["by"]) == {"店舗", "投稿日"}
    assert "池袋" in (example / "report.ja.html").read_text("utf-8")
    assert {path.stat().st_mode & 0o777 for path in (example, example.parent)} == {0o755}
    assert {path.stat().st_mode & 0o777 for path in example.iterdir()} == {0o644}
    assert example.with_name("private").stat().st_mode & 0o777 == 0o700
    assert not (tmp_path / "ledgers").exists()
