"""The token table: what tagging writes and selection reads."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NO_VECTOR = -1

# One row a review; each cell lists one value for every token of that review.
TOKEN_SCHEMA = pa.schema(
    {
        "surface": pa.list_(pa.string()),
        "lemma": pa.list_(pa.string()),
        "normal": pa.list_(pa.string()),  # Sudachi's normalised form
        "tag": pa.list_(pa.string()),  # Sudachi's, such as 名詞-普通名詞-一般
        "pos": pa.list_(pa.string()),  # universal, such as NOUN
        "before_space": pa.list_(pa.bool_()),  # one space after a word is no token
        "is_markup": pa.list_(pa.bool_()),  # part of a tag, an entity or an address
        "is_name": pa.list_(pa.bool_()),  # a personal name, or part of one
        # Rows of the vector table for the surface, dictionary and normalised forms.
        "surface_row": pa.list_(pa.int32()),
        "lemma_row": pa.list_(pa.int32()),
        "normal_row": pa.list_(pa.int32()),
    }
)


def texts_of(tokens: pa.RecordBatch) -> pa.Array:
    """Each review's text, in NFKC, put together again from its tokens."""
    spaces = pc.if_else(tokens["before_space"].flatten(), " ", "")
    spelt = pc.binary_join_element_wise(tokens["surface"].flatten(), spaces, "")
    return pc.binary_join(as_lists(spelt, tokens["surface"].value_lengths().to_numpy()), "")


def as_lists(values: pa.Array, lengths: np.ndarray) -> pa.ListArray:
    """Cut a flat array into consecutive lists of the given lengths."""
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), values)
