"""Wording that errors and warnings share."""

from collections.abc import Collection


def listing(names: Collection[object], most: int = 5) -> str:
    """Quote names for a message, cutting a long list short."""
    shown = ", ".join(f"'{name}'" for name in list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
