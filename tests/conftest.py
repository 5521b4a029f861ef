import logging
import os
import shutil
import signal
import subprocess
import sys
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

# A shell starts a background job with SIGINT ignored, and the tests' children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if "PYTEST_XDIST_WORKER" in os.environ:  # The workers already fill the cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

ROOT = Path(__file__).resolve().parent.parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker takes a file at a time. The tests of the finished study go together, and first.

    Each worker that had one of those would build the study anew, which takes longest of all.
    """
    for item in items:
        group = "study" if "finished" in item.fixturenames else item.nodeid.split("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: "finished" not in item.fixturenames)


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def jalan_dir():
    folder = Path(os.environ.get("DPTEXT_JALAN_DIR") or ROOT.parent / "shared" / "jrte")
    if not (folder / "pn.tsv").exists():
        pytest.skip("no local copy of the Jalan corpus; set DPTEXT_JALAN_DIR")
    return folder


@pytest.fixture(scope="session", autouse=True)
def scratch_ledger(tmp_path_factory):
    """No test may spend from the developer's own ledger."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DPTEXT_LEDGER", str(tmp_path_factory.mktemp("ledger") / "ledger.json"))
        yield


@pytest.fixture(scope="session")
def dptext_command():
    def run(*arguments, cwd=None, ok=True):
        command = [sys.executable, "-m", "dptext", *map(str, arguments)]
        result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert (result.returncode == 0) == ok, result.stderr[-4000:]
        return result

    return run


@pytest.fixture(scope="session")
def sample():
    import pandas as pd

    return pd.read_csv(ROOT / "data/synthetic_reviews.csv", dtype=str)


@pytest.fixture(scope="module")
def open_page(tmp_path_factory):
    """Shows HTML at a phone's width. It must be silent and self-contained, and fit every width."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("no chromium on PATH")
    assert chromium, "CI has to install chromium"
    file = tmp_path_factory.mktemp("browser") / "page.html"

    def shown(html):
        file.write_text(html, encoding="utf-8")
        events.clear()
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        # The first is the text of an A4 page.
        for media, width in (("print", 688), ("screen", 1280), ("screen", 768), ("screen", 375)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, media
        page.emulate_media(media="null")
        assert page.evaluate("[...document.images].every(i => i.alt && i.naturalWidth)")
        assert page.locator("svg:not([aria-label], [aria-hidden])").count() == 0
        links = page.eval_on_selector_all(
            "a:not([hreflang], .files a)", "all => all.map(a => a.getAttribute('href'))"
        )
        assert all(page.locator(link).count() == 1 for link in links)
        assert events == [file.as_uri()]
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, events = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error.message))
        yield shown
        browser.close()


@pytest.fixture(autouse=True)
def logger_as_imported():
    """`main` points the logger at the stderr of its moment, which later tests cannot use."""
    yield
    log = logging.getLogger("dptext")
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)
