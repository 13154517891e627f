"""From files to training rows, whole or part by part, by the steps that a DataFrame takes."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..common.messages import listing, warn
from ..features import Categorical, Feature
from ..features.inference import infer, read_columns, texts_of
from ..features.labels import are_integers, check_target, read_labels, target_feature, target_notes
from ..features.profiles import Profile
from ..fit.algorithms import Dataset
from ..io.files import Files, Member
from ..model.new_rows import unreadable
from .roles import Choices, check_labelled, roles_of

#: A target of more numbers than this may be a count, and a column of fewer words a better target.
FEW_CLASSES = 5
#: Some rows with a class: their cells as the file has them, their labels and their weights.
Rows = tuple[pd.DataFrame, pd.Series, np.ndarray | None]


class Training:
    """The files' columns in their roles. `dataset` or `survey` decides what they hold.

    Attributes
    ----------
    roles : Roles
    features : tuple of Feature
        Those of the attributes, as yet without their categories.
    """

    features: tuple[Feature, ...]

    def __init__(self, files: Files, choices: Choices) -> None:
        self.files, self._choices = files, choices
        self.roles = roles_of(files.headings, choices, self._is_empty)
        target, weight, attributes, types = self.roles
        declared = {name: heading.kind for name, heading in files.headings.items() if heading.kind}
        self._types = declared | types | ({weight: "number"} if weight else {})
        self._extra = [target, weight] if weight else [target]
        self._profiles = dict.fromkeys([*attributes, *self._extra], Profile())
        self._classes: dict[str, None] = {}
        self._n_rows = self._n_labelled = 0
        files.words |= {name for name, kind in self._types.items() if kind in ("category", "text")}

    def dataset(self) -> tuple[Dataset, pd.DataFrame]:
        """Read all rows into memory. Also return their cells, as the files have them."""
        frame = self.files.whole(list(self._profiles))
        self._look_at(frame)
        self._decide(list(frame))
        words = self.files.words & self._profiles.keys()
        # The parser may have taken the first of a column's words for numbers: 1.10 for 1.1.
        if parsed := [name for name in words if "mixed" in infer_dtype(self._profiles[name].cells)]:
            frame[parsed] = self.files.whole(parsed)
        cells, labels, weights = self._rows(frame, self.roles.attributes)
        features, X = read_columns(cells, self.features)
        classes, codes = tuple(labels.cat.categories), labels.cat.codes.to_numpy(float)
        data = Dataset(X, codes, weights, features, classes, self.roles.target)
        texts = texts_of(cells, features)
        return data._replace(declared_classes=self._target.as_written, texts=texts), cells

    def survey(self) -> Iterator[float]:
        """Decide what the columns hold in a pass of its own, and yield the share read so far."""
        untold = []
        for name in self._profiles:
            # Parquet's numbers, dates and declared categories need no look.
            typed = [m.reader.typed.get(m.names.get(name)) for m in self.files.members]
            if name in (self.roles.target, *self._types) or any(one is None for one in typed):
                untold.append(name)
            else:
                self._profiles[name] = reduce(Profile.plus, map(Profile.of, typed))
        for number, chunk in enumerate(self.files.chunks(untold)):
            self._look_at(chunk)
            if not number and len(chunk) >= 1000:
                self._check_target()  # an amount is refused before the rest is read
            yield self.files.progress
        self._decide(untold)

    def parts(self, member: Member, names: Sequence[str], piece: Any = None) -> Iterator[Rows]:
        """Yield these attributes of one file, or of one of its pieces, after `survey`."""
        for chunk in self.files.chunks_of(member, [*names, *self._extra], piece=piece):
            cells, labels, weights = self._rows(chunk, names)
            if are_integers(self._classes):  # so that 2 comes before 10, as it does in memory
                labels = labels.cat.rename_categories(int)
            yield cells, labels, weights

    def _look_at(self, chunk: pd.DataFrame) -> None:
        """Add rows to the profiles. Those with no class, such as notes, decide nothing."""
        target, profiles = self.roles.target, self._profiles
        profiles[target] = profiles[target].plus(Profile.of_cells(chunk[target]))
        is_declared = self._types.get(target) == "category"
        self._target = target_feature(target, profiles[target], is_declared)
        labelled, labels = self._labelled(chunk)
        self._classes |= dict.fromkeys(labels.unique())
        self._n_rows, self._n_labelled = self._n_rows + len(chunk), self._n_labelled + len(labels)
        for name in chunk.columns.drop(target):
            profiles[name] = profiles[name].plus(Profile.of(labelled[name]))

    def _check_target(self) -> None:
        name = self.roles.target
        try:
            check_target(name, sorted(self._classes), self._n_labelled, self._target.as_written)
        except ValueError as error:
            raise ValueError(f"{error} Use --target to choose another column.") from None

    def _decide(self, read: Sequence[str]) -> None:
        """Make the features of the profiles, and tell the user what is doubtful."""
        profiles, choices = dict(self._profiles), self._choices
        self._check_target()
        for note in target_notes(self._target, profiles.pop(self.roles.target)):
            warn(note)
        check_labelled(self._n_labelled, self._n_rows, self.roles.target)
        features, notes = infer(
            profiles, self._types, choices.finds_text, decimal=choices.decimal, dates=choices.dates
        )
        for note in notes:
            warn(note)
        if empty := [name for name in read if name not in self._extra and profiles[name].is_empty]:
            warn(f"Empty: {listing(empty, 50)}.")
        self._weight = next((f for f in features if f.name == self.roles.weight), None)
        self.features = tuple(feature for feature in features if feature is not self._weight)
        words = [feature.name for feature in self.features if feature.categories is not None]
        self.files.words.update(words)
        if not (choices.target or self._target.as_written):
            self._doubt_target([n for n in words if 1 < len(profiles[n].cells) <= FEW_CLASSES])

    def _doubt_target(self, likelier: Sequence[str]) -> None:
        """Warn if the last column, which nobody chose, holds counts or a single value."""
        is_count = len(self._classes) > FEW_CLASSES and are_integers(self._classes)
        if likelier and (is_count or len(self._classes) == 1):
            warn(
                f"The target is the last column, '{self.roles.target}', which holds "
                f"{'numbers' if is_count else 'one value'}. If that is wrong, try --target with "
                f"{listing(likelier)}."
            )

    def _labelled(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        labels = read_labels(self._as_listed(frame[self.roles.target]), self._target)
        known = labels.notna().to_numpy()
        return (frame, labels) if known.all() else (frame[known], labels[known])

    def _rows(self, frame: pd.DataFrame, names: Sequence[str]) -> Rows:
        (frame, labels), weights = self._labelled(frame), None
        if self._weight:
            weights = self._weight.read(column := frame[self._weight.name])
            if (words := self._weight.is_unreadable(weights)).any():
                raise ValueError(unreadable(column[words], self._weight))
        columns = {name: self._as_listed(frame[name]) for name in names}
        return pd.DataFrame(columns, frame.index, copy=False), labels, weights

    def _as_listed(self, column: pd.Series) -> pd.Series:
        """Give a column the categories that its header lists, in that order."""
        listed = self.files.headings[column.name].categories
        if not listed or self._types[column.name] != "category":
            return column
        found, codes = Categorical(column.name, listed, as_written=True).learn(column)
        values = pd.Categorical.from_codes(codes, pd.Index(found.labels, dtype=object))
        order = list(dict.fromkeys([*listed, *found.labels]))
        return pd.Series(values.set_categories(order), column.index, name=column.name)

    def _is_empty(self, name: str) -> bool:
        columns = (chunk[name] for chunk in self.files.chunks([name], n_rows=1000))
        return all(Profile.of(column).is_empty for column in columns)
