"""What every published number estimates, worked out with pandas alone. No part's code is used.

`TRUTHS` has a function for each table. From a table of reviews (see writers.py) it gives a frame
that is indexed by the columns which name a row, and has the true value of each number. A row that
it lacks is of something that nobody wrote.
"""

from itertools import combinations

import pandas as pd

# Parts that publish no number for a reader, and where their accuracy is tested.
WITHOUT_NUMBERS = {"classifier": "tests/models"}


def _written(reviews):
    """The reviews with a text. Each weighs its author's 1, divided among them."""
    written = reviews[reviews["label"].notna()]
    return written.assign(weight=1 / written.groupby("author")["author"].transform("size"))


def _mentions(reviews, column, name):
    mentions = _written(reviews).explode(column).dropna(subset=column)
    return mentions.rename(columns={column: name})


def _aspects(reviews):
    mentions = _mentions(reviews, "aspects", "aspect")
    return mentions.assign(aspect="aspect " + mentions["aspect"].astype(str))


def _people(rows, *keys):
    return rows.groupby(list(keys))["author"].nunique()


def _rates(mentions, reviews, side, subject):
    """The share of each side's reviews that mention each subject."""
    weights = mentions.groupby([side, subject])["weight"].sum()
    return weights.div(_written(reviews).groupby(side)["weight"].sum(), level=side)


def label_totals(reviews):
    written = _written(reviews)
    people = written["author"].nunique()
    rates = written.groupby("label")["weight"].sum() / people
    return pd.DataFrame({"count": _people(written, "label"), "people": people, "rate": rates})


def top_words(reviews):
    return _people(_mentions(reviews, "terms", "word"), "label", "word").to_frame("count")


def distinctive_words(reviews):
    return _rates(_mentions(reviews, "terms", "word"), reviews, "label", "word").to_frame("rate")


def phrases(reviews):
    said = _mentions(reviews, "phrases", "phrase")
    said = said.assign(target=said["phrase"].str[0], opinion=said["phrase"].str[1])
    return _people(said, "label", "target", "opinion").to_frame("count")


def pairs(reviews):
    written = _written(reviews)
    together = {
        (author, *pair)
        for author, terms in zip(written["author"], written["terms"], strict=True)
        for pair in combinations(sorted(terms), 2)
    }
    together = pd.DataFrame(together, columns=["author", "word", "other"])
    return together.groupby(["word", "other"]).size().to_frame("count")


def aspects(reviews):
    return _people(_aspects(reviews), "label", "aspect").to_frame("count")


def _themes(reviews):
    mentions = _mentions(reviews, "themes", "theme")
    themes = mentions["theme"]
    return mentions.assign(
        theme=[each.title for each in themes], stance=[each.stance for each in themes]
    )


def _subjects(reviews, column="subjects"):
    mentions = _mentions(reviews, column, "entry")
    names = ["kind", "subject", "stance", "word"][: 4 if column == "said" else 3]
    return mentions.assign(**{name: mentions["entry"].str[at] for at, name in enumerate(names)})


def themes(reviews):
    return _people(_themes(reviews), "theme").to_frame("count")


def unthemed(reviews):
    themed = set(_themes(reviews).query("stance != 'praise'")["author"])
    unhappy = set(_mentions(reviews, "stances", "stance").query("stance != 'praise'")["author"])
    left, people = len(unhappy - themed), len(unhappy | themed)
    numbers = {"count": left, "people": people, "share": left / people}
    return pd.DataFrame(numbers, pd.Index(["hotel"], name="bank"))


def subjects(reviews):
    return _people(_subjects(reviews), "kind", "subject", "stance").to_frame("count")


def subject_words(reviews):
    return _people(_subjects(reviews, "said"), "kind", "subject", "stance", "word").to_frame(
        "count"
    )


def mean(reviews):
    means = reviews.groupby("author")["value"].mean().dropna()
    return pd.DataFrame(
        {"mean": means.mean(), "people": len(means)}, pd.Index(["rating"], name="column")
    )


def groups(reviews):
    written = _written(reviews)
    counts = _people(written, "group", "label").unstack(fill_value=0).stack()
    return counts.to_frame("count").join(_people(written, "group").rename("people"))


def _in_groups(mentions, reviews, *subject):
    counts = _people(mentions, "group", *subject)
    shares = counts.div(_people(_written(reviews), "group"), level="group")
    return pd.DataFrame({"count": counts, "share": shares})


def group_words(reviews):
    return _in_groups(_mentions(reviews, "terms", "word"), reviews, "word")


def group_aspects(reviews):
    return _in_groups(_aspects(reviews), reviews, "aspect")


def group_themes(reviews):
    return _in_groups(_themes(reviews), reviews, "theme")


def group_subjects(reviews):
    return _in_groups(_subjects(reviews).query("kind == 'noun'"), reviews, "subject", "stance")


def group_means(reviews):
    rated = reviews.dropna(subset="value")
    weights = 1 / rated.groupby("author")["author"].transform("size")
    sums = (weights * rated["value"]).groupby(rated["group"]).sum()
    means = sums / weights.groupby(rated["group"]).sum()
    return pd.DataFrame({"mean": means, "people": _people(rated, "group")})


def differences(reviews):
    """Of the pattern `only`: a group's `value` and `rate`."""
    subjects = {
        "label": _written(reviews),
        "word": _mentions(reviews, "terms", "word"),
        "aspect": _aspects(reviews),
        "theme": _themes(reviews),
    }
    found = {}
    for kind, mentions in subjects.items():
        shares = _in_groups(mentions, reviews, kind)["share"]
        found[kind] = pd.DataFrame(
            {"value": shares, "rate": _rates(mentions, reviews, "group", kind)}
        )
    means = group_means(reviews).assign(subject="rating").set_index("subject", append=True)["mean"]
    found["mean"] = pd.DataFrame({"value": means, "rate": means})
    return pd.concat(found).rename_axis(["kind", "group", "subject"])


TRUTHS = {
    truth.__name__: truth
    for truth in (
        label_totals,
        top_words,
        distinctive_words,
        phrases,
        pairs,
        aspects,
        themes,
        unthemed,
        subjects,
        subject_words,
        mean,
        groups,
        group_words,
        group_aspects,
        group_themes,
        group_subjects,
        group_means,
        differences,
    )
}
