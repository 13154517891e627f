"""No text file is opened in the system's encoding, which on Windows is rarely UTF-8.

Ruff's rule for this misses every path whose type it cannot see, such as `tmp_path / name`.
"""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = "orangecontrib", "tests", "scripts", "benchmark", ".ci"


def lacks_encoding(call):
    name = ast.unparse(call.func).rpartition(".")[2]
    if any(keyword.arg in ("encoding", None) for keyword in call.keywords):
        return False
    if name in ("read_text", "write_text"):
        return len(call.args) == (name == "write_text")
    if name not in ("open", "opened"):
        return False
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    texts = {argument.value for argument in arguments if isinstance(argument, ast.Constant)}
    if texts & {"r", "w", "a", "r+", "w+", "rt", "wt"}:
        return True
    # With no mode, `open(path)` and `path.open()` read text. Other things have an `open` too.
    return name == "open" and len(call.args) == isinstance(call.func, ast.Name)


def calls_without_encoding(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return list(filter(lacks_encoding, calls))


@pytest.mark.parametrize(
    "call", ["open(p)", "p.open()", "gzip.open(p, 'rt')", "(p / n).read_text()", "p.write_text(t)"]
)
def test_such_a_call_is_found(call):
    assert calls_without_encoding(call)


def test_there_is_none():
    found = [
        f"{path.relative_to(ROOT)}:{call.lineno}"
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*.py")
        for call in calls_without_encoding(path.read_bytes())
    ]
    assert not found, "Give these calls an encoding."
