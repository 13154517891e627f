"""What all readers of columns share, as `features.cells` has it: tidy text and missing values."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...features import Feature
from ...features.cells import NO_VALUE, NOTHING
from ..parts import NO_VALUE_WORDS
from .steps import Steps
from .writer import Writer

#: What `str.strip` drops.
PADDING = "".join(letter for letter in map(chr, range(0x3001)) if letter.isspace())
AS_TEXT = "Each cell as trimmed text, whatever the column's type."
AS_VALUE = "Each cell's value, or NULL if it is missing."
_MEANS_MISSING = "The texts that stand for a missing value among numbers or dates."
_ERRORS = "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"
_NO_DATES = "0000-00-00", "0000-00-00 00:00:00"
#: A number that cannot overflow, which would be an error, if it is also short.
_PLAIN = (
    "[-+]?(([0-9]+[.]?|[0-9]*[.][0-9]+)(e[-+]?[0-9][0-9]?)?|inf(inity)?"
    "|[1-9]([.][0-9]*)?e[-+]?([12][0-9][0-9]|30[0-7])|1([.][0-6][0-9]*)?e[+]?308)"
)


class Reading(NamedTuple):
    """How the query refers to a cell. Where its value is missing, `number` and `word` are NULL."""

    number: str = ""  # if the column has numbers or dates
    word: str = ""  # a category, or a level among numbers
    words: Sequence[str] = ()  # what `word` may be, unless training did not see it
    unreadable: str = ""  # the test for a cell that leaves its row without results

    def by_entry(self, feature: Feature) -> dict[int, str]:
        """Return the `words` by their entries, which come last, whatever bins a term has merged."""
        return dict(enumerate(self.words, feature.size - len(self.words)))


def tidied(write: Writer, column: str) -> str:
    """Read a column of any type as text without padding."""
    text = write.dialect.text.format(x=column)
    return write.trimmed(write.dialect.without_nul.format(x=text), PADDING)


def folded(write: Writer, x: str, wanted: Iterable[str] = ()) -> str:
    """Do as `str.casefold` does, at least for the letters of the wanted texts."""
    wanted = list(wanted)
    keys = " ".join(wanted).casefold()
    pairs = {}
    for letter in sorted(set(" ".join(wanted) + keys.upper() + "ßς")):
        # In these two, LOWER knows only the English alphabet.
        left = letter if write.key in ("sqlite", "postgres") else letter.lower()
        if not left.isascii() and left != left.casefold() and left.casefold() in keys:
            pairs[left] = left.casefold()
    return write.replaced(f"LOWER({x})", pairs)


def is_missing(steps: Steps, text: str) -> str:
    """Test whether a text in lower case, among numbers or dates, says that there is no value."""
    write = steps.write
    if write.key == "postgres":  # its encoding may lack the dashes, which only a pattern survives
        pattern = write.whole("|".join([NO_VALUE.pattern.removeprefix("(?i)"), *sorted(NOTHING)]))
        missing = steps.constant("missing_pattern", pattern, _MEANS_MISSING)
        return write.dialect.matches.format(x=text, pattern=missing)
    listed = write.text(f"|{'|'.join([*NO_VALUE_WORDS, *_ERRORS, *_NO_DATES])}|")
    missing = steps.constant("missing_words", write.dialect.exact.format(x=listed), _MEANS_MISSING)
    return f"{write.position(missing, write.joined(write.text('|'), text, write.text('|')))} > 0"


def plain_number(steps: Steps, text: str) -> tuple[str, str]:
    """Return the test for a text in lower case such as -1.5e3, and its value if it is one."""
    dialect = steps.write.dialect
    value = (dialect.plain_to_double or dialect.to_double).format(x=text)
    if dialect.is_plain:
        return dialect.is_plain.format(x=text), value
    note = "A plain number, such as -1234.5 or 1e-3."
    pattern = steps.constant("number_pattern", steps.write.whole(_PLAIN), note)
    return f"LENGTH({text}) < 99 AND {dialect.matches.format(x=text, pattern=pattern)}", value
