"""A cell as a word, as `features.words` has it: without padding, in one letter case, or blank."""

from collections.abc import Iterable

from ...features import Feature
from ...features.cells import NO_VALUE
from ..parts import NO_VALUE_WORDS
from .writer import Writer

#: What `str.strip` drops.
PADDING = "".join(letter for letter in map(chr, range(0x3001)) if letter.isspace())
#: A spreadsheet's errors, such as #DIV/0!, are blanks too.
ERRORS = "#?*[!?]"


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


def is_blank(write: Writer, feature: Feature) -> str:
    """Test whether a cell among numbers or times says that there is no value."""
    column, kind = write.column(feature.name), feature.kind
    word = folded(write, tidied(write, column))
    if write.dialect.matches:
        pattern = NO_VALUE.pattern.removeprefix("(?i)") + "|0000-00-00.*" * (kind == "time")
        return f"({column} IS NULL OR {write.matches(word, pattern)})"
    others = write.like(word, ERRORS, *["0000-00-00*"] * (kind == "time"))
    return f"({column} IS NULL OR {word} IN {write.texts(NO_VALUE_WORDS)} OR {others})"
