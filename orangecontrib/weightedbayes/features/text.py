"""Free text as counts of words."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, count

import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..common.coding import ones_at
from .base import MISSING_LABEL, Feature
from .cells import MISSING, Cells, name_of
from .numeric import Word
from .profiles import Profile
from .tokens import RULE, folded, words_of

#: A word of one text says nothing of others, and may be its writer's name.
FEWEST_TEXTS = 2
#: A short answer that many rows give, such as "very good", is no one's own message.
ANSWER_WORDS, ANSWER_ROWS = 3, 5
PROSE_WORDS = 6


def text_columns(
    features: Sequence[Feature], profiles: Mapping[str, Profile], types: Mapping[str, str]
) -> list[str]:
    """Name the columns of words, or the only column if it holds neither numbers nor dates."""
    names = [f.name for f in features if f.categories is not None and f.name not in types]
    return [name for name in names if len(features) == 1 or is_free_text(profiles[name])]


def is_free_text(profile: Profile) -> bool:
    """Tell words from codes and addresses, which have a digit or an @, and no space."""
    cells = [cell for cell in map(name_of, profile.cells) if cell not in MISSING]
    n_codes = sum(bool(re.fullmatch(r"(?=.*[\d@])[!-~]+", cell)) for cell in cells)
    return 2 * n_codes <= len(cells) > 0


def is_prose(profile: Profile) -> bool:
    """Tell comments and messages from names and titles, which are shorter."""
    cells = [cell for cell in map(name_of, profile.cells) if cell not in MISSING]
    return 2 * sum(len(words_of(cell[:500])) >= PROSE_WORDS for cell in cells) >= len(cells) > 0


def learn_words(
    column: pd.Series, name: str, usable: np.ndarray, taken: Collection[str] = ()
) -> tuple[list[Feature], sp.csr_array]:
    """Return the sorted vocabulary of a column's `usable` rows, and its counts in every row.

    A word is dropped if its name is `taken`, as by a survey's column "Q1: other" beside "Q1".
    """
    numbers, counts = all_words(column, RULE)
    is_shared = _are_shared(counts[np.flatnonzero(usable)], column[usable])
    kept = sorted(word for word, i in numbers.items() if is_shared[i])
    kept = [word for word in kept if word != MISSING_LABEL and f"{name}: {word}" not in taken]
    features: list[Feature] = [Word(f"{name}: {word}", source=name, rule=RULE) for word in kept]
    return features, counts[:, np.array([numbers[word] for word in kept], dtype=np.intp)]


def _are_shared(counts: sp.csr_array, column: pd.Series) -> np.ndarray:
    """Tell which words are in several distinct texts, or in a short answer that many rows give.

    Texts that differ only in letter case, spacing or punctuation are copies of one.
    """
    cells = Cells.of(column)
    keys = [re.sub(r"[\W_]+", "", folded(name_of(cell))) for cell in cells.distinct]
    text_of_row = pd.factorize(np.array([*keys, ""], dtype=object))[0][cells.places]
    rows_of_texts = ones_at(text_of_row[:, None], len(keys) + 1).T
    n_texts = ((rows_of_texts @ counts) > 0).sum(axis=0)
    is_short = counts.sum(axis=1) <= ANSWER_WORDS
    n_answers = is_short.astype(float) @ (counts > 0)
    return (n_texts >= FEWEST_TEXTS) | (n_answers >= ANSWER_ROWS)


def all_words(column: pd.Series, rule: str) -> tuple[dict[str, int], sp.csr_array]:
    """Number a column's words, and count them in each cell. An empty one has `MISSING_LABEL`."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    counts = _counts(column, rule, numbers.__getitem__, numbers.__len__)
    return dict(numbers), counts


def are_missing(column: pd.Series) -> np.ndarray:
    """Tell which cells have no text."""
    cells = Cells.of(column)
    return np.array([*(name_of(cell) in MISSING for cell in cells.distinct), True])[cells.places]


def vocabularies(features: Sequence[Feature]) -> dict[tuple[str, str], dict[str, int]]:
    """Number the words of text columns as the features do, by column and rule."""
    found: dict[tuple[str, str], dict[str, int]] = {}
    for i, feature in enumerate(features):
        if isinstance(feature, Word) and (word := feature.word) is not None:
            found.setdefault((str(feature.source), str(feature.rule)), {})[word] = i
    return found


def count_words(
    column: pd.Series, rule: str, numbers: Mapping[str, int], width: int
) -> sp.csr_array:
    """Count the known words of each cell into the columns that `numbers` gives them."""
    return _counts(column, rule, numbers.get, lambda: width)


def _counts(
    column: pd.Series, rule: str, number: Callable[[str], int | None], width: Callable[[], int]
) -> sp.csr_array:
    cells, found, ends = Cells.of(column), array("i"), array("q", [0])
    for text in chain(map(name_of, cells.distinct), [""]):  # empty cells have the place -1
        words = [MISSING_LABEL] if text in MISSING else words_of(text, rule)
        found.extend(i for i in map(number, words) if i is not None)
        ends.append(len(found))
    parts = np.ones(len(found)), np.array(found, dtype=np.int32), np.array(ends)
    by_cell = sp.csr_array(parts, shape=(len(ends) - 1, width()))
    by_cell.sum_duplicates()
    return by_cell[cells.places.astype(np.intp)]
