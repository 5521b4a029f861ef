"""A stored bundle on its way into a report, and what older bundles are known to have wrong."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dptext._errors import DptextError
from dptext._pages.wording import Text
from dptext._parts import PARTS
from dptext._parts.base import Part
from dptext._progress import log
from dptext._release.older_words import WORD_COLUMNS
from dptext._release.stored import Bundle
from dptext._report.folder import RECORD
from dptext._text.terms.writer import possible_names

# Formats 1 and 2 do not list their tables. These are all that each of their parts could write.
_OLDER_TABLES = {
    "counts": ("top_words", "distinctive_words", "synthetic", "vocabulary"),
    "phrases": ("phrases",),
    "pairs": ("pairs",),
    "aspects": ("aspects",),
    "mean": ("mean",),
    "groups": ("groups", "group_words", "group_aspects", "group_means", "differences"),
}
_LATER_KEYS = {"example": False, "series": None, "unit_column": None, "language": "en"}
_NO_ABOUT = dict.fromkeys(["publisher", "purpose", "contact", "settings_chosen"])


@dataclass
class Source:
    """What a report may take from one bundle. Each step that leaves something out changes it."""

    path: Path
    privacy: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    classifier: bytes | None
    notices: list[Text] = field(default_factory=list)  # for the page, on what was left out

    @property
    def is_older(self) -> bool:
        return self.privacy["format_version"] < 3

    @property
    def parts(self) -> list[Part]:
        return [part for name, part in PARTS.items() if name in self.privacy["split"]]

    @property
    def classifier_words(self) -> list[str]:
        """Every word that classifier.json holds, those of its term rules too."""
        stored = json.loads(self.classifier or b"{}")
        rules = stored.get("term_rules") or {}
        synonyms = rules.get("synonyms", {})
        listed = [word for words in synonyms.values() for word in words]
        return [*stored.get("words", ()), *rules.get("keep_together", ()), *synonyms, *listed]

    def drop_rows(self, name: str, is_dropped: pd.Series) -> None:
        self.tables[name] = self.tables[name][~is_dropped].reset_index(drop=True)
        if name == "differences" and is_dropped.any():
            self.privacy["lacks_differences"] = True  # so that the page does not say "none"

    def drop_classifier(self) -> None:
        self.classifier = None
        log.info("classifier.json holds a word that is left out, so the report has no copy of it.")

    def stored_tables(self) -> dict[str, pd.DataFrame]:
        """The tables for files. An interval that has lost its upper end is left out whole."""
        return {
            name: table.assign(low=table["low"].where(table["high"].notna()))
            if "high" in table
            else table
            for name, table in self.tables.items()
        }


def open_source(path: Path) -> Source:
    """The bundle at `path`, without what is known to be wrong in its format."""
    bundle = Bundle(path)
    if bundle.file(RECORD) is not None:
        raise DptextError(f"{path} is a report. Name the bundle that it was made from.")
    privacy = {**_LATER_KEYS, "about": _NO_ABOUT, **bundle.privacy}
    if not {"split", "treated_as_public", "total_spent", "edition"} <= privacy.keys():
        raise DptextError(f"{path}/privacy.json is not as dptext wrote it. Copy the bundle again.")
    source = Source(path, privacy, _released_tables(bundle), bundle.file("classifier.json"))
    if source.is_older:
        source.notices.append(Text.of("report.older.made", version=privacy["dptext_version"]))
        _drop_names(source)
        if source.tables.pop("phrases", None) is not None:
            source.notices.append(Text.of("report.older.phrases"))
        if privacy["unit"] == "author":
            _drop_what_wordy_authors_biased(source)
    return source


def _released_tables(bundle: Bundle) -> dict[str, pd.DataFrame]:
    """A CSV file that someone put beside these may be secret, so it is never taken along."""
    names = needed = bundle.privacy.get("tables", [])
    if not names:
        own = [_OLDER_TABLES[part] for part in bundle.privacy["split"] if part in _OLDER_TABLES]
        names = ["label_totals", *(name for tables in own for name in tables)]
        needed = ["label_totals", *(tables[0] for tables in own)]
    for name in needed:
        if name not in bundle.tables:
            raise DptextError(
                f"{bundle.path} has lost {name}.csv. Repeat its `dptext release` with another "
                "--out, which gives the whole bundle for nothing."
            )
    return {name: bundle.tables[name] for name in names if name in bundle.tables}


def _drop_names(source: Source) -> None:
    cells = {name: table.filter(regex=WORD_COLUMNS) for name, table in source.tables.items()}
    words = {word for table in cells.values() for word in table.to_numpy().flat}
    words = words.union(source.classifier_words) - {""}
    if not words:
        return
    source.notices.append(Text.of("report.older.words"))
    names = possible_names(sorted(words), None)
    if not names:
        return
    log.info("Left out of %s, as they look like names: %s.", source.path, ", ".join(names))
    source.notices.append(Text.of("report.older.names"))
    for name, table in list(source.tables.items()):
        holds_a_name = cells[name].isin(names).any(axis=1)
        if name == "differences":
            holds_a_name = (table["kind"] == "word") & table["subject"].isin(names)
        source.drop_rows(name, holds_a_name)
    if not set(names).isdisjoint(source.classifier_words):
        source.drop_classifier()


def _drop_what_wordy_authors_biased(source: Source) -> None:
    """These formats weighted down an author who wrote much, and did not fully allow for that."""
    tables, notices = source.tables, source.notices
    if tables.pop("distinctive_words", None) is not None:
        notices.append(Text.of("report.older.distinctive"))
    if "pairs" in tables:  # A pair had the label of its distinctive words.
        tables["pairs"] = tables["pairs"].assign(label="")
    if tables.pop("differences", None) is not None:
        source.privacy["lacks_differences"] = True
        notices.append(Text.of("report.older.differences"))
    if tables.pop("group_aspects", None) is not None:
        notices.append(Text.of("report.older.percentages"))
    # `low` stays for the page, which never shows it but tells by it what is clear of the noise.
    bounded = [name for name in ("top_words", "pairs", "aspects", "group_words") if name in tables]
    for name in bounded:
        tables[name] = tables[name].assign(high=np.nan)
    if bounded:
        notices.append(Text.of("report.older.intervals"))
