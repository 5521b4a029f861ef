"""Which column holds the text, the label and the author."""

import re
from collections.abc import Callable
from functools import partial
from itertools import product

from dptext._errors import DptextError
from dptext._input.grid import Grid
from dptext._input.header import Hints
from dptext._input.labels import is_label_like, label_reader
from dptext._input.questions import answer_keys
from dptext._input.report import Report
from dptext._input.settings import InputSettings, option
from dptext._input.spelling import OPEN_QUESTION, bare_key, column_key
from dptext._messages import message


def _names(stems: str, endings: str = "-") -> frozenset[str]:
    """Keys of each stem with each ending, where "-" is no ending."""
    return frozenset(column_key(a + b) for a, b in product(stems.split(), endings.split()))


_REVIEW = "review comment feedback クチコミ 口コミ くちこみ 口こみ レビュー コメント 感想 ご感想"
_PERSON = (
    "author user reviewer customer member guest account poster writer respondent commenter "
    "contributor visitor client person buyer participant patient employee profile login "
    "投稿者 ユーザー ユーザ 会員 顧客 利用者 回答者 著者 筆者 執筆者 作成者 記入者 評価者 宿泊者 "
    "購入者 予約者 お客様 お客さま レビュアー レビュワー レビューア アカウント メンバー ゲスト "
    "ログイン 患者 社員 従業員 クチコミ投稿者 口コミ投稿者 レビュー投稿者"
)
_ADDRESS_NAMES = _names("email email_address mail mail_address メール メールアドレス Eメール")
# For each role, groups of names from the most to the least telling.
USUAL_NAMES = {
    "text": (
        _names(_REVIEW, "- s text body content 本文 内容 文 テキスト コメント")
        | _names("text body content sentence 本文 テキスト 文章 文 投稿内容 投稿本文"),
        _names("message contents 内容 意見 ご意見 自由記述 自由回答 メッセージ"),
        frozenset([OPEN_QUESTION]),
    ),
    "label": (
        _names("sentiment polarity 感情 極性 センチメント ポジネガ ネガポジ", "- label ラベル 極性")
        | _names("label labels ラベル"),
        _names("rating ratings star stars star_rating score overall overall_rating review_score")
        | _names("review_rating 評価 総合評価 評価点 評点 点数 星 星の数 星評価 スコア 満足度"),
    ),
    "author": (
        _names(_PERSON, "id no number code key hash uuid 番号 コード 識別子") | _names("uid"),
        _names(_PERSON, "- name email 名 氏名")
        | _names("nickname screen_name display_name full_name handle posted_by created_by")
        | _names("written_by ニックネーム ハンドルネーム ペンネーム 氏名 名前 お名前"),
        _ADDRESS_NAMES,
    ),
}
_EXAMPLES = {
    "text": "text, review, クチコミ or 本文",
    "label": "label, sentiment, rating, 感情 or 評価",
}
_ALL_NAMES = frozenset().union(*(group for groups in USUAL_NAMES.values() for group in groups))
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
# A question, or else short and without the punctuation, particles or endings of a sentence.
_NAME_LIKE = re.compile(
    r"[^。\n]{1,80}(ください|下さい|[すた]か|もの|こと|点|理由)[。?？]?([(（].*[)）])?"
    r"|[^。、!?！？\nがはをも]{1,30}(?<![いたすだねよんる])"
)
# The last resort for the text, as in 寄せられた御意見. A title may end so too, so these do not
# help to find the header.
_ENDS_LIKE_TEXT = re.compile(".*(意見|感想|ご要望|自由記述|自由回答)欄?")
# Names of further free text: surely, or if the answers vary.
_SURELY_FREE = re.compile(
    "意見|感想|要望|自由|コメント|クチコミ|口コミ|かった点|改善|comment|feedback"
)
_MAYBE_FREE = re.compile("理由|内容|メッセージ|message|ください|下さい|[すた]か|(もの|こと|点)$")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_SAMPLE_CELLS = 1000
_MOST_LISTED = 60
# "投稿者（必須）" names the author, and "投稿者（年代）" does not.
_AUTHOR_REMARK = re.compile(r"[^(]*(\((必須|任意|required|optional|id|匿名化|ハッシュ|hashed)\))?")


