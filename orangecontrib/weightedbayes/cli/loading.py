"""From a file to a table that is fit to learn from, with what the user should know about it."""

import re
import sys
import warnings
from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Orange.data import Domain, Table, dataset_dirs
from Orange.data.io import FileFormat
from Orange.data.io_base import DataTableMixin

from ..arff import ArffReader
from ..columns.spelling import BLANK, MISSING
from ..common.messages import counted, listing, warn
from ..common.names import find, require
from ..reading.sheet import Sheet
from .tables import table_of
from .terminal import cause

_TARGET_NAME = re.compile(r"class|target|label|outcome|survived|churn|diagnosis|species|y", re.I)
#: How MEKA says, in a relation's name, that the first or the last attributes are labels.
_LABELS = re.compile(r":.*-C (-?\d+)")
_TEXT = re.compile(r"\.(csv|tsv|tab|txt|data?|xls[xm]?)(\.|$)", re.I)


class Choices(NamedTuple):
    """The values of the options that say how to read a file."""

    target: str | None = None
    ignore: Sequence[str] = ()
    weight: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    dates: str | None = None

    @classmethod
    def of(cls, options: Namespace) -> "Choices":
        """Take them from the parsed arguments."""
        return cls(**{name: value for name, value in vars(options).items() if name in cls._fields})


class Loaded(NamedTuple):
    """`data` has one categorical target, known in every row. `ignored` are the names it lost.

    `spellings` say how a CSV file or a workbook wrote its numbers and dates.
    """

    data: Table
    warnings: list[str]
    ignored: list[str]
    spellings: set[str]


def load(file: Path, choices: Choices, must_have_ignored: bool = False) -> Loaded:
    """Read a file, or one of Orange's data sets. Raises a ValueError if it cannot be used."""
    with reading() as notes:
        source = opened(file, choices)
        names = list(source.types) if isinstance(source, Sheet) else _names(source.domain)
        look_up = require if must_have_ignored else find
        ignored = {name: found for name in choices.ignore if (found := look_up(name, names))}
        choices = choices._replace(
            target=choices.target and require(choices.target, names),
            weight=choices.weight and require(choices.weight, names),
            ignore=list(ignored.values()),
        )
        spellings: set[str] = set()
        if isinstance(source, Sheet):
            source, spellings = from_sheet(source, choices)
        data = chosen(source, choices)
    return Loaded(data, notes, list(ignored), spellings)


