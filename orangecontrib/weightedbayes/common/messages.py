"""Wording that errors and warnings share."""

from collections.abc import Collection


class DataWarning(UserWarning):
    """The work was done, but the data may not mean what the user thinks."""


def listing(names: Collection[object], most: int = 5) -> str:
    """Quote names for a message, cutting a long list short."""
    shown = ", ".join(f"'{name}'" for name in list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
