"""Differentially private analysis of Japanese text.

The names in `__all__` and `dptext.examples` are the public interface; see docs/api.md. Modules
whose names start with an underscore may change at any time.
"""

from dptext._api import (
    audit,
    keywords,
    load,
    phrases,
    plan,
    predict,
    read_reviews,
    release,
    report,
    run_study,
    terms,
)
from dptext._errors import DptextError

__all__ = [
    "DptextError",
    "audit",
    "keywords",
    "load",
    "phrases",
    "plan",
    "predict",
    "read_reviews",
    "release",
    "report",
    "run_study",
    "terms",
]
