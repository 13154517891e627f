"""Formulas that read a typed value, and find its line in a table as the model would."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ...features import DAY, Datetime, Feature, Numeric
from ...features.cells import MISSING_FORMS
from ...features.dates import DIGITS
from ...features.numeric.levels import BOUNDS, LEAD
from ..parts import NO_VALUE_WORDS
from .sheet import escaped
from .tables import SPACES, UNSEEN_LINE, Table

#: Stands for the line of a number or a date that cannot be read.
UNREADABLE_LINE = -1
#: The numbers that a spreadsheet gives to 1 January 1970, and to its last day.
EPOCH_DAY, LAST_DAY = 25_569, 2_958_465


class Cells(NamedTuple):
    """The addresses of a typed value, and of two hidden cells: its `spaced` text and its number."""

    value: str
    text: str
    number: str


#: A yellow cell's style and its data validation; the formula of the model's number, or of "" if
#: there is none; and the formula of the value's line in the feature's own table.
Input = tuple[str, dict[str, str], str, str]


def spaced(value: str) -> str:
    """Return the formula of a cell's text, with a space for each tab and the like."""
    text = f'{value}&""'
    for space in SPACES:
        text = f'SUBSTITUTE({text},_xlfn.UNICHAR({ord(space)})," ")'
    return text


def bin_of(table: Table, axis: int, number: str) -> str:
    """Return the formula of a number's bin or special code, from 1, along one axis of a table."""
    feature, line = table.features[axis], "1"
    if n_cuts := sum(map(math.isfinite, feature.cuts or ())):
        cuts = table.sheet.span(table.row + 1, table.cuts[axis], n_cuts)
        # This counts the cut points up to the value. Comparisons would overlook the last digits.
        line = f"1+INDEX(FREQUENCY({cuts},{number}),1)"
    if not feature.special:
        return line
    codes = ",".join(repr(float(code)).upper() for code in feature.special)
    return f"IFERROR({feature.n_bins}+MATCH({number},{{{codes}}},0),{line})"


def _category(feature: Feature, table: Table, cells: Cells) -> Input:
    word = f"LOWER(TRIM({cells.text}))"
    is_plain = f'AND({word}<>"",{_has_only(word, "0123456789.+-e")})'
    number = f'IF({is_plain},IFERROR(_xlfn.NUMBERVALUE({word},".",","),""),"")'
    number = f'IF({word}="true",1,IF({word}="false",0,{number}))'
    unseen = feature.size if feature.other else UNSEEN_LINE
    otherwise = f"IF({_is_among(cells.text, sorted(MISSING_FORMS))},{feature.size + 1},{unseen})"
    check = {"validate": "list", "source": f"={table.members()}", "error_type": "warning"}
    check["error_message"] = "This value is not in the list. The next cell shows how it is read."
    return "category", check, number, _member_line(table, cells, otherwise)


def _number(feature: Numeric, table: Table, cells: Cells) -> Input:
    # The model may read a text such as "1,5 kg" as a number, so that is no new level.
    bare = f"LOWER({cells.text})"
    for unit in feature.format.units:
        for form in (f"{unit}s", unit) if unit.isalpha() else (unit,):
            bare = f'SUBSTITUTE({bare},{_quoted(form.lower())},"")'
    doubtful = _has_only(bare, "0123456789.,+-e()%' \u2212\u2019")
    number = f'IF(ISNUMBER({cells.value}),{cells.value},"")'
    return _binned(table, cells, "number", number, doubtful)


def _date(feature: Datetime, table: Table, cells: Cells) -> Input:
    def seconds(days: str) -> str:
        return f"ROUND(({days}-{0 if feature.form == 'time of day' else EPOCH_DAY})*{DAY},3)"

    value, too_late = cells.value, '""'
    if feature.format.pattern in (DIGITS, None):  # a number such as 20240131
        day = f"DATE(INT({value}/10000),MOD(INT({value}/100),100),MOD({value},100))"
        exists = f"10000*YEAR({day})+100*MONTH({day})+DAY({day})={value}"
        too_late = f'IFERROR(IF({exists},{seconds(day)},""),"")'
    number = f'IF(ISNUMBER({value}),IF({value}<{LAST_DAY + 1},{seconds(value)},{too_late}),"")'
    return _binned(table, cells, feature.form or "date and time", number, _has_digit(cells.text))


#: How each kind of feature is typed and read.
INPUTS: dict[str, Callable[[Any, Table, Cells], Input]] = {
    "category": _category,
    "number": _number,
    "time": _date,
    "word": _number,
}


def _binned(table: Table, cells: Cells, style: str, number: str, doubtful: str) -> Input:
    """Find a number's bin, or else a word's level. A `doubtful` text is never a new level."""
    (feature,) = table.features
    check = {"validate": "custom", "value": f"=ISNUMBER({cells.value})"}
    check["error_message"] = f"Type a {style}, or leave the cell empty."
    word = str(UNREADABLE_LINE)
    if feature.levels:
        lead, first = (f"LEFT(TRIM({cells.text}),{n})" for n in (LEAD, 1))
        is_mistyped = f"AND({_has_digit(lead)},NOT({_is_among(first, BOUNDS)}))"
        pooled = f"IF({is_mistyped},{UNSEEN_LINE},{feature.size})"
        unseen = pooled if feature.is_pooled else UNSEEN_LINE
        word = f"IF({doubtful},{UNREADABLE_LINE},{unseen})"
        check = {"validate": "any"}
    word = f"IF({_is_among(cells.text, NO_VALUE_WORDS)},{feature.size + 1},{word})"
    in_bin, word = bin_of(table, 0, cells.number), _member_line(table, cells, word)
    return style, check, number, f"IF(ISNUMBER({cells.number}),{in_bin},{word})"


def _member_line(table: Table, cells: Cells, otherwise: str) -> str:
    """Find a category or a level. MATCH would ignore letter case, and read * as any text."""
    if not table.features[0].members:
        return otherwise
    names, keys, lines = map(table.members, range(3))

    def padded(given: str, known: str) -> str:
        # TRIM also joins the spaces inside a text, which FIND then tells apart.
        return f'EXACT(TRIM({given}),TRIM({known}))*ISNUMBER(FIND({known},{given}))*({known}<>"")'

    tests = [f'EXACT({cells.value}&"",{names})', padded(cells.text, names)]
    tests += [padded(f"LOWER({cells.text})", keys), f"ISNUMBER({keys})*({keys}={cells.number})"]
    line = otherwise
    for test in reversed(tests):
        line = f"IF(SUMPRODUCT(1*{test})=1,SUMPRODUCT({test}*{lines}),{line})"
    return line


def _has_digit(text: str) -> str:
    return f"SUMPRODUCT(1*ISNUMBER(FIND({_array('0123456789')},{text})))>0"


def _has_only(text: str, letters: str) -> str:
    return f'LEN({text})=SUMPRODUCT(LEN({text})-LEN(SUBSTITUTE({text},{_array(letters)},"")))'


def _is_among(text: str, words: Iterable[str]) -> str:
    return f"SUMPRODUCT(1*EXACT(LOWER(TRIM({text})),{_array(words)}))>0"


def _array(words: Iterable[str]) -> str:
    return "{" + ",".join(map(_quoted, words)) + "}"


def _quoted(text: str) -> str:
    return '"{}"'.format(escaped(text).replace('"', '""'))
