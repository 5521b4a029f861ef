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

LINE_END = re.compile(r"\r\n?|\n")

_BLOCK = 1 << 18
# Files joined end to end carry a byte-order mark at each join.
_LEADING_MARKS = re.compile("(?<![^\r\n])\ufeff+")
_REMEDY = (
    "Export the table again as CSV (UTF-8) or xlsx, or name its encoding with "
    f"{option('encoding', 'NAME')}, such as utf-8, cp932 or utf-16-le."
)


def read_text(path: Path, encoding: str | None) -> Decoded:
    """The whole file as text. `encoding` is the one that the user named, if any."""
    data = path.read_bytes()
    decoded = (
        _decode_as(data, encoding, path.name) if encoding else decode(data, path.name, _REMEDY)
    )
    text = decoded.text
    if "\0" in text:
        line = _last_line(text[: text.index("\0")])
        raise DptextError(f"{path.name}, line {line}: there is a NUL character. {_REMEDY}")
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
        cause = f", line {line}: the bytes are not {encoding.upper()} text"
    except (LookupError, ValueError):
        cause = f": {encoding!r} is not a known text encoding"
    raise DptextError(f"{file_name}{cause}. {_REMEDY}")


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
