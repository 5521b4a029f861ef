import re
from functools import partial

import pytest

import dptext
from dptext import DptextError
from dptext._config.loading import UNNAMED_DATASET, config_for_file, dataset_name, load_config
from dptext._config.schema import Config
from dptext._workflow.workspace import Workspace


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        ({"metods": []}, "metods: unknown key; did you mean methods?"),
        ({"counts": {"epsilon": [1]}}, "counts.epsilon: unknown key; did you mean epsilons?"),
        ({"counts": {"epsilons": [1, 0]}}, "counts.epsilons[1]"),
        ({"counts": {"epsilons": [float("nan")]}}, "counts.epsilons[0]"),
        ({"counts": {"epsilons": [True]}}, "counts.epsilons[0]"),
        ({"counts": {"epsilons": []}}, "counts.epsilons"),
        ({"counts": {"epsilons": [{"logspace": [-2, 2, 5]}]}}, "counts.epsilons[0].logspace"),
        ({"classification": {"test_size": 1}}, "classification.test_size"),
        ({"classification": {"models": ["svm"]}}, "unknown model 'svm'"),
        ({"classification": {"models": ["no_such_module:f"]}}, "neither installed nor in"),
        ({"classification": {"models": ["dptext.examples:oak"]}}, "has no 'oak'"),
        ({"datasets": {"x": {"pth": "a.csv"}}}, "datasets.x.pth: unknown key; did you mean path?"),
        ({"datasets": {"../x": {}}}, "cannot be a folder name"),
        ({"datasets": {"x": {"target": "happy"}}}, "target should be one of"),
        ({"dataset": "x"}, "dataset: 'x' is not one of"),
        ({"dataset": "x", "datasets": {"x": {"path": "gone.csv"}}}, "there is no file"),
        ({"release": {"mean": {"column": "a", "bounds": [5, 1]}}}, "release.mean.bounds"),
        ({"language": "fr"}, "language"),
    ],
)
def test_a_bad_config_is_refused_by_name(layer, message):
    with pytest.raises(DptextError, match=re.escape(message)):
        Workspace({}, [layer])


def test_the_default_grid_is_the_articles():
    grid = load_config().classification.grid("article")
    assert grid == pytest.approx([10 ** (4 * step / 49 - 2) for step in range(50)], rel=1e-5)
    assert {0.1, 1, 10} <= set(load_config().classification.grid("corrected"))


def test_numbers_from_snakemakes_command_line_arrive_as_strings():
    assert load_config({"counts": {"epsilons": ["1", "0.1", 1]}}).counts.grid() == [0.1, 1]


def test_the_recorded_config_can_be_run_again():
    assert load_config(load_config().model_dump(mode="json")) == load_config()


def test_without_pydp_opendp_draws_the_noise(monkeypatch):
    monkeypatch.setattr("dptext._workflow.workspace.find_spec", lambda name: None)
    assert Workspace({}, []).noise() == "opendp"


def test_every_key_is_documented(checkout):
    page = (checkout / "docs/configuration.md").read_text(encoding="utf-8")
    for name, field in Config.model_fields.items():
        keys = getattr(field.annotation, "model_fields", None)
        for key in [f"{name}.{key}" for key in keys] if keys else [name]:
            assert f"`{key}`" in page


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("release: {ledger: a.json}\nseed: 1\nrelease: {}", "`release` twice, on lines 1 and 3"),
        ("release:\n  budget: 1\n  'budget': 9", "`release.budget` twice"),
        ("datasets: {x: {labels: {1: a, 1.0: b}}}", "`datasets.x.labels.1.0` twice, on line 1"),
        ("datasets: {x: {labels: {1: a, '1': b}}}", "`datasets.x.labels.1` twice"),
        ("classification: {models: [majority, {name: a, name: b}]}", "models[1].name` twice"),
        ('{"seed": 1, "seed": 2}', "`seed` twice"),
        ("release: {edition: 2026-13-01}", "not valid YAML"),
        ("[a]: 1", "not valid YAML"),
        ("loop: &a [*a]", "loop: unknown key"),
    ],
)
def test_a_repeated_key_or_odd_yaml_is_refused(tmp_path, source, message):
    (tmp_path / "mine.yaml").write_text(source)
    with pytest.raises(DptextError, match=re.escape(message)):
        load_config(tmp_path / "mine.yaml")


