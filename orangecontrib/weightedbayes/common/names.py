"""Finding a column or a sheet by the name that a user typed."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from .messages import listing


def find(name: str, names: Sequence[str]) -> str | None:
    """Return this name, or the only one that differs from it in letter case."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def require(name: str, names: Sequence[str], kind: str = "column") -> str:
    """Find a name, or raise a ValueError that suggests others."""
    if found := find(name, names):
        return found
    close = get_close_matches(name, names, n=1)
    hint = f"Did you mean '{close[0]}'?" if close else f"The {kind}s are {listing(names, 12)}."
    raise ValueError(f"There is no {kind} '{name}'. {hint}")


def suggestion(name: str, names: Iterable[str]) -> str:
    """Return a sentence that offers the nearest name, to end a message; or "" if none is near."""
    near = get_close_matches(name, list(names), n=1)
    return f" Is it '{near[0]}'?" if near else ""
