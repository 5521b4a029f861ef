"""One spelling for things that people write in several ways."""

import re
import unicodedata

# What str.strip removes, with the zero-width space, a stray byte-order mark and DOS's end mark.
SPACE = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff\x1a"

# "#N/A" is left out, since a person may type it.
SPREADSHEET_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
# What databases, R and pandas write for no value. Case counts: "Na" and "Nan" are names.
NO_VALUE = (
    *("", "-", "NA", "N/A", "n/a", "#N/A", "<NA>"),
    *("NaN", "nan", "NaT", "None", "NULL", "null", "\\N"),
)
UNANSWERED = (*NO_VALUE, "未回答", "無回答", "回答なし", "未評価", "評価なし")
# Text without a match is left as it is by NFKC. Both Python and Arrow read this pattern.
UNCOMMON = "[^\n -~、。「」ぁ-ゖァ-ヺー一-鿿]"

_SEPARATORS = re.compile(f"[{SPACE}_-]+")
_DECORATION = re.compile(r"\.|(?<=.)\([^()]*\)$")
OPEN_QUESTION = "open question"  # the key of every name like ご感想をお書きください
_ASKS_FOR_TEXT = re.compile(
    "(感想|意見|コメント|自由に).{0,30}(書き|記入|入力|記載|聞かせ)(て|して)?(くだ|下)さい"
)
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,18})(?:\.0*)?")
_DECIMAL = re.compile(r"[+-]?[0-9]{0,18}\.[0-9]{1,18}")
_SPAN = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?)(?: ?\.\. ?(-?[0-9]+(?:\.[0-9]+)?))?")
_SCORE = r"([0-9]{1,2}(?:\.[0-9]+)?)"
_RATINGS = [
    re.compile(form)
    for form in (
        rf"(?:5つ星のうち|(?:5|10)点満点中|(?:5|10)点中|星|[★☆⭐]) ?{_SCORE} ?[つ点個]?",
        rf"{_SCORE} ?(?:点|つ星|星|[★☆⭐]+|stars?|点? ?/ ?(?:5|10)(?:\.0)?点?|out of 5(?: stars)?)",
        rf"{_SCORE}点?(?: [-–—] | ?[-–:.=()、] ?)[^0-9]{{2,30}}",  # 5 - 非常に満足
        rf"{_SCORE} ?[^0-9]{{0,9}}(?:満足|不満|良い|よい|悪い|普通|ふつう|思う|ない)",
        rf"[^0-9]{{1,30}}\({_SCORE}点?\)",  # 非常に満足(5)
    )
]
_STARS = re.compile("([★⭐]+)☆*|☆+(★+)")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_UNCOMMON_RUN = re.compile(f"{UNCOMMON}+")


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def column_key(name: str) -> str:
    """A column name without case, width, spaces, underscores or hyphens."""
    return _SEPARATORS.sub("", _nfkc(name).casefold())


def bare_key(name: str) -> str:
    """The key without dots or a closing remark, as in "user.id" and "クチコミ（必須）"."""
    key = _DECORATION.sub("", column_key(name))
    return OPEN_QUESTION if _ASKS_FOR_TEXT.search(key) else key


def group_key(value: str) -> str:
    """Without case or width, and a whole number in one form: "＋５.0" is "5". 1.10 is not 1.1."""
    key = " ".join(_nfkc(value).casefold().replace("−", "-").strip(SPACE).split())
    return str(int(whole[1])) if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def value_key(value: str) -> str:
    """A label's key, in which every number has one form."""
    key = group_key(value)
    return repr(float(key)) if _DECIMAL.fullmatch(key) else key


def number_span(value: str) -> tuple[float, float] | None:
    """The ends of a range such as 0..6, or a number twice. None for any other value."""
    match = _SPAN.fullmatch(value_key(value))
    return (float(match[1]), float(match[2] or match[1])) if match else None


def rating_key(key: str) -> str:
    """The number in a rating such as ★★★☆☆ or "5 - 非常に満足". Any other key stays as it is."""
    plain = key.replace("\ufe0f", "")
    if stars := _STARS.fullmatch(plain.replace(" ", "")):
        return str(len(stars[1] or stars[2]))
    return next((value_key(m[1]) for form in _RATINGS if (m := form.fullmatch(plain))), key)


def clean_text(text: str) -> str:
    """NFKC, with \\n for every line ending and no outer space."""
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    # NFKC changes no common character by itself. Folding the others and then composing the whole
    # gives the same text, five times faster on Japanese.
    folded = _UNCOMMON_RUN.sub(lambda run: _nfkc(run[0]), text)
    return unicodedata.normalize("NFC", folded).strip(SPACE)
