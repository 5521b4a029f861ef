import pandas as pd
import pytest

from dptext._study.rows import join_keywords, make_rows
from dptext._text.features import study_table
from dptext._text.tagging import tag

LABELS = ("positive", "neutral", "negative")


@pytest.fixture(scope="session")
def sample_rows(checkout):
    reviews = pd.read_csv(checkout / "data/synthetic_reviews.csv", dtype=str).head(3000)
    keywords = study_table(tag(reviews["text"].tolist(), "dictionary"), 5)
    table = join_keywords(reviews, keywords, LABELS)

    def rows(method="corrected", unit="auto"):
        return make_rows(
            table, method=method, labels=LABELS, max_per_review=5, unit=unit, max_words_per_author=5
        )

    return rows
