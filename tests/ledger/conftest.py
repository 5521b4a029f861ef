import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from dptext._errors import DptextError
from dptext._ledger.commands import summary

DRIVER = Path(__file__).with_name("driver.py")
_driver = runpy.run_path(str(DRIVER))


class Desk:
    """A folder with a ledger and an output folder, and ways to release into it."""

    noisy_bundle = staticmethod(_driver["noisy_bundle"])
    REFUSED = _driver["REFUSED"]

    def __init__(self, folder):
        self.folder = folder
        self.ledger = folder / "books" / "ledger.json"
        self.out = folder / "out"

    def release(self, *args, **options):
        return _driver["release"](self.folder, *args, **options)

    def replay(self, *args, **options):
        outcome = self.release(*args, prepare=_never, **options)
        assert outcome.replayed
        return outcome

    def refuse(self, message, *args, **options):
        """Expect a refusal before the slow work starts."""
        with pytest.raises(DptextError, match=message):
            self.release(*args, prepare=_never, **options)

    def start(self, **options):
        command = [sys.executable, "-B", DRIVER, self.folder, json.dumps(options)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def run_together(self, *requests):
        processes = [self.start(**options) for options in requests]
        try:
            outputs = [process.communicate(timeout=300) for process in processes]
        finally:
            for process in processes:
                process.kill()
        return [
            subprocess.CompletedProcess(process.args, process.returncode, *output)
            for process, output in zip(processes, outputs, strict=True)
        ]

    def run(self, **options):
        return self.run_together(options)[0]

    def files(self, out="out"):
        return {path.name: path.read_bytes() for path in (self.folder / out).glob("*")}

    def archives(self):
        return sorted(self.ledger.parent.glob("ledger.json.bundles/*.zip"))

    def datasets(self):
        return summary(self.ledger)["datasets"]

    def spent(self):
        return [dataset["epsilon"] for dataset in self.datasets()]

    def states(self):
        return [each["state"] for dataset in self.datasets() for each in dataset["releases"]]


def _never():
    pytest.fail("prepare() was called")


@pytest.fixture
def run_forked():
    """Like `Desk.run`, in a forked process."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-B", DRIVER], **pipes) as server:

        def run(desk, **options):
            print(json.dumps([str(desk.folder), options]), file=server.stdin, flush=True)
            return subprocess.CompletedProcess(options, *json.loads(server.stdout.readline()))

        yield run


@pytest.fixture
def desk_at():
    return Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
