"""Free text as counts of words."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, count

import numpy as np
import pandas as pd
import scipy.sparse as sp

from .cells import Cells
from .features import BLANK, Feature, Spelling
from .profiles import Profile
from .words import MISSING, name_of

#: Chinese, Japanese, Thai, Lao, Burmese and Khmer, which put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
#: Accents and vowel signs, which Python does not count as letters.
_MARKS = "".join(
    mark
    for mark in map(chr, chain(range(0x300, 0x2000), range(0xA600, 0xAC00)))
    if unicodedata.category(mark)[0] == "M"
)
_LETTER = rf"[^\W_{_UNSPACED}]"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
#: Signs that say something by themselves, as a full stop does not.
_SIGNS = "!?@#%$€£¥₩₹"
#: A stored model names its rule, so a rule never changes: a better one gets a new name.
RULES = {
    "letters": re.compile(
        rf"""( {_LETTER}+ (?: [{_MARKS}]+ {_LETTER}* )*  # a run of letters and digits
               (?: '[a-z]{{1,2}}\b )?                    # with any ending as in "don't",
             | [{_EMOJI}{_SIGNS}] | [:;]-?[()] )         # an emoji, a sign, a smiley,
           | ([{_UNSPACED}]) (?=([{_UNSPACED}]?))        # or without spaces, each two letters
        """,
        re.VERBOSE,
    )
}
RULE = "letters"
#: A word of one row says nothing of others, and may be that person's name.
FEWEST_ROWS = 2
PROSE_WORDS = 6


def folded(text: str) -> str:
    """Return a text as its words are spelt in a model: in small letters, of their usual form."""
    text = unicodedata.normalize("NFKC", text).casefold()
    # A phone's apostrophe, a hidden hyphen, and the second dot that Turkish "İ" leaves.
    return text.replace("\u2019", "'").replace("\xad", "").replace("i\u0307", "i")


def words_of(text: str, rule: str = RULE) -> list[str]:
    """Split a text."""
    return list(map("".join, RULES[rule].findall(folded(text))))


def places_of(text: str, rule: str = RULE) -> Iterator[tuple[str, int, int]]:
    """Yield each word with its start and end in the text, for marking it there."""
    # Folding changes lengths: "ß" becomes "ss", and a letter and its accent become one.
    letters = [(folded(text[start:end]), start, end) for start, end in _letters(text)]
    spans = [(start, end) for spelt, start, end in letters for _ in spelt]
    for found in RULES[rule].finditer("".join(spelt for spelt, _, _ in letters)):
        word = "".join(found.groups(""))
        yield word, spans[found.start()][0], spans[found.start() + len(word) - 1][1]


def _letters(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each piece that is folded as a whole."""
    start = 0
    for end, following in enumerate(text[1:], 1):
        piece = text[start:end]
        joins = folded(piece + following) != folded(piece) + folded(following)
        if not joins and not unicodedata.combining(following):
            yield start, end
            start = end
    if text:
        yield start, len(text)


def is_free_text(profile: Profile) -> bool:
    """Tell sentences from categories, codes and addresses: most cells have a space in them."""
    cells = [cell for cell in map(name_of, profile.cells) if cell not in MISSING]
    spaced = sum(bool(re.search(rf"\w\W*\s+\W*\w|[{_UNSPACED}]{{5}}", cell)) for cell in cells)
    return 2 * spaced >= len(cells) > 0


def is_prose(profile: Profile) -> bool:
    """Tell comments and messages from names and titles, which are shorter."""
    cells = [cell for cell in map(name_of, profile.cells) if cell not in MISSING]
    return 2 * sum(len(words_of(cell[:500])) >= PROSE_WORDS for cell in cells) >= len(cells) > 0


def learn_words(
    column: pd.Series, name: str, rows: np.ndarray, taken: Collection[str] = ()
) -> tuple[list[Feature], sp.csr_array]:
    """Return a column's vocabulary, sorted, and its counts. Each cell stands for so many `rows`.

    A word is dropped if its name is `taken`, as by a survey's column "Q1: other" beside "Q1".
    """
    numbers, counts = all_words(column, RULE)
    having = np.bincount(counts.indices, np.repeat(rows, np.diff(counts.indptr)), len(numbers))
    kept = sorted(word for word, i in numbers.items() if having[i] >= FEWEST_ROWS)
    kept = [word for word in kept if word != BLANK and f"{name}: {word}" not in taken]
    spelling = Spelling(words=RULE)
    features = [Feature(f"{name}: {word}", "word", source=name, spelling=spelling) for word in kept]
    return features, counts[:, np.array([numbers[word] for word in kept], dtype=np.intp)]


def all_words(column: pd.Series, rule: str) -> tuple[dict[str, int], sp.csr_array]:
    """Number every word of a column, and count it in each cell. A blank has the word `BLANK`."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    counts = _counts(column, rule, numbers.__getitem__, numbers.__len__)
    return dict(numbers), counts


def are_blank(column: pd.Series) -> np.ndarray:
    """Tell which cells have no text."""
    cells = Cells.of(column)
    return np.array([*(name_of(cell) in MISSING for cell in cells.distinct), True])[cells.places]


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
    for text in chain(map(name_of, cells.distinct), [""]):  # blank cells have the place -1
        words = [BLANK] if text in MISSING else words_of(text, rule)
        found.extend(i for i in map(number, words) if i is not None)
        ends.append(len(found))
    parts = np.ones(len(found)), np.array(found, dtype=np.int32), np.array(ends)
    by_cell = sp.csr_array(parts, shape=(len(ends) - 1, width()))
    by_cell.sum_duplicates()
    return by_cell[cells.places.astype(np.intp)]
