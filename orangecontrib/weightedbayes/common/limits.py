"""Sizes past which a fit would outgrow 6 GB. Each is checked before the memory is asked for."""

from typing import NamedTuple


class Limit(NamedTuple):
    """The most cells that one kind of array may have, and what a user can do about it."""

    cells: int
    what: str
    advice: str

    def check(self, *shape: int) -> None:
        """Raise a ValueError if an array of this shape is past the limit."""
        cells = 1
        for length in shape:
            cells *= int(length)
        if cells > self.cells:
            factors = " x ".join(f"{length:,}" for length in shape)
            raise ValueError(
                f"The data is too large: {self.what} come to {factors}, and the limit is "
                f"{self.cells:,}. {self.advice}"
            )


VALUES_BY_CLASSES = Limit(
    30_000_000,
    "attribute values x classes",
    "Remove identifier columns, and check that the target is not one.",
)
ROWS_BY_CLASSES = Limit(
    100_000_000, "rows x classes", "Take a sample of the rows, or use KL weights."
)
WORDS_BY_CLASSES = Limit(
    30_000_000,
    "the bins of all words x classes",
    "Leave out the rarest words, and check that the target is not an identifier.",
)
DOCUMENTS_BY_CLASSES = Limit(100_000_000, "documents x classes", "Take a sample of the documents.")
DENSE_CELLS = Limit(
    250_000_000,
    "the cells that this method holds in memory",
    "Take a sample of the rows, select fewer attributes, or use KL weights.",
)
# The refined and pairwise fits keep many arrays of each of these sizes.
FITTED_ROWS_BY_CLASSES = ROWS_BY_CLASSES._replace(cells=20_000_000)
FITTED_VALUES_BY_CLASSES = VALUES_BY_CLASSES._replace(cells=10_000_000)
FITTED_CELLS = DENSE_CELLS._replace(cells=100_000_000)
FITTED_SPARSE_CELLS = DENSE_CELLS._replace(cells=30_000_000)
SVM_EXAMPLES = Limit(
    10_000_000, "rows x other classes", "Take a sample of the rows, or use KL weights."
)
ATTRIBUTE_PAIRS = Limit(
    100_000_000,
    "pairs of attributes",
    "Select at most 10,000 attributes, or use another weighting.",
)
TREE_ATTRIBUTES = Limit(
    5_000, "the attributes of a tree", "Select fewer attributes, or use the weighted learner."
)
TREE_TABLES = Limit(
    10_000_000,
    "one attribute's values x those of the others x classes",
    "Group or remove the attributes with the most values, or use the weighted learner.",
)
EXPLAINED_CELLS = Limit(2**28, "rows x attributes x classes", "Explain fewer rows at a time.")
