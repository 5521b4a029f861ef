"""Draw from the phrase bank with Zipf-like frequencies, and fill the slots of what is drawn.

The only source of chance is `random.Random.random`, the one method whose sequence Python keeps
the same across versions. Weights avoid `pow` and `log`, whose last digit varies by platform.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import accumulate

from dptext._corpus.phrases.words import WORDS

Uniform = Callable[[], float]

_SLOT = re.compile(r"\{(.+?)\}")


class Weights:
    """A distribution over 0, 1, 2…"""

    def __init__(self, weights: Iterable[float]) -> None:
        totals = list(accumulate(weights))
        self.bounds = [total / totals[-1] for total in totals[:-1]]
        # Maps a uniform number to a draw. A partial, as a million reviews need ten million draws.
        self.at = partial(bisect, self.bounds)


def zipf(size: int, offset: float) -> Weights:
    """Weights that fall as 1 / rank. A larger offset flattens the first few."""
    return Weights(1 / (rank + offset) for rank in range(size))


class Phrases:
    """Templates, commonest first."""

    def __init__(self, templates: Iterable[str], offset: float = 2) -> None:
        self._templates = [_parse(template) for template in templates]
        self._bounds = zipf(len(self._templates), offset).bounds

    def draw(self, uniform: Uniform) -> str:
        text, slots = self._templates[bisect(self._bounds, uniform())]
        for slot, following in slots:
            text += slot.draw(uniform) + following
        return text


def _parse(template: str) -> tuple[str, list[tuple[Phrases, str]]]:
    """The text before the first slot, then each slot with the text after it."""
    first, *rest = _SLOT.split(template.replace("∅", ""))
    return first, list(zip(map(_slot, rest[::2]), rest[1::2], strict=True))


@cache
def _slot(name: str) -> Phrases:
    options = name.split("|") if "|" in name else WORDS[name].split()
    # Most clauses read better without an adverb, so "no word" gets extra weight.
    return Phrases(options, offset=0.4 if options[0] == "∅" else 1)
