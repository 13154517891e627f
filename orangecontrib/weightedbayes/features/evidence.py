"""What a column's own cells say of its decimal mark, or of the order of its days and months."""

from typing import NamedTuple

import numpy as np

from .cells import values_of
from .features import MARKS, ORDERS, Spelling, is_unseen
from .profiles import Profile

_DOUBTS = {
    "number": "decimals or thousands. At the command, give --decimal point or --decimal comma",
    "time": "the day or the month first. At the command, give --dates day-first or month-first",
}


class Evidence(NamedTuple):
    """The two ways to read a column's cells as numbers, or as times.

    Attributes
    ----------
    values : dict
        What each way makes of the profile's cells.
    fitting : tuple of str
        The ways that leave the fewest rows unread.
    """

    kind: str
    profile: Profile
    values: dict[str, np.ndarray]
    fitting: tuple[str, ...]

    @classmethod
    def of(cls, profile: Profile, kind: str, spelling: Spelling) -> "Evidence":
        """Try both ways, with the rest of a spelling."""
        values = {
            way: values_of(profile.cells, kind, spelt(spelling, way))
            for way in (ORDERS if kind == "time" else MARKS)
        }
        strays = {way: profile.rows[is_unseen(found)].sum() for way, found in values.items()}
        fitting = tuple(way for way in values if strays[way] == min(strays.values()))
        return cls(kind, profile, values, fitting)

    @property
    def evident(self) -> str | None:
        """The way that the cells settle on, if they do."""
        return self.fitting[0] if len(self.fitting) == 1 else None

    @property
    def differing(self) -> np.ndarray:
        """Which cells the two ways read differently."""
        one, other = self.values.values()
        return (one != other) & ~(np.isnan(one) & np.isnan(other))

    @property
    def in_doubt(self) -> list[str]:
        """The cells whose meaning the column leaves open."""
        return [] if self.evident else sorted(self.profile.cells[self.differing])

    @property
    def strays(self) -> np.ndarray:
        """Which cells the best way cannot read."""
        return is_unseen(self.values[self.fitting[0]])

    @property
    def known(self) -> np.ndarray:
        """Which cells the best way reads."""
        return ~np.isnan(self.values[self.fitting[0]])

    def doubt(self, name: str) -> str:
        """Say what is open, and how to settle it."""
        return (
            f"In column '{name}', '{self.in_doubt[0]}' may have {_DOUBTS[self.kind]}; "
            "in a script, convert the column first."
        )


def spelt(spelling: Spelling, way: str | None) -> Spelling:
    """Return a spelling with this decimal mark, or this order of dates."""
    if way is None:
        return spelling
    return spelling._replace(decimal=way) if way in MARKS else spelling._replace(dates=way)


def way_of(spelling: Spelling, kind: str) -> str | None:
    """Return the part of a spelling that matters to this kind of column."""
    return spelling.dates if kind == "time" else spelling.decimal
