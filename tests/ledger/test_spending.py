import shutil
from concurrent.futures import BrokenExecutor
from fractions import Fraction

import pytest
from filelock import FileLock, Timeout
from hypothesis import given
from hypothesis import strategies as st

from dptext._errors import DptextError
from dptext._ledger.amounts import exact, remaining, rounded_up
from dptext._ledger.commands import set_budget


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=8))
def test_rounding_never_flatters_the_account(spends):
    spent = sum(map(exact, spends))
    assert spent <= exact(rounded_up(spent)) < spent + Fraction(1, 10**14)
    assert 10 - Fraction(1, 10**14) < spent + exact(remaining(Fraction(10), spent)) <= 10


def test_delta_adds_up_against_its_own_budget(desk):
    desk.release(delta=6e-6)
    desk.refuse("δ budget of 1e-05.*at most --delta 4e-06", delta=5e-6)
    desk.refuse("cannot raise.*--set-delta-budget", delta=5e-6, delta_budget=1e-4)
    assert desk.release(delta=4e-6).totals.delta == 1e-5
    assert desk.datasets()[0]["epsilon_remaining"] == 0


def test_a_refused_first_request_fixes_no_budget(desk):
    desk.refuse("Give --budget", budget=None)
    desk.refuse("larger --budget", 2, budget=1)
    assert not desk.ledger.exists()
    assert desk.release(2, budget=3).totals.budget == 3


def test_a_higher_budget_takes_the_explicit_step(desk):
    desk.release(1)
    desk.refuse("cannot raise.*--dataset hotel --set-budget", 0.5, budget=2)
    set_budget(desk.ledger, "hotel", 2, None)
    assert desk.release(0.5, budget=None).totals.budget == 2


def test_a_lower_budget_holds_for_that_request_only(desk):
    desk.release(0.4)
    desk.refuse("budget of 0.5.*recorded --budget 1", 0.4, data="b", budget=0.5)
    assert desk.release(0.1, budget=0.5).totals.budget == 1
    assert desk.release(0.5, budget=None).charged


def test_the_label_gets_totals_that_include_this_release(desk):
    desk.release(0.1)
    desk.release(0.2)
    label = desk.label()
    assert (label["epsilon"], label["delta"], label["releases"]) == (0.2242, 2e-6, 2)


def test_a_replay_is_free_and_identical_even_with_no_budget_left(desk, caplog):
    desk.release(1, settings={"unit": "author", "bounds": (1, 5)})
    first = desk.files()
    same = {"bounds": [1.0, 5.0], "unit": "author"}
    for options in ({}, {"budget": None}, {"budget": 0.5}, {"budget": 9}):
        shutil.rmtree(desk.out)
        totals = desk.replay(1.0, settings=same, **options).totals
        assert (desk.files(), totals.epsilon, totals.budget) == (first, 1, 1)
    assert caplog.text.count("recorded budget stays") == 1


@pytest.mark.parametrize(
    "change",
    [{"data": "b"}, {"epsilon": 0.2}, {"delta": 2e-6}, {"settings": {"unit": "author", "k": 3}}],
)
def test_any_difference_is_a_new_spend(desk, change):
    desk.release()
    outcome = desk.release(**change)
    assert (outcome.replayed, outcome.totals.releases) == (False, 2)


def test_file_names_from_other_systems_are_one_name(desk):
    desk.release(name="\u30ac", data="a")
    desk.release(name="\u30ab\u3099", data="b")
    desk.release(name="\udc83x", data="c", settings={"unit": "author", "column": "\udc83"})
    assert [len(dataset["releases"]) for dataset in desk.datasets()] == [2, 1]


def _raise(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError, DptextError])
def test_a_failure_while_preparing_costs_nothing(desk, error):
    with pytest.raises(error):
        desk.release(prepare=_raise(error))
    assert not desk.ledger.exists()
    assert not desk.out.exists()


def test_preparing_is_unlocked_and_unpaid_and_drawing_is_locked_and_paid(desk):
    lock = FileLock(f"{desk.ledger}.lock", blocking=False)

    def draw(totals, number):
        assert (desk.spent(), desk.states()) == ([0.1], ["unfinished"])
        with pytest.raises(Timeout):
            lock.acquire()
        return desk.noisy_bundle(totals, number)

    def prepare():
        with lock:
            assert desk.spent() == []
        return draw

    desk.release(prepare=prepare)
    assert desk.states() == ["stored"]


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError, OSError, BrokenExecutor])
def test_an_interrupted_draw_holds_its_spend_for_the_retry(desk, error):
    with pytest.raises(error):
        desk.release(1, prepare=lambda: _raise(error))
    desk.refuse("1 is spent", 0.1)
    outcome = desk.release(1)
    assert (outcome.resumed, outcome.replayed, desk.spent()) == (True, False, [1])


@pytest.mark.parametrize(
    "draw", [_raise(ValueError), lambda *_: {"../escape": b""}, lambda *_: {}], ids=range(3)
)
def test_a_draw_that_fails_by_itself_is_not_retried_for_free(desk, draw):
    with pytest.raises(ValueError):
        desk.release(prepare=lambda: draw)
    assert not desk.out.exists()
    desk.release()
    assert (desk.label()["delta"], desk.states()) == (2e-6, ["failed", "stored"])


def test_an_earlier_key_replays_and_leaves_the_ledger_as_it_is(desk):
    desk.release()
    before = desk.ledger.read_bytes()
    keys = [("content-z", {"unit": "author"}), ("content-a", {"unit": "author"})]
    now = {"data": "new digest", "settings": {"unit": "author", "key_version": 2}}
    now |= {"earlier_keys": keys, "unit_column": "user_id"}
    assert desk.replay(**now, fingerprints=["file-a"]).older
    assert not desk.replay().older
    assert desk.ledger.read_bytes() == before
    assert not desk.release(0.2, **now).replayed
