"""The stretches of a text that are not language: tags, entities and addresses."""

import re

_URL_TEXT = r"[!#-'*-;=?-Z_a-z~]"
# Japanese counts as part of an address only where it makes up a whole step of the path.
_PATH = rf"(?:{_URL_TEXT}|(?<=[/=#])[ァ-ヶー一-龥]+)*"
_DOMAINS = "com|net|org|jp|io|info|biz|me|ly|gl|tv|app|dev|xyz|shop|tokyo"
_MARKUP = re.compile(
    "|".join(
        [
            r"<(script|style)\b[^<>]{0,500}>[^<]{0,5000}</\1>",
            r"<!--[^<>]{0,2000}-->",
            r"</?[a-z][a-z0-9:]{0,15}(?:\s[^<>=]{0,40}=[^<>]{0,2000})?\s*/?>",
            r"&lt;/?[a-z][a-z0-9]{0,15}\s*/?&gt;",
            r"&(?:amp;)?(?:[a-z][a-z0-9]{1,9}|#[0-9]{1,7}|#x[0-9a-f]{1,6});|&nbsp",
            r"\[/?(?:url|img|b|i|u|quote|color|size)(?:=[^\]]{0,500})?\]",
            r"\[\[[a-z]+:[^\]]{0,500}\]\]",
            r"(?:\\[rnt])+|_x000d_",
            rf"(?:h?ttps?://|ftp://|mailto:|(?<![a-z])www\.(?=[a-z0-9])){_PATH}",
            r"(?<![a-z0-9._%+-])[a-z0-9._%+-]*@[a-z0-9_][a-z0-9_.-]*",
            rf"(?<![a-z0-9.-])(?:[a-z0-9-]+\.)+(?:{_DOMAINS})(?![a-z0-9])(?:/{_PATH})?",
            r"(?:(?:tel|fax)[.: ]*)?(?<![0-9])[0-9]{2,4}[-‐−ー(][0-9]{1,4}[-‐−ー)][0-9]{3,4}",
        ]
    ),
    re.IGNORECASE | re.ASCII,
)
# Far quicker than the search itself, and true of every text that it can match.
_WORTH_SEARCHING = re.compile(r"[<&\[\\_:@.]|[-‐−ー)][0-9]{3}")


def markup_spans(text: str) -> list[tuple[int, int]]:
    """For a text in NFKC."""
    if not _WORTH_SEARCHING.search(text):
        return []
    return [found.span() for found in _MARKUP.finditer(text)]
