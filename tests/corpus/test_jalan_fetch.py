import hashlib
import logging
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from dptext._corpus.jalan import fetch
from dptext._corpus.jalan_source import FILES, NOTICE
from dptext._errors import DptextError

CONTENTS = {"first.tsv": "一\t二\n".encode(), "second.tsv": b"three\tfour\n"}
CHECKSUMS = {name: hashlib.sha256(content).hexdigest() for name, content in CONTENTS.items()}


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "元の 場所"
    folder.mkdir()
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def destination(tmp_path):
    return tmp_path / "data" / "jalan"


@pytest.fixture
def download(monkeypatch, destination):
    monkeypatch.delenv("DPTEXT_JALAN_DIR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return lambda url: fetch(destination, base_url=url, checksums=CHECKSUMS)


@pytest.fixture
def served(source):
    handler = partial(SimpleHTTPRequestHandler, directory=source)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def unreachable():
    """A port that this test holds and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


@pytest.fixture
def copy(monkeypatch, source, destination, unreachable):
    monkeypatch.setenv("DPTEXT_JALAN_DIR", str(source))
    return partial(fetch, destination, base_url=unreachable, checksums=CHECKSUMS)


def test_download_gives_the_files_and_the_licence(download, served, destination, caplog):
    with caplog.at_level(logging.INFO, logger="dptext"):
        download(served)
    assert files_in(destination) == CONTENTS
    assert NOTICE in caplog.text
    assert "non-commercial" in NOTICE and "Recruit" in NOTICE and "reasonable examples" in NOTICE


def test_verified_files_are_not_downloaded_again(download, served, unreachable, destination):
    download(served)
    download(unreachable)
    assert files_in(destination) == CONTENTS


def test_a_damaged_earlier_download_is_replaced(download, served, destination):
    download(served)
    (destination / "first.tsv").write_bytes(b"damaged")
    download(served)
    assert files_in(destination) == CONTENTS


def test_offline_names_the_remedy(download, unreachable, destination):
    with pytest.raises(DptextError, match=r"Check the network.*DPTEXT_JALAN_DIR"):
        download(unreachable)
    assert files_in(destination) == {}


def test_an_http_error_names_the_status(download, served, source):
    (source / "second.tsv").unlink()
    with pytest.raises(DptextError, match=r"HTTP 404.*second\.tsv.*DPTEXT_JALAN_DIR"):
        download(served)


def test_an_altered_download_is_discarded(download, served, source, destination):
    (source / "second.tsv").write_bytes(b"altered")
    with pytest.raises(DptextError, match=r"second\.tsv has the wrong SHA-256.*Try again"):
        download(served)
    assert list(files_in(destination)) == ["first.tsv"]


def test_a_local_copy_replaces_the_download(copy, destination, caplog):
    with caplog.at_level(logging.INFO, logger="dptext"):
        copy()
    assert files_in(destination) == CONTENTS
    assert NOTICE in caplog.text


def test_a_local_copy_is_verified_too(copy, source, destination):
    (source / "second.tsv").write_bytes(b"three\tfour\r\n")
    with pytest.raises(DptextError, match=r"second\.tsv has the wrong SHA-256.*Unset"):
        copy()
    assert list(files_in(destination)) == ["first.tsv"]


def test_a_missing_local_file_is_named(copy, source):
    (source / "second.tsv").unlink()
    with pytest.raises(DptextError, match=r"DPTEXT_JALAN_DIR is .* has no second\.tsv"):
        copy()


def test_the_local_copy_may_be_the_destination(copy, source, unreachable):
    fetch(source, base_url=unreachable, checksums=CHECKSUMS)
    assert files_in(source) == CONTENTS


def test_an_unusable_destination_is_named(copy, destination):
    destination.parent.write_text("a file where the folder should be")
    with pytest.raises(DptextError, match=r"Could not put first\.tsv"):
        copy()


def test_the_pinned_checksums_are_those_of_the_corpus(
    jalan_dir, monkeypatch, destination, unreachable
):
    monkeypatch.setenv("DPTEXT_JALAN_DIR", str(jalan_dir))
    fetch(destination, base_url=unreachable)
    assert sorted(path.name for path in destination.iterdir()) == sorted(FILES)


def test_the_snakefile_can_read_the_source_without_heavy_imports():
    code = (
        "import sys; before = set(sys.modules); import dptext._corpus.jalan_source;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["dptext"]
