"""Files as training rows: whole, or part by part. Both go through the same schema."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..common.messages import listing, warn
from ..features import Categorical, Feature
from ..features.cells import MISSING, name_of
from ..features.inference import infer, read_columns, texts_of
from ..features.labels import (
    NO_LABEL,
    are_integers,
    check_target,
    read_labels,
    target_feature,
    target_notes,
)
from ..features.profiles import Profile
from ..fit.recipes import Dataset
from ..io.files import Files, Member
from ..model.new_rows import unreadable
from .roles import Choices, check_labelled, roles_of


class Rows(NamedTuple):
    """Some rows with a class: their cells as the file has them, their labels and their weights."""

    cells: pd.DataFrame
    labels: pd.Series
    weights: np.ndarray | None


class Training:
    """The files' columns in their roles. `dataset` or `survey` decides what they hold.

    Attributes
    ----------
    roles : Roles
    features : tuple of Feature
        Those of the attributes, as yet without their categories.
    """

    features: tuple[Feature, ...]

    def __init__(
        self, files: Files, choices: Choices, strict: bool = True, finds_text: bool = False
    ) -> None:
        self._finds_text = finds_text
        self.files, self.roles = (
            files,
            roles_of(files.headings, choices, partial(_is_empty, files), strict, finds_text),
        )
        self._given = {"decimal": choices.decimal, "dates": choices.dates}
        target, weight, attributes, types = self.roles
        declared = {name: heading.kind for name, heading in files.headings.items() if heading.kind}
        self._types = declared | types | ({weight: "number"} if weight else {})
        self._extra = [target, weight] if weight else [target]
        self._names = [*attributes, *self._extra]
        files.words |= {name for name, kind in self._types.items() if kind in ("category", "text")}

    @property
    def has_declared_classes(self) -> bool:
        """Whether the file or the user says that the target holds categories."""
        return self._types.get(self.roles.target) == "category" or self._classes.declared

    @property
    def has_numbered_classes(self) -> bool:
        """Whether all classes are whole numbers."""
        return are_integers(
            set(map(name_of, self._classes.cells)) - MISSING.difference(self._target.labels)
        )

    def dataset(self, name: str = "") -> Dataset:
        """Read all rows into memory."""
        target, attributes = self.roles.target, self.roles.attributes
        frame = self.files.whole(self._names)
        self._decide_target(_profile_of_labels(frame[target]))
        known = self._labels(frame).notna().to_numpy() if self._n_blank else slice(None)
        labelled = frame[known]
        profiles = {name: Profile.of(labelled[name]) for name in self._names if name != target}
        self._decide(profiles, attributes)
        parsed = [
            name
            for name in attributes
            if name in self.files.words and "mixed" in infer_dtype(profiles[name].cells)
        ]
        if parsed:  # words, some of which the parser took for numbers
            again = self.files.whole(parsed)[known]
            labelled = labelled.assign(**{name: again[name].array for name in parsed})
        cells, labels, weights = self._rows(labelled, attributes)
        features, X = read_columns(cells, self.features)
        classes, codes = tuple(labels.cat.categories), labels.cat.codes.to_numpy(float)
        data = Dataset(X, codes, weights, features, classes, target, name)
        return data._replace(
            declared_classes=self.has_declared_classes, texts=texts_of(cells, features)
        )

    def survey(self) -> Iterator[float]:
        """Decide what the columns hold in a pass of its own, and yield the share read so far."""
        target, profiles = self.roles.target, dict.fromkeys(self._names, Profile())
        # Parquet's numbers, dates and declared categories need no look.
        for name in self._names:
            typed = [m.reader.typed.get(m.names.get(name)) for m in self.files.members]
            if name not in (target, *self._types) and all(column is not None for column in typed):
                profiles[name] = reduce(Profile.plus, map(Profile.of, typed))
        untold = [n for n, found in profiles.items() if not len(found.cells) and not found.declared]
        for number, chunk in enumerate(self.files.chunks(untold)):
            classes = _profile_of_labels(chunk[target])
            profiles[target] = profiles[target].plus(classes)
            if not number and len(chunk) >= 1000:
                self._check_target(classes)  # an amount is refused before the rest is read
            blank = [cell for cell in classes.cells if name_of(cell) in NO_LABEL]
            labelled = chunk
            if classes.rows[pd.Index(classes.cells).isin(blank)].any():
                labelled = chunk[chunk[target].notna() & ~chunk[target].isin(blank)]
            for name in (name for name in untold if name != target):
                profiles[name] = profiles[name].plus(Profile.of(labelled[name]))
            yield self.files.progress
        self._decide_target(profiles.pop(target))
        self._decide(profiles, untold)

    def parts(self, member: Member, names: Sequence[str], piece: Any = None) -> Iterator[Rows]:
        """Yield these attributes of one file, or of one of its pieces, after `survey`."""
        for chunk in self.files.chunks_of(member, [*names, *self._extra], piece=piece):
            yield self._rows(chunk, names)

    def _decide_target(self, classes: Profile) -> None:
        name = self.roles.target
        self._check_target(classes)
        self._target = target_feature(name, classes, self._types.get(name) == "category")
        missing = MISSING.difference(self._target.labels)
        blank = np.array([name_of(cell) in missing for cell in classes.cells], dtype=bool)
        self._n_blank = classes.rows[blank].sum()
        for note in target_notes(self._target, classes):
            warn(note)
        check_labelled(classes.rows[~blank].sum(), classes.rows.sum(), name)

    def _check_target(self, classes: Profile) -> None:
        self._classes, words = classes, list(map(name_of, classes.cells))
        known = np.array([word not in MISSING for word in words], dtype=bool) & (classes.rows > 0)
        found = sorted({word for word, kept in zip(words, known, strict=True) if kept})
        try:
            check_target(
                self.roles.target, found, classes.rows[known].sum(), self.has_declared_classes
            )
        except ValueError as error:
            raise ValueError(f"{error} --target names another column.") from None

    def _decide(self, profiles: Mapping[str, Profile], read: Sequence[str]) -> None:
        features, notes = infer(profiles, self._types, self._finds_text, **self._given)
        empty = [name for name in read if name not in self._extra and profiles[name].is_empty]
        for text in (*notes, *[f"Empty: {listing(empty, 50)}."] * bool(empty)):
            warn(text)
        self._weight = next((f for f in features if f.name == self.roles.weight), None)
        self.features = tuple(feature for feature in features if feature is not self._weight)
        self.files.words |= {f.name for f in self.features if f.categories is not None}

    def _labels(self, frame: pd.DataFrame) -> pd.Series:
        return read_labels(self._as_listed(frame[self.roles.target]), self._target)

    def _rows(self, frame: pd.DataFrame, names: Sequence[str]) -> Rows:
        labels = self._labels(frame)
        if (blank := labels.isna().to_numpy()).any():  # notes and totals are no stray cells
            frame, labels = frame[~blank], labels[~blank]
        weights = None if self._weight is None else self._weights(frame, self._weight)
        cells = pd.DataFrame(
            {name: self._as_listed(frame[name]) for name in names}, frame.index, copy=False
        )
        return Rows(cells, labels, weights)

    @staticmethod
    def _weights(frame: pd.DataFrame, feature: Feature) -> np.ndarray:
        weights = feature.read(column := frame[feature.name])
        if (words := feature.is_unreadable(weights)).any():
            raise ValueError(unreadable(column[words], feature))
        return weights

    def _as_listed(self, column: pd.Series) -> pd.Series:
        """Give a column the categories that its header lists, in that order."""
        listed = self.files.headings[column.name].categories
        if not listed or self._types[column.name] != "category":
            return column
        found, codes = Categorical(column.name, listed, as_written=True).learn(column)
        values = pd.Categorical.from_codes(codes, pd.Index(found.labels, dtype=object))
        order = list(dict.fromkeys([*listed, *found.labels]))
        return pd.Series(values.set_categories(order), column.index, name=column.name)


def _profile_of_labels(column: pd.Series) -> Profile:
    """Look at each label, whatever the column's type, and at the blanks as one more."""
    blanks = Profile(np.array([""], dtype=object), np.array([column.isna().sum()]))
    return Profile.of_cells(column).plus(blanks)


def _is_empty(files: Files, name: str) -> bool:
    columns = (chunk[name] for chunk in files.chunks([name], n_rows=5000))
    return all(Profile.of(column).is_empty for column in columns)
