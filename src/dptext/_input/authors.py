"""The author ids, which decide whose reviews are protected together.

Whether a row is skipped, and whose it is, follows from that row and the settings alone. Counts
over the file only decide whether to ask the user.
"""

import pandas as pd

from dptext._input.report import Report
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import NO_VALUE, SPREADSHEET_ERRORS
from dptext._messages import message

NO_AUTHOR = (*NO_VALUE, *SPREADSHEET_ERRORS)

# These two are matched against ids in lower case and without spaces or enclosing brackets.
_STAND_IN = (
    r"(?:匿名|とくめい|名無し|名前なし|無記名|ゲスト|非会員|非公開|不明|退会|削除)"
    r"(?:済み?|した|された)?(?:希望|さん|様|の?ユーザー?|会員|アカウント)?"
    r"|(?:名前|名称|ニックネーム)?未(?:設定|登録|入力|記入|回答|ログイン)|無回答|なし|無し|空白|空欄"
    r"|(?:google|amazon|apple|line|yahoo!?|楽天)?の?(?:ユーザー?|カスタマー|購入者|投稿者|お客様)(?:さん)?"
    r"|(?:anon|anonymous|guest|unknown|deleted)_?(?:user)?(?:@.+)?|no_?name|undefined|null|none"
    r"|a?googleuser|(?:amazon|kindle)customer|[-‐–—―−ー_.・*?/]+"
)
# A database writes these for "nobody", but a person can have such a number too.
_STAND_IN_NUMBER = r"0[0-]*|-1|9{4,}"
# Excel saves a long number to CSV as 1.23457E+11, and a formula gives each row its own text.
_MANGLED = r'[0-9](?:\.[0-9]+)?E\+[0-9]+|=|=(?:[^"].*)?[A-Z](?:\$?[0-9]|\().*'
_FLOAT = r"[0-9](?:\.[0-9]+)?e\+[0-9]+"
_LONG_NUMBER = r"[1-9][0-9]{15,}"  # A spreadsheet keeps 15 digits, and writes 0 for the rest.
# What an export adds to an id: spaces, invisible marks, ="007", '007, and the ".0" of a float.
_INVISIBLE = "[ \t\n\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]"
_WRAPPED = r"""^(?:=?"(.+)"|'(.+?)'?|([0-9]+)\.0+)$"""
_CASELESS = r".+@.+\..+|[0-9a-fA-F-]{32,}"


def read_authors(
    table: pd.DataFrame, settings: InputSettings, report: Report, column: str, exact_below: float
) -> pd.Series:
    """One id for each person, for all rows but those that the settings skip.

    `exact_below` is the size from which the column's number type loses digits.
    """
    cells = table["author"]
    if (mangled := cells.str.fullmatch(_MANGLED)).any():
        report.faults.append(
            message(
                "input.authors.mangled",
                place=report.place(mangled),
                column=column,
                count=mangled.sum(),
                other_ways=_other_ways(),
            )
        )
    missing = cells.isin(NO_AUTHOR)
    authors = _one_spelling(cells.mask(missing, ""), merge_similar=settings.similar_ids == "merge")
    named, numbered = _stand_ins(cells)
    if settings.shared_ids == "skip":
        skipped = missing | named | numbered
        report.skipped(message("input.skipped.without_author"), skipped)
        authors = authors[~skipped]
    elif settings.shared_ids is None:
        _ask_about_missing(cells, missing, report, column)
        _ask_about_stand_ins(authors[~missing], named, numbered, report, column)
    if settings.shared_ids != "keep":
        _ask_about_rounding(authors, exact_below, report, column)
        others = authors[~(missing | named | numbered)[authors.index]]
        _ask_about_one_large_id(others, table["text"], report)
    if settings.similar_ids is None:
        _ask_about_similar_ids(authors[~named[authors.index]], report, column)
    return authors


def _other_ways() -> str:
    return message(
        "input.authors.other_ways",
        author_column=option("author_column", "NAME"),
        ignore_author=option("ignore_author"),
    )


