"""Product codes, which Sudachi cuts at every digit and hyphen: WH-1000XM5, 5G."""

import re
from functools import lru_cache
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from dptext._text.words.roles import NAME_TAG, Role, Token

_CODE_PART = re.compile("[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*|-")
# What starts with a digit is mostly an amount, such as 500ml, 64GB or 3F.
_CODE = re.compile(
    r"(?=.*[0-9])[A-Z][A-Z0-9-]{1,19}|[0-9]+[A-WYZ][A-Z]*[0-9][A-Z0-9-]{0,12}"
    r"|[3-6]G|[248]K|[23]D|[1-9]S?L?DK",
    re.IGNORECASE,
)


def may_hold_codes(tokens: pa.RecordBatch) -> list[bool]:
    """For each review of a token table, whether a digit stands next to a Latin letter."""
    texts = pc.binary_join(tokens["surface"], "")
    return pc.match_substring_regex(texts, "[A-Za-z]-?[0-9]|[0-9][A-Za-z]").to_pylist()


def _is_code_part(token: Token) -> bool:
    return not token.is_fixed and bool(_CODE_PART.fullmatch(token.surface))


def with_codes_whole(tokens: list[Token]) -> list[Token]:
    """One review's tokens, with each product code made one token."""
    merged: list[Token] = []
    for is_part, group in groupby(tokens, _is_code_part):
        run = list(group)
        merged += _as_code(run) if is_part and len(run) > 1 else run
    return merged


def _as_code(run: list[Token]) -> list[Token]:
    spelling = "".join(map(_written, run)).strip("-")
    is_grams = spelling.endswith("G") and run[-1].surface == "g" and run[0].role is Role.NUMBER
    if not _CODE.fullmatch(spelling) or is_grams or any(token.tag == NAME_TAG for token in run):
        return run
    return [_code_token(spelling)]


def _written(token: Token) -> str:
    """Capitals, so that every way to type a code is one term. iPhone keeps the dictionary's."""
    is_brand = token.normal.isascii() and len(token.normal) > 3 and not token.normal.islower()
    return token.normal if is_brand else token.surface.upper()


@lru_cache(maxsize=2**12)
def _code_token(spelling: str) -> Token:
    token = Token(spelling, spelling, spelling, "名詞-固有名詞-一般")
    token.is_fixed = True
    token.role = Role.NOUN
    return token
