"""A release's files, and the figures of the study and the plan."""

import io
import itertools
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from dptext._pages.breakdowns import Breakdown
from dptext._pages.charts.chart import png_of
from dptext._pages.charts.network import NODE_HEIGHT, WordLink, network_layout, strongest_links
from dptext._pages.wording import Wording, catalogue
from dptext._parts import PARTS

PAGES = {"report.html", "report.ja.html", "PRIVACY.md", "PRIVACY.ja.md"}
FIGURES = "top_words distinctive_words phrases aspects word_cloud network groups trends heat_map"


def figure_files(*names):
    return {f"{name}.{ending}" for name in names for ending in ("png", "svg")}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_every_figure_is_a_file_and_only_figures_follow_the_language(made_up):
    release = made_up()
    english, japanese = release.files("en"), release.files("ja")
    assert set(english) == PAGES | figure_files(*FIGURES.split(), "heat_map_2", "differences")
    assert {name for name in english if english[name] == japanese[name]} == PAGES
    assert Image.open(io.BytesIO(japanese["top_words.png"])).width > 1000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kept", "figures"),
    [
        ([], []),
        (["mean"], []),
        (["aspects"], ["aspects"]),
        (["groups", "differences"], ["groups", "trends"]),
    ],
)
def test_only_released_parts_are_shown(made_up, kept, figures):
    release = made_up()
    release.tables["differences"] = release.tables["differences"].query("kind == 'label'")
    release.tables = {name: release.tables[name] for name in ["label_totals", *kept]}
    files = release.files()
    assert set(files) == PAGES | figure_files(*figures)
    assert b'id="top_words"' not in files["report.html"]
    assert (b'id="aspects"' in files["report.html"]) == ("aspects" in kept)


@pytest.mark.slow
def test_tables_without_rows_give_a_page_that_says_so(made_up):
    release = made_up()
    full = ("label_totals", "groups")
    release.tables = {
        name: rows if name in full else rows[:0] for name, rows in release.tables.items()
    }
    files = release.files()
    assert set(files) == PAGES | figure_files("top_words", "groups", "trends")
    page = files["report.html"].decode()
    assert "Nothing stands clear of the noise in “What is said of what”, “Distinctive" in page
    assert re.findall('<section id="(.*)">', page) == ["findings", "by-1", "by-2", "privacy"]


def test_the_panels_of_a_chart_share_an_axis_that_holds_every_interval(made_up):
    charts = made_up(branches=(), months=0).results().charts()
    for chart in (charts["top_words"], charts["phrases"], charts["aspects"]):
        (ticks,) = {panel.ticks for panel in chart.panels}
        highest = max(row.high for panel in chart.panels for row in panel.rows)
        assert ticks[0] == 0 and ticks[-2] < highest <= ticks[-1]


def test_a_heat_map_gives_shares_only_of_groups_with_a_clear_size(made_up):
    release = made_up()
    first, *_, other = release.results().charts()["heat_map"].panels[0].rows
    size = release.tables["groups"].query("group == '渋谷'")["count"].sum()
    assert first.value == release.tables["group_aspects"]["count"][0] / size
    assert first.low < 0.5 < first.high
    assert np.isnan(other.value)
    cells = release.tables["group_aspects"]
    release.tables["group_aspects"] = cells.assign(low=cells["count"] - size / 4)
    assert "heat_map" not in release.results().charts()


@pytest.mark.slow
def test_a_file_shows_the_very_shapes_of_the_page(made_up):
    say = Wording()
    for name, chart in made_up().results().charts().items():
        shapes = re.compile(
            r"<(?:line|circle|polyline) [^>]*>|<text [^>]*textLength.*|<g .*<rect.*"
        )
        in_file, on_page = shapes.findall(chart.svg("", say)), shapes.findall(chart.html(say))
        assert set(in_file) <= set(on_page), name
        assert in_file or name.startswith("heat_map")


def test_a_file_holds_any_word_as_text_and_says_what_it_cut(made_up):
    labels = ("</text><x>&", "a\uffff\x01b", *map(str, range(12)))
    release = made_up(labels=labels, branches=tuple(f"店{n}" for n in range(70)), months=0)
    release.tables = {
        name: release.tables[name] for name in ("label_totals", "groups", "differences")
    }
    release.tables["differences"] = release.tables["differences"][:0]
    svg = release.results().charts()["groups"].svg("ε = 3", Wording())
    texts = list(ElementTree.fromstring(svg).itertext())
    assert {labels[0], "a b", "店59", "ε = 3"} <= set(texts) and "店60" not in texts
    assert "12 of 14 panels · 60 of 71 rows" in svg


