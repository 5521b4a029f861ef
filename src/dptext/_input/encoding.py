"""Which encoding a text file is in, checked on all of its bytes."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.settings import option

_BLOCK = 1 << 20
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_HIRAGANA = re.compile("[ぁ-ゖ]{2}")
# Python's CP932 turns the five bytes that stand for nothing into these.
_NOT_CP932 = re.compile("[\x80\uf8f0-\uf8f3]")


def _line_ends(data: bytes) -> int:
    return data.count(b"\n") or data.count(b"\r")


def _first_bad_line(path: Path, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    with path.open("rb") as file:
        while True:
            block = file.read(_BLOCK)
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                return line + _line_ends(error.object[: error.start])
            except UnicodeError:
                return line
            if "\0" in text:
                line += _line_ends(text.partition("\0")[0].encode())
                raise DptextError(
                    f"{path.name}, line {line}: there is a NUL character, so this is a binary or "
                    "damaged file. Remove the character, save the table as CSV (UTF-8) or xlsx, "
                    f"or name its encoding with {option('encoding', 'NAME')}."
                )
            if encoding == "cp932" and (stray := _NOT_CP932.search(text)):
                return line + text.count("\n", 0, stray.start())
            if not block:
                return None
            line += _line_ends(block)


def _named(encoding: str, path: Path) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise DptextError(
            f"{path.name}: {encoding!r} is not a known text encoding. Give "
            f"{option('encoding')} a name such as utf-8, cp932, utf-16 or euc-jp."
        ) from None
    name = codecs.lookup(encoding).name
    # What Windows calls Shift_JIS is CP932, which adds ① and 髙.
    return {"shift_jis": "cp932", "utf-8-sig": "utf-8"}.get(name, name)


def _reads_as_japanese(head: bytes, encoding: str) -> bool:
    text = head.decode(encoding, errors="replace")
    return len(_HIRAGANA.findall(text)) > text.count("\ufffd")


def _candidates(head: bytes) -> list[str]:
    if marked := [name for mark, name in _MARKS.items() if head.startswith(mark)]:
        return marked
    if b"\0" in head and not any(_reads_as_japanese(head, name) for name in ("utf-8", "cp932")):
        # UTF-16 without a mark shows its byte order in its line breaks.
        for name in ("utf-16-le", "utf-16-be"):
            if "\n" in head.decode(name, errors="ignore").replace("\r", "\n"):
                return [name]
    # Damaged UTF-8 and EUC-JP often pass for CP932, and would come out as nonsense.
    if _reads_as_japanese(head, "utf-8") or _reads_as_japanese(head, "euc-jp"):
        return ["utf-8"]
    return ["utf-8", "cp932"]


def find_encoding(path: Path, encoding: str | None) -> str:
    with path.open("rb") as file:
        names = [_named(encoding, path)] if encoding else _candidates(file.read(1 << 16))
    furthest = 1
    for name in names:
        line = _first_bad_line(path, name)
        if line is None:
            return name
        furthest = max(furthest, line)
    raise DptextError(
        f"{path.name}, line {furthest}: the bytes are not {' or '.join(names).upper()} text. "
        "If the file is damaged or cut short, export it again as UTF-8; if it is in another "
        f"encoding, name it with {option('encoding', 'euc-jp')}."
    )


def lines(path: Path, encoding: str) -> Iterator[str]:
    """The file's lines with their endings, without a byte-order mark."""
    longest = limits.MAX_LINE_CHARACTERS
    with path.open(encoding=encoding, newline="") as file:
        for number, line in enumerate(iter(partial(file.readline, longest + 1), ""), start=1):
            if len(line) > longest:
                raise DptextError(
                    f"{path.name}, line {number}: the line is longer than the limit of "
                    f"{longest:,} characters. Put each row on a line of its own, and shorten "
                    "the longest cells."
                )
            # Files joined end to end carry a mark at each join.
            yield line.lstrip("\ufeff")