@contextmanager
def reading() -> Iterator[list[str]]:
    """Yield a list that ends up with the distinct warnings. An error is made a ValueError."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        # Readers warn of what they lose; libraries' deprecations are not the user's business.
        warnings.simplefilter("always", UserWarning)
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            yield notes
        except (MemoryError, BrokenPipeError):
            raise
        except Exception as error:  # Each format's library fails in its own way.
            known = isinstance(error, ValueError | OSError)
            text = cause(error) if known else f"The file cannot be read: {cause(error)}"
            if isinstance(error, UnicodeDecodeError):
                text = f"It cannot be decoded as {error.encoding}. Give --encoding, such as cp949."
            # An earlier guess, such as the sheet, or a short row may be to blame.
            earlier = dict.fromkeys(str(warning.message) for warning in caught)
            raise ValueError(" ".join([*earlier, text])) from error
    notes += dict.fromkeys(str(warning.message) for warning in caught)


def opened(file: Path, choices: Choices, known: Collection[str] = ()) -> Sheet | Table:
    """Return a table if the format has types of its own, and else the cells."""
    if file.is_dir():
        raise ValueError("This is a folder, where a data file was expected.")
    try:
        path = str(file) if file.is_file() else FileFormat.locate(str(file), dataset_dirs)
    except OSError:
        raise ValueError("There is no such file.") from None
    for extension, kind in FileFormat.readers.items():
        # On Windows and macOS, every format also claims a bare ".gz".
        claims = path.lower().endswith(extension) and extension not in (".gz", ".bz2", ".xz")
        if claims and not issubclass(kind, DataTableMixin):
            reader = kind(path)
            if isinstance(reader, ArffReader):
                reader.encoding = choices.encoding
            return reader.read()
    if not _TEXT.search(Path(path).name):
        warn("The extension is not a usual one: read as delimited text.")
    return Sheet(Path(path), choices.sheet, choices.encoding, known)


def from_sheet(sheet: Sheet, choices: Choices) -> tuple[Table, set[str]]:
    (cells,) = sheet.chunks(sys.maxsize)
    roles = {name: {w[0] for w in sheet.flags[name].split() if "=" not in w} for name in cells}
    # Separators at the rows' ends make columns that have no name and no cells.
    stray = [n for n in cells if re.fullmatch(r"Column \d+", n) and not cells[n].any()]
    names = [name for name in cells if name not in {*choices.ignore, *stray, choices.weight}]
    usable = [n for n in names if not roles[n] and sheet.types[n] not in ("s", "string", "text")]
    target = choices.target or _only([name for name in cells if "c" in roles[name]])
    target = target or last([name for name in usable if cells[name].any()])
    flags = {name: " ".join(roles[name] - {"c"}) for name in names if "i" not in roles[name]}
    flags |= {target: "c"} | ({choices.weight: ""} if choices.weight else {})
    types = {name: kind or "s" * (flags.get(name) == "m") for name, kind in sheet.types.items()}
    types |= {choices.weight: "c"} if choices.weight else {}
    # A note, or a row of totals or of units, has no class and must not decide a column's type.
    unknown = cells[target].str.strip().isin(BLANK if types[target] else MISSING)
    cells = cells.loc[_labelled(~unknown.to_numpy(), target), list(flags)]
    given = choices.decimal, choices.dates
    table, spellings = table_of(cells, types, flags, given, sheet.separator == ";")
    if table.domain[target].is_string:
        raise ValueError(f"The target '{target}' has too many values. Choose another --target.")
    return table, spellings


def chosen(data: Table, choices: Choices) -> Table:
    """Return the labelled rows, with one target and without the ignored columns."""
    domain, weight = data.domain, choices.weight
    name = choices.target or _only([v.name for v in domain.class_vars])
    target = domain[name or last([variable.name for variable in domain.variables])]
    if target.name in choices.ignore:
        raise ValueError(f"'{target.name}' is the target and cannot be ignored. Give a --target.")
    if not choices.target and (labels := _LABELS.search(data.name)) and (n := int(labels[1])):
        names = [variable.name for variable in domain.variables]
        warn(
            f"By MEKA's convention, the relation's '-C {n}' makes labels of "
            f"{listing(names[:n] if n > 0 else names[n:])}. The target here is '{target.name}': "
            "give one label as --target, and --ignore the others."
        )
    if not target.is_discrete:
        others = [v.name for v in (*domain.variables, *domain.metas) if v.is_discrete]
        raise ValueError(
            f"The target '{target.name}' is {'text' if target.is_string else 'numeric'}, and must "
            "be categorical." + (f" Give --target one of {listing(others)}." if others else "")
        )
    unused = {target.name, weight, *choices.ignore}
    if metas := [variable.name for variable in domain.metas if variable.name not in unused]:
        warn(f"Left out as text or meta attributes: {listing(metas, 50)}.")
    attributes = [variable for variable in domain.variables if variable.name not in unused]
    if not attributes:
        only = ": there is only one column" * (len(_names(domain)) == 1 and not choices.ignore)
        raise ValueError(f"There is no column to predict '{target.name}' from{only}.")
    kept = data.transform(Domain(attributes, target))
    if weight:
        if not domain[weight].is_continuous:
            raise ValueError(f"The row weights '{weight}' must be numeric.")
        kept = Table.from_numpy(kept.domain, kept.X, kept.Y, W=data.get_column(weight))
    return kept[np.flatnonzero(_labelled(~np.isnan(kept.Y), target.name))]


def _labelled(known: np.ndarray, target: str) -> np.ndarray:
    if not known.any():
        found = f"No row has a known class in '{target}'" if len(known) else "The data has no rows"
        raise ValueError(f"{found}.")
    if n_unknown := (~known).sum():
        note = f"Left out {counted(n_unknown, 'row')} with no value of '{target}'."
        warn(note)
    return known


def _names(domain: Domain) -> list[str]:
    return [variable.name for variable in (*domain.variables, *domain.metas)]


def _only(targets: list[str]) -> str | None:
    if len(targets) > 1:
        names = listing(targets)
        raise ValueError(f"The data has several targets ({names}). Choose one with --target.")
    return targets[0] if targets else None


def last(names: list[str]) -> str:
    """Take the last column as the target, and warn if another is named like one."""
    if not names:
        raise ValueError("The data has no categorical or numeric column.")
    if (alike := list(filter(_TARGET_NAME.fullmatch, names))) and names[-1] not in alike:
        note = f"The target is the last column, '{names[-1]}'. Did you mean --target {alike[0]}?"
        warn(note)
    return names[-1]
