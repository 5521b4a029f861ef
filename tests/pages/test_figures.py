"""A release's files, and the figures of the study and the plan."""

import io
import itertools
import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from dptext._pages.charts import Charts
from dptext._pages.network import NODE_HEIGHT, word_networks
from dptext._pages.published import Breakdown, Published
from dptext._pages.release import release_files
from dptext._pages.wording import Wording

PAGES = {"report.html", "report.ja.html", "PRIVACY.md", "PRIVACY.ja.md"}
FIGURES = "top_words distinctive_words phrases aspects word_cloud network groups trends heat_map"


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_every_figure_is_a_file_and_only_figures_follow_the_language(made_up):
    release = made_up()
    english, japanese = (
        release_files(release.tables, release.label, each) for each in ("en", "ja")
    )
    assert set(english) == PAGES | {f"{name}.png" for name in [*FIGURES.split(), "heat_map_2"]}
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
    tables = {name: release.tables[name] for name in ["label_totals", *kept]}
    files = release_files(tables, release.label, "en")
    assert set(files) == PAGES | {f"{name}.png" for name in figures}
    assert b'id="top_words"' not in files["report.html"]
    assert (b'id="aspects"' in files["report.html"]) == ("aspects" in kept)


@pytest.mark.slow
def test_tables_without_rows_give_a_page_that_says_so(made_up):
    release = made_up()
    full = ("label_totals", "groups")
    tables = {name: rows if name in full else rows[:0] for name, rows in release.tables.items()}
    files = release_files(tables, release.label, "en")
    assert set(files) == PAGES | {"top_words.png", "groups.png", "trends.png"}
    page = files["report.html"].decode()
    assert "Nothing stands clear of the noise in “What is said of what”, “Distinctive" in page
    assert re.findall('<section id="(.*)">', page) == ["findings", "by-1", "by-2", "privacy"]


def test_the_panels_of_a_chart_share_an_axis_that_holds_every_interval(made_up):
    release = made_up()
    charts = Charts(Published(release.tables, release.label), Wording())
    for chart in (charts.top_words(), charts.phrases(), charts.aspects()):
        (ticks,) = {panel.ticks for panel in chart.panels}
        highest = max(row.high for panel in chart.panels for row in panel.rows)
        assert ticks[0] == 0 and ticks[-2] < highest <= ticks[-1]


def test_a_heat_map_gives_shares_only_of_groups_with_a_clear_size(made_up):
    release = made_up()
    published = Published(release.tables, release.label)
    first, *_, other = Charts(published, Wording()).heat_map(published.groupings[0]).panels[0].rows
    size = release.tables["groups"].query("group == '渋谷'")["count"].sum()
    assert first.value == release.tables["group_aspects"]["count"][0] / size
    assert first.low < 0.5 < first.high
    assert np.isnan(other.value)
    cells = release.tables["group_aspects"]
    noisier = release.tables | {"group_aspects": cells.assign(high=cells["low"] + size / 2)}
    assert (
        Charts(Published(noisier, release.label), Wording()).heat_map(published.groupings[0]).empty
    )


@pytest.mark.parametrize(("other", "english"), [("接客", "Food"), ("社員食堂", "食事")])
def test_aspects_are_translated_only_if_all_can_be(made_up, other, english):
    release = made_up(aspects=["食事", other], branches=(), months=0)
    assert Published(release.tables, release.label).aspect_name("食事").en == english


@pytest.mark.parametrize(
    ("period", "key", "japanese"),
    [
        ("week", "2026-W04", "2026年第4週"),
        ("month", "2026-04", "2026年4月"),
        ("quarter", "2026-Q2", "2026年4〜6月"),
        ("year", "2026", "2026年"),
        (None, "other", "その他の店舗"),
    ],
)
def test_groups_have_natural_names(period, key, japanese):
    assert Breakdown("店舗", period, ()).name(key).ja == japanese


@pytest.mark.slow
@pytest.mark.parametrize(("words", "pairs"), [(2, 1), (3, 3), (12, 60), (40, 100), (90, 40)])
def test_no_label_of_the_network_covers_another_or_leaves_the_frame(made_up, words, pairs):
    release, random = made_up(branches=(), months=0), np.random.default_rng(words)
    names = [f"{number}" + "語" * random.integers(1, 9) for number in range(words)]
    chosen = random.permutation(list(itertools.combinations(names, 2)))[:pairs]
    table = pd.DataFrame(chosen, columns=["word", "other"]).assign(
        low=1, jaccard=random.random(pairs)
    )
    for network in word_networks(Published({"pairs": table}, release.label), 900, 350):
        assert len(network.nodes) >= min(words, 12)
        for node in network.nodes:
            assert node.width / 2 <= node.x <= network.width - node.width / 2
            assert NODE_HEIGHT / 2 <= node.y <= network.height - NODE_HEIGHT / 2
        for one, other in itertools.combinations(network.nodes, 2):
            is_beside = abs(one.x - other.x) >= (one.width + other.width) / 2
            assert is_beside or abs(one.y - other.y) >= NODE_HEIGHT


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Glyph")
def test_seaborn_draws_the_tables_own_intervals_in_a_japanese_font(made_up_plan):
    from dptext._pages.figures.parts import parts_figure
    from dptext._pages.figures.style import figure_bytes

    plan = made_up_plan(["好評", "不評"]).query("measure == 'words'")
    plan = plan.assign(low=plan["low"].where(plan["epsilon"] != 1, plan["mean"] * 1.01))
    figure = parts_figure(plan.sample(frac=1, random_state=0), "ja", "口コミ")
    (axes,) = figure.axes
    names = [text.get_text() for text in axes.get_legend().get_texts()]
    for name, line, band in zip(names, axes.lines, axes.collections, strict=True):
        rows = plan[plan["label"] == name]
        assert line.get_xydata() == pytest.approx(rows[["epsilon", "mean"]].to_numpy())
        assert set(band.get_paths()[0].vertices[:, 1]) == {*rows["low"], *rows["high"]}
    assert figure_bytes(figure, "png").startswith(b"\x89PNG")
