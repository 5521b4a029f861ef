"""Whose budget a request draws on."""

import shlex

import pytest

from dptext._cli.main import main
from dptext._errors import DptextError
from dptext._ledger.commands import merge
from dptext._shell import quoted


def test_only_the_first_dataset_opens_under_a_files_stem(desk):
    desk.release(name="export", is_named=False)
    desk.release(name="export", data="b", is_named=False)
    second = {"name": "export (1)", "data": "c"}
    desk.refuse(r"--dataset export\. .*--dataset 'export \(1\)'", **second, is_named=False)
    desk.release(**second)
    assert desk.release(0.2, **second, is_named=False).totals.releases == 2


@pytest.mark.parametrize("is_known", [False, True], ids=["a new name", "a known name"])
@pytest.mark.parametrize("epsilon", [0.1, 0.2], ids=["the same request", "another request"])
def test_equal_rows_under_another_name_are_refused_and_leave_no_trace(desk, is_known, epsilon):
    desk.release(0.1)
    if is_known:
        desk.release(name="shop", data="b")
    before = desk.ledger.read_bytes()
    refusal = desk.refuse("Give --dataset hotel", epsilon, name="shop")
    assert desk.ledger.read_bytes() == before
    assert main(shlex.split(refusal[refusal.index("dptext ledger") :])[1:]) == 0
    assert desk.release(epsilon, name="shop").replayed == (epsilon == 0.1)
    assert [dataset["names"] for dataset in desk.datasets()] == [["hotel", "shop"]]


def test_a_label_is_the_same_whether_or_not_an_earlier_file_had_equal_rows(tmp_path, desk_at):
    labels = []
    for first in ("a", "z"):
        desk = desk_at(tmp_path / first)
        desk.release(data=first, settings={"unit": "author"})  # of an unknown author column
        desk.release(name="shop", data="b")
        desk.release(0.2, unit_column="user")
        labels.append(desk.label() | {"noise": None})
    assert labels[0] == labels[1]


def test_merged_datasets_are_summed_under_the_smaller_budgets(desk):
    desk.release(0.5, name="big", data="a", budget=5, delta_budget=5e-6)
    desk.release(0.5, name="small", data="b", budget=1)
    desk.release(0.5, name="other", data="z")
    merge(desk.ledger, "big", "small")
    totals = desk.release(0.5, name="small", data="c", budget=None).totals
    assert (totals.releases, totals.budget, totals.delta_budget) == (3, 1, 5e-6)
    assert 0.85 < totals.epsilon < 0.87
    assert len(desk.datasets()) == 2


def test_a_merge_needs_a_known_dataset_and_a_name(desk):
    desk.release()
    before = desk.ledger.read_bytes()
    for names in (("shop", "hotel"), ("hotel", " ")):
        with pytest.raises(DptextError):
            merge(desk.ledger, *names)
    merge(desk.ledger, "hotel", "hotel")
    assert desk.ledger.read_bytes() == before


def test_printed_commands_are_quoted_for_windows_there(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert [quoted(r"C:\data\a.json"), quoted("a b")] == [r"C:\data\a.json", '"a b"']
