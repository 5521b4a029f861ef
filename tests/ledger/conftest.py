import json
import uuid
from dataclasses import asdict

import pytest

from dptext._errors import DptextError
from dptext._ledger.commands import summary
from dptext._ledger.request import Request, Series
from dptext._ledger.transaction import publish
from dptext._progress import log


class Desk:
    """A folder with a ledger and an output folder, and ways to put a stand-in bundle there."""

    def __init__(self, folder):
        self.folder = folder
        self.ledger = folder / "books" / "ledger.json"
        self.out = folder / "out"

    @staticmethod
    def noisy_bundle(totals, number):
        """Every file carries the same fresh noise, so a mix of two bundles shows."""
        noise = uuid.uuid4().hex
        label = {"noise": noise, "edition_number": number, **asdict(totals)}
        return {"privacy.json": json.dumps(label).encode(), "top_words.csv": noise.encode()}

    def release(self, epsilon=0.1, *, name="hotel", data="a", **options):
        ledger = self.folder / options.pop("ledger", self.ledger.absolute())
        out = options.pop("out", "out")
        out = out if out.startswith("~") else self.folder / out
        prepare = options.pop("prepare", lambda: self.noisy_bundle)
        defaults = {
            "fingerprints": (f"file-{data}",),
            "settings": {"unit": "author"},
            "delta": 1e-6,
            "budget": 1,
            "ignores_authors": True,
        }
        request = Request(name, content=f"content-{data}", epsilon=epsilon, **(defaults | options))
        return publish(ledger, request, out=out, prepare=prepare)

    def replay(self, *args, **options):
        outcome = self.release(*args, prepare=_never, **options)
        assert outcome.replayed
        return outcome

    def refuse(self, message, *args, **options):
        """Expect a refusal before the slow work starts, and return its text."""
        with pytest.raises(DptextError, match=message) as refusal:
            self.release(*args, prepare=_never, **options)
        return str(refusal.value)

    def fail(self, error, *args, **options):
        """A release whose draw raises `error`."""

        def draw(totals, number):
            raise error

        with pytest.raises(error):
            self.release(*args, prepare=lambda: draw, **options)

    @staticmethod
    def edition(edition, of=3, **changes):
        """The options for an edition per author, each with its own data."""
        series = {"series": Series("monthly", of), "edition": edition, "unit_column": "user"}
        return {"epsilon": 1, "data": edition, **series, **changes}

    @classmethod
    def period(cls, key, column="date", **changes):
        periods = {"series": Series("monthly", 3, column), "settings": {"unit": "review"}}
        return cls.edition(key, **(periods | changes))

    def files(self, out="out"):
        return {path.name: path.read_bytes() for path in (self.folder / out).glob("*")}

    def label(self):
        return json.loads(self.files()["privacy.json"])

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


@pytest.fixture(scope="session")
def desk_at():
    return Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture(autouse=True)
def messages_reach_caplog(monkeypatch, caplog):
    """The command line's `main` leaves the logger writing to a handler of its own."""
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    caplog.set_level("INFO", log.name)
