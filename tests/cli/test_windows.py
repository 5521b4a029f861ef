"""A simulation of Windows. The GitHub Actions file runs the real thing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FILE = "'口コミ 1.csv'"
RELEASE = f"release {FILE} --epsilon 5 --budget 10 --ledger 台帳/ledger.json --out 公開"
COMMANDS = [
    f"check {FILE} --language ja",
    f"plan {FILE} --epsilon 5 --parts counts --out 計画",
    RELEASE,
    RELEASE.replace("公開", "公開2"),
    f"{RELEASE} --parts counts",
    "report 公開 --out 報告",
    f"predict 公開2 {FILE}",
    "ledger --ledger 台帳/ledger.json",
]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="there is nothing to simulate")
def test_the_commands_keep_within_the_limits_of_windows(sample, tmp_path):
    sample.head(400).to_csv(tmp_path / "口コミ 1.csv", index=False)
    driver = Path(__file__).with_name("as_on_windows.py")
    done = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", driver, *COMMANDS],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp932"},
        capture_output=True,
    )
    said = done.stderr.decode("cp932")
    assert done.returncode == 0, said
    assert 'dptext release "口コミ 1.csv"'.encode("cp932") in done.stdout
    assert "\\u" not in said
    assert (tmp_path / "報告/report.ja.html").exists()
    assert not list(tmp_path.rglob("*.partial"))


@pytest.mark.slow
def test_a_character_that_cp932_lacks_does_not_stop_a_command(sample, tmp_path):
    sample.head(50).to_csv(tmp_path / "😀.csv", index=False)
    flags = ["--epsilon=5", "--parts=counts", "--dataset=d", "--out=plan"]
    command = [sys.executable, "-m", "dptext", "plan", "😀.csv", *flags]
    environment = os.environ | {"PYTHONIOENCODING": "cp932"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.startswith(b"dptext release"), done.stderr
