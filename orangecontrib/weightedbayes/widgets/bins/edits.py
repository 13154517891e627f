"""What the user has fixed, by name: as it is saved, and as it goes to a learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np
from orangewidget.utils.signals import PartialSummary, summarize

from ...features import Datetime, Feature, Numeric
from ...features.cells import codes_of
from .spelling import written

MOST_SUMMARISED = 10


class Edit(NamedTuple):
    """One attribute's own bins. With `cuts` None, a learner finds them itself."""

    kind: str
    cuts: tuple[float, ...] | None = None
    special: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    form: str | None = None

    @property
    def says_anything(self) -> bool:
        """Whether a learner would do otherwise than without it."""
        return self.cuts is not None or bool(self.special or self.groups)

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
        return self._replace(groups=tuple(group for group in groups if len(group) > 1))

    def __str__(self) -> str:
        feature = Datetime("", form=self.form) if self.kind == "time" else Numeric("")
        parts = [" + ".join(group) for group in self.groups]
        if self.cuts is not None:
            parts.append(f"cuts at {written(self.cuts, feature)}" if self.cuts else "one bin")
        if self.special:
            parts.append(f"special codes {written(self.special, feature)}")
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
        bins: dict[str, list] = {}
        for name, edit in self.edits.items():
            if edit.kind == "category":
                bins[name] = list(map(list, edit.groups))
            elif edit.cuts is not None:
                bins[name] = list(edit.cuts)
        special = {name: list(edit.special) for name, edit in self.edits.items() if edit.special}
        return {"bins": bins or None, "special": special or None}


@summarize.register
def _summarize_bins(bins: Bins) -> PartialSummary:
    lines = [escape(f"{name}: {edit}"[:100]) for name, edit in bins.edits.items()]
    more = ["..."] * (len(lines) > MOST_SUMMARISED)
    return PartialSummary(len(lines), "<br/>".join(lines[:MOST_SUMMARISED] + more))
