"""How to read one review file: what flags and `datasets.<name>` can say about it."""

from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator

from dptext._input.questions import Question
from dptext._input.spelling import column_key, number_span, value_key
from dptext._settings import Flag, Settings, as_flag

DEFAULT_LABELS = ("positive", "neutral", "negative")
DEFAULT_TIME_ZONE = "Asia/Tokyo"
_MOST_QUESTIONS = 20


class TableSettings(Settings):
    """How to read any table."""

    sheet: str | None = Field(default=None, description="the worksheet of an xlsx file")
    encoding: str | None = Field(default=None, description="such as euc-jp")
    header_row: Annotated[str | None, Flag("N")] = Field(
        default=None,
        pattern=r"^[1-9][0-9]?(-[1-9][0-9]?)?$",
        description="the row of column names, or several rows as in 1-3",
    )
    quoting: Literal["standard", "none"] | None = Field(
        default=None,
        description="whether double quotes enclose cells in a CSV or TSV file, or are plain text",
    )

    @property
    def header_rows(self) -> range | None:
        if self.header_row is None:
            return None
        ends = [int(end) for end in self.header_row.split("-")]
        return range(min(ends), max(ends) + 1)


class TextSettings(TableSettings):
    """How to read texts, for the commands that need neither labels nor authors."""

    text_column: Annotated[str | list[str] | None, Flag(is_repeated=True)] = Field(
        default=None,
        description="the column of review text; a release takes one for each question of a survey. "
        "NAME=praise, NAME=complaint or NAME=request says what the question asks for",
    )
    hidden_rows: Literal["skip", "keep"] | None = Field(
        default=None, description="leave out the rows that a worksheet hides, or read them"
    )

    @field_validator("text_column")
    @classmethod
    def _check_questions(cls, typed: str | list[str] | None) -> str | list[str] | None:
        if not isinstance(typed, list):
            return typed
        typed = list(dict.fromkeys(typed))
        if not 1 <= len(typed) <= _MOST_QUESTIONS:
            raise ValueError(f"name from 1 to {_MOST_QUESTIONS} columns")
        if len({column_key(Question.as_typed(each).column) for each in typed}) < len(typed):
            raise ValueError("name each column once")
        return typed if len(typed) > 1 else typed[0]

    @property
    def questions(self) -> tuple[Question, ...]:
        """The text columns that were named, if any were."""
        if isinstance(self.text_column, str):
            return (Question.as_typed(self.text_column),)
        return tuple(map(Question.as_typed, self.text_column or ()))


class InputSettings(TextSettings):
    """How to read reviews with their labels, authors and dates."""

    label_column: str | None = Field(default=None, description="the column of labels")
    author_column: str | None = Field(default=None, description="the column of author ids")
    ignore_author: bool = Field(default=False, description="protect single reviews, not people")
    shared_ids: Literal["skip", "keep"] | None = Field(
        default=None,
        description="leave out rows whose author is empty or a stand-in such as 匿名, or count "
        "each such id as one person",
    )
    similar_ids: Literal["merge", "keep"] | None = Field(
        default=None,
        description="whether ids such as 007 and 7, or Taro and taro, are one person or two",
    )
    copies: Literal["once", "keep"] | None = Field(
        default=None, description="count identical long reviews once, or each as another person's"
    )
    # Value in the file -> label. None means the usual words and 1/0/-1.
    labels: Annotated[dict[str, str] | None, Flag("MAP")] = Field(
        default=None,
        min_length=2,
        description="what each value means, as in '0=negative,1=positive' or '1..2=low,3..5=high'",
    )
    no_labels: bool = Field(
        default=False, description="use the text without labels; results carry the one label 'all'"
    )
    skip_unlabelled: bool = Field(
        default=False, description="skip and count the reviews whose label is empty"
    )
    out_of_bounds: Literal["skip", "clip"] | None = Field(
        default=None,
        description="leave out values outside a mean's bounds, or count them as the bound",
    )
    public_groups: bool = Field(
        default=False, description="no group of --by is a person, though its column looks like ids"
    )
    date_order: Literal["ymd", "mdy", "dmy"] | None = Field(
        default=None, description="how to read a date such as 04/05/26"
    )
    time_zone: str = Field(
        default=DEFAULT_TIME_ZONE, description="where the day of a time such as 16:00Z is counted"
    )

    @field_validator("time_zone")
    @classmethod
    def _check_time_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("should be a time zone such as Asia/Tokyo or UTC") from None
        return name

    @field_validator("labels", mode="before")
    @classmethod
    def _labels_as_typed(cls, labels: Any) -> Any:
        if not isinstance(labels, str):
            return labels
        pairs = [pair.rpartition("=") for pair in labels.split(",")]
        mapping = {value.strip(): label.strip() for value, _, label in pairs}
        if "" in mapping or len(mapping) < len(pairs):
            raise ValueError("give each value once, as in '1=negative,5=positive'")
        return mapping

    @field_validator("labels")
    @classmethod
    def _check_labels(cls, labels: dict[str, str] | None) -> dict[str, str] | None:
        if labels is None:
            return None
        meanings: dict[str, str] = {}
        for value, label in labels.items():
            if not value_key(value) or not value_key(label):
                raise ValueError("neither a value nor its label may be empty")
            if meanings.setdefault(value_key(value), label) != label:
                raise ValueError(f"the value {value!r} is given two different labels")
        spans = sorted(
            (span, label) for value, label in labels.items() if (span := number_span(value))
        )
        for (low, high), label in spans:
            if low > high:
                raise ValueError(f"the range {low:g}..{high:g} runs backwards")
            if any(low <= start <= high and other != label for (start, _), other in spans):
                raise ValueError(f"the range {low:g}..{high:g} holds a value of another label")
        names = set(labels.values())
        if len(set(map(value_key, names))) < len(names):
            raise ValueError("two labels differ only in case, width or spacing; spell them alike")
        if len(names) < 2:
            raise ValueError("the mapping needs at least two different labels")
        return labels

    @property
    def label_set(self) -> tuple[str, ...]:
        """The labels, from the settings alone: reading them off the data would leak."""
        if self.no_labels:
            return ("all",)
        return tuple(dict.fromkeys(self.labels.values())) if self.labels else DEFAULT_LABELS


def option(setting: str, example: str = "") -> str:
    """Both ways of giving a setting, for the remedy in a message."""
    flag = f"{as_flag(setting)} {example}".rstrip()
    return f"{flag} (config: datasets.<name>.{setting})"
