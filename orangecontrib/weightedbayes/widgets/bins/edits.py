"""What the user has fixed: as it is typed, saved and undone, and as it goes to a learner."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np
from orangewidget.utils.signals import PartialSummary, summarize

from ...common.messages import listing
from ...features import Categorical, Datetime, Feature, Numeric, number_texts
from ...features.cells import codes_of
from ...fit.algorithms.arguments import MAX_BINS

EXAMPLES = {
    "date": "2024-06-30, 2024-12-31",
    "date and time": "2024-06-30, 2024-12-31 18:00",
    "time of day": "08:00, 17:30",
    None: "0.5, 20, 15000",
}
#: "12,500" may be one number or two, and so may "10 000".
THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(,\d{3}| 0\d\d)(?!\d)")


class Edit(NamedTuple):
    """One attribute's own bins. With `cuts` None, a learner finds them itself."""

    kind: str
    cuts: tuple[float, ...] | None = None
    special: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    form: str | None = None
    #: Where missing values go: the index of a bin, or a category of the group.
    missing: int | str | None = None

    @property
    def says_anything(self) -> bool:
        """Whether a learner would do otherwise than without it."""
        return self.cuts is not None or bool(self.special or self.groups or self.missing)

    def suited(self, feature: Feature) -> "Edit | None":
        """Return what applies to a column: nothing if it is of another kind."""
        if feature.kind != self.kind:
            return None
        if feature.categories is None:
            return self
        groups, taken = [], set[int]()
        for group in self.groups:
            codes = codes_of(group, feature.categories)
            own = sorted(set(map(int, codes[~np.isnan(codes)])) - taken)
            taken.update(own)
            groups.append(tuple(feature.categories[code] for code in own))
        # If this data lacks the category, another of its group stands for it.
        home = next((group for group in self.groups if self.missing in group), [self.missing])
        codes = codes_of([value for value in home if value is not None], feature.categories)
        missing = next((feature.categories[int(code)] for code in codes if code >= 0), None)
        return self._replace(groups=tuple(g for g in groups if len(g) > 1), missing=missing)

    @property
    def bins(self) -> list | None:
        """The attribute's entry in a learner's `bins`, in which None stands for missing values."""
        if self.kind != Categorical.kind:
            if isinstance(self.missing, int) and self.cuts is not None:
                return [*self.cuts[: self.missing], None, *self.cuts[self.missing :]]
            return None if self.cuts is None else list(self.cuts)
        groups: list[list] = list(map(list, self.groups))
        if self.missing is not None and not any(self.missing in group for group in groups):
            groups.append([self.missing])
        return [[*group, None] if self.missing in group else group for group in groups]

    def __str__(self) -> str:
        feature = Datetime("", form=self.form) if self.kind == Datetime.kind else Numeric("")
        parts = [" + ".join(group) for group in self.groups]
        if self.cuts is not None:
            parts.append(f"cut points at {written(self.cuts, feature)}" if self.cuts else "one bin")
        if self.special:
            parts.append(f"special codes {written(self.special, feature)}")
        if self.missing is not None:
            home = self.missing if isinstance(self.missing, str) else f"bin {self.missing + 1}"
            parts.append(f"missing values with {home}")
        return "; ".join(parts) or "no groups"


@dataclass(frozen=True)
class Bins:
    """The signal from Edit Bins to a learner: the edited attributes, and no others."""

    edits: Mapping[str, Edit]

    def suited(self, features: Sequence[Feature]) -> "Bins":
        """Return the edits that apply to these columns."""
        found = {f.name: self.edits[f.name].suited(f) for f in features if f.name in self.edits}
        return Bins({name: edit for name, edit in found.items() if edit is not None})

    @property
    def arguments(self) -> dict[str, Any]:
        """A learner's keywords `bins` and `special`."""
        bins = {name: edit.bins for name, edit in self.edits.items() if edit.bins is not None}
        special = {name: list(edit.special) for name, edit in self.edits.items() if edit.special}
        return {"bins": bins or None, "special": special or None}


@summarize.register
def _summarize_bins(bins: Bins) -> PartialSummary:
    return PartialSummary(len(bins.edits), escape(f"Own bins for {listing(bins.edits, 10)}"))


class History:
    """Each step remembers its attribute, so that undoing it can show what changed."""

    def __init__(self, saved: Mapping[str, Mapping[str, Any]]) -> None:
        self.steps = [("", {name: Edit(**fields) for name, fields in saved.items()})]
        self.undone: list[tuple[str, dict[str, Edit]]] = []

    @property
    def edits(self) -> dict[str, Edit]:
        """The edits after the last step."""
        return self.steps[-1][1]

    @property
    def saved(self) -> dict[str, dict[str, Any]]:
        """The edits as literals, which a workflow holds without pickling."""
        return {name: edit._asdict() for name, edit in self.edits.items()}

    def change(self, name: str, edits: dict[str, Edit]) -> None:
        """Take a step, unless it changes nothing."""
        if edits != self.edits:
            self.steps.append((name, edits))
            self.undone = []

    def undo(self) -> str:
        """Take the last step back, and return its attribute."""
        self.undone.append(self.steps.pop())
        return self.undone[-1][0]

    def redo(self) -> str:
        """Take the last undone step again, and return its attribute."""
        self.steps.append(self.undone.pop())
        return self.steps[-1][0]


def written(values: Sequence[float], feature: Feature) -> str:
    """Write values so that `read` gives them back."""
    return ", ".join(
        map(feature.text, values) if isinstance(feature, Datetime) else number_texts(values)
    )


def read(text: str, feature: Feature) -> tuple[float, ...]:
    """Return typed values in order, or raise a ValueError that says what is wrong."""
    example = f"Write, for example: {EXAMPLES[feature.form]}"
    is_time = isinstance(feature, Datetime)
    if not is_time and THOUSANDS.search(text):
        raise ValueError(f"Use no thousands separator, and put a space after each comma. {example}")
    parts = [part.strip() for part in re.split(r"[,;]" if is_time else r"[,;\s]", text)]
    values = set()
    for part in filter(None, parts):
        if not np.isfinite(value := _time(part, feature) if is_time else _number(part)):
            raise ValueError(f"'{part}' is not a {feature.form or 'number'}. {example}")
        values.add(value + 0.0)
    if len(values) > MAX_BINS:
        raise ValueError(f"Give at most {MAX_BINS:,} values.")
    return tuple(sorted(values))


def _number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return np.nan


def _time(text: str, feature: Feature) -> float:
    if feature.form == "time of day":
        text = "1970-01-01 " + re.sub(r"^(\d:)", r"0\1", text)
    if not re.match(r"\d{4}-\d\d?-\d", text):  # 03/04/2024 could be either of two days
        return np.nan
    return float(Datetime("").parse(np.array([text], dtype=object))[0])
