import pytest

from dptext._config.loading import load_config
from dptext._input.groupings import parse_groupings
from dptext._input.reviews import read_reviews
from dptext._plan.forecast import Forecast
from dptext._release.preparation import corpus_of
from dptext._release.recipes import budget_of, make_recipe
from dptext._text.extract import feature_blocks


@pytest.fixture(scope="session")
def forecast_of():
    """Seeded releases of a frame, at the ε given."""

    def make(frame, *epsilons, **release):
        config = load_config({"release": release})
        by = parse_groupings(config.release.groups)
        table = read_reviews(
            frame,
            group_columns=[each.column for each in by if not each.period],
            date_columns=[each.column for each in by if each.period],
            value_column=config.release.mean and config.release.mean.column,
        ).table
        recipe = make_recipe(config, "d", "author" if "author" in table else "review")
        corpus = corpus_of(table, recipe, feature_blocks(table["text"], recipe.features))
        return Forecast(
            corpus, recipe, {e: budget_of(config.release, recipe, e) for e in epsilons}, 0
        )

    return make
