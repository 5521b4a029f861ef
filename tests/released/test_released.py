"""What earlier releases of dptext stored must keep working. record.py made each folder."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

import dptext
from dptext._cli.main import main
from dptext._release.label import FORMAT_VERSION

HERE = Path(__file__).parent
REQUESTS = [
    (path.parent.name, name)
    for path in sorted(HERE.glob("*/requests.json"))
    for name in json.loads(path.read_bytes())
]
pytestmark = pytest.mark.parametrize(("commit", "name"), REQUESTS)


@pytest.fixture
def arguments(commit, name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / commit, tmp_path / "stored"))
    typed = json.loads(Path("requests.json").read_bytes())[name].split()
    return ["release", *typed, "--out", "bundle"]


@pytest.fixture
def recorded(commit):
    return json.loads((HERE / commit / "recorded.json").read_bytes())


@pytest.fixture
def bundle(commit, name, recorded):
    release = recorded["requests"][name]["release"]
    with zipfile.ZipFile(HERE / commit / "ledger.json.bundles" / f"{release}.zip") as archive:
        return {file: archive.read(file) for file in archive.namelist()}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def keys(value, above=()):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield (*above, key)
        yield from keys(inner, (*above, key))


def was_dropped(key):
    """The keys of privacy.json that CHANGELOG.md says are gone."""
    is_of_a_part = key[0] == "split" and key[2:] in [("epsilon",), ("delta",)]
    # Which draws a part makes depends on its earlier noisy answers.
    is_a_draw = key[0] == "split" and key[2:-1] == ("noise_scales",)
    return (
        is_of_a_part
        or is_a_draw
        or key
        in [
            ("accounting", "note"),
            ("contribution_bounds", "keywords_per_review"),
        ]
    )


def test_the_request_replays_byte_for_byte_for_nothing(arguments, bundle):
    before = Path("ledger.json").read_bytes()
    assert main([*arguments, "--ledger", "ledger.json"]) == 0
    assert contents("bundle") == bundle
    assert Path("ledger.json").read_bytes() == before


def test_the_classifier_keeps_its_scores(name, recorded, bundle, tmp_path):
    if "classifier.json" not in bundle:
        pytest.skip("this bundle has no classifier")
    (tmp_path / "classifier.json").write_bytes(bundle["classifier.json"])
    predicted, expected = dptext.predict(tmp_path, recorded["texts"]), recorded["requests"][name]
    assert predicted["label"].tolist() == expected["label"]
    for column in expected.keys() - {"release", "label"}:
        assert predicted[column].tolist() == pytest.approx(expected[column], abs=1e-5)


@pytest.mark.slow
def test_a_new_bundle_has_every_file_column_and_key(arguments, bundle):
    if json.loads(bundle["privacy.json"])["unit"] == "review":
        arguments.append("--ignore-author")
    assert main([*arguments, "--ledger", "new.json", "--budget", "100"]) == 0
    new = contents("bundle")
    # A figure with nothing clear of the noise is left out, but for the first release's one.
    figures = {file for file in bundle if file.endswith((".png", ".svg"))} - {"top_words.png"}
    assert set(bundle) - figures <= set(new)
    for file, content in bundle.items():
        if file.endswith(".csv"):
            old_names, new_names = (
                io.BytesIO(each).readline().strip().split(b",") for each in (content, new[file])
            )
            assert new_names[: len(old_names)] == old_names
        elif file.endswith(".json"):
            lost = set(keys(json.loads(content))) - set(keys(json.loads(new[file])))
            assert all(map(was_dropped, lost)), lost


def test_the_replay_of_an_older_bundle_says_what_todays_would_cost(arguments, bundle, capsys):
    main([*arguments, "--ledger", "ledger.json"])
    epsilon = arguments[arguments.index("--epsilon") + 1]
    notice = f"add --edition with a new name. That costs ε = {epsilon} "
    is_older = json.loads(bundle["privacy.json"])["format_version"] < FORMAT_VERSION
    assert (notice in capsys.readouterr().err) == is_older
