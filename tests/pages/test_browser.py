"""The release's pages and the plan in a real browser. `open_page` makes the common checks."""

import re

import pypdfium2
import pytest

from dptext._pages.plan import plan_page
from dptext._parts import PARTS

pytestmark = pytest.mark.slow

HOSTILE = (
    "<img src=//x.invalid/a onerror=alert(1)>",
    '"><script>x()</script>',
    "{0}{{7*7}}$x^$",
    "</svg></table>&amp;",
    "W" * 120,
)
RELEASES = {
    "rich": {},
    "small": {"size": 300, "labels": ("好評", "不評"), "months": 1},
    "empty": {"size": 0, "labels": ("all",)},
    "many": {
        "size": 900_000,
        "labels": tuple("12345"),
        "branches": tuple(f"第{number}支店" for number in range(50)),
        "months": 24,
    },
    "hostile": {
        **{"labels": HOSTILE, "branches": HOSTILE, "column": HOSTILE[1]},
        **{"nouns": list(HOSTILE), "aspects": list(HOSTILE)},
    },
}


@pytest.fixture(scope="module", autouse=True)
def without_figure_files():
    """They take most of the time, and no browser sees them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dptext._pages.release.png_of", lambda _: b"")
        yield


@pytest.fixture(scope="module")
def pages(made_up):
    made = {}
    for name, settings in RELEASES.items():
        release = made_up(**settings)
        if name == "hostile":
            release.label["about"] = dict(zip(release.label["about"], HOSTILE[1:], strict=True))
            release.label |= {"edition": HOSTILE[0], "unit_column": HOSTILE[-1]}
        made[name] = release.files("ja")
    return made


@pytest.mark.parametrize(("file", "language"), [("report.html", "en"), ("report.ja.html", "ja")])
@pytest.mark.parametrize("name", RELEASES)
def test_a_page_is_silent_and_fits_screens_and_paper(pages, open_page, name, file, language):
    page = open_page(pages[name][file].decode())
    assert page.get_attribute("html", "lang") == language
    assert page.locator("main > section").first.get_attribute("id") == "findings"
    assert not re.search(r"\b(nan|None|inf)\b|[−-]\d+(\.\d+)?%", page.inner_text("body"))


@pytest.mark.parametrize("file", ["report.html", "report.ja.html"])
def test_hostile_words_are_shown_as_text(pages, open_page, file):
    page = open_page(pages["hostile"][file].decode())
    for section in ("#findings", "#phrases", "#aspects", "#top_words", "#by-1", "#privacy"):
        assert all(text in page.inner_text(section) for text in HOSTILE), section
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_the_japanese_page_has_no_english_label(pages, open_page):
    text = open_page(pages["rich"]["report.ja.html"].decode()).inner_text("body")
    assert "ポジティブ" in text
    assert not re.search("positive|negative|neutral|other|author", text, re.IGNORECASE)


def test_tables_sort_by_value_and_back_into_time_order(pages, open_page):
    page = open_page(pages["many"]["report.html"].decode())
    table = page.locator("#top_words table").first

    def counts():
        cells = table.locator("tbody td").all_inner_texts()
        return [int(cell.split()[0].replace(",", "")) for cell in cells]

    before = counts()
    assert sorted(map(str, before)) != list(map(str, sorted(before)))  # text order would differ
    table.get_by_role("button", name="Word").click()
    assert counts() != before
    table.get_by_role("button", name="Authors").click()
    assert counts() == sorted(before, reverse=True)
    table.get_by_role("button", name="Authors").press("Enter")
    assert counts() == sorted(before)
    assert table.locator("[aria-sort]").get_attribute("aria-sort") == "ascending"

    heat = page.locator("#by-2 .heat")
    months = heat.locator("tbody th").all_inner_texts()
    heat.get_by_role("button").nth(1).click()
    assert heat.locator("tbody th").all_inner_texts() != months
    heat.get_by_role("button").first.click()
    assert heat.locator("tbody th").all_inner_texts() == months


def test_heat_maps_mark_the_differences_alone(pages, open_page):
    page = open_page(pages["rich"]["report.ja.html"].decode())
    marked = page.locator(".heat td:has(mark)")
    assert marked.count() == 1
    names = (
        "cell => [cell.parentNode.cells[0], cell.closest('table').rows[0].cells[cell.cellIndex]]"
    )
    assert marked.evaluate(f"cell => ({names})(cell).map(th => th.textContent)") == ["池袋", "食事"]


def test_the_first_column_sorts_by_name_as_its_arrow_says(pages, open_page):
    heat = open_page(pages["many"]["report.html"].decode()).locator("#by-1 .heat")
    branches = list(RELEASES["many"]["branches"])
    heat.get_by_role("button").nth(1).click()
    for direction, expected in (("ascending", branches), ("descending", branches[::-1])):
        heat.get_by_role("button").first.click()
        assert heat.locator("[aria-sort]").get_attribute("aria-sort") == direction
        names = heat.locator("tbody th").all_text_contents()
        assert [name for name in names if name in branches] == expected


@pytest.mark.parametrize(("width", "is_cut"), [(375, True), (768, False), (1280, False)])
def test_a_cut_table_says_so_and_keeps_its_corner_and_the_focus_in_view(
    pages, open_page, width, is_cut
):
    page = open_page(pages["rich"]["report.html"].decode())
    page.set_viewport_size({"width": width, "height": 700})
    frame = page.locator("#by-1 .scroll:has(.heat)")
    page.locator(f"#by-1 .scroll{'.cut' if is_cut else ':not(.cut)'} .heat").wait_for()
    hint = frame.evaluate("frame => getComputedStyle(frame, '::before').content")
    assert ("Scroll sideways" in hint) == is_cut
    buttons = frame.get_by_role("button")
    buttons.last.focus()
    for _ in range(buttons.count() - 2):
        page.keyboard.press("Shift+Tab")
        corner = frame.locator("th").first.bounding_box()
        assert corner["x"] == pytest.approx(frame.bounding_box()["x"], abs=1)
        assert page.locator(":focus").bounding_box()["x"] >= corner["x"] + corner["width"] - 1


def printed(page):
    """The text of each sheet of the PDF, without white space."""
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    return ["".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]


def test_closed_sections_are_printed_and_stay_closed(pages, open_page):
    page = open_page(pages["rich"]["report.html"].decode())
    page.reload()
    closed = page.locator("details:not([open])")
    count = closed.count()
    closed.evaluate_all("all => all.forEach((details, n) => details.append(`inside${n}end`))")
    text = "".join(printed(page))
    assert count and all(f"inside{number}end" in text for number in range(count))
    assert closed.count() == count


def test_a_printed_heat_map_repeats_its_headings_within_their_columns(made_up, open_page):
    aspects = [f"Housekeeping{letter}" for letter in "ABCDEFGHIJ"]
    branches = tuple(f"Branch{number}" for number in range(50))
    release = made_up(size=900_000, branches=branches, months=0, aspects=aspects)
    page = open_page(release.files()["report.html"].decode())
    page.locator(".heat tbody th").evaluate_all("all => all.forEach(th => th.append(' heated'))")
    sheets = [sheet for sheet in printed(page) if "heated" in sheet]
    assert len(sheets) > 1
    assert all(aspect in sheet for sheet in sheets for aspect in aspects)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 700})
    spills = "all => all.some(cell => cell.scrollWidth > cell.clientWidth + 1)"
    assert not page.locator(".heat :is(th, td)").evaluate_all(spills)


@pytest.mark.parametrize(
    ("name", "language", "epsilon", "heading", "stamp"),
    [
        ("hostile", "en", 3.0, "Release at ε = 3", "not for publication"),
        ("empty", "ja", None, "目標を満たせません", "公開不可"),
    ],
)
def test_the_plan_opens_with_the_command_and_marks_its_preview(
    made_up, made_up_plan, advice, open_page, name, language, epsilon, heading, stamp
):
    release = made_up(**RELEASES[name])
    advice["epsilon"] = epsilon
    plan = made_up_plan(release.labels)
    page = open_page(
        plan_page(plan, advice, release.tables, release.label, release.parts, PARTS, language)
    )
    assert heading in page.inner_text("h1")
    assert page.inner_text("header pre") == advice["command"]
    assert page.locator(".forecasts th.ok").count() == (epsilon is not None)
    if language == "en":
        assert "80% of the true top complaints named" in page.inner_text("header")
        missed = page.locator(".forecasts tr:has-text('Targets missed') td").all_inner_texts()
        assert missed == ["complaints\nclassifier", "classifier", "none", "none"]
    assert stamp in page.inner_text(".preview > .stamp")
    assert page.locator(".preview #findings").count() == 1
    assert page.locator("#privacy, .seals").count() == 0  # a preview claims no guarantee
    for width in (375, 768, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        page.locator(".preview nav a").first.click()
        banner = page.locator(".stamp").bounding_box()
        assert page.locator(":target").bounding_box()["y"] >= banner["y"] + banner["height"]
