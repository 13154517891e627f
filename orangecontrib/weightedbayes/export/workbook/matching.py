"""Formulas that find a typed value's line in its table, as the model would match it."""

import math
from collections.abc import Iterable

from ...features import DAY, Feature
from ...features.cells import BLANKS, by_plain_form
from ..parts import NO_VALUE_WORDS, is_short_number
from .tables import SPACES, Table

#: Lines count from 1. These stand for a category that training did not see, and for a number or
#: a date that cannot be read.
UNSEEN_LINE, UNREADABLE_LINE = 0, -1
#: The number that a spreadsheet gives to 1 January 1970.
EPOCH_DAY = 25_569


def spaced(value: str) -> str:
    """Return the formula of a cell's text, with a space for each tab and the like."""
    text = f'{value}&""'
    for space in SPACES:
        text = f'SUBSTITUTE({text},_xlfn.UNICHAR({ord(space)})," ")'
    return text


def number_line(table: Table, value: str, text: str) -> str:
    """Return the formula of a number's or a date's line. `text` is the cell with `spaced`."""
    blank = f"IF({_is_among(text, NO_VALUE_WORDS)},{table.features[0].size + 1},{UNREADABLE_LINE})"
    return f"IF(ISNUMBER({value}),{bin_of(table, 0, value)},{blank})"


def bin_of(table: Table, axis: int, value: str) -> str:
    """Return the formula of a number's bin or special code, from 1, along one axis of a table."""
    feature, line = table.features[axis], "1"
    if feature.kind == "time":
        days = value if feature.form == "time of day" else f"({value}-{EPOCH_DAY})"
        value = f"ROUND({days}*{DAY},3)"
    if n_cuts := sum(map(math.isfinite, feature.cuts or ())):
        cuts = table.sheet.span(table.row + 1, table.cuts[axis], n_cuts)
        # This counts the cuts up to the value. Comparisons would overlook the last digits.
        line = f"1+INDEX(FREQUENCY({cuts},{value}),1)"
    if not feature.codes:
        return line
    codes = ",".join(repr(float(code)).upper() for code in feature.codes)
    return f"IFERROR({feature.n_bins}+MATCH({value},{{{codes}}},0),{line})"


def has_number_keys(feature: Feature) -> bool:
    """Tell whether a category may be typed as a number, in any of its spellings."""
    return any(map(is_short_number, by_plain_form(list(feature.members))))


def as_number(text: str) -> str:
    """Return the formula of the number that a category's text is, or of "" if it is none."""
    word = f"LOWER(TRIM({text}))"
    others = (
        f'LEN({word})-SUMPRODUCT(LEN({word})-LEN(SUBSTITUTE({word},{_array("0123456789.+-e")},"")))'
    )
    number = f'IF(AND({word}<>"",{others}=0),IFERROR(_xlfn.NUMBERVALUE({word},".",","),""),"")'
    return f'IF({word}="true",1,IF({word}="false",0,{number}))'


def category_line(table: Table, value: str, text: str, number: str) -> str:
    """Return the formula of a category's line. MATCH would ignore case, and read * as any text."""
    (feature,) = table.features
    unseen = feature.size if feature.other else UNSEEN_LINE
    line = f"IF({_is_among(text, sorted(BLANKS))},{feature.size + 1},{unseen})"
    if not feature.size:
        return line
    labels, keys = table.names(), table.names(1)

    def padded(given: str, known: str) -> str:
        # TRIM also joins the spaces inside a text, which FIND then tells apart.
        return f'EXACT(TRIM({given}),TRIM({known}))*ISNUMBER(FIND({known},{given}))*({known}<>"")'

    tests = [f'EXACT({value}&"",{labels})', padded(text, labels), padded(f"LOWER({text})", keys)]
    if has_number_keys(feature):
        tests.append(f"ISNUMBER({keys})*({keys}={number})")
    first = table.sheet.span(table.row, 0)
    lines = table.names(2) if feature.groups else f"(ROW({labels})-ROW({first})+1)"
    for test in reversed(tests):
        line = f"IF(SUMPRODUCT(1*{test})=1,SUMPRODUCT({test}*{lines}),{line})"
    return line


def _is_among(text: str, words: Iterable[str]) -> str:
    return f"SUMPRODUCT(1*EXACT(LOWER(TRIM({text})),{_array(words)}))>0"


def _array(words: Iterable[str]) -> str:
    return "{" + ",".join(f'"{word}"' for word in words) + "}"
