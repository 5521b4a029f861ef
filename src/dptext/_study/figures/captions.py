"""What the study's figures and its report say of where they come from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._pages.wording import Language, Wording, catalogue


def private_models(summary: pd.DataFrame) -> list[str]:
    return list(summary.loc[np.isfinite(summary["epsilon"]), "model"].unique())


def attack_roles(attack: pd.DataFrame) -> pd.Series:
    """For each line of attack.csv: `sound`, `faulty` by a planted fault, or the `article`'s own."""
    return attack["meant_to_be"].mask(attack["mechanism"].str.startswith("article_"), "article")


@dataclass(frozen=True)
class Captioner:
    """Words the captions of one dataset's study, in one language."""

    dataset: str
    language: Language = "en"

    @property
    def say(self) -> Wording:
        return Wording(self.language)

    def model(self, name: str) -> str:
        """What a reader calls the model. One from the config keeps the name that it was given."""
        return catalogue(self.language).get(f"study.models.{name}", name)

    def model_of(self, method: str, name: str) -> str:
        method_name = self.say(f"study.methods.{method}")
        return self.say("study.model_of", model=self.model(name), method=method_name)

    def mechanism(self, name: str) -> str:
        """What a reader calls an attacked mechanism."""
        return catalogue(self.language).get(f"study.mechanisms.{name}", name.replace("_", " "))

    def source(self, method: str) -> str:
        """The dataset and the method, for under a figure's title."""
        return f"{self.dataset} · " + self.say(f"study.methods.{method}")

    def guarantee(self, method: str, delta: float, neighbours: str, unit: str) -> str:
        """The small print that says what a curve's ε stands for."""
        say = self.say
        change, one = say(f"study.neighbours.{neighbours}"), say(f"unit.{unit}.one")
        claim = say("study.claim", delta=delta, change=change, unit=one)
        return say("study.faulty_claim", claim=claim) if method == "article" else claim
