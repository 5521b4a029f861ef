"""Reviews cut into clauses, and clauses into pieces, by Sudachi's tokens alone.

「部屋は広く、眺めも良いが、風呂は狭い。」 has two clauses, parted by が.
The first has two pieces.
"""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from dptext._text.tokens.columns import Strings, TokenArrays
from dptext._text.tokens.table import as_lists

_PREDICATES = ("動詞", "形容詞", "助動詞", "助詞-接続助詞", "助詞-終助詞")
_CONTRASTS = frozenset({"が", "けれど", "けど", "ものの"})
_SENTENCE_MARKS = frozenset("!?♪…\n/☆★")
_NEGATIONS = frozenset({"ない", "無い", "ず", "ぬ"})
_CONTENT_TAGS = ("名詞", "動詞", "形容詞", "形状詞", "副詞")
# A negation reaches through these: 清潔ではありません, 広いとは言えない, 不便は感じなかった.
_LIGHT_WORDS = _NEGATIONS | {
    "有る",
    "居る",
    "為る",
    "成る",
    "出来る",
    "感ずる",
    "感じる",
    "思う",
    "言う",
    "事",
    "気",
    "訳",
    "過ぎる",
    "呉れる",
    "貰う",
    "頂く",
    "御座る",
}


class Clauses:
    """The words of a batch of reviews, without punctuation, each in one piece of one clause.

    Words, pieces and clauses are numbered from 0 through the whole batch.
    """

    def __init__(self, tokens: pa.RecordBatch) -> None:
        arrays = TokenArrays(tokens)
        self.n_reviews = arrays.reviews
        self.surface, self.normal = arrays.strings("surface"), arrays.strings("normal")
        self.tag = arrays.strings("tag")

        is_mark = self.tag.test(lambda tag: tag.startswith(("補助記号", "空白")))
        is_mark |= arrays.flags("is_markup")
        ends_clause, ends_piece = _cuts(arrays, self.surface, self.normal, self.tag)

        self.words = np.flatnonzero(~is_mark)  # their places among the tokens
        review = arrays.review[self.words]
        self.piece_of_word = _numbered(review, _count_before(ends_piece)[self.words])
        clause_of_word = _numbered(review, _count_before(ends_clause)[self.words])
        first_words = np.flatnonzero(np.diff(self.piece_of_word, prepend=-1))
        self.clause_of_piece, self.review_of_piece = (
            clause_of_word[first_words],
            review[first_words],
        )
        self.n_pieces = len(first_words)
        self.n_clauses = int(clause_of_word.max(initial=-1)) + 1
        self._n_tokens = len(is_mark)

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each word, whether it is a noun, verb, adjective or adverb."""
        return self.tag.test(lambda tag: tag.startswith(_CONTENT_TAGS))[self.words]

    @cached_property
    def is_negated(self) -> np.ndarray:
        """For each word, whether an odd number of negations follow before the next full word."""
        is_full = self.is_content & ~self.normal.test(_LIGHT_WORDS.__contains__)[self.words]
        reach = _numbered(self.piece_of_word, np.cumsum(is_full))
        so_far = np.cumsum(self.normal.test(_NEGATIONS.__contains__)[self.words])
        last_words = np.flatnonzero(np.diff(reach, append=-1))
        negated = (so_far[last_words][reach] - so_far) % 2 == 1
        # 美味しい店がない denies the 美味しい too.
        is_noun = self.tag.test(lambda tag: tag.startswith("名詞"))[self.words]
        is_adjective = self.tag.test(lambda tag: tag.startswith(("形容詞", "形状詞")))[self.words]
        full = np.flatnonzero(is_full)
        word, following = full[:-1], full[1:]
        describes = is_adjective[word] & is_noun[following]
        describes &= self.piece_of_word[word] == self.piece_of_word[following]
        # Only its own ending, such as な, may stand between them.
        is_ending = self.tag.test("助動詞".__eq__)[self.words]
        describes &= (following == word + 1) | ((following == word + 2) & is_ending[word + 1])
        negated[word[describes & negated[following]]] = True
        return negated

    @cached_property
    def is_bare_noun(self) -> np.ndarray:
        """For each piece, whether its review is nothing but one noun, such as 駐車場."""
        is_noun = self.tag.test(lambda tag: tag.startswith("名詞") and "形状詞" not in tag)
        review_of_word = self.review_of_piece[self.piece_of_word]
        words = np.bincount(review_of_word, minlength=self.n_reviews)
        nouns = np.bincount(review_of_word, is_noun[self.words], self.n_reviews)
        return ((words == 1) & (nouns == 1))[self.review_of_piece]

    @cached_property
    def ends_in_noun(self) -> np.ndarray:
        """For each piece, whether it names a thing, as 美味しい店 does, and states nothing."""
        is_noun = self.tag.test(lambda tag: tag.startswith("名詞") and "形状詞" not in tag)
        last_words = np.flatnonzero(np.diff(self.piece_of_word, append=-1))
        return is_noun[self.words][last_words]

    @cached_property
    def texts(self) -> pa.Array:
        """Each piece as it is written."""
        spelt = pa.array(self.surface.distinct, pa.string()).take(self.surface.codes[self.words])
        lengths = np.bincount(self.piece_of_word, minlength=self.n_pieces)
        return pc.binary_join(as_lists(spelt, lengths), "")

    @cached_property
    def single_pieces(self) -> sparse.csr_array:
        """Texts × pieces, where each piece is a text. The next two take longer texts."""
        return _runs(np.arange(self.n_pieces), self.n_pieces)

    @cached_property
    def whole_clauses(self) -> sparse.csr_array:
        return _runs(self.clause_of_piece, self.n_clauses)

    @cached_property
    def whole_reviews(self) -> sparse.csr_array:
        return _runs(self.review_of_piece, self.n_reviews)

    @property
    def piece_of_token(self) -> np.ndarray:
        """For every token, its piece. A mark has -1."""
        pieces = np.full(self._n_tokens, -1)
        pieces[self.words] = self.piece_of_word
        return pieces


def _cuts(
    arrays: TokenArrays, surface: Strings, normal: Strings, tag: Strings
) -> tuple[np.ndarray, np.ndarray]:
    """For every token, whether a clause ends with it, and whether a piece does."""

    def tagged(*starts: str) -> np.ndarray:
        return tag.test(lambda each: each.startswith(starts))

    def written(*words: str) -> np.ndarray:
        return surface.test(words.__contains__)

    def before(flags: np.ndarray) -> np.ndarray:
        return np.roll(flags, -1)  # A review's last token ends its clause whatever follows.

    is_predicate, is_conjunction = tagged(*_PREDICATES), tagged("助詞-接続助詞")
    is_noun, is_adverb = tagged("名詞", "代名詞", "接頭辞"), tagged("副詞", "接続詞")
    starts_anew = is_noun | is_adverb | tagged("連体詞", "形状詞-一般", "形容詞-一般")

    ends_clause = tagged("補助記号-句点")
    ends_clause |= surface.test(lambda each: not _SENTENCE_MARKS.isdisjoint(each))
    ends_clause |= is_conjunction & normal.test(_CONTRASTS.__contains__)
    # Some people write a space for a full stop, and some write nothing.
    ends_clause |= is_predicate & arrays.flags("before_space")
    is_final = tagged("助詞-終助詞") | written("です", "ます")
    is_final |= written("た", "ん") & arrays.follows(written("でし", "まし", "ませ"))
    ends_clause |= is_final & before(starts_anew)

    ends_piece = ends_clause | (tagged("補助記号-読点") & arrays.follows(is_predicate))
    goes_on = is_conjunction & written("て", "で", "し", "から")
    goes_on |= written("で", "に") & arrays.follows(written("の"))
    ends_piece |= goes_on & before(starts_anew)
    ends_piece |= (
        tagged("形容詞") & surface.test(lambda each: each.endswith("く")) & before(is_noun)
    )
    ends_piece |= is_predicate & ~is_conjunction & before(is_adverb)
    return ends_clause, ends_piece


def _runs(text_of_piece: np.ndarray, n_texts: int) -> sparse.csr_array:
    ones, pieces = np.ones(len(text_of_piece), np.float32), np.arange(len(text_of_piece))
    return sparse.csr_array((ones, (text_of_piece, pieces)), (n_texts, len(ones)))


def _count_before(flags: np.ndarray) -> np.ndarray:
    return np.cumsum(flags) - flags


def _numbered(reviews: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """0, 1, 2, … for the runs in which neither the review nor the number of cuts changes."""
    is_first = (np.diff(reviews, prepend=-1) != 0) | (np.diff(cuts, prepend=-1) != 0)
    return np.cumsum(is_first) - 1
