"""The study's report in a real browser."""

import pytest

pytestmark = pytest.mark.slow


def test_the_report_fits_a_phone_and_shows_hostile_labels_as_text(finished, open_page):
    page = open_page((finished.study / "report.html").read_text(encoding="utf-8"))
    for section in ("#parts", "#outputs", "#article", "#words"):
        assert "<b>../悪い</b>" in page.inner_text(section)
    assert page.locator("b").count() == 0
    assert "The words of a release" in page.inner_text("#words")
    assert "broken on purpose" in page.inner_text("#attack")
    assert "a fault of its own" in page.inner_text("#attack")
    assert "as the article chooses" not in page.inner_text("#words")
    assert "logistic_regression" not in page.inner_text("main")
    assert "Figure 8 Accuracy against ε: Logistic regression" in page.inner_text("#article")
    assert "Recruit Tech Blog" in page.inner_text("main > p")
