"""The formats that only Orange reads, such as ARFF, and files as tables for Orange's evaluation."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Orange.data import DiscreteVariable, Domain, StringVariable, Table, dataset_dirs
from Orange.data.io import FileFormat
from Orange.data.io_base import DataTableMixin

from ..arff import ArffReader
from ..common.messages import listing, warn
from ..features import Ignored, Text
from ..features.cells import name_of
from ..fit.algorithms import Dataset, Weighted
from ..fit.screening import left_out_note
from ..io.files import Files
from ..io.headings import Heading
from ..learners import training_rows
from ..learners.schema import typed
from ..learners.variables import table_with, variable_of
from .roles import Choices, check_labelled, roles_of
from .training import Training

#: How MEKA says, in a relation's name, that the first or the last attributes are labels.
_LABELS = re.compile(r":.*-C (-?\d+)")


def located(file: Path) -> Path:
    """Return a file's path, or that of the data set of Orange's that has its name."""
    try:
        return file if file.is_file() else Path(FileFormat.locate(str(file), dataset_dirs))
    except OSError:
        raise ValueError("There is no such file.") from None


def read(path: Path, encoding: str | None) -> Table | None:
    """Return a file's table if its format has types of its own."""
    for extension, kind in FileFormat.readers.items():
        # On Windows and macOS, every format also claims a bare ".gz".
        claims = path.name.lower().endswith(extension) and extension not in (".gz", ".bz2", ".xz")
        if claims and not issubclass(kind, DataTableMixin):
            reader = kind(str(path))
            if isinstance(reader, ArffReader):
                reader.encoding = encoding
            return reader.read()
    return None


class Loaded(NamedTuple):
    """`data` has one categorical target, known in every row. `types` are the user's."""

    data: Table
    types: dict[str, str]

    @property
    def kept(self) -> dict[str, str] | None:
        """The types that a learner needs, so as to keep those columns too."""
        return {n: kind for n, kind in self.types.items() if n in self.data.domain} or None


def loaded(source: Files | Table, choices: Choices, kept: Collection[str] = ()) -> Loaded:
    """Return a table to learn from, without identifiers, which peers would use, unless `kept`."""
    if isinstance(source, Files):
        training = Training(source, choices)
        data, types = _table_of(training.dataset()[0]), training.roles.types
    else:
        data, types = chosen(source, choices)
    screening = Weighted(types=dict.fromkeys(kept, "category") | types)
    data, identifiers = training_rows.without_identifiers(data, screening)
    for text in left_out_note(identifiers):
        warn(text)
    if not data.domain.attributes and not data.domain.metas:
        raise ValueError(f"There is no column to predict '{data.domain.class_var.name}' from.")
    return Loaded(data, types)


def _table_of(data: Dataset) -> Table:
    used = [i for i, own in enumerate(data.features) if not isinstance(own, Ignored | Text)]
    texts, target = data.texts or {}, DiscreteVariable(data.target, data.classes)
    attributes = [variable_of(data.features[i]) for i in used]
    domain = Domain(attributes, target, list(map(StringVariable, texts)))
    metas = np.empty((len(data.labels), len(texts)), dtype=object)
    for i, column in enumerate(texts.values()):
        metas[:, i] = column.map(name_of, na_action="ignore").astype(object).fillna("")
    weights = np.empty((len(metas), 0)) if data.weights is None else data.weights
    return table_with(domain, data.X[:, used], Y=data.labels, metas=metas, W=weights)


def chosen(data: Table, choices: Choices) -> Loaded:
    """Return the labelled rows, with one target and without the ignored columns."""
    domain = data.domain
    roles = ((domain.attributes, None), (domain.class_vars, "target"), (domain.metas, "meta"))
    headings = {
        v.name: Heading("text" if v.is_string else None, role=role)
        for variables, role in roles
        for v in variables
    }
    name, weight, attributes, types = roles_of(headings, choices, is_empty=lambda name: False)
    if not choices.target and (labels := _LABELS.search(data.name)) and (n := int(labels[1])):
        names = [variable.name for variable in domain.variables]
        warn(
            f"By MEKA's convention, '-C {n}' in the relation's name says that "
            f"{listing(names[:n] if n > 0 else names[n:])} are labels. The target here is "
            f"'{name}'. Give one label as --target, and --ignore the others."
        )
    if not domain[name].is_discrete:
        others = [v.name for v in (*domain.variables, *domain.metas) if v.is_discrete]
        raise ValueError(
            f"The target '{name}' is {'text' if domain[name].is_string else 'numeric'}, and must "
            "be categorical." + (f" Give --target one of {listing(others)}." if others else "")
        )
    if weight and not domain[weight].is_continuous:
        raise ValueError(f"The row weights '{weight}' must be numeric.")
    used = [domain[attribute] for attribute in attributes]
    texts = [variable for variable in used if variable.is_string]
    kept = data.transform(Domain([v for v in used if not v.is_string], domain[name], texts))
    if weight:
        kept = Table.from_numpy(kept.domain, kept.X, kept.Y, kept.metas, data.get_column(weight))
    known = np.flatnonzero(~np.isnan(kept.Y))
    check_labelled(len(known), len(kept), name)
    own = {column: kind for column, kind in types.items() if column in kept.domain}
    return Loaded(typed(kept[known], own)[0], types)
