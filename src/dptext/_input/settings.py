"""How to read one review file: what flags and `datasets.<name>` can say about it."""

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_LABELS = ("positive", "neutral", "negative")


class InputSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    text_column: str | None = None
    label_column: str | None = None
    author_column: str | None = None
    ignore_author: bool = False
    # Value in the file -> label. None means the usual words and 1/0/-1.
    labels: dict[str, str] | None = Field(default=None, min_length=2)
    sheet: str | None = None
    encoding: str | None = None

    @property
    def label_set(self) -> tuple[str, ...]:
        """The labels, from the settings alone: reading them off the data would leak."""
        return tuple(dict.fromkeys(self.labels.values())) if self.labels else DEFAULT_LABELS
