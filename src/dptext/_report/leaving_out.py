"""Taking the publisher's unwanted words out of all that a report writes."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import cache

import pandas as pd

from dptext._files import json_text
from dptext._input.groupings import OTHER
from dptext._pages.wording import Text
from dptext._progress import log
from dptext._report.settings import ReportSettings
from dptext._report.source import Source
from dptext._text.terms.stop_words import StopWords, plain_spelling
from dptext._text.terms.terms import last_word, words_of
from dptext._text.terms.word_files import read_words

# Columns of dptext's own terms and of the file's headers, on which a page is built.
_FRAME = ("label", "stance", "kind", "pattern", "direction", "part_of_speech", "by", "column")


def typed_words(settings: ReportSettings) -> list[str]:
    typed = [word for words in settings.leave_out for word in re.split("[,，、]", words)]
    listed = read_words([word for word in typed if word.strip()], "--leave-out")
    if settings.leave_out_file:
        listed += read_words(str(settings.leave_out_file), "--leave-out-file")
    return list(dict.fromkeys(word.text for word in listed))


class Unwanted:
    """Says which of some words a text holds: as typed, in another spelling, or inflected."""

    def __init__(self, words: Sequence[str]) -> None:
        self._spellings = {word: plain_spelling(word) for word in words}
        self._forms = {word: StopWords(_forms_of(word)) for word in words}
        self.found: set[str] = set()
        self.is_in = cache(self._is_in)

    def _is_in(self, text: str) -> bool:
        if not text:
            return False
        spelling, last = plain_spelling(text), last_word(text)
        held = {
            word
            for word, forms in self._forms.items()
            if self._spellings[word] in spelling or text in forms or (last and last.base in forms)
        }
        self.found |= held
        return bool(held)


def _forms_of(word: str) -> list[str]:
    """The word as typed, and as a release would write it."""
    read = words_of(word)
    return [word, read[0].base] if len(read) == 1 else [word]


def leave_out(sources: Sequence[Source], words: Sequence[str]) -> None:
    """Drop each row that holds one of the words, and tell the curator of any that did nothing."""
    unwanted = Unwanted(words)
    for source in sources:
        _clean(source, unwanted)
    labels = plain_spelling("".join(json_text(source.privacy) for source in sources))
    for word in words:
        if plain_spelling(word) in labels:
            log.warning(
                "Warning: %s is still in the privacy label, as part of a setting such as the name "
                "of a label, a column or an edition. Those cannot be left out.",
                word,
            )
        elif word not in unwanted.found:
            log.warning("Warning: no table holds %s, so nothing was left out for it.", word)


def _clean(source: Source, unwanted: Unwanted) -> None:
    source.privacy = deepcopy(source.privacy)
    public = source.privacy["treated_as_public"]
    groupings = public.get("groups") or []
    periods = [key for each in groupings if each["period"] for key in each["keys"]]
    settings = {*public["labels"], public["mean_column"], OTHER, *periods}

    has_changed = False
    for name, table in list(source.tables.items()):
        if "theme" in table:
            table = source.tables[name] = _without_in_descriptions(table, unwanted)
        is_dropped = pd.Series(False, table.index)
        for column, cells in table.select_dtypes(exclude="number").items():
            if column in _FRAME:
                continue
            holds_a_word = cells.map(unwanted.is_in).astype(bool)
            if "by" in table and column in ("group", "subject"):
                holds_a_word &= ~cells.isin(settings)
            is_dropped |= holds_a_word
        source.drop_rows(name, is_dropped)
        has_changed |= bool(is_dropped.any())

    if public.get("aspects"):
        public["aspects"] = [name for name in public["aspects"] if not unwanted.is_in(name)]
    if public.get("aspect_words"):
        public["aspect_words"] = {
            name: [word for word in words if not unwanted.is_in(word)]
            for name, words in public["aspect_words"].items()
            if name in public["aspects"]
        }
    for each in groupings:
        each["keys"] = [key for key in each["keys"] if key in settings or not unwanted.is_in(key)]
    if any(map(unwanted.is_in, source.classifier_words)):
        source.drop_classifier()
    if has_changed:
        source.notices.append(Text.of("report.left_out"))


def _without_in_descriptions(themes: pd.DataFrame, unwanted: Unwanted) -> pd.DataFrame:
    """A theme stays if only its aspect, its translation or its made-up example holds a word."""
    stand_ins = {"aspect": "", "english": themes["theme"], "example": themes["theme"]}
    cleaned = {
        column: themes[column].mask(themes[column].map(unwanted.is_in).astype(bool), stand_in)
        for column, stand_in in stand_ins.items()
        if column in themes
    }
    return themes.assign(**cleaned)
