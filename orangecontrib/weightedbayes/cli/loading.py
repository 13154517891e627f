"""From a file to a table that is fit to learn from, with what the user should know about it."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Orange.data import Domain, Table, Variable, dataset_dirs
from Orange.data.io import FileFormat
from Orange.data.io_base import DataTableMixin, MissingReaderException

from ..common.messages import counted, listing
from ..learners import DataWarning, WeightedNaiveBayesLearner
from . import sheets
from .choices import Choices, find, require
from .terminal import cause


class Loaded(NamedTuple):
    """`data` has one categorical target, known in every row. `ignored` are the names it lost."""

    data: Table
    warnings: list[str]
    ignored: list[str]


def load(file: Path, choices: Choices, must_have_ignored: bool = False) -> Loaded:
    """Read a file, or one of Orange's data sets. Raises a ValueError if it cannot be used."""
    with warnings.catch_warnings(record=True) as caught:
        # Readers warn of what they lose; libraries' deprecations are not the user's business.
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        warnings.filterwarnings("ignore", module="openpyxl")
        warnings.filterwarnings("always", "Array contains infinity")
        try:
            data, ignored = _chosen(_read(file, choices), choices, must_have_ignored)
        except (ValueError, OSError) as error:
            # The cause may be an earlier guess, such as the sheet or the encoding.
            guesses = (str(warning.message) for warning in caught)
            raise ValueError(" ".join([cause(error), *guesses])) from error
    notes = [str(warning.message) for warning in caught]

    # The learner refuses what cannot be learnt, and knows an identifier when it sees one.
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        cautions = WeightedNaiveBayesLearner("uniform")(data).warnings
    notes += [text.replace("make it a meta attribute", "use --ignore") for text in cautions]
    if n_unknown := np.isnan(data.Y).sum():
        target = data.domain.class_var.name
        notes.append(f"Left out {counted(n_unknown, 'row')} with no value of '{target}'.")
        data = data[np.flatnonzero(~np.isnan(data.Y))]
    return Loaded(data, notes, ignored)


def _chosen(data: Table, choices: Choices, must_have_ignored: bool) -> tuple[Table, list[str]]:
    """Return the table with its one target, and the names in --ignore that it had."""
    names = [variable.name for variable in (*data.domain.variables, *data.domain.metas)]
    look_up = require if must_have_ignored else find
    ignored = {name: found for name in choices.ignore if (found := look_up(name, names))}
    target = _target(data.domain, require(choices.target, names) if choices.target else None)
    if target.name in ignored.values():
        raise ValueError(f"'{target.name}' is the target and cannot be ignored. Give a --target.")
    unused = {target.name, *ignored.values()}
    if metas := [variable.name for variable in data.domain.metas if variable.name not in unused]:
        warnings.warn(f"Left out as text or meta attributes: {listing(metas, 50)}.", stacklevel=1)
    attributes = [variable for variable in data.domain.variables if variable.name not in unused]
    if not attributes:
        raise ValueError(f"There is no column to predict '{target.name}' from.")
    return data.transform(Domain(attributes, target)), list(ignored)


def _read(file: Path, choices: Choices) -> Table:
    if file.is_dir():
        raise ValueError("This is a folder, where a data file was expected.")
    try:
        path = FileFormat.locate(str(file), dataset_dirs)
    except OSError:
        raise ValueError("There is no such file.") from None
    try:
        reader = _reader(path)
        if isinstance(reader, DataTableMixin):
            return sheets.read(reader, choices)
        return reader.read()
    except MissingReaderException:
        raise ValueError(
            "The extension is not one that Orange reads, such as .arff, .csv, .tab or .xlsx."
        ) from None
    except (ValueError, OSError):
        raise
    except Exception as error:  # Each of Orange's readers fails in its library's own way.
        raise ValueError(f"The file cannot be read: {cause(error)}") from error


def _reader(path: str) -> FileFormat:
    """Find the reader by the extension, in whatever letter case."""
    for extension, reader in FileFormat.readers.items():
        # On Windows and macOS, every format also claims a bare ".gz".
        if path.lower().endswith(extension) and extension not in (".gz", ".bz2", ".xz"):
            return reader(path)
    raise MissingReaderException


def _target(domain: Domain, name: str | None) -> Variable:
    if name:
        target = domain[name]
    elif len(domain.class_vars) > 1:
        names = listing([variable.name for variable in domain.class_vars])
        raise ValueError(f"The data has several targets ({names}). Choose one with --target.")
    elif domain.variables:
        target = domain.variables[-1]
    else:
        raise ValueError("The data has no categorical or numeric column.")
    if not target.is_discrete:
        others = [v.name for v in (*domain.variables, *domain.metas) if v.is_discrete]
        raise ValueError(
            f"The target '{target.name}' is {'text' if target.is_string else 'numeric'}, and must "
            "be categorical." + (f" Give --target one of {listing(others)}." if others else "")
        )
    return target
