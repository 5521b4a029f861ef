"""From the paths of bundles and the flags to a written report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dptext._errors import DptextError
from dptext._files import json_text
from dptext._pages.release import Presentation, named_for, release_files, release_workbook
from dptext._pages.wording import Language, Text, one_line
from dptext._progress import log
from dptext._release.label import ABOUT
from dptext._report.combined import Combined
from dptext._report.folder import check_folder, write_folder
from dptext._report.leaving_out import leave_out, typed_words
from dptext._report.settings import ReportSettings, report_settings
from dptext._report.several import comparison_files, in_order
from dptext._report.source import Source, open_source
from dptext._tables import csv_bytes

_MOST_BUNDLES = 60


def write_report(paths: Sequence[Path], out: Path, flags: dict[str, Any]) -> Path:
    """Write the report of one or more bundles to the folder `out`, and return its page."""
    settings = report_settings(flags)
    _check_counts(paths, settings)
    words = typed_words(settings)
    check_folder(out, paths)
    sources = list(map(open_source, paths))
    _refuse_repeats(sources)
    about = settings.model_dump(include=set(ABOUT), exclude_none=True)
    for source in sources:
        source.privacy["about"] = source.privacy["about"] | about
    if words:
        leave_out(sources, words)

    order = in_order(sources)
    sources = [sources[place] for place in order]
    language = settings.language or sources[-1].privacy["language"]
    presentation = _presentation(sources, settings)
    if len(sources) == 1:
        files = _files_of_one(sources[0], language, presentation)
    else:
        names = [settings.name[place] for place in order] if settings.name else []
        files = comparison_files(sources, names, language, presentation)

    labels = [source.privacy for source in sources]
    check_folder(out, paths)  # Again, since the figures took a while.
    write_folder(out, files, {"privacy": Combined(labels).record(), "releases": labels})
    page = out / named_for("report", "html", language)
    log.info("Wrote %s. Nothing was spent. The page to publish is %s", out, page)
    return page


def _check_counts(paths: Sequence[Path], settings: ReportSettings) -> None:
    if not 1 <= len(paths) <= _MOST_BUNDLES:
        raise DptextError(f"A report takes from 1 to {_MOST_BUNDLES} bundles, not {len(paths)}.")
    if settings.name and len(paths) == 1:
        raise DptextError("--name is for a comparison. For the heading of one page, give --title.")
    if settings.name and len(settings.name) != len(paths):
        raise DptextError(f"Give --name once for each of the {len(paths)} bundles, in their order.")


def _refuse_repeats(sources: Sequence[Source]) -> None:
    seen: dict[tuple[str, bytes], Path] = {}
    for source in sources:
        content = json_text(source.privacy), b"".join(map(csv_bytes, source.tables.values()))
        if content in seen:
            raise DptextError(
                f"{seen[content]} and {source.path} are the same release. Name it once."
            )
        seen[content] = source.path


def _unit_words(typed: Sequence[str]) -> dict[Language, str]:
    """Each word is for the page whose script it is in."""
    words: dict[Language, str] = {}
    for word in map(one_line, typed):
        language: Language = "en" if word.isascii() else "ja"
        if language in words:
            raise DptextError(
                f"--unit-word takes one word for each language, not {words[language]} and {word}."
            )
        words[language] = word
    return words


def _unit_entries(word: str, language: Language, unit: str) -> dict[str, str]:
    """The entries of the catalogue that the publisher's word for the unit takes the place of."""
    word = word.replace("{", "{{").replace("}", "}}")
    if language == "en":
        counted, heading = f"{{count}} {word}", word[0].upper() + word[1:]
    else:
        counted, heading = f"{{count}}{word}", "人数" if word == "名" else f"{word}数"
    return {f"unit.{unit}.counted": counted, f"unit.{unit}.number_of": heading}


def _presentation(sources: Sequence[Source], settings: ReportSettings) -> Presentation:
    notices = list(dict.fromkeys(notice for source in sources for notice in source.notices))
    own_words, words = {}, _unit_words(settings.unit_word)
    if words:
        unit, *others = {source.privacy["unit"] for source in sources}
        if others:
            raise DptextError(
                "--unit-word cannot name both the authors and the reviews of these bundles."
            )
        own_words = {each: _unit_entries(word, each, unit) for each, word in words.items()}
        # The word is the publisher's. What is protected is still the unit of the label.
        notices.append(Text.of(f"report.unit_word.{unit}", word=" / ".join(words.values())))
    return Presentation(settings.title, own_words, notices)


def _files_of_one(
    source: Source, language: Language, presentation: Presentation
) -> dict[str, bytes]:
    """The files of a bundle again, so that the report can be published in its place."""
    tables = source.stored_tables()
    privacy = source.privacy | {"language": language, "tables": list(tables)}
    files = {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
    files["privacy.json"] = json_text(privacy).encode()
    files["tables.xlsx"] = release_workbook(tables, privacy, language, presentation)
    if source.classifier is not None:
        files["classifier.json"] = source.classifier
    if source.is_older:
        presentation = replace(presentation, unshown_parts=["phrases"])
    return files | release_files(source.tables, privacy, source.parts, language, presentation)
