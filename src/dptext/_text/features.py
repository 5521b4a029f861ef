"""A token table to what a release measures: one row a review, from that review alone."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dptext._errors import DptextError
from dptext._text.article.corrected import corrected_keywords
from dptext._text.article.selection import keyword_table
from dptext._text.meaning.reader import Meaning
from dptext._text.meaning.themes import ThemeCoder
from dptext._text.tagging import Tagger, check_tagger, token_table
from dptext._text.terms.aspects import AspectList
from dptext._text.terms.reader import term_reader
from dptext._text.terms.subjects import SUBJECT_COLUMNS
from dptext._text.terms.term_rules import TermRules
from dptext._text.tokens.columns import TokenArrays
from dptext._text.tokens.table import texts_of
from dptext._text.words.respelling import needs_respelling, respelt

# Of the rules for keywords and terms. Revision 1 keeps names, and reads each word by itself.
REVISION = 2

_REVIEWS_AT_ONCE = 8192


@dataclass(frozen=True)
class FeatureSpec:
    """What to find in each review.

    Terms are found if there are `rules`. Without them, phrases and aspects follow the default ones.
    """

    tagger: Tagger
    max_keywords: int
    keywords: bool = False
    vectors: bool = False
    rules: TermRules | None = None
    phrases: bool = False
    aspects: AspectList | None = None
    subjects: bool = False
    coders: tuple[ThemeCoder, ...] = ()
    leaning: bool = False
    asks_for: str | None = None  # the stance that the texts' question asks for
    # A stored classifier's weights belong to the words as its own version of dptext read them.
    revision: int = REVISION

    def __post_init__(self) -> None:
        check_tagger(self.tagger)
        if self.max_keywords < 1:
            raise DptextError(
                f"A limit of {self.max_keywords} keywords a review leaves none. Use 1 or more."
            )

    @property
    def schema(self) -> pa.Schema:
        strings, numbers = pa.list_(pa.string()), pa.list_(pa.int32())
        fields = [
            (self.keywords, "corrected", strings),
            (self.vectors, "vector_rows", numbers),
            (self.rules, "terms", strings),
            (self.phrases, "phrase_targets", strings),
            (self.phrases, "phrase_opinions", strings),
            (self.aspects, "aspects", numbers),
            *((self.subjects, name, kind) for name, kind in SUBJECT_COLUMNS.items()),
            *((self.coders, name, numbers) for name in ("stances", "themes", "best_bank")),
            (self.leaning, "leaning", pa.list_(pa.float32())),
        ]
        return pa.schema((name, kind) for is_wanted, name, kind in fields if is_wanted)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Reading words makes many small objects and no garbage cycles. The search costs a tenth."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def text_features(texts: list[str], spec: FeatureSpec) -> pa.Table:
    """The `feature_table` of some texts."""
    # Only keywords read the tagger's parts of speech, so only they wait for it.
    tagger = spec.tagger if spec.keywords else None
    return feature_table(token_table(texts, tagger, vectors=spec.keywords or spec.vectors), spec)


@_without_garbage_collection()
def feature_table(tokens: pa.Table, spec: FeatureSpec) -> pa.Table:
    """One row a review, with the columns of `spec.schema`."""
    schema = spec.schema
    if not schema.names:
        return tokens.select([])
    batches = []
    for batch in tokens.to_batches(_REVIEWS_AT_ONCE):
        columns = _columns(batch, spec)
        batches.append(
            pa.record_batch({name: columns[name] for name in schema.names}, schema=schema)
        )
    return pa.Table.from_batches(batches, schema)


def _columns(tokens: pa.RecordBatch, spec: FeatureSpec) -> dict[str, pa.Array]:
    columns: dict[str, pa.Array] = {}
    if spec.keywords or spec.vectors:
        arrays = TokenArrays(tokens)
        columns["vector_rows"] = arrays.vector_rows_by_review()
        if spec.keywords:
            columns["corrected"] = corrected_keywords(
                arrays, spec.max_keywords, keeps_names=spec.revision == 1
            )
    reads_terms = spec.rules or spec.phrases or spec.aspects or spec.subjects
    reads_meaning = spec.subjects or spec.coders or spec.leaning
    if spec.revision > 1 and (reads_terms or reads_meaning):
        tokens = plainly_spelt(tokens)
    stance_of_token = None
    if reads_meaning:
        meaning = Meaning(tokens, spec.asks_for)
        columns["leaning"] = meaning.leaning_column()
        if spec.coders:
            columns |= meaning.theme_columns(spec.coders)
        if spec.subjects:
            stance_of_token = meaning.stance_of_token
    if reads_terms:
        finds_phrases = spec.phrases or spec.subjects
        reader = term_reader(spec.rules or TermRules(), finds_phrases, spec.aspects, spec.revision)
        columns |= reader.columns(tokens, stance_of_token)
    return columns


def plainly_spelt(tokens: pa.RecordBatch) -> pa.RecordBatch:
    """The tokens, with each review that Sudachi would misread respelt and split again.

    Terms and meanings read these. Keywords and vector rows keep the tokens that GiNZA would give.
    """
    texts = texts_of(tokens)
    changed = {}
    for row in pc.indices_nonzero(needs_respelling(texts)).to_pylist():
        text = texts[row].as_py()
        if (plain := respelt(text)) != text:
            changed[row] = plain
    if not changed:
        return tokens
    again = token_table(changed.values())
    both = pa.concat_tables([pa.table(tokens).select(again.column_names), again])
    order = np.arange(tokens.num_rows)
    order[list(changed)] = tokens.num_rows + np.arange(len(changed))
    return both.take(order).combine_chunks().to_batches()[0]


def study_table(tokens: pa.Table, limit: int) -> pa.Table:
    """What the study reads of each review: both methods' keywords, its vector rows and leaning."""
    leanings = feature_table(tokens, FeatureSpec("dictionary", limit, leaning=True))
    return keyword_table(tokens, limit).append_column("leaning", leanings["leaning"])