def _stand_ins(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Which rows have a stand-in name, and which a stand-in number."""
    codes, ids = cells.factorize()
    plain = _keys(ids).str.lower().str.replace(r"^[(\[<]|[)\]>]$", "", regex=True)
    named, numbered = plain.str.fullmatch(_STAND_IN), plain.str.fullmatch(_STAND_IN_NUMBER)
    return pd.Series(named[codes], cells.index), pd.Series(numbered[codes], cells.index)


def _one_spelling(authors: pd.Series, *, merge_similar: bool) -> pd.Series:
    """Ids that differ only by what an export adds take the spelling that comes first."""
    codes, ids = authors.factorize()
    keys = _loose_keys(ids) if merge_similar else _keys(ids)
    if keys.is_unique:
        return authors
    people = keys.factorize()[0]
    return pd.Series(ids[~keys.duplicated()].take(people[codes]), index=authors.index)


def _keys(ids: pd.Index) -> pd.Index:
    keys = ids.str.replace(_INVISIBLE, "", regex=True).str.replace(_WRAPPED, r"\1\2\3", regex=True)
    return keys.where(~keys.str.fullmatch(_CASELESS), keys.str.lower())


def _loose_keys(ids: pd.Index) -> pd.Index:
    """Also without case and leading zeros."""
    return _keys(ids).str.lower().str.replace(r"^0+([0-9]+)$", r"\1", regex=True)


def _ask_about_missing(cells: pd.Series, missing: pd.Series, report: Report, column: str) -> None:
    if missing.any():
        first = cells[missing].iloc[0]
        marker = message("input.authors.no_value", first=first) if first else ""
        report.faults.append(
            message(
                "input.authors.missing",
                place=report.place(missing),
                column=column,
                marker=marker,
                count=missing.sum(),
                shared_ids=option("shared_ids", "skip"),
                other_ways=_other_ways(),
            )
        )


def _ask_about_stand_ins(
    authors: pd.Series, named: pd.Series, numbered: pd.Series, report: Report, column: str
) -> None:
    counts = authors.value_counts()
    rows_of_id = authors.map(counts)
    stands_out = rows_of_id >= max(10, 5 * counts.median())
    shared = (named[authors.index] & (rows_of_id > 1)) | (numbered[authors.index] & stands_out)
    if shared.any():
        report.undecided.append(
            message(
                "input.authors.stand_in",
                place=report.place(shared),
                column=column,
                name=authors[shared].iloc[0],
                count=shared.sum(),
                total=len(authors),
                shared_ids=option("shared_ids", "skip"),
                other_ways=_other_ways(),
            )
        )


def _ask_about_one_large_id(authors: pd.Series, texts: pd.Series, report: Report) -> None:
    """No list holds every stand-in, so an id with an implausible share of the rows is doubted."""
    if authors.empty:
        return
    counts = authors.value_counts()
    largest, most = str(counts.index[0]), counts.iloc[0]
    stands_out = most >= 10 * counts.median() and most >= min(max(10, len(authors) / 20), 1000)
    is_word_among_codes = not largest.isascii() and counts.index.str.isascii().mean() > 0.9
    if most <= max(10, len(authors) / 3) and not (stands_out and is_word_among_codes):
        return
    rows = authors == largest
    # Whoever sends one text over and over is one person, and rightly counts as one.
    if 2 * texts[rows.index[rows]].value_counts().iloc[0] <= most:
        report.undecided.append(
            message(
                "input.authors.one_large_id",
                place=report.place(rows),
                most=most,
                total=len(authors),
                shared_ids=option("shared_ids", "keep"),
                other_ways=_other_ways(),
            )
        )


def _ask_about_rounding(
    authors: pd.Series, exact_below: float, report: Report, column: str
) -> None:
    ids = pd.Series(authors.unique())
    rounded = ids.str.fullmatch(_FLOAT)
    is_long, ends_in_zero = ids.str.fullmatch(_LONG_NUMBER), ids.str.endswith("0")
    if 2 * (is_long & ends_in_zero).sum() > is_long.sum():  # By chance, one in ten does.
        rounded |= is_long & ends_in_zero
    if exact_below < float("inf"):
        rounded |= pd.to_numeric(ids, errors="coerce").abs() >= exact_below
    if rounded.any():
        rows = authors.isin(ids[rounded])
        report.faults.append(
            message(
                "input.authors.rounded",
                place=report.place(rows),
                column=column,
                count=rows.sum(),
                other_ways=_other_ways(),
                shared_ids=option("shared_ids", "keep"),
            )
        )


def _ask_about_similar_ids(authors: pd.Series, report: Report, column: str) -> None:
    ids = pd.Index(authors.unique())
    similar = ids[_loose_keys(ids).duplicated(keep=False)]
    if len(similar):
        report.undecided.append(
            message(
                "input.authors.similar",
                place=report.place(authors.isin(similar)),
                count=len(similar),
                column=column,
                similar_ids=option("similar_ids", "merge"),
            )
        )


def ask_about_addresses(
    authors: pd.Series, addresses: pd.Series, report: Report, column: str, rival: str
) -> None:
    """A survey's id may be that of the answer, and only the e-mail address that of the person."""
    addresses = addresses[addresses.str.contains("@", regex=False)].str.lower()
    split = authors.groupby(addresses).transform("nunique") > 1
    if split.any():
        report.undecided.append(
            message(
                "input.authors.split_address",
                place=report.place(split),
                rival=rival,
                column=column,
                count=split.sum(),
                author_column=option("author_column", "NAME"),
            )
        )
