"""Where models saved by 0.1.0 look for `Coding`."""

from ..common.coding import Coding

__all__ = ["Coding"]
