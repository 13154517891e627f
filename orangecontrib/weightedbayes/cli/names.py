"""Finds the column that an option names."""

from collections.abc import Sequence
from difflib import get_close_matches

from ..learners.arguments import listing


def find(name: str, columns: Sequence[str], required: bool = False) -> str | None:
    """Return the column of this name, or the only one that has it in another letter case."""
    if name in columns:
        return name
    alike = [column for column in columns if column.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    if not required:
        return None
    close = get_close_matches(name, columns, n=1)
    hint = f"Did you mean '{close[0]}'?" if close else f"The columns are {listing(columns, 12)}."
    raise ValueError(f"There is no column '{name}'. {hint}")
