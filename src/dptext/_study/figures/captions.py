"""What the study's figures and its report say of where they come from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._pages.wording import Language, Wording


def private_models(summary: pd.DataFrame) -> list[str]:
    return list(summary.loc[np.isfinite(summary["epsilon"]), "model"].unique())


@dataclass(frozen=True)
class Captioner:
    """Words the captions of one dataset's study, in one language."""

    dataset: str
    language: Language = "en"

    @property
    def say(self) -> Wording:
        return Wording(self.language)

    def guarantee(self, method: str, delta: float, neighbours: str, unit: str) -> str:
        """The small print that says what a curve's ε stands for."""
        say = self.say
        change, one = say(f"study.neighbours.{neighbours}"), say(f"unit.{unit}.one")
        claim = say("study.claim", delta=delta, change=change, unit=one)
        return say("study.faulty_claim", claim=claim) if method == "article" else claim
