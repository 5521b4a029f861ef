"""The pages and figures, and the pieces that they are made of.

A part gives its own `findings` and `sections`, from the bundle's stored tables. By default it gets
a section that shows its table. For a chart, which also becomes a file:

    def sections(self, bundle, say):
        ranking = Ranking(
            file="emoji",
            title=say(self.title),
            heading=say("Emoji", "絵文字"),
            measure=bundle.measure(say),
            panels=ranked_panels(bundle, bundle.tables["emoji"], "emoji", say),
        )
        yield Section("emoji", say(self.title), [ranking])

The pieces, by module:

- `charts.tables`: `Ranking`, a ranked list for each panel; `Bars` and `HeatMap`, the same rows
  under every panel.
- `charts.trend.Trend`, `charts.network.WordNetwork` and `charts.cloud.Cloud`: lines over time,
  linked words, and words by size.
- `sections`: `PlainTable`, `Bullets`, `CountedLists`, `Remark` and `Details`.
- `points.Point`: a line of the ranked list at the top.
- `findings`: `Finding`, a sentence on a card; `KeyFigure`, a large number beside the totals.

The catalogue of sentences must have the same keys and fields in both languages.
"""
