"""From bytes to text. Every file of the user's is decoded here."""

import math
from typing import NamedTuple

from charset_normalizer import from_bytes

from dptext._errors import DptextError
from dptext._messages import message

# In order of preference, since a few words give no statistics to choose by. UTF-16 needs its
# byte-order mark. CP932 is Windows' Shift_JIS, and comes last because it accepts the most.
_ENCODINGS = ["utf_16", "utf_8", "euc_jp", "cp932"]


class Decoded(NamedTuple):
    text: str
    encoding: str  # as people write it, such as "UTF-8"


def decode(data: bytes, file_name: str, remedy: str | None = None) -> Decoded:
    """A file's text without its byte-order mark, and the encoding that it was in.

    Bytes that are in none of the usual Japanese encodings are refused with `remedy`, or else
    with the advice to save as UTF-8.
    """
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        remedy = remedy or message("input.encoding.save_as_utf8")
        raise DptextError(message("input.encoding.unreadable", file_name=file_name, remedy=remedy))
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding))
    return Decoded(str(match), match.encoding.upper().replace("_", "-"))
