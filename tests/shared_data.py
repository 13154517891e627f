"""Public data that lies beside the checkout, and is not part of the project."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

needs_shared = pytest.mark.skipif(
    not (SHARED / "uci").is_dir(), reason="needs the public data sets in ../shared"
)
