"""One unit, however much it wrote, moves no sum that is given to the noise by more than 1."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from dptext._input.groupings import Grouping, MultiSelect
from dptext._input.questions import Question
from dptext._measure.recipe import Needs, Rating, Recipe
from dptext._parts import PARTS, measure
from dptext._parts.classifier import Matrix
from dptext._privacy.accountant import Accountant, sole_allowance
from dptext._privacy.budget import Budget
from dptext._privacy.clipping import Clip
from dptext._privacy.logistic import private_logistic
from dptext._privacy.noise import SeededNoise
from dptext._privacy.selection import Selection
from dptext._release.preparation import corpus_of
from dptext._text.meaning.bank import STANCES, Bank, Theme
from dptext._text.meaning.themes import CODES_OF_A_BANK
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.term_rules import TermRules

NOUNS, OPINIONS = ["部屋", "風呂", "朝食", "駅", "壁"], ["狭い", "広い", "遠い", "薄い"]
WORDS, LABELS, BRANCHES = NOUNS + OPINIONS, ("positive", "neutral", "negative"), "東西南北"
BANK = Bank("own", tuple(Theme(stance, "", stance, "", "") for stance in STANCES))
RECIPE = Recipe(
    LABELS,
    dict.fromkeys(PARTS.keys() - {"totals", "classifier"}, 1),
    "author",
    limit=6,
    needs=Needs(
        words=True,
        phrases=True,
        subjects=True,
        banks=(BANK, BANK),
        aspects=AspectList(("a", "b", "c"), ((), (), ())),
        groupings=(Grouping("branch", None, ("東", "西", "南")),),
        rating=Rating(column="rating", bounds=(1, 5)),
    ),
)


class Recorder(SeededNoise):
    """Keeps each sum and scale. With `replay`, answers as another run did."""

    def __init__(self, replay=None):
        super().__init__(0)
        self.sums, self.scales, self.answers = [], [], []
        self.replay = replay

    def gaussian(self, values, scale):
        answer = super().gaussian(values, scale)
        if self.replay:
            # Votes for words that only the added unit holds come last. They stay hopeful, but low.
            earlier = self.replay.answers[len(self.sums)]
            answer = np.append(earlier, np.ones(values.size - earlier.size)).reshape(values.shape)
        self.answers.append(answer)
        self.sums.append(values.copy())
        self.scales.append(scale)
        return self.answers[-1]

    def moves(self):
        assert self.scales == self.replay.scales
        pairs = zip(self.sums, self.replay.sums, strict=True)
        return [
            np.linalg.norm(own.ravel() - np.append(other, np.zeros(own.size - other.size)))
            for own, other in pairs
        ]


def review(words, label, branch, rating, aspects):
    said = [
        (noun, opinion)
        for noun in words
        if noun in NOUNS
        for opinion in words
        if opinion in OPINIONS
    ]
    stances = [OPINIONS.index(opinion) % 3 for _, opinion in said]
    of_aspects = [(aspect, at) for aspect in sorted(aspects) for at in range(min(len(said), 2))]
    return {
        "stances": sorted(set(stances)),
        "themes": [
            bank * CODES_OF_A_BANK + aspect for bank in (0, 1) for aspect in sorted(aspects)
        ],
        "best_bank": [len(words) % 2] if aspects else [],
        **{f"{prefix}noun_subjects": [noun for noun, _ in said] for prefix in ("", "said_")},
        **{f"{prefix}noun_stances": stances for prefix in ("", "said_")},
        "said_noun_words": [opinion for _, opinion in said],
        **{f"{prefix}aspect_subjects": [a for a, _ in of_aspects] for prefix in ("", "said_")},
        **{
            f"{prefix}aspect_stances": [stances[at] for _, at in of_aspects]
            for prefix in ("", "said_")
        },
        "said_aspect_words": [said[at][1] for _, at in of_aspects],
        "terms": list(words),
        "phrase_targets": [noun for noun, _ in said],
        "phrase_opinions": [opinion for _, opinion in said],
        "aspects": sorted(aspects),
        "label": label,
        "group:branch": branch,
        "value": rating,
    }


def crowd(seed, size, authors=150):
    rng = np.random.default_rng(seed)
    return [
        review(
            rng.choice(WORDS, rng.integers(1, size + 1), replace=False).tolist(),
            rng.choice(LABELS),
            rng.choice(list(BRANCHES)),
            rng.integers(1, 6),
            rng.choice(3, rng.integers(3), replace=False).tolist(),
        )
        | {"author": f"u{number % authors}"}
        for number in range(200)
    ]


def recorded(rows, rho, replay=None, value_only=None, recipe=RECIPE):
    table = pd.DataFrame(rows)
    features = pa.Table.from_pylist(rows, replace(RECIPE, rules=TermRules()).features.schema)
    recorder = Recorder(replay)
    corpus = corpus_of(table, RECIPE, [features], value_only)
    found = measure(corpus, recipe, Accountant(Budget(rho, 1e-3), recorder))
    return recorder, found


reviews = st.builds(
    review,
    st.lists(st.sampled_from([*WORDS, "新語", "珍語"]), unique=True),
    st.sampled_from(LABELS),
    st.sampled_from(BRANCHES),
    st.one_of(st.floats(-1e12, 1e12), st.just(np.nan)),
    st.sets(st.integers(0, 2)),
)


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.lists(reviews, min_size=1, max_size=6),
    st.sampled_from([1, 3, 300]),
    st.sampled_from([0.5, 20, 1e4]),
    st.integers(1, 8),
    st.sampled_from([50, 150, 200]),
)
def test_an_author_moves_every_sum_of_every_part_by_at_most_one(extra, times, rho, size, authors):
    others, added = crowd(size, size, authors), [row | {"author": "new"} for row in extra * times]
    without, before = recorded(others, rho)
    with_author, after = recorded(others + added, rho, without, pd.DataFrame(added))
    assert 0 < max(with_author.moves()) <= 1 + 1e-9
    # Given the same noisy answers, nothing else about the data reaches a table.
    for name, table in before.tables.items():
        pd.testing.assert_frame_equal(after.tables[name], table)


@pytest.mark.parametrize("rho", [0.01, 200])
def test_given_the_same_answers_even_data_without_a_word_gives_the_same_tables(rho):
    recipe = replace(RECIPE, known_words=frozenset(WORDS))
    full, expected = recorded(crowd(1, 6, authors=50), rho, recipe=recipe)
    silent = review([], "neutral", "北", np.nan, []) | {"author": "new"}
    empty, found = recorded([silent], rho, full, recipe=recipe)
    assert (empty.scales, found.detectable) == (full.scales, expected.detectable)
    assert list(found.tables) == list(expected.tables)
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(found.tables[name], table)


@pytest.mark.parametrize("authors", [150, 200])
def test_every_sum_can_be_moved_so_the_test_above_watches_them_all(authors):
    others = crowd(0, 2, authors)
    without, _ = recorded(others, 200)
    wordy = [review(WORDS, "negative", "東", 99, {0, 1, 2}) | {"author": "new"}] * 2
    moves = recorded(others + wordy, 200, without)[0].moves()
    assert all(move > 0.3 for move, sums in zip(moves, without.sums, strict=True) if sums.any())


def recorded_survey(forms, unit, replay=None):
    """Each form is a list of three answers, of which any may be None."""
    choices = MultiSelect("branch", None, ("東", "西", "南"))
    needs = replace(RECIPE.needs, groupings=(choices,))
    recipe = replace(RECIPE, unit=unit, needs=needs, questions=tuple(map(Question, "abc")))
    rows = []
    for form in forms:
        given = [answer for answer in form if answer]
        branches = {"group:branch": ";".join(answer["group:branch"] for answer in given)}
        texts = {f"answer:{number}": "text" if own else "" for number, own in enumerate(form)}
        rows.append(given[0] | branches | texts)
    answers = [form[number] for number in range(3) for form in forms if form[number]]
    features = pa.Table.from_pylist(answers, replace(RECIPE, rules=TermRules()).features.schema)
    recorder, corpus = Recorder(replay), corpus_of(pd.DataFrame(rows), recipe, [features])
    return recorder, measure(corpus, recipe, Accountant(Budget(200, 1e-3), recorder))


@pytest.mark.parametrize(("unit", "times"), [("review", 1), ("author", 1), ("author", 30)])
@pytest.mark.parametrize("size", [1, 6])
def test_a_unit_is_bounded_across_all_questions_and_choices(unit, times, size):
    columns = zip(crowd(0, size), crowd(1, size), crowd(2, size), strict=True)
    others = [
        [a, b if at % 2 else None, c if at % 3 else None] for at, (a, b, c) in enumerate(columns)
    ]
    wordy = [review(WORDS, "negative", to, 99, {0, 1, 2}) | {"author": "new"} for to in "東西南"]
    without, before = recorded_survey(others, unit)
    with_unit, after = recorded_survey(others + [wordy] * times, unit, without)
    assert 0.99 < max(with_unit.moves()) <= 1 + 1e-9
    assert set(before.tables["subjects"]["question"]) == set("abc")
    for name, table in before.tables.items():
        pd.testing.assert_frame_equal(after.tables[name], table)


@given(
    st.lists(st.sampled_from([0, 0, 0.05, 0.5, 1]), min_size=36, max_size=36),
    st.lists(st.sampled_from([1, 1.3, 4, 50]), min_size=6, max_size=6),
    st.sampled_from([1, 1.8, 40]),
    st.sampled_from(["never", "seldom", "often"]),
    st.integers(1, 6),
)
@settings(max_examples=300)
def test_counts_spare_cells_and_votes_together_have_a_length_of_at_most_one(
    values, bounds, emphasis, repeats, strata
):
    own = np.reshape(values, (6, 6)) * (np.arange(6) < strata)
    emphases = np.where(np.eye(6), emphasis, 1)
    clip = Clip(np.array(bounds), np.ones(6), np.zeros(6), repeats, emphases)
    sums, room = clip.sums(sparse.csr_array(own.reshape(1, -1)))
    rounds = sole_allowance(Budget(1, 1e-6), SeededNoise(0)).split(1, 1)
    selection = Selection([sparse.csr_array(np.ones((1, 3), bool))], np.ones(3, bool), 3, rounds)
    assert 0.5 < np.linalg.norm(np.append(sums, selection.votes([room]))) <= 1 + 1e-9


@pytest.mark.parametrize("entries_kept", [0, 30, 10**6])
def test_the_order_of_rows_and_the_size_of_blocks_change_no_sum(monkeypatch, entries_kept):
    rows = crowd(1, 8)
    whole, _ = recorded(rows, 50)
    monkeypatch.setattr("dptext._measure.corpus._ROWS_AT_ONCE", 17)
    monkeypatch.setattr("dptext._privacy.counts._ENTRIES_KEPT", entries_kept)
    blocks, _ = recorded(rows[:9] + rows[:8:-1], 50, whole)
    assert max(blocks.moves()) < 1e-9


@pytest.mark.slow
@given(
    st.sampled_from([1e-4, 0.02, 20]),
    st.sampled_from([1, 7, 3000]),
    st.sampled_from([0.1, 1, 1000]),
    st.sampled_from([1, 3]),
    st.integers(0, 100),
)
def test_an_author_moves_each_training_sum_by_at_most_one(rho, reviews, size, outputs, seed):
    generator = np.random.default_rng(seed)
    others = generator.normal(0.3, 0.3, (60, 4))
    features = np.vstack([others, np.tile(generator.normal(size=4) * size, (reviews, 1))])
    targets = np.append(others[:, :3].argmax(axis=1), [seed % 3] * reviews)[:, None] == range(
        outputs
    )
    units = np.append(np.arange(60) // 2, [30] * reviews)
    without = Recorder()
    private_logistic(
        Matrix(others, 4), targets[:60], units[:60], [sole_allowance(Budget(rho), without)]
    )
    with_author = Recorder(replay=without)
    private_logistic(
        Matrix(features, 4), targets, units, [sole_allowance(Budget(rho), with_author)]
    )

    assert 0.99 < max(with_author.moves()) <= 1 + 1e-9
    assert 0.999 * rho < sum(0.5 / scale**2 for scale in without.scales) <= rho
