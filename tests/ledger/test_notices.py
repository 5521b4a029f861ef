import pytest

from dptext._errors import DptextError


def test_a_new_budget_is_announced_once_and_before_the_slow_work(desk, caplog):
    def prepare():
        assert "opens a new budget of ε = 1, δ = 1e-05 for the dataset 'hotel'" in caplog.text
        return desk.noisy_bundle

    desk.release(prepare=prepare)
    desk.replay()
    desk.release(0.2)
    assert caplog.text.count("new budget") == 1
    assert "has spent ε = 0.2242 of 1, and δ = 2e-06 of 1e-05. The next" in caplog.text


def test_the_outcome_has_the_folder_that_a_tilde_stands_for(desk, monkeypatch):
    monkeypatch.setenv("HOME", str(desk.folder))
    assert desk.release(out="~/bundle").out == desk.folder / "bundle"
    assert "privacy.json" in desk.files("bundle")


@pytest.mark.parametrize(
    ("error", "sequel"),
    [
        (KeyboardInterrupt, "no further cost"),
        (MemoryError, "no further cost"),
        (ZeroDivisionError, "a repeat pays again"),
    ],
)
def test_any_failure_of_the_draw_says_what_is_spent(desk, caplog, error, sequel):
    desk.fail(error)
    assert caplog.messages[-1].startswith("ε = 0.1, δ = 1e-06 is spent")
    assert sequel in caplog.messages[-1]


def test_a_bundle_that_cannot_be_delivered_is_named(desk):
    def draw(totals, number):
        (desk.out / "mine").mkdir(parents=True)
        return desk.noisy_bundle(totals, number)

    with pytest.raises(
        DptextError, match=r"would lose it.*ε = 0\.1, δ = 1e-06 is spent"
    ) as failure:
        desk.release(prepare=lambda: draw)
    assert str(desk.archives()[0]) in str(failure.value)


def test_a_new_budget_names_the_datasets_that_it_stands_beside(desk, caplog):
    for name in "abcdefg":
        desk.release(name=name, data=name)
    assert "Releases of 'f', 'e', 'd', 'c', 'b' and 1 more do not count" in caplog.text


def test_the_warning_of_weak_protection_follows_the_total(desk, caplog):
    for data in "ab":
        desk.release(6, data=data, budget=20)
    assert "promises little" not in caplog.text
    desk.release(6, data="c", budget=20)
    assert "promises little" in caplog.text
