"""A text file's content, and its lines."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

from dptext._errors import DptextError
from dptext._input import limits
from dptext._input.decoding import Decoded, decode
from dptext._input.settings import option
from dptext._messages import message

LINE_END = re.compile(r"\r\n?|\n")

_BLOCK = 1 << 18
# Files joined end to end carry a byte-order mark at each join.
_LEADING_MARKS = re.compile("(?<![^\r\n])\ufeff+")


def _remedy() -> str:
    return message("input.encoding.remedy", encoding=option("encoding", "NAME"))


def read_text(path: Path, encoding: str | None) -> Decoded:
    """The whole file as text. `encoding` is the one that the user named, if any."""
    data = path.read_bytes()
    decoded = (
        _decode_as(data, encoding, path.name) if encoding else decode(data, path.name, _remedy())
    )
    text = decoded.text
    if "\0" in text:
        line = _last_line(text[: text.index("\0")])
        raise DptextError(
            message("input.encoding.nul", file=path.name, line=line, remedy=_remedy())
        )
    if "\ufeff" in text:
        text = _LEADING_MARKS.sub("", text)
    return Decoded(text, decoded.encoding)


def _decode_as(data: bytes, encoding: str, file_name: str) -> Decoded:
    try:
        encoding = codecs.lookup(encoding).name
        if encoding == "shift_jis":
            encoding = "cp932"  # What Windows calls Shift_JIS has ① and 髙 too.
        return Decoded(data.decode(encoding), encoding.upper())
    except UnicodeDecodeError as error:
        line = _last_line(data[: error.start].decode(encoding, errors="replace"))
        cause = message("input.encoding.wrong", line=line, encoding=encoding.upper())
    except (LookupError, ValueError):
        cause = message("input.encoding.unknown", encoding=encoding)
    raise DptextError(
        message("input.encoding.refusal", file_name=file_name, cause=cause, remedy=_remedy())
    )


def _last_line(text: str) -> int:
    return len(LINE_END.findall(text)) + 1


def lines(text: str, file_name: str) -> Iterator[str]:
    """Each line with its ending. A block is split at a time, so that the text is not held twice."""
    start = 0
    while start < len(text):
        line_end = LINE_END.search(text, start + _BLOCK)
        end = line_end.end() if line_end else len(text)
        block = io.StringIO(text[start:end], newline="").readlines()
        longest = max(block, key=len)
        if len(longest) > limits.MAX_LINE_CHARACTERS:
            raise limits.line_too_long(file_name, _last_line(text[:start]) + block.index(longest))
        yield from block
        start = end
