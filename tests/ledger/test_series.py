from collections import Counter
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dptext._errors import DptextError
from dptext._ledger.commands import describe, merge, set_author_column
from dptext._ledger.request import Series
from dptext._ledger.series import series_words
from dptext._ledger.store import Store
from dptext._tables import csv_bytes


def test_the_first_edition_pays_for_all_and_there_are_no_more(desk):
    for number, name in enumerate("abc", start=1):
        outcome = desk.release(**desk.edition(name), budget=1 if number == 1 else None)
        label = desk.label()
        assert (label["epsilon"], label["delta"], label["edition_number"]) == (1, 1e-6, number)
        assert outcome.charged == (number == 1)
    desk.refuse("all its 3 editions", **desk.edition("d"))
    desk.refuse("1 is spent", **desk.edition("d", series=Series("another", 3)))
    (dataset,) = desk.datasets()
    assert [release["epsilon"] for release in dataset["releases"]] == [1, 0, 0]
    assert "0 0 author user b (monthly, 2 of 3) stored" in " ".join(describe(desk.ledger).split())


def test_an_edition_replays_and_is_never_drawn_again(desk):
    desk.release(**desk.edition("ガ", of=2))
    first = desk.files()
    desk.release(**desk.edition("b", of=2))
    desk.replay(**desk.edition("ガ", of=2))
    assert desk.files() == first
    for change in ({"data": "more"}, {"settings": {"unit": "author", "k": 3}}):
        desk.refuse("never drawn twice", **desk.edition("カ\u3099", of=2, **change))


def test_unchanged_data_gets_fresh_noise_in_each_edition_and_outside_the_series(desk):
    desk.release(**desk.edition("a", data="x"), budget=3)
    assert not desk.release(**desk.edition("b", data="x")).replayed
    assert desk.release(**desk.edition("a", data="x", series=None), budget=3).charged
    assert desk.release(**desk.edition("a", data="x", series=Series("y", 3)), budget=3).charged
    assert desk.spent() == [1.717]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epsilon": 2}, r"--epsilon 1 \(this request: 2\)"),
        ({"epsilon": 0.5}, "--epsilon 1"),
        ({"delta": 2e-6}, "--delta 1e-06"),
        ({"of": 2}, "--editions 3"),
        ({"settings": {"unit": "review"}}, "the unit author"),
        ({"unit_column": "company"}, "for each author in 'user'"),
    ],
)
def test_a_later_edition_keeps_to_what_was_paid_for(desk, change, message):
    desk.release(**desk.edition("a"), budget=9)
    desk.refuse(message, **desk.edition("b", **change), budget=9)
    assert desk.states() == ["stored"]


def test_periods_cannot_overlap(desk):
    desk.release(**desk.period("2026-04"))
    for key in ("2026-Q2", "2026", "2026-W15"):
        desk.refuse("kind of period month", **desk.period(key))
    for spelling in ("2026-4", "2026-04 ", "2026-04\n", "２０２６-04", "2026/04", "April"):
        desk.refuse(None, **desk.period(spelling))
    desk.refuse("never drawn twice", **desk.period("2026-04", data="late rows"))
    desk.refuse("the period column", **desk.period("2026-05", column="updated"))
    desk.refuse("the period column", **desk.period("2026-05", column=None))
    desk.release(**desk.period("2026-05"))
    assert (desk.spent(), desk.states()) == ([1], ["stored"] * 2)


def test_periods_keep_their_time_zone(desk):
    def period(key, zone, **changes):
        return desk.period(key, series=Series("monthly", 3, "date", time_zone=zone), **changes)

    desk.release(**period("2026-04", None))  # as format 2 recorded it
    desk.refuse("as it was written", **period("2026-05", "Asia/Tokyo", moves_days=True))
    desk.release(**period("2026-05", "Asia/Tokyo"))
    desk.refuse("--time-zone Asia/Tokyo", **period("2026-06", "UTC"))
    assert desk.states() == ["stored"] * 2


def test_a_period_begun_with_days_as_written_is_not_finished_with_days_moved(desk):
    def april(zone, **changes):
        return desk.period("2026-04", series=Series("monthly", 3, "date", None, zone), **changes)

    desk.fail(OSError, **april(None))
    store = Store(desk.ledger)
    accounts = store.read()
    del accounts.events[-1]["rho"]  # as format 2 recorded it
    store.write(accounts)
    same_file = {"content_as_written": "content-2026-04", "means_the_same": lambda settings: True}
    moved = april("Asia/Tokyo", data="other rows", moves_days=True, **same_file)
    desk.refuse("could fall in two periods", **moved)
    assert desk.release(**april("UTC")).resumed


def test_a_series_is_checked_before_anything_is_created(desk):
    desk.refuse("give --edition", **desk.edition(None))
    desk.refuse("needs a name", **desk.edition("a", series=Series(" ", 3)))
    desk.refuse("at least one", **desk.edition("a", of=0))
    with pytest.raises(ValueError, match="only for reviews"):
        desk.release(**desk.period("2026-04", settings={"unit": "author"}))
    assert not list(desk.folder.iterdir())


