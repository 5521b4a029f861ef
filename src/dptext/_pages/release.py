"""The pages and figures of a bundle, made from its tables and label alone."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, get_args

import pandas as pd
from matplotlib.figure import Figure

from dptext._pages.charts import Charts
from dptext._pages.cloud import word_cloud
from dptext._pages.figures import release as figures
from dptext._pages.figures.style import figure_bytes
from dptext._pages.findings import Narrator
from dptext._pages.guarantee import Guarantee, cost_text
from dptext._pages.labels import UNLABELLED
from dptext._pages.network import word_networks
from dptext._pages.page import png_address, render_page
from dptext._pages.published import Published
from dptext._pages.wording import UNIT, Language, Text, Wording

_NETWORK_WIDTHS = (900, 350)  # for a desk and for a phone
_MARKS = Text(
    "▲▼ higher or lower, beyond noise and chance; → from then on",
    "▲▼ はノイズや偶然を超える差、→ はそれ以降続く変化",
)


class ReleaseView:
    """What templates/results.html shows. The layouts are made once, for both languages."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], label: Mapping[str, Any]) -> None:
        self.published = Published(tables, label)
        self.cloud = word_cloud(self.published)
        self.networks = word_networks(self.published, *_NETWORK_WIDTHS)

    def legend(self, say: Wording) -> dict[str, str]:
        """What the colours of the cloud and the network stand for."""
        leanings = set(self.published.leanings.values())
        looks = [look for label, look in self.published.looks.items() if label in leanings]
        colours = {say("{}: distinctive", "{}の特徴語", look.name): look.colour for look in looks}
        return colours and colours | {say("Other words", "その他の語"): UNLABELLED}

    def cloud_address(self) -> str:
        assert self.cloud
        png = io.BytesIO()
        self.cloud.image.save(png, "png", compress_level=3)
        return png_address(png.getvalue())

    def page_values(self, language: Language) -> dict[str, Any]:
        say = Wording(language)
        charts = Charts(self.published, say)
        parts = charts.of_parts()
        return {
            "sections": {name: chart for name, chart in parts.items() if not chart.empty},
            "lost": [chart.title for chart in parts.values() if chart.empty],
            "view": self,
            "published": self.published,
            "charts": charts,
            "findings": Narrator(self.published, language),
            "legend": self.legend(say),
            "marks": _MARKS,
        }

    def figures(self, language: Language) -> Iterator[tuple[str, Figure]]:
        say, published, label = Wording(language), self.published, self.published.label
        charts = Charts(published, say)
        cost = cost_text(label["epsilon"], label["delta"], say)
        claim = say(
            "Differentially private: {} for each {}",
            "差分プライバシー：{1}ごとに {0}",
            cost,
            UNIT[published.unit],
        )
        if label["example"]:
            claim += say(" · An example from synthetic reviews", " · 合成レビューによる見本")

        def small_print(*notes: str) -> str:
            return f"{' · '.join(notes)}\n{claim}"

        noisy = say("with noise; 95% intervals", "ノイズ入り、95%区間")
        nothing = say("Nothing stands clear of the noise.", "ノイズと区別できるものはありません。")
        for name, chart in charts.of_parts().items():
            notes = [chart.measure, noisy]
            if name == "distinctive_words":
                notes.append(say("▲ the share under the other labels", "▲ はほかのラベルでの割合"))
            if name == "pairs" and self.networks:
                thicker = say(
                    "Thicker: a higher Jaccard index", "線が太いほど Jaccard 係数が大きい"
                )
                about = chart.title, small_print(thicker), self.legend(say)
                yield "network", figures.network_figure(self.networks[0], *about)
            elif name == "top_words" or not chart.empty:
                yield name, figures.bars_figure(chart, small_print(*notes), nothing)
        if self.cloud:
            note = small_print(
                say("Larger words are more frequent", "よく使われる語ほど大きく表示")
            )
            title = say("Word cloud", "ワードクラウド")
            yield "word_cloud", figures.cloud_figure(self.cloud, title, note, self.legend(say))
        for grouping in published.groupings:
            note = small_print(charts.counted, noisy, say(_MARKS))
            if grouping.period:
                yield "trends", figures.trends_figure(charts.trends(grouping), note)
            else:
                yield "groups", figures.bars_figure(charts.groups(grouping), note, nothing)
            if not (heat_map := charts.heat_map(grouping)).empty:
                blank = say("blank: lost in the noise", "無色はノイズと区別できない値")
                note = small_print(heat_map.measure, blank, say(_MARKS))
                yield "heat_map", figures.heat_map_figure(heat_map, note)


def release_files(
    tables: Mapping[str, pd.DataFrame], label: Mapping[str, Any], language: Language
) -> dict[str, bytes]:
    """The page and the privacy label in both languages, and the figures in the one given."""
    view = ReleaseView(tables, label)
    files = {}
    for each in get_args(Language):
        ending, guarantee = "" if each == "en" else f".{each}", Guarantee(label, each)
        values = view.page_values(each) | {"guarantee": guarantee}
        page = render_page("dptext._pages", "release.html", each, label=label, **values)
        files[f"report{ending}.html"] = page.encode()
        files[f"PRIVACY{ending}.md"] = guarantee.markdown().encode()
    drawn: Counter[str] = Counter()
    for name, figure in view.figures(language):
        drawn[name] += 1
        number = f"_{drawn[name]}" if drawn[name] > 1 else ""
        files[f"{name}{number}.png"] = figure_bytes(figure, "png")
    return files
