"""Tables of reviews whose words are already found, for the calibration.

A table has a row for each review: `author`, `label`, `group`, `value`, and the lists `terms`,
`phrases` (of target and opinion) and `aspects`. Rows that have a value but no text have no label.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from dptext._config.loading import load_config
from dptext._release.recipes import make_recipe
from dptext._text.extract import feature_blocks
from dptext._text.meaning.bank import STANCES, built_in_bank

LABELS, GROUPS = ("positive", "neutral", "negative"), ("A", "B", "C", "D")
LABEL_SHARES, GROUP_SHARES = (0.7, 0.1, 0.2), (0.4, 0.3, 0.2, 0.1)
NOUNS = ["ザ" + "".join(kana) for kana in product("ガギグゲゴバビブ", repeat=3)][:150]
OPINIONS = "広い 狭い 古い 新しい 暗い 明るい 寒い 暑い 高い 安い 遠い 近い".split()  # noqa: SIM905
N_ASPECTS = 10
THEMES = built_in_bank("hotel").themes
# Where there are wordy authors, they alone use these nouns, which are the last two aspects.
_WORDY_NOUNS = np.array([8, 9, 18, 19, 28, 29])


@dataclass(frozen=True)
class Writers:
    authors: int
    reviews: int | None  # of each author; None for a heavy tail
    sentences: float  # in a review, on average
    wordy: float = 0  # the share of authors who write long reviews, about things of their own
    wordy_reviews: int = 1

    def table(self, seed=0):
        """Labels and groups are drawn at random, whatever a review says."""
        rng = np.random.default_rng(seed)
        reviews = np.full(self.authors, self.reviews or 1)
        if self.reviews is None:
            reviews = np.minimum(rng.zipf(2.1, self.authors), 300)
        is_wordy = rng.random(self.authors) < self.wordy
        author = np.repeat(np.arange(self.authors), np.where(is_wordy, self.wordy_reviews, reviews))
        lengths = 1 + rng.poisson(np.where(is_wordy[author], 14, self.sentences - 1))
        review = np.repeat(np.arange(len(author)), lengths)
        nouns = _zipf(rng, len(NOUNS), len(review))
        if self.wordy:
            nouns[np.isin(nouns, _WORDY_NOUNS)] = 0
            is_own = is_wordy[author[review]] & (rng.random(len(review)) < 0.5)
            nouns[is_own] = rng.choice(_WORDY_NOUNS, is_own.sum())
        opinions = (nouns + _zipf(rng, len(OPINIONS), len(review), 2)) % len(OPINIONS)
        rows = [
            _review(own_nouns.tolist(), own_opinions.tolist())
            for own_nouns, own_opinions in zip(
                np.split(nouns, np.cumsum(lengths)[:-1]),
                np.split(opinions, np.cumsum(lengths)[:-1]),
                strict=True,
            )
        ]
        # Those who write much rate differently, and a tenth as many again only give a rating.
        values = np.minimum(rng.integers(1, 6, len(author)) + (reviews[author] > 2), 5)
        table = pd.DataFrame(rows).assign(author=author, value=values.astype(float), label="")
        silent = pd.DataFrame(
            {"author": self.authors + np.arange(self.authors // 10), "value": 5.0}
        )
        return at_random(pd.concat([table, silent], ignore_index=True), rng)


def with_meanings(table):
    """The same reviews with `said`, `subjects`, `themes` and `stances`, made from their words.

    `said` lists (kind, subject, stance, word), and `subjects` the same without the word.
    """
    written = table[table["label"].notna()]
    said, themes = [], []
    for phrases, aspects in zip(written["phrases"], written["aspects"], strict=True):
        own = [("noun", noun, STANCES[ord(word[0]) % 3], word) for noun, word in phrases]
        if own:
            own += [("aspect", f"aspect {number}", *own[0][2:]) for number in aspects]
        said.append(own)
        themes.append([THEMES[5 * number] for number in aspects if number != 1])
    meanings = {
        "said": said,
        "subjects": [sorted({each[:3] for each in own}) for own in said],
        "stances": [sorted({each[2] for each in own}) for own in said],
        "themes": themes,
    }
    return table.join(pd.DataFrame(meanings, written.index))


def _zipf(rng, size, draws, exponent=1):
    weights = np.arange(1.0, size + 1) ** -exponent
    return rng.choice(size, draws, p=weights / weights.sum())


def _review(nouns, opinions):
    phrases = {(NOUNS[noun], OPINIONS[each]) for noun, each in zip(nouns, opinions, strict=True)}
    return {
        "terms": sorted({word for phrase in phrases for word in phrase}),
        "phrases": sorted(phrases),
        "aspects": sorted({noun % N_ASPECTS for noun in nouns if noun < 3 * N_ASPECTS}),
    }


def at_random(table, rng):
    """The same reviews, each with a label and a group drawn anew."""
    labels = pd.Series(rng.choice(LABELS, len(table), p=LABEL_SHARES), table.index)
    groups = rng.choice(GROUPS, len(table), p=GROUP_SHARES)
    return table.assign(label=labels.where(table["label"].notna()), group=groups)


WRITERS = {
    "short, 1 each": Writers(4000, 1, 2),
    "short, 3 each": Writers(2000, 3, 2),
    "short, 20 each": Writers(600, 20, 2),
    "short, heavy tail": Writers(3000, None, 2),
    "long, 1 each": Writers(4000, 1, 10),
    "long, 3 each": Writers(1500, 3, 10),
    "long, 20 each": Writers(600, 20, 10),
    "long, heavy tail": Writers(2000, None, 10),
    "some wordy": Writers(4000, 1, 2, wordy=0.06),
    "a few very wordy": Writers(4000, 1, 2, wordy=0.01, wordy_reviews=20),
}


def fukui(file):
    """The survey's reasons for satisfaction, by area, with its 0-10 score brought to 1-5."""
    survey = pd.read_csv(file, dtype=str)
    has_text = survey["満足度の理由"].notna()
    labels = {"とても満足": 0, "満足": 0, "どちらでもない": 1, "不満": 2, "とても不満": 2}
    areas = dict(zip(survey["6分類"].value_counts().index, GROUPS, strict=False))
    table = pd.DataFrame(
        {
            "author": survey["会員ID"],
            "label": survey["満足度"].map(labels).map(dict(enumerate(LABELS))).where(has_text),
            "group": survey["6分類"].map(areas).fillna("other"),
            "value": 1 + 0.4 * survey["NPS"].astype(float),
        }
    )
    texts = survey["満足度の理由"][table["label"].notna()]
    config = load_config({"release": {"parts": ["phrases", "aspects"], "aspects": "tourism"}})
    features = make_recipe(config, "fukui", "author").features
    found = pd.DataFrame(
        [row for block in feature_blocks(texts, features) for row in block.to_pylist()],
        texts.index,
    )
    sides = zip(found["phrase_targets"], found["phrase_opinions"], strict=True)
    found["phrases"] = [list(zip(targets, opinions, strict=True)) for targets, opinions in sides]
    found["aspects"] = [[each for each in own if each < N_ASPECTS] for own in found["aspects"]]
    return table.join(found[["terms", "phrases", "aspects"]])
