"""A survey's questions, as `--text-column` names them."""

import re
from dataclasses import dataclass

_DECLARED = re.compile(r"(.+?)\s*[=＝]\s*(praise|complaint|request)s?", re.DOTALL)


@dataclass(frozen=True)
class Question:
    column: str
    asks_for: str | None = None  # the stance of an answer that shows none: praise, complaint, …

    @classmethod
    def as_typed(cls, typed: str) -> "Question":
        """From "良かった点", or from "良かった点=praise"."""
        declared = _DECLARED.fullmatch(typed)
        return cls(declared[1], declared[2]) if declared else cls(typed)


def answer_keys(n_questions: int) -> list[str]:
    """The columns of a table of reviews that hold each question's answers."""
    if n_questions < 2:
        return ["text"]
    return [f"answer:{number}" for number in range(n_questions)]