def test_overriding_a_merged_key_is_no_repeat(tmp_path):
    source = "datasets: {a: &a {sheet: x, encoding: cp932}, b: {<<: *a, sheet: y}}"
    (tmp_path / "mine.yaml").write_text(source)
    entry = load_config(tmp_path / "mine.yaml").datasets["b"]
    assert (entry.sheet, entry.encoding) == ("y", "cp932")


@pytest.mark.parametrize(
    ("own", "file", "name", "expected"),
    [
        ("shop", "feb.csv", None, "shop"),
        ("shop", None, None, "shop"),
        ("sample", "feb.csv", "shop", "shop"),
        ("shop", "feb.csv", "inn", "inn"),
        ("shop", "inn.csv", None, "inn"),
        ("shop", "guests.csv", None, "inn"),
        ("shop", "カ\u3099.csv", None, "ガ"),
        ("unlisted", "feb.csv", None, "unlisted"),
        ("sample", "jan.csv", None, "shop"),
        ("sample", "feb.csv", None, "feb"),
        ("jalan", "feb.csv", None, "feb"),
        ("sample", None, None, UNNAMED_DATASET),
    ],
)
def test_a_file_is_charged_to_its_dataset_and_read_with_its_settings(own, file, name, expected):
    datasets = {
        "shop": {"path": "jan.csv", "author_column": "member"},
        "inn": {"path": "guests.csv", "author_column": "guest"},
        "ガ": {"author_column": "id"},
    }
    config = config_for_file(file, [{"dataset": own, "datasets": datasets}], {"sheet": "s"}, name)
    entry = config.dataset_settings(config.dataset)
    assert (config.dataset, entry.sheet) == (expected, "s")
    assert entry.author_column == datasets.get(expected, {}).get("author_column")
    assert file is None or entry.path.endswith(file)


@pytest.mark.parametrize(
    ("file", "name"),
    [("reviews<old>.csv", "reviews<old>"), ("a{b}.v2.csv", "a_b_.v2"), (".x .csv", "_x_")],
)
def test_a_stem_keeps_the_name_that_ledgers_know_it_by(file, name):
    assert dataset_name(file) == config_for_file(file, [], {}).dataset == name


@pytest.mark.parametrize(
    ("layer", "name", "is_named"),
    [
        ({}, None, False),
        ({}, "sample", True),
        ({"dataset": "shop"}, None, True),
        ({"datasets": {"sample": {}}}, None, True),
        ({"datasets": {"shop": {"path": "sample.csv"}}}, None, True),
        ({"datasets": {"shop": {"path": "other.csv"}}}, None, False),
    ],
)
def test_a_stem_alone_does_not_name_a_dataset(layer, name, is_named):
    assert config_for_file("sample.csv", [layer], {}, name).dataset_is_named == is_named


@pytest.mark.parametrize(
    ("function", "typed", "meant"),
    [
        (partial(dptext.release, epsilon=1, out="bundle"), "budjet", "budget"),
        (partial(dptext.plan, out="plan"), "aspect", "aspects"),
        (partial(dptext.run_study, out="study"), "text_col", "text_column"),
        (dptext.read_reviews, "no_label", "no_labels"),
    ],
)
def test_a_mistyped_keyword_names_the_nearest(function, typed, meant):
    with pytest.raises(DptextError, match=f"`{typed}`; did you mean {meant}"):
        function("reviews.csv", **{typed: 1})
