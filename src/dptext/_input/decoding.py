"""From bytes to text. Every file of the user's is decoded here."""

import math
from typing import NamedTuple

from charset_normalizer import from_bytes

from dptext._errors import DptextError

# In order of preference, since a few words give no statistics to choose by. UTF-16 needs its
# byte-order mark. CP932 is Windows' Shift_JIS, and comes last because it accepts the most.
_ENCODINGS = ["utf_16", "utf_8", "euc_jp", "cp932"]


class Decoded(NamedTuple):
    text: str
    encoding: str  # as people write it, such as "UTF-8"


def decode(data: bytes, file_name: str, remedy: str = "Save it as UTF-8.") -> Decoded:
    """A file's text without its byte-order mark, and the encoding that it was in.

    Bytes that are in none of the usual Japanese encodings are refused with `remedy`.
    """
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise DptextError(
            f"{file_name}: this is not text in UTF-8, CP932 (Shift_JIS), UTF-16 or EUC-JP. It is "
            f"damaged, or joins texts in several encodings. {remedy}"
        )
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding))
    return Decoded(str(match), match.encoding.upper().replace("_", "-"))
