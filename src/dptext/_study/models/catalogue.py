"""The models that each method offers, and what each one guarantees."""

from dataclasses import dataclass

from dptext._errors import DptextError


@dataclass(frozen=True)
class Catalogued:
    # Import path of a function from a Split to a Fit. A path, so that a job imports one model only.
    fitter: str
    # The neighbouring relation; "" for a reference model without privacy.
    neighbours: str = ""


_CATALOGUE = {
    "article": {
        "majority": Catalogued("dptext._study.models.references:majority"),
        "gaussian_nb": Catalogued("dptext._study.models.article:gaussian_nb", "replace-one"),
        "logistic_regression": Catalogued(
            "dptext._study.models.article:logistic_regression", "replace-one"
        ),
    },
    "corrected": {
        "majority": Catalogued("dptext._study.models.references:majority"),
        "keyword_logistic": Catalogued("dptext._study.models.references:keyword_logistic"),
        "gaussian_nb": Catalogued("dptext._study.models.corrected:gaussian_nb", "replace-one"),
        "logistic_regression": Catalogued(
            "dptext._study.models.corrected:logistic_regression", "replace-one"
        ),
        "count_nb": Catalogued("dptext._study.models.released:count_nb", "add/remove"),
        "vector_logistic": Catalogued("dptext._study.models.released:VectorFits", "add/remove"),
    },
}
BUILT_IN_NAMES = tuple(_CATALOGUE["corrected"])


def find_model(method: str, name: str, factory: str | None) -> Catalogued | None:
    """None if the model is not part of this method."""
    if factory is None and name not in BUILT_IN_NAMES:
        raise DptextError(
            f"classification.models: unknown model {name!r}; use one of "
            f"{', '.join(BUILT_IN_NAMES)}, or a factory such as 'my_module:my_function'."
        )
    if factory and name in BUILT_IN_NAMES:
        raise DptextError(
            f"classification.models: {name!r} is a built-in model; give the factory another name."
        )
    if factory:
        return Catalogued(f"dptext._study.models.{method}:from_factory", "unverified")
    return _CATALOGUE[method].get(name)
