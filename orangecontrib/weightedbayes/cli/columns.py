"""The columns of a file that declares no types: which hold numbers, and how those are spelt."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

from Orange.data import MISSING_VALUES, Table
from Orange.data.io_base import DataTableMixin

from ..common.messages import listing
from .choices import Choices, find, require
from .terminal import shortened

#: More distinct numbers than this are measurements, and not the names of categories.
MOST_NUMBERED_CATEGORIES = 5
#: The same for the target, which has to be categorical.
MOST_NUMBERED_CLASSES = 30

_MISSING = {"N/A", "n/a", "#N/A", "NaN", "NULL", "null", *MISSING_VALUES}
_MISSING_NUMBER = {"-", "--", "–", "—", "na", "n.a.", "none", "missing", "#div/0!", "#value!"}
_DECORATION = str.maketrans("\u2212\u2019", "-'", "$€£¥₩%")
#: A number with each decimal mark. The other mark, a space or an apostrophe may group thousands.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_NUMBER_WITH_EXTRAS = re.compile(r"[<>~('=]*\s*[+-]?[\d.,]*\d[\d.,]*\s*[^\d\s]{0,8}")
_DATE = re.compile(r"\d{1,4}([./ -]) ?(\d{1,2}|[^\W\d]{3,9})\1 ?\d{1,4}\b.*|\w{3,9} \d\d?, \d{4}.*")
#: Orange's way to give a column's type or role in its name, as in D#grade.
_FLAGS = re.compile(r"([cimw][CNDST]?|[CNDST][cimw]?)#(?=\S)")


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return bool(_marks([_bare(cell)]))


def typed_table(
    headers: list[str], columns: list[list[str]], choices: Choices, semicolons: bool
) -> Table:
    """Have Orange make a table of the columns, and warn of those that it reads unexpectedly."""
    flags = [match[1] if (match := _FLAGS.match(header)) else "" for header in headers]
    names = [h[len(flag) + 1 :] if flag else h for h, flag in zip(headers, flags, strict=True)]
    cells = {
        name: ["" if cell in _MISSING else cell for cell in column]
        for name, column in zip(names, columns, strict=True)
    }
    declared = dict(zip(names, flags, strict=True))
    ignored = [found for name in choices.ignore if (found := find(name, names))]
    guessed = [name for name in names if declared[name] in ("", "c") and name not in ignored]
    if choices.target:
        target = require(choices.target, names)
    else:
        classes = [name for name in names if "c" in declared[name]]
        target = (classes or guessed or names)[-1]
    if target in guessed:
        guessed.remove(target)
        declared[target] = "cD" if _are_classes(cells[target]) else "c"

    cells |= _numbers({name: cells[name] for name in guessed}, semicolons)
    rows = zip(*cells.values(), strict=True)
    try:
        # With the flags in a row of their own, Orange takes a name such as C# as it is.
        table = DataTableMixin.data_table(map(list, rows), [names, list(declared.values())])
    except ValueError as error:
        if prefixed := [header for header, flag in zip(headers, flags, strict=True) if flag]:
            raise ValueError(
                f"In {listing(prefixed)}, Orange takes the letters before # as the column's type "
                f"or role. Rename the column, or correct its cells: {error}"
            ) from error
        raise
    if target in table.domain and table.domain[target].is_string:
        raise ValueError(f"The target '{target}' has too many values. Choose another --target.")
    _check_reading(table, {name: cells[name] for name in guessed})
    _check_spellings(table, ignored)
    with_na = [name for name, column in zip(names, columns, strict=True) if "NA" in column]
    if doubtful := [
        v.name
        for v in table.domain.variables
        if v.is_discrete and v.name in with_na and v.name not in ignored
    ]:
        warnings.warn(
            f"'NA' is read as missing, not as a category: {listing(doubtful, most=50)}.",
            stacklevel=1,
        )
    return table


def _are_classes(cells: list[str]) -> bool:
    known = list(filter(None, cells))
    values = set(known)
    if all(map(is_number, values)):
        whole = all(re.fullmatch(r"[+-]?\d+([.,]0)?", value) for value in values)
        return whole and len(values) <= min(MOST_NUMBERED_CLASSES, max(2, len(known) / 2))
    return len(values) <= max(2, len(known) / 2)


def _numbers(columns: dict[str, list[str]], semicolons: bool) -> dict[str, list[str]]:
    """Return the columns that hold only numbers, respelt with a decimal point."""
    bare = {
        name: ["" if cell.lower() in _MISSING_NUMBER else _bare(cell) for cell in cells]
        for name, cells in columns.items()
    }
    marks = {name: _marks(set(cells) - {""}) for name, cells in bare.items() if any(cells)}
    # "1,234" is settled by the columns that fit only one decimal mark.
    settled = {fitting for fitting in marks.values() if len(fitting) == 1}
    respelt = {}
    for name, fitting in marks.items():
        if len(fitting) > 1:
            doubtful = (cell for cell in bare[name] if "," in cell or semicolons and "." in cell)
            if len(settled) != 1 and (example := next(doubtful, None)):
                raise ValueError(
                    f"In column '{name}', '{example}' may have decimals or thousands. "
                    "Save the numbers without thousands separators, or as a workbook."
                )
            fitting = min(settled) if len(settled) == 1 else "."
        if fitting:
            plain = str.maketrans(fitting, ".", ".,' ".replace(fitting, ""))
            respelt[name] = [cell.translate(plain) for cell in bare[name]]
    return respelt


def _bare(cell: str) -> str:
    # NFKC makes full-width digits and the several kinds of space plain.
    return unicodedata.normalize("NFKC", cell).translate(_DECORATION).strip() or cell


def _marks(cells: Sequence[str] | set[str]) -> str:
    """Return the decimal marks with which all the cells are numbers."""
    return "".join(mark for mark, number in _NUMBER.items() if all(map(number.fullmatch, cells)))


def _check_reading(table: Table, columns: dict[str, list[str]]) -> None:
    """Refuse or name the columns that Orange did not read as what they look like."""
    found: dict[str, list[str]] = {}
    for name, cells in columns.items():
        values = list(dict.fromkeys(filter(None, cells)))
        if not values:
            finding = "Empty"
        elif table.domain[name].is_continuous:
            continue
        elif all(map(_DATE.fullmatch, values)):
            raise ValueError(
                f"Column '{name}' holds dates such as '{shortened(values[0])}', which Orange does "
                "not read as dates. Write them as YYYY-MM-DD, or use --ignore."
            )
        elif _looks_numeric(name, values, cells) and table.domain[name].is_discrete:
            finding = "Read as categories, and not as numbers"
        else:
            continue
        found.setdefault(finding, []).append(name)
    for finding, names in found.items():
        warnings.warn(f"{finding}: {listing(names, most=50)}.", stacklevel=1)


def _check_spellings(table: Table, ignored: list[str]) -> None:
    """Name categories that look like one value, typed in two ways."""
    for variable in table.domain.variables:
        if not variable.is_discrete or variable.name in ignored:
            continue
        first: dict[str, str] = {}
        for value in variable.values:
            plain = "".join(unicodedata.normalize("NFKC", value).casefold().rstrip(".").split())
            if first.setdefault(plain, value) != value:
                pair = f"'{shortened(first[plain])}' and '{shortened(value)}'"
                warnings.warn(f"In '{variable.name}', {pair} count as two values.", stacklevel=1)
                break


def _looks_numeric(name: str, values: list[str], cells: list[str]) -> bool:
    """Tell whether most values are numbers. Raise an error if they are too many for categories."""
    numbers = [v for v in values if is_number(v) or _NUMBER_WITH_EXTRAS.fullmatch(_bare(v))]
    if 2 * len(numbers) <= len(values):
        return False
    if len(numbers) <= MOST_NUMBERED_CATEGORIES:
        return any(map(is_number, numbers))
    odd = next((value for value in values if not is_number(value)), None)
    problem = (
        f"data row {cells.index(odd) + 1} has '{shortened(odd)}'"
        if odd
        else "some have a decimal point and some a decimal comma"
    )
    raise ValueError(
        f"Column '{name}' holds numbers, but {problem}. Correct it, use --ignore, "
        f"or call the column 'D#{name}' if its values are categories."
    )
