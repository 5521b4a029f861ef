"""The audit's settings. Each field is a flag of `dptext audit` and a keyword of `dptext.audit`."""

from typing import Annotated, Literal

from pydantic import Field

from dptext._input.settings import TableSettings
from dptext._settings import Flag, Whole


class AuditSettings(TableSettings):
    """How to read the three tables, and what an outsider is after."""

    known: Annotated[list[str] | None, Flag("COLS", takes_several=True)] = Field(
        default=None, description="columns an outsider knows, such as age,city"
    )
    secret: Annotated[str | None, Flag("COL")] = Field(
        default=None, description="the column an outsider tries to guess"
    )
    author: Annotated[str | None, Flag("COL")] = Field(
        default=None, description="the column that says whose row it is"
    )
    seed: Annotated[Whole, Flag("N")] = Field(default=0, description="of the audit's own sampling")
    language: Literal["en", "ja"] = Field(default="en", description="of the page and the decision")