@pytest.mark.parametrize("series", [{}, {"series": None}], ids=["in a series", "alone"])
def test_an_empty_period_does_not_join_unrelated_datasets(desk, series):
    for name in ("hotel", "shop"):
        options = desk.period("2026-04", name=name, data="no rows", fingerprints=[name], **series)
        assert desk.release(**options).charged
    assert desk.spent() == [1, 1]


def test_a_failed_edition_uses_its_place_and_the_series_goes_on(desk, caplog):
    desk.fail(ValueError, **desk.edition("a", of=2))
    assert "this edition is used up" in caplog.text
    desk.refuse("failed on", **desk.edition("a", of=2))
    desk.release(**desk.edition("b", of=2))
    assert desk.label()["edition_number"] == 2
    desk.refuse("all its 2 editions", **desk.edition("c", of=2))
    assert desk.spent() == [1]


def test_an_unfinished_edition_keeps_its_place_for_the_same_request(desk):
    desk.fail(KeyboardInterrupt, **desk.edition("a", of=2))
    desk.refuse("only that request can finish it", **desk.edition("a", of=2, data="other"))
    desk.release(**desk.edition("b", of=2))
    desk.refuse("all its 2 editions", **desk.edition("c", of=2))
    outcome = desk.release(**desk.edition("a", of=2))
    assert (outcome.resumed, desk.label()["edition_number"], desk.spent()) == (True, 1, [1])


def test_merged_datasets_keep_both_charges_and_both_series(desk):
    desk.release(**desk.edition("a", of=2))
    desk.release(**desk.edition("b", of=2, name="shop"))
    merge(desk.ledger, "shop", "hotel")
    both = desk.spent()
    assert 1.4 < both[0] < 1.5
    desk.refuse("never drawn twice", **desk.edition("b", of=2, data="other"))
    for name in "cd":
        desk.release(**desk.edition(name, of=2))
        assert desk.label()["edition_number"] == 2
    desk.refuse("all its 2 editions", **desk.edition("e", of=2))
    assert desk.spent() == both


def test_beside_a_release_per_review_a_series_per_author_counts_twice_once(desk):
    desk.release(**desk.edition("a"), budget=3)
    before = desk.release(1, settings={"unit": "review"}, budget=3).totals
    totals = desk.release(**desk.edition("b")).totals
    assert (totals.epsilon, totals.delta, totals.unit) == (before.epsilon, 3e-6, "review")


def test_a_renamed_column_carries_a_series_on(desk):
    desk.release(0.5, unit_column="user", data="x", budget=2)
    desk.release(**desk.edition("a"), budget=2)
    desk.refuse("--set-author-column id", **desk.edition("c", unit_column="id"))
    set_author_column(desk.ledger, "hotel", "id")
    totals = desk.release(**desk.edition("c", unit_column="id")).totals
    assert (totals.delta, totals.unit, totals.unit_column) == (2e-6, "author", "id")


def test_the_words_of_stored_editions_can_be_reused(desk):
    def releasing(*words):
        table = csv_bytes(pd.DataFrame({"word": words}))
        return {"prepare": lambda: lambda *_: {"vocabulary.csv": table}, "budget": 9}

    assert series_words(desk.ledger, "hotel", "monthly") == []
    desk.release(**desk.edition("a", of=5), **releasing("部屋", "=A1", "NA", "007"))
    desk.release(**desk.edition("b", of=5), **releasing("部屋", "朝食"))
    desk.release(**desk.edition("c", of=5), **releasing())
    desk.release(**desk.edition("d", of=5))
    desk.release(data="x", **releasing("単発"))
    desk.release(**desk.edition("e", name="shop"), **releasing("他店"))
    assert series_words(desk.ledger, "hotel", "monthly") == ["007", "=A1", "NA", "朝食", "部屋"]


_STEPS = st.tuples(
    st.sampled_from(["hotel", "shop"]),
    st.sampled_from("abc"),
    st.sampled_from("xyz"),
    st.sampled_from([None, None, KeyboardInterrupt, ValueError]),
)


@pytest.mark.slow
@settings(max_examples=30)
@given(steps=st.lists(_STEPS, min_size=4, max_size=10))
def test_no_history_draws_more_than_it_paid_for(tmp_path_factory, desk_at, steps):
    desk, draws = desk_at(tmp_path_factory.mktemp("history")), Counter()
    for name, edition, data, error in steps:

        def draw(totals, number, key=(name, edition), error=error):
            draws[key] += error is not KeyboardInterrupt  # whose noise nobody sees
            if error:
                raise error
            return desk.noisy_bundle(totals, number)

        with suppress(DptextError, KeyboardInterrupt, ValueError):
            options = desk.edition(edition, of=2, name=name, data=name + data)
            desk.release(**options, budget=9, prepare=lambda draw=draw: draw)
    assert max(draws.values()) <= 1
    for dataset in desk.datasets():
        drawn = sum(count for (name, _), count in draws.items() if name in dataset["names"])
        assert drawn / 2 <= dataset["epsilon"] <= len(dataset["names"])
