"""report.html: one page, made from a study's tables and figures, with links to their files."""

import json
from collections.abc import Collection
from functools import cache, partial
from pathlib import Path

import pandas as pd

from dptext._corpus.jalan_source import HOME_PAGE
from dptext._pages.forecasts import forecasts
from dptext._pages.guarantee import bound_sentence
from dptext._pages.labels import label_looks
from dptext._pages.page import png_address, render_page
from dptext._pages.wording import Text
from dptext._parts import PARTS
from dptext._plan.advice import judged_measures
from dptext._study import published
from dptext._study.article_tables import epsilons_in_tables, side_by_side
from dptext._study.figures.captions import Captioner, private_models
from dptext._study.report import digests
from dptext._study.report.exports import Exports
from dptext._tables import read_csv

TABLES_FOLDER = "report_tables"


def report_files(
    study: Path,
    methods: Collection[str],
    captioner: Captioner,
    label_files: dict[str, str],
    target: str,
    release_delta: float,
    folder: Path,
) -> tuple[str, dict[str, bytes]]:
    """The page on these methods' results in `study`, and the files of its tables by name.

    The page links to the figures from `folder`, and to its tables in `folder / TABLES_FOLDER`.
    `label_files` maps the part of a figure's name to its label.
    """
    provenance = json.loads((study / "provenance.json").read_bytes())
    config, labels = provenance["config"], list(label_files.values())
    methods = sorted(methods, reverse=True)  # `corrected` leads
    exports = Exports()

    @cache
    def table(method: str, name: str) -> pd.DataFrame:
        return read_csv(study / method / "tables" / f"{name}.csv")

    def image(method: str, name: str) -> str:
        return png_address((study / method / "figures" / f"{name}.png").read_bytes())

    def figure_address(method: str, name: str) -> str:
        return (study / method / "figures" / name).relative_to(folder).as_posix()

    unit = table(methods[0], "overlap")["unit"].iloc[0]
    labeller = study / "labeller.json"
    page = render_page(
        "dptext._study.report",
        "study.html",
        captioner.language,
        captioner=captioner,
        table=table,
        image=image,
        digests=digests,
        figure_address=figure_address,
        exports=exports,
        judged_measures=judged_measures,
        tables_folder=TABLES_FOLDER,
        published=published,
        private_models=private_models,
        epsilons_in_tables=epsilons_in_tables,
        forecasts=partial(forecasts, parts=PARTS.values()),
        bound_sentence=bound_sentence,
        side_by_side=side_by_side,
        provenance=provenance,
        config=config,
        methods=methods,
        label_files=label_files,
        looks=label_looks(labels),
        target=target,
        unit=Text.of(f"unit.{unit}.one"),
        # Without labels there is no classifier, and no audit of synthetic rows.
        summaries={method: table(method, "summary") for method in methods if len(labels) > 1},
        release_delta=release_delta,
        labeller=json.loads(labeller.read_bytes()) if provenance["jalan"] else None,
        corpus_home=HOME_PAGE,
    )
    return page, exports.files
