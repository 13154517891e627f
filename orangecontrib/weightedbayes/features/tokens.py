"""Splits a text into words."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

#: Chinese, Japanese, Thai, Lao, Burmese and Khmer, which put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
#: Accents and vowel signs, which Python does not count as letters.
_MARKS = "".join(
    mark
    for mark in map(chr, chain(range(0x300, 0x2000), range(0xA600, 0xAC00)))
    if unicodedata.category(mark)[0] == "M"
)
_LETTER = rf"[^\W_{UNSPACED}]"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
#: Signs that say something by themselves, as a full stop does not.
_SIGNS = "!?@#%$€£¥₩₹"
#: A stored model names its rule, so a rule never changes: a better one gets a new name.
RULES = {
    "letters": re.compile(
        rf"""( {_LETTER}+ (?: [{_MARKS}]+ {_LETTER}* )*  # a run of letters and digits
               (?: '[a-z]{{1,2}}\b )?                    # with any ending as in "don't",
             | [{_EMOJI}{_SIGNS}] | [:;]-?[()] )         # an emoji, a sign, a smiley,
           | ([{UNSPACED}]) (?=([{UNSPACED}]?))        # or without spaces, each two letters
        """,
        re.VERBOSE,
    )
}
RULE = "letters"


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
