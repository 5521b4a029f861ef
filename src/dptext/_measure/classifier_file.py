"""classifier.json: writing it, and applying it to new reviews.

Version 1 held two classes, on vectors or keywords. Version 2 adds terms and more classes.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, FiniteFloat, ValidationError
from scipy.special import softmax

from dptext._errors import DptextError
from dptext._measure import embedding
from dptext._measure.corpus import Corpus, coded
from dptext._measure.leaning import LEANING_RECIPE, LeaningEmbedding
from dptext._measure.recipe import Recipe
from dptext._privacy.logistic import Linear
from dptext._progress import log
from dptext._text.extract import feature_blocks
from dptext._text.features import REVISION, FeatureSpec
from dptext._text.terms.term_rules import TermRules
from dptext._text.tokens.vectors import vectors_id
from dptext._workers import Workers

# Each name that `features` has had for a model of words, with the revision that finds those words.
_REVISION_OF = {"keywords": 1, "terms-1": 1, "keywords-2": 2, "terms-2": 2}


class _Stored(BaseModel):
    format_version: Literal[1, 2]
    model: Literal["vector_logistic", "count_nb"]
    # Either a target and the rest, with one weight a feature, or `classes`, with a list each.
    target: str | None
    otherwise: str | None
    classes: list[str] = []
    tagger: Literal["ginza", "dictionary"]
    max_per_review: Annotated[int, Field(ge=1, le=100)]
    features: str
    term_rules: dict[str, Any] | None = None
    words: list[str]
    intercept: FiniteFloat | list[FiniteFloat]
    weights: list[FiniteFloat] | list[list[FiniteFloat]]

    @property
    def has_leaning(self) -> bool:
        return self.features.endswith(f"/{LEANING_RECIPE}")


def _features(model: str, uses_terms: bool) -> str:
    if model == "vector_logistic":
        return f"{vectors_id()}/{LEANING_RECIPE}"
    return f"terms-{REVISION}" if uses_terms else f"keywords-{REVISION}"


def classifier_record(
    name: str, model: Linear, words: list[str], target: str | None, recipe: Recipe
) -> dict[str, Any]:
    """The content of classifier.json. `words` are count_nb's; without a `target`, all labels."""
    uses_terms = name == "count_nb" and recipe.words == "terms"
    others = [label for label in recipe.labels if label != target]
    # Stop words may be names to keep out. They have no weight, so the model can do without them.
    rules = recipe.rules and replace(recipe.rules, stop_words=())
    record = {
        "format_version": 2,
        "model": name,
        "target": target,
        "otherwise": target and (others[0] if len(others) == 1 else f"not {target}"),
        **({} if target else {"classes": recipe.labels}),
        "tagger": recipe.tagger,
        "max_per_review": recipe.max_per_review,
        "features": _features(name, uses_terms),
        **({"term_rules": rules.record()} if uses_terms and rules else {}),
        "words": words,
    }
    outputs = 0 if target else slice(None)
    return record | {
        "intercept": model.intercepts[outputs].tolist(),
        "weights": model.weights.T[outputs].tolist(),
    }


def _read(bundle: Traversable) -> _Stored:
    path = bundle / "classifier.json" if bundle.is_dir() else bundle
    try:
        classifier = _Stored.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except OSError as error:
        raise DptextError(
            f"Cannot read {path}: {error.strerror}. Name a folder made by `dptext release` "
            "with the part `classifier`."
        ) from None
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format_version",) and problem["type"] == "literal_error":
            raise DptextError(f"{path} has a newer format. Upgrade dptext.") from None
        where = ".".join(map(str, problem["loc"])) or "the file"
        raise DptextError(
            f"{path} is not a dptext classifier ({where}: {problem['msg']}). Copy the bundle again."
        ) from None
    features = _features(classifier.model, classifier.term_rules is not None)
    earlier = (
        _REVISION_OF if classifier.model == "count_nb" else [f"{vectors_id()}/{embedding.RECIPE}"]
    )
    is_earlier = classifier.features in earlier
    if classifier.features != features and not is_earlier:
        raise DptextError(
            f"{path} needs the features {classifier.features}, and this installation has "
            f"{features}. Install the dptext version named in privacy.json."
        )
    size = len(classifier.words) if classifier.model == "count_nb" else embedding.dimensions()
    if classifier.has_leaning:
        size += 1
    outputs = (len(classifier.classes),) if classifier.classes else ()
    shapes = [np.array(each, object).shape for each in (classifier.weights, classifier.intercept)]
    if shapes != [(*outputs, size), outputs] or not (classifier.classes or classifier.target):
        raise DptextError(
            f"{path} is damaged: it should hold {size} weights a class. Copy it again."
        )
    return classifier


def predict(bundle: Traversable, texts: Sequence[str], workers: int = 1) -> pd.DataFrame:
    """`label`, and a `score` that is above 0 for the target, or each class's probability."""
    stored = _read(bundle)
    counts_words = stored.model == "count_nb"
    rules = None if stored.term_rules is None else TermRules.from_record(stored.term_rules)
    wanted = FeatureSpec(
        stored.tagger,
        stored.max_per_review,
        keywords=counts_words and rules is None,
        vectors=not counts_words,
        rules=rules,
        leaning=stored.has_leaning,
        revision=_REVISION_OF.get(stored.features, REVISION),
    )
    rows = np.arange(len(texts))
    with Workers(workers) as processes:
        blocks = feature_blocks(texts, wanted, processes)
        corpus = Corpus(rows, rows, 0, *coded(blocks, "corrected" if rules is None else "terms"))
    weights = np.atleast_2d(np.array(stored.weights, float)).T
    if not len(rows):
        scores = weights[:0]
    elif counts_words:
        scores = corpus.weighed(stored.words, weights)
    elif stored.has_leaning:
        scores = LeaningEmbedding(corpus.lists["leaning"].codes, corpus.vector_rows).times(weights)
    else:
        scores = embedding.Embedding(corpus.vector_rows).times(weights)
    scores = scores + stored.intercept
    if not stored.classes:
        log.info("The target is %r: a score above 0 means that label.", stored.target)
        labels = np.where(scores[:, 0] > 0, str(stored.target), str(stored.otherwise))
        return pd.DataFrame({"label": labels, "score": scores[:, 0].round(6)})
    table = pd.DataFrame(softmax(scores, axis=1).round(6), columns=stored.classes).add_prefix(
        "score_"
    )
    table.insert(0, "label", np.array(stored.classes)[scores.argmax(axis=1)])
    return table
