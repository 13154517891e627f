"""Past a size limit, the refusal comes before the memory is asked for."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tables import LEARNERS

ROOT = Path(__file__).resolve().parents[2]
DENSE = "the cells that this method holds in memory come to 200,000 x "
EXPECTED = {
    **{
        f"{name}, many values and classes": "attribute values x classes come to 4,000 x 10,000"
        for name in LEARNERS
    },
    **{
        f"{name}, many classes": "rows x classes come to 20,000 x 10,000"
        for name in LEARNERS.keys() - {"weighted"}
    },
    "likelihood, many classes": "rows x classes come to 20,000 x 10,000",
    "svm, many classes": "rows x other classes come to 6,000 x 2,999",
    "text, many classes": "documents x classes come to 20,000 x 10,000",
    "correlation, wide": "pairs of attributes come to 10,001 x 10,001",
    "correlation, long": DENSE,
    "svm, long": DENSE,
    "tree, long": DENSE,
    "tree-augmented, wide": "the attributes of a tree come to 10,001",
    "tree-augmented, long": DENSE,
    "tree-augmented, long lists": "one attribute's values x those of the others x classes",
    "explain": "rows x attributes x classes come to 200,000 x 2,000 x 2",
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory in Linux's way")
def test_each_limit_refuses_under_a_memory_cap():
    command = [sys.executable, "-m", "tests.learners.too_large"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    errors = json.loads(done.stdout)
    assert errors.keys() == EXPECTED.keys()
    for name, cause in EXPECTED.items():
        assert errors[name].startswith(f"ValueError: The data is too large: {cause}"), name
