"""Words that the study's figures share with its report and the plan."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dptext._pages.wording import UNIT, Language, Text, Wording

WITHOUT_NOISE = Text("without noise", "ノイズなし")
NO_WORDS = Text("no words with this label", "このラベルの単語はありません")
METRICS = {
    "auc": Text("AUC", "AUC"),
    "balanced_accuracy": Text("balanced accuracy", "均衡正解率"),
    "accuracy": Text("accuracy", "正解率"),
    "macro_f1": Text("macro-F1", "マクロF1"),
}
NEIGHBOURS = {
    "add/remove": Text("add/remove", "追加・削除"),
    "replace-one": Text("replace", "置換"),
    "unverified": Text("unverified", "未検証"),
}


def private_models(summary: pd.DataFrame) -> list[str]:
    return list(summary.loc[np.isfinite(summary["epsilon"]), "model"].unique())


@dataclass(frozen=True)
class Look:
    dataset: str
    language: Language = "en"

    @property
    def say(self) -> Wording:
        return Wording(self.language)

    def guarantee(self, method: str, delta: float, neighbours: str, unit: str) -> str:
        change = NEIGHBOURS[neighbours]
        claim = self.say("δ = {:g}, {} one {}", "δ = {0:g}、{2}の{1}", delta, change, UNIT[unit])
        if method == "article":
            return self.say(
                "{} (not private: see its faults)", "{}（欠陥があり保証は成り立たない）", claim
            )
        return claim