def test_a_figure_has_japanese_glyphs_from_its_own_fonts(made_up):
    """A missing glyph is drawn as a box, the same for every letter."""
    chart = made_up(branches=(), months=0).results().charts()["aspects"]
    chart = replace(chart, panels=[replace(chart.panels[0], rows=chart.panels[0].rows[:1])])
    svgs = [replace(chart, title=f"office {word}").svg("", Wording()) for word in "朝髙"]
    assert len(set(map(png_of, svgs))) == 2


@pytest.mark.parametrize(("other", "english"), [("接客", "Food"), ("社員食堂", "食事")])
def test_aspects_are_translated_only_if_all_can_be(made_up, other, english):
    release = made_up(aspects=["食事", other], branches=(), months=0)
    assert release.results().charts()["aspects"].panels[0].rows[0].name == english


@pytest.mark.parametrize(
    ("period", "key", "japanese"),
    [
        ("year", "FY2026", "2026年度"),
        ("quarter", "FY2026-Q4", "2026年度第4四半期"),
        ("week", "2026-W04", "2026年第4週"),
        ("month", "2026-04", "2026年4月"),
        ("quarter", "2026-Q2", "2026年4〜6月"),
        ("year", "2026", "2026年"),
        (None, "other", "その他の店舗"),
    ],
)
def test_groups_have_natural_names(period, key, japanese):
    assert Breakdown("店舗", period, ()).name(key, Wording("ja")) == japanese


@pytest.mark.slow
@pytest.mark.parametrize(("words", "pairs"), [(2, 1), (3, 3), (12, 60), (40, 100), (90, 40)])
def test_no_label_of_the_network_covers_another_or_leaves_the_frame(words, pairs):
    random = np.random.default_rng(words)
    names = [f"{number}" + "語" * random.integers(1, 9) for number in range(words)]
    chosen = random.permutation(list(itertools.combinations(names, 2)))[:pairs]
    links = [WordLink(str(word), str(other), random.random()) for word, other in chosen]
    for width in (900, 350):
        nodes, height = network_layout(strongest_links(links), width)
        assert len(nodes) >= min(words, 12)
        for node in nodes.values():
            assert node.width / 2 <= node.x <= width - node.width / 2
            assert NODE_HEIGHT / 2 <= node.y <= height - NODE_HEIGHT / 2
        for one, other in itertools.combinations(nodes.values(), 2):
            is_beside = abs(one.x - other.x) >= (one.width + other.width) / 2
            assert is_beside or abs(one.y - other.y) >= NODE_HEIGHT


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Glyph")
def test_curves_show_the_tables_own_intervals_in_a_japanese_font(made_up_plan):
    from dptext._pages.figures.parts import parts_figure
    from dptext._pages.figures.style import figure_bytes

    plan = made_up_plan(["好評", "不評"]).query("measure == 'words'")
    plan = plan.assign(low=plan["low"].where(plan["epsilon"] != 1, plan["mean"] * 1.01))
    figure = parts_figure(plan.sample(frac=1, random_state=0), PARTS.values(), "ja", "口コミ")
    (axes,) = figure.axes
    names = [text.get_text() for text in axes.get_legend().get_texts()]
    for name, line, band in zip(names, axes.lines, axes.collections, strict=True):
        rows = plan[plan["label"] == name]
        assert line.get_xydata() == pytest.approx(rows[["epsilon", "mean"]].to_numpy())
        assert set(band.get_paths()[0].vertices[:, 1]) == {*rows["low"], *rows["high"]}
    assert figure_bytes(figure, "png").startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_plan_of_one_epsilon_shows_its_points(made_up_plan):
    from dptext._pages.figures.parts import parts_figure

    figure = parts_figure(made_up_plan(["all"], [3]), PARTS.values(), "en", advised=3)
    limits = [axes.get_xlim() for axes in figure.axes]
    assert limits and all(left < 2.5 and right > 3.5 for left, right in limits)


@pytest.mark.slow
def test_a_legend_wider_than_its_figure_is_saved_whole():
    from dptext._pages.figures.style import DPI, figure_bytes, new_figure

    figure = new_figure(3, 2)
    figure.subplots().plot([0, 1], label="a model with a long name, " * 4)
    figure.legend(loc="outside lower center")
    picture = np.asarray(Image.open(io.BytesIO(figure_bytes(figure, "png"))).convert("L"))
    assert picture.shape[1] > 3 * DPI
    assert (picture[:, [0, -1]] == 255).all()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_game_of_the_attack_has_a_name_for_readers(language):
    from dptext._study.attack.games import GAMES

    assert not [name for name in GAMES if f"study.mechanisms.{name}" not in catalogue(language)]
