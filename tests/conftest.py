import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "dptext",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("dptext")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def jalan_dir():
    folder = Path(os.environ.get("DPTEXT_JALAN_DIR") or ROOT.parent / "shared" / "jrte")
    if not (folder / "pn.tsv").exists():
        pytest.skip("no local copy of the Jalan corpus; set DPTEXT_JALAN_DIR")
    return folder
