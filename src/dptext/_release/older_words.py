"""What the words of a stored bundle may hold that those of a new one would not."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dptext._progress import log
from dptext._shell import command_line
from dptext._tables import read_csv
from dptext._text.terms.term_rules import TermRules
from dptext._text.terms.writer import possible_names

_VERSIONS_THAT_KEPT_NAMES = ("0.1.", "0.2.")
WORD_COLUMNS = r"^(?:word|word_\d+|other|target|opinion)$"
_NAMES_SHOWN = 20


def warn_of_older_words(bundle: Path, label: dict[str, Any], rules: TermRules | None) -> None:
    """For a replayed bundle and its privacy label. Its words are released, so they may be shown."""
    version = label["dptext_version"]
    if not version.startswith(_VERSIONS_THAT_KEPT_NAMES) or not (words := _words_in(bundle)):
        return
    names = possible_names(words, rules)
    shown = ", ".join(names[:_NAMES_SHOWN]) + (" and more" if len(names) > _NAMES_SHOWN else "")
    log.warning(
        "Warning: dptext %s made this bundle. Unlike a new one, it may hold personal names, and "
        "words that the writers denied or only wished for. %s For a version without names "
        "and phrases, which costs nothing, run: %s",
        version,
        f"These look like names: {shown}." if names else "None of its words looks like a name.",
        report_command(bundle),
    )


def report_command(bundle: Path, flags: Sequence[str] = ()) -> str:
    """The `dptext report` that makes a bundle's pages again, in a folder beside it."""
    return command_line(["dptext", "report", str(bundle), "--out", f"{bundle}-report", *flags])


def _words_in(bundle: Path) -> list[str]:
    words: set[str] = set()
    for path in bundle.glob("*.csv"):
        for _, cells in read_csv(path).filter(regex=WORD_COLUMNS).items():
            words.update(cells.dropna().astype(str))
    classifier = bundle / "classifier.json"
    if classifier.exists():
        words.update(json.loads(classifier.read_bytes())["words"])
    return sorted(words - {""})
