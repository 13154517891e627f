"""Free text as counts of words."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd
import scipy.sparse as sp

from .cells import Cells
from .features import Feature, Spelling
from .profiles import Profile
from .words import MISSING, name_of

#: Chinese, Japanese, Thai, Lao, Burmese and Khmer, which put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
#: Accents and vowel signs, which Python does not count as letters. 0964 and 0965 end a sentence.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
#: A stored model names its rule, so a rule never changes: a better one gets a new name.
RULES = {
    # A run of letters and digits; an emoji, a smiley, ! or ?; or, in a script with no spaces,
    # each letter with the one after it.
    "letters": re.compile(
        rf"((?:[^\W_{_UNSPACED}]|[{_MARKS}])+|[{_EMOJI}!?]|[:;]-?[()])|([{_UNSPACED}])(?=([{_UNSPACED}]?))"
    )
}
RULE = "letters"
#: A word of one row says nothing of others, and may be that person's name.
FEWEST_ROWS = 2
#: A table of this many numeric columns and no other attributes holds counts of words already.
FEWEST_COUNTS = 10


def folded(text: str) -> str:
    """Return a text as its words are spelt in a model: in small letters, of their usual form."""
    return unicodedata.normalize("NFKC", text).casefold()


def words_of(text: str, rule: str = RULE) -> list[str]:
    """Split a text."""
    return list(map("".join, RULES[rule].findall(folded(text))))


def places_of(text: str, rule: str = RULE) -> Iterator[tuple[str, int, int]]:
    """Yield each word with its start and end in the text, for marking it there."""
    for found in RULES[rule].finditer(text):
        word = "".join(found.groups(""))
        yield folded(word), found.start(), found.start() + len(word)


def is_free_text(profile: Profile) -> bool:
    """Tell sentences from categories, codes and addresses: most cells have a space in them."""
    cells = [cell for cell in map(name_of, profile.cells) if cell not in MISSING]
    spaced = sum(bool(re.search(rf"\w\W*\s+\W*\w|[{_UNSPACED}]{{5}}", cell)) for cell in cells)
    return 2 * spaced >= len(cells) > 0


def learn_words(
    column: pd.Series, name: str, rows: np.ndarray
) -> tuple[list[Feature], sp.csr_array]:
    """Return a column's vocabulary, sorted, and its counts. Each cell stands for so many `rows`."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    counts = _counts(column, RULE, numbers.__getitem__, numbers.__len__)
    having = np.bincount(counts.indices, np.repeat(rows, np.diff(counts.indptr)), len(numbers))
    kept = sorted(word for word, i in numbers.items() if having[i] >= FEWEST_ROWS)
    spelling = Spelling(words=RULE)
    features = [Feature(f"{name}: {word}", "word", source=name, spelling=spelling) for word in kept]
    return features, counts[:, np.array([numbers[word] for word in kept], dtype=np.intp)]


def vocabularies(features: Sequence[Feature]) -> dict[tuple[str, str], dict[str, int]]:
    """Number the words of text columns as the features do, by column and rule."""
    found: dict[tuple[str, str], dict[str, int]] = {}
    for i, feature in enumerate(features):
        if (word := feature.word) is not None:
            found.setdefault((str(feature.source), str(feature.spelling.words)), {})[word] = i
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
    for text in map(name_of, cells.distinct):
        if text not in MISSING:
            found.extend(i for i in map(number, words_of(text, rule)) if i is not None)
        ends.append(len(found))
    ends.append(len(found))  # an empty text, at the place -1 of blank cells
    parts = np.ones(len(found)), np.array(found, dtype=np.int32), np.array(ends)
    by_cell = sp.csr_array(parts, shape=(len(ends) - 1, width()))
    by_cell.sum_duplicates()
    return by_cell[cells.places.astype(np.intp)]
