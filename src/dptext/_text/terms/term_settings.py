"""What the config's `terms` section may hold."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]


class TermSettings(BaseModel):
    """A string in place of a list or mapping is the path of a file."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    stop_words: list[str] | str = []
    keep_together: list[str] | str = []
    synonyms: dict[str, list[str] | str] | str = {}
    parts_of_speech: list[PartOfSpeech] = Field(
        default=["noun", "verb", "adjective", "adverb"], min_length=1
    )