def _given(settings: InputSettings, role: str) -> str | None:
    if role == "text":
        return settings.questions[0].column if settings.questions else None
    name: str | None = getattr(settings, f"{role}_column")
    return name


def header_hints(settings: InputSettings, roles: list[str]) -> Hints:
    given = {role: bare_key(name) for role in USUAL_NAMES if (name := _given(settings, role))}
    required = tuple(
        frozenset([given[role]]) if role in given else frozenset().union(*USUAL_NAMES[role])
        for role in roles
        if role != "author"
    )
    label_of = label_reader(settings)
    usable = {*settings.label_set, ""} if settings.skip_unlabelled else set(settings.label_set)
    is_label = (lambda cell: label_of(cell) in usable) if "label" in roles else None
    return Hints(required, _ALL_NAMES | set(given.values()), settings.header_rows, is_label)


class Columns:
    """A table's column names, to choose from and to mention in messages."""

    def __init__(self, grid: Grid, settings: InputSettings, report: Report) -> None:
        self._grid, self._names = grid, grid.names
        self._settings, self._report = settings, report
        self._asked: set[str] = set()
        self._place = grid.names_at(report.file_name)
        self._hints = header_hints(settings, [])
        self._quotable = self._are_surely_names()

    def _are_surely_names(self) -> bool:
        """In a file without a header the "names" are a review, which no message may quote."""
        names = self._names
        if any(map(is_label_like, names)):
            return False
        are_identifiers = len(names) > 1 and all(map(_IDENTIFIER.fullmatch, names))
        if are_identifiers or self._hints.count_in(names):
            return True
        # A word over a column of numbers or dates, or of a few values that it is not among.
        for position, name in enumerate(names):
            cells = self._sample(position)
            if cells and name not in cells and not any(map(str.isdigit, name)):
                is_numeric = all(cell[0].isdigit() for cell in cells)
                if is_numeric or len(cells) >= 20 * len(set(cells)):
                    return True
        return False

    def _sample(self, position: int) -> list[str]:
        return list(filter(None, self._grid.columns[position][:_SAMPLE_CELLS].to_pylist()))

    def shown(self, *positions: int) -> str:
        return ", ".join(map(self._shown, positions))

    def _shown(self, position: int) -> str:
        name = self._names[position]
        usual = column_key(name) in _ALL_NAMES or name in self._asked
        if not (usual or (self._quotable and _NAME_LIKE.fullmatch(name))):
            return f"column {position + 1}"
        return repr(name) + (f" (column {position + 1})" if self._names.count(name) > 1 else "")

    def _listing(self) -> str:
        count = len(self._names)
        if not self._quotable:
            return f"Check that this row holds the column names (columns: {count})."
        more = ", …" if count > _MOST_LISTED else ""
        return f"The columns are {self.shown(*range(min(count, _MOST_LISTED)))}{more}."

    def _where(self, test: Callable[[str], object], *, aliases: bool) -> list[int]:
        names = self._grid.aliases if aliases else lambda position: [self._names[position]]
        return [p for p in range(len(self._names)) if any(map(test, names(p)))]

    def matched_name(self, position: int) -> str:
        """The author column's name for the ledger. Other cells of a tall header could be data."""
        names = *self._grid.aliases(position), self._names[position]
        given = _given(self._settings, "author")
        for name in (name for name in names if bare_key(name) in self._hints.known):
            # A heading may stand over another column in the next file.
            if self._alike(name) == [position] and column_key(given or name) == column_key(name):
                return name
        raise self._twins(position)

    def keys_besides(self, position: int | None) -> frozenset[str]:
        return frozenset(column_key(name) for p, name in enumerate(self._names) if p != position)

    def _alike(self, name: str) -> list[int]:
        def is_alike(other: str) -> bool:
            return column_key(other) == column_key(name)

        return self._where(is_alike, aliases=False) or self._where(is_alike, aliases=True)

    def check_distinct(self, name: str, position: int) -> None:
        if self._alike(name) != [position]:
            raise self._twins(position)

    def _twins(self, position: int) -> DptextError:
        return DptextError(
            f"{self._place}: another column has the name of {self.shown(position)}, but for case, "
            "width or separators, so the ledger could not tell them apart. Rename one of them."
        )

    def _check_rivals(self, position: int, rivals: list[int], role: str, remedy: str) -> None:
        """A key that only some records have must not displace the one that the others use."""
        absent = self._grid.columns[position].is_null().to_numpy()
        for rival in rivals if absent.any() else ():
            if (instead := absent & self._grid.filled(rival)).any():
                raise DptextError(
                    f"{self._place}: both {self.shown(position)} and {self.shown(rival)} could be "
                    f"the {role} column, and row {self._grid.numbers[instead][0]} has only the "
                    f"second. {remedy}."
                )

    def named(self, name: str, setting: str) -> int:
        """The position of the column that the user named with `setting`."""
        self._asked.add(name)
        alike = self._alike(name)
        found = [position for position in alike if self._names[position] == name] or alike
        if not found:
            raise DptextError(
                f"{self._place}: there is no column named {name!r}. {self._listing()} "
                f"Correct {setting}."
            )
        if len(found) > 1:
            raise DptextError(
                f"{self._place}: columns {found[0] + 1} and {found[1] + 1} are both named "
                f"{name!r}. Rename or delete one of them."
            )
        self._check_rivals(found[0], alike, repr(name), "Spell the name alike in every row")
        return found[0]

    def _named_questions(self) -> dict[str, int]:
        """The columns of a survey's several questions, by their keys in the table of reviews."""
        questions = self._settings.questions
        if len(questions) < 2:
            return {}
        positions = [self.named(each.column, option("text_column")) for each in questions]
        if len(set(positions)) < len(positions):
            raise DptextError(f"{self._place}: {option('text_column')} names one column twice.")
        self._report.notes.append(message("input.notes.questions", columns=self.shown(*positions)))
        return dict(zip(answer_keys(len(questions)), positions, strict=True))

    def choose(self, roles: list[str]) -> dict[str, int]:
        """A column for each role, and for each of several questions. The author may be absent."""
        answers = self._named_questions()
        chosen: dict[str, int] = {}
        for role in roles:
            if (name := _given(self._settings, role)) is None:
                continue
            position = self.named(name, option(f"{role}_column"))
            texts = [("text", taken) for taken in answers.values() if role != "text"]
            for other, taken in [*chosen.items(), *texts]:
                if taken == position:
                    raise DptextError(
                        f"{self._place}: {name!r} cannot be both the {other} column and the "
                        f"{role} column. Correct {option(f'{role}_column')}."
                    )
            chosen[role] = position
            if role != "text" or not answers:
                self._report.notes.append(
                    message(f"input.roles.{role}", column=self.shown(position))
                )
        for role in (role for role in roles if role not in chosen):
            if ranked := self._candidates(role, {*chosen.values(), *answers.values()}):
                chosen[role] = self._best(role, ranked)
            elif role != "author":
                raise self._missing(role)
        is_tall = len(self._hints.rows or ()) > 1
        if is_tall and "label" in chosen and is_label_like(self._names[chosen["label"]]):
            raise DptextError(
                f"{self._place}: this row has a label, so it is a review and not part of the "
                f"header. Correct {option('header_row')}."
            )
        return {role: chosen[role] for role in roles if role in chosen} | answers

    def _missing(self, role: str) -> DptextError:
        remedy = f"Name the right one with {option(f'{role}_column', 'NAME')}"
        if role == "label":
            remedy += f", or use the text alone with {option('no_labels')}"
        return DptextError(
            f"{self._place}: there is no {role} column: none has a usual name such as "
            f"{_EXAMPLES[role]}. {self._listing()} {remedy}."
        )

    def _candidates(self, role: str, taken: set[int]) -> list[list[int]]:
        """Groups of the columns with a usual name for `role`, the most telling names first."""

        def is_among(keys: frozenset[str], name: str) -> bool:
            if role == "author" and not _AUTHOR_REMARK.fullmatch(column_key(name)):
                return False
            return bare_key(name) in keys

        groups = [
            self._where(partial(is_among, keys), aliases=aliases)
            for aliases, keys in product((False, True), USUAL_NAMES[role])
        ]
        if role == "text" and not any(groups):
            groups = [
                self._where(lambda name: _ENDS_LIKE_TEXT.fullmatch(bare_key(name)), aliases=False)
            ]
        ranked = []
        for group in groups:
            if untaken := [position for position in group if position not in taken]:
                ranked.append(untaken)
                taken = taken | set(untaken)
        return ranked

    def _best(self, role: str, ranked: list[list[int]]) -> int:
        best, *weaker = ranked
        flag = option(f"{role}_column", "NAME")
        if len(best) > 1:
            remedy = message("input.columns.choose", flag=flag)
            if len({self._names[position] for position in best}) == 1:
                remedy = message("input.columns.rename")
            elif role == "text":
                best = sorted({*best, *filter(self._is_free_text, range(len(self._names)))})
                remedy += message("input.columns.or_all")
            raise DptextError(
                message(
                    "input.columns.several_candidates",
                    place=self._place,
                    role=message(f"input.role_names.{role}"),
                    columns=self.shown(*best),
                    remedy=remedy,
                )
            )
        rivals = [position for group in weaker for position in group]
        self._check_rivals(best[0], rivals, role, f"Choose one with {flag}")
        note = message(f"input.roles.{role}", column=self.shown(best[0]))
        if rivals:
            note += message("input.notes.preferred", rivals=self.shown(*rivals), flag=flag)
        self._report.notes.append(note)
        return best[0]

    def _is_free_text(self, position: int) -> bool:
        name = bare_key(self._names[position])
        is_sure = name == OPEN_QUESTION or _SURELY_FREE.search(name)
        if not is_sure and not _MAYBE_FREE.search(name):
            return False
        cells = self._sample(position)
        is_prose = 2 * sum(1 for cell in cells if _HIRAGANA.search(cell)) > len(cells)
        return is_prose and bool(is_sure or len(set(cells)) >= max(10, len(cells) / 2))

    def ask_about_other_texts(self, text: int, ignored: list[int]) -> None:
        """A survey's several questions must not be reduced to one without the user's word."""
        others = [] if self._settings.text_column else list(filter(self._is_free_text, ignored))
        if others:
            is_plainly_the_text = bare_key(self._names[text]) in USUAL_NAMES["text"][0]
            problems = self._report.undecided if is_plainly_the_text else self._report.faults
            problems.append(
                message(
                    "input.columns.several_texts",
                    place=self._place,
                    columns=self.shown(*sorted([text, *others])),
                    text_column=option("text_column", "NAME"),
                    or_all=message("input.columns.or_all"),
                )
            )

    def ask_who_is_protected(self, ignored: list[int]) -> None:
        """Without an author column, any unused column could be one under an unusual name."""
        if self._settings.no_labels:
            labels = [position for group in self._candidates("label", set()) for position in group]
            ignored = [position for position in ignored if position not in labels]
        if ignored:
            self._report.undecided.append(
                message(
                    "input.columns.no_author",
                    place=self._place,
                    columns=self.shown(*ignored),
                    author_column=option("author_column", "NAME"),
                    ignore_author=option("ignore_author"),
                )
            )

    def addresses_among(self, ignored: list[int]) -> int | None:
        """A column of e-mail addresses that was passed over in recognising the author."""
        if self._settings.author_column:
            return None
        return next((p for p in ignored if bare_key(self._names[p]) in _ADDRESS_NAMES), None)

    def has_author_name(self, position: int) -> bool:
        given = self._settings.author_column
        groups = [*self._candidates("author", set()), self._alike(given) if given else []]
        return any(position in group for group in groups)
