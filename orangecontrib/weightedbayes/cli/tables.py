"""From the cells of a CSV file or a workbook to an Orange table. Orange chooses most types."""

import re
import unicodedata
from collections.abc import Collection

import pandas as pd
from Orange.data import DiscreteVariable, Domain, Table
from Orange.data.io_base import DataTableMixin

from ..columns import spelling
from ..columns.spelling import BLANK, MARKS, MISSING, ORDERS, tidy
from ..common.messages import listing, warn

#: More distinct numbers than these are measurements, and not the names of categories or classes.
MOST_CATEGORIES, MOST_CLASSES = 20, 30
_CODE = re.compile(r"[A-Z]+[ /-]?\d+|\d+-?[A-Z]+")
#: Times of day and months, which Orange reads by itself.
_PARTIAL_TIME = re.compile(r"\d\d:\d\d|\d{4}-\d\d$")
_NUMERIC, _TIME = ("c", "continuous", "n", "numeric"), ("t", "time")
#: Stands for a declared category NA while Orange reads the cells.
_NA = "NA\ue000"


def table_of(
    cells: pd.DataFrame,
    types: dict[str, str],
    flags: dict[str, str],
    given: Collection[object],
    semicolons: bool,
) -> tuple[Table, set[str]]:
    """Return the table, and how its numbers and dates were spelt. The target's flag is "c"."""
    pairs = {name: pair for name in cells if (pair := _candidates(cells[name], types[name]))}
    spellings, doubts, used = spelling.settle([cells], pairs, given, semicolons=semicolons)
    for name, doubt in doubts.items():
        if spellings.pop(name) in MARKS:
            raise ValueError(doubt)
        warn(f"{doubt} Until then, its cells are only words.")
    columns, kinds = {}, {}
    for name, column in cells.items():
        kind, own, is_target = types[name], spellings.get(name), flags[name] == "c"
        values = spelling.respelt(own, column) if own else column
        if own and (strays := values.isna() | is_target & (values == "")).any():
            _refuse_strays(own, column[strays], values, bool(kind))
            own = None
        if not own:
            blank = dict.fromkeys(BLANK, "") | {"NA": _NA} if kind else dict.fromkeys(MISSING, "")
            values = column.map({c: blank.get(tidy(c), tidy(c)) for c in column.unique()})
        kind = kind or ("t" if own in ORDERS else "d" * _are_categories(values, own, is_target))
        columns[name], kinds[name] = values, re.sub(r"(?<!\S)NA(?!\S)", _NA, kind)
    frame = pd.DataFrame(columns)
    header = [list(frame), list(kinds.values()), [flags[name] for name in frame]]
    table = DataTableMixin.data_table(frame.to_numpy().tolist(), header)
    words = [v.name for v in table.domain.variables if v.is_discrete and not types[v.name]]
    for finding, names in {
        "Empty": [name for name in frame if not frame[name].any()],
        "Without D# before the name, 'NA' is read as missing, not as a category": [
            name for name in words if name not in spellings and "NA" in set(cells[name])
        ],
    }.items():
        if names:
            warn(f"{finding}: {listing(names, most=50)}.")
    roles = (table.domain.attributes, table.domain.class_vars, table.domain.metas)
    domain = Domain(*([_checked(v) if v.is_discrete else v for v in role] for role in roles))
    return Table.from_numpy(domain, table.X, table.Y, table.metas, table.W), used


def _candidates(cells: pd.Series, kind: str) -> tuple[str, ...]:
    """Return the spellings of numbers, or of dates, if most of a sample of the cells have one."""
    if kind and kind not in _TIME:
        return MARKS if kind in _NUMERIC else ()
    sample = cells.iloc[:: len(cells) // 500 + 1].tolist()
    for pair in (MARKS, ORDERS):
        for values in ([spelling.plain(one, cell) for cell in sample] for one in pair):
            if sum(map(bool, values)) > values.count(None):
                return pair
    return ()


def _refuse_strays(own: str, strays: pd.Series, values: pd.Series, declared: bool) -> None:
    """Stop at numbers with a few stray cells. With more, they are codes, bands or text."""
    known = set(values.dropna()) - {""}
    measured = own in ORDERS or any("." in number for number in known)
    few = len(strays) <= max(1, min(len(values) / 10, 3), len(values) / 50)
    many = len(known) > (5 if len(strays) == 1 else MOST_CATEGORIES)
    codes = not measured and strays.str.fullmatch(_CODE).any()
    if declared:
        cause = "The header says so: Orange takes the letters before a # as the type."
        raise ValueError(f"{spelling.stray(own, strays)} {cause}")
    if own in MARKS and few and many and not codes:
        raise ValueError(
            f"{spelling.stray(own, strays)} Correct it, use --ignore, or call the column "
            f"'D#{strays.name}' if its values are categories."
        )
    if measured:
        warn(spelling.stray(own, strays))


def _are_categories(values: pd.Series, own: str | None, is_target: bool) -> bool:
    """Decide much as Orange does, but by all the cells: it goes by the first three."""
    distinct = values[values != ""].unique()
    if own:
        few = len(distinct) <= min(MOST_CLASSES, max(2, len(values) / 2))
        return is_target and few and not any(distinct.astype(float) % 1)
    most = max(2, len(values) / 2) if is_target else min(100, round(len(values) ** 0.7))
    return 0 < len(distinct) <= most and not all(map(_PARTIAL_TIME.match, distinct))


def _checked(variable: DiscreteVariable) -> DiscreteVariable:
    """Give NA its name back, and warn of two categories that look like one."""
    values = [value.replace(_NA, "NA") for value in variable.values]
    first: dict[str, str] = {}
    for value in values:
        key = "".join(unicodedata.normalize("NFKC", value).casefold().rstrip(".").split())
        if first.setdefault(key, value) != value:
            warn(f"In '{variable.name}', '{first[key]}' and '{value}' count as two values.")
            break
    return DiscreteVariable(variable.name, values)
