"""Ledgers store request keys, so these must stay as they are."""

import pandas as pd
import pytest

from dptext._config.loading import load_config, merge
from dptext._config.schema import Release, Spending
from dptext._input.reviews import read_reviews
from dptext._release import key
from dptext._release.label import ABOUT
from dptext._release.recipes import make_recipe

REVIEWS = read_reviews(
    pd.DataFrame({"text": ["良い宿", "狭い部屋"], "label": ["positive", "negative"]})
)


def keys(**release):
    config = load_config({"release": release})
    return key.request_keys(REVIEWS, config, make_recipe(config, "d", "review"))


def test_the_key_holds_only_what_the_user_changed():
    assert keys(top_k=5, parts="phrases", words="terms")[0][1] == {
        "key_version": 2,
        "unit": "review",
        "labels": ("positive", "neutral", "negative"),
        "target": None,
        "choices": {"top_k": 5, "parts": ["counts", "phrases"]},
    }


def test_the_defaults_are_those_of_version_2():
    """If one changes, requests that typed either value need an earlier key. See key.py."""
    shares = {"counts": 0.55, "phrases": 0.24, "pairs": 0.11, "aspects": 0.15, "mean": 0.02}
    shares |= {"groups": 0.5, "classifier": 0.1}
    pinned = {f"share of {part}": share for part, share in shares.items()}
    pinned |= {"words": "terms", "top_k": 20, "classes": "two", "classifier": "vector_logistic"}
    pinned |= {
        "tagger": "ginza",
        "max_per_review": 5,
        "max_words_per_author": None,
        "max_terms_per_unit": 100,
    }
    assert pinned.items() <= key.default_choices().items()


def request(layer, unit="review"):
    config = load_config(layer)
    return config, make_recipe(config, "d", unit)


def is_replayed(stored, asked):
    config, recipe = request(stored)
    settings = key.request_keys(REVIEWS, config, recipe)[0][1]
    return key.is_same_request(*request(asked), settings)


def test_every_setting_of_a_release_is_in_the_key_or_known_to_the_ledger():
    everything = {"aspects": "hotel", "groups": "店=a,b", "mean": "星=1..5"}
    used = key.used_choices(*request({"release": everything}))
    of_ledger = Spending.model_fields.keys() - {"period_column"}
    assert Release.model_fields.keys() - of_ledger - {"parts", "shares", *ABOUT} <= used.keys()


@pytest.mark.parametrize(
    ("parts", "unused"),
    [
        (None, {"keywords": {"tagger": "dictionary"}}),
        (None, {"privacy": {"max_words_per_author": 3}}),
        (None, {"release": {"shares": {"groups": 9}}}),
        (None, {"release": {"parts": "counts,phrases,pairs,themes,subjects,classifier"}}),
        ("counts", {"release": {"classes": "all", "aspects": "hotel", "shares": {"counts": 2}}}),
        ("counts", {"datasets": {"d": {"target": "negative"}}}),
        ("classifier", {"release": {"top_k": 3, "words": "keywords", "synthetic_rows": 1}}),
        ("classifier", {"terms": {"stop_words": ["宿"]}, "keywords": {"max_per_review": 2}}),
    ],
    ids=str,
)
def test_a_setting_that_is_not_used_does_not_make_a_new_request(parts, unused):
    plain = {"release": {"parts": parts}}
    assert is_replayed(plain, merge(plain, unused))
    assert is_replayed(merge(plain, unused), plain)


def test_an_unused_setting_that_an_older_key_recorded_is_passed_over():
    stored = keys()[0][1] | {"choices": {"tagger": "dictionary", "share of mean": 1}}
    assert key.is_same_request(*request({}), stored)


@pytest.mark.parametrize(
    "change",
    [
        {"release": {"aspects": "hotel"}},
        {"release": {"aspects": {"風呂": ["湯"]}}},
        {"release": {"parts": "counts"}},
        {"release": {"top_k": 3}},
        {"release": {"words": "keywords"}},
        {"release": {"classes": "all"}},
        {"release": {"classifier": "count_nb"}},
        {"release": {"shares": {"pairs": 1}}},
        {"datasets": {"d": {"target": "negative"}}},
        {"terms": {"stop_words": ["宿"]}},
        {"privacy": {"max_terms_per_unit": 60}},
        {"keywords": {"max_per_review": 2}},
    ],
    ids=str,
)
def test_a_setting_that_is_used_makes_a_new_request(change):
    assert not is_replayed({}, change)
    assert not is_replayed(change, {})
    assert is_replayed(change, change)


@pytest.mark.parametrize(
    "change", [{"parts": "counts"}, {"aspects": "hotel"}, {"classes": "all"}], ids=str
)
def test_a_request_for_something_new_never_replays_an_old_bundle(change):
    assert any("shares" in settings for _, settings in keys())
    assert not any("shares" in settings for _, settings in keys(**change))
