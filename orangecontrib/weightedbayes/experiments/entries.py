"""What goes into an experiment. Entries are equal only to themselves, so they key its results."""

from collections import Counter
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
from Orange.base import Learner
from Orange.data import Table
from Orange.data.util import get_unique_names

from ..common.messages import cause
from ..datasets import opening, orange_files
from ..datasets.listing import data_files, stem
from ..datasets.orange_files import Loaded
from ..datasets.roles import Choices, check_labelled
from ..learners.sql import in_memory
from ..learners.training_rows import labels_and_weights

_NO_CHOICES = Choices()


@dataclass(eq=False)
class DataSet:
    """A table or a file. `load` gives it either `loaded` and `notes`, or an `error`."""

    name: str
    source: Table | Path
    choices: Choices = _NO_CHOICES
    loaded: Loaded | None = None
    notes: list[str] = field(default_factory=list)
    error: str = ""

    @property
    def stem(self) -> str:
        """The file's name without its extensions; empty for a table."""
        return stem(self.source) if isinstance(self.source, Path) else ""

    def load(self) -> None:
        """Read the rows that have a class, unless that was tried before."""
        if self.loaded or self.error:
            return
        try:
            with opening.reading(self.notes.append):
                loaded = self._read()
            self.loaded = loaded
        except (ValueError, MemoryError) as error:
            self.error = cause(error)

    def _read(self) -> Loaded:
        if not isinstance(self.source, Path):
            data = in_memory(self.source)
            known = ~np.isnan(labels_and_weights(data)[0])
            check_labelled(known.sum(), len(data), data.domain.class_var.name)
            return Loaded(data[known], {})
        if self.source.is_dir():
            raise ValueError("The folder holds no ARFF, tab, CSV, Excel or Parquet file.")
        return orange_files.loaded(opening.opened(self.source, self.choices), self.choices)


def data_sets_in(paths: Iterable[str], choices: Choices = _NO_CHOICES) -> list[DataSet]:
    """List files, those in and below folders, and Orange's data sets by name. None is read yet."""
    files = data_files(list(paths))
    uses = Counter(map(stem, files))  # where two have the same stem, their paths tell them apart
    names = {file: stem(file) if uses[stem(file)] == 1 else str(file) for file in files}
    return [DataSet(name, file, choices) for file, name in names.items()]


@dataclass(eq=False)
class Entrant:
    """A learner. `make` takes a repeat's seed, and the types that the user gave to columns."""

    name: str
    make: Callable[[int, dict[str, str] | None], Learner]

    @classmethod
    def of(cls, learner: Learner, name: str | None = None) -> "Entrant":
        """Enter a learner that is made already. Each run gets a copy, as in Test and Score."""
        if not isinstance(learner, Learner):
            raise ValueError(f"Expected a learner such as NaiveBayesLearner(), not {learner!r}.")
        return cls(name or learner.name, lambda seed, types: deepcopy(learner))


Entry = TypeVar("Entry", DataSet, Entrant)


def distinctly_named(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Key entries by their names, with a number after a name that is taken."""
    named: dict[str, Entry] = {}
    for entry in entries:
        named[get_unique_names(list(named), entry.name)] = entry
    return named
