"""Words among numbers, such as "<0.5", as values that no measurement has."""

import re
from functools import lru_cache
from hashlib import blake2b

import numpy as np

#: Levels have values between this and its double, where no measurement lies.
_LEVELS = -(2.0**1000)
#: A word with a digit among so many first characters may be a mistyped number, unless it starts
#: as a bound does. It must not get the evidence of "(other)".
LEAD, BOUNDS = 3, "<>≤≥"
MISTYPED = re.compile(f"(?![{BOUNDS}]).{{0,{LEAD - 1}}}[0-9]", re.DOTALL)


@lru_cache(2**14)
def level_code(level: str) -> float:
    """Return the value of a word among numbers. It is the same in every table and batch."""
    digest = blake2b(level.encode(errors="surrogatepass"), digest_size=6).digest()
    return _LEVELS * (1 + int.from_bytes(digest) / 2**48)


def is_level(values: np.ndarray) -> np.ndarray:
    """Tell the values that stand for words from real numbers."""
    return (values <= _LEVELS) & (values > 2 * _LEVELS)
