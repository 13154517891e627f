"""A table's contents as plain values, and the same from Weka, to compare."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from Orange.data import Table

import orangecontrib.weightedbayes  # noqa: F401 (registers the file format)

WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
needs_weka = pytest.mark.skipif(
    not (WEKA_JAR.is_file() and shutil.which("javac")),
    reason="needs a JDK, and Debian's weka package or WEKA_JAR",
)


def saved(folder, text, name="table.arff"):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def read(folder, text, name="table.arff"):
    return Table(str(saved(folder, text, name)))


def cells(data, name):
    """A column's values, with None for a missing one."""
    variable, column = data.domain[name], data.get_column(name).tolist()
    if variable.is_string:
        return [text or None for text in column]
    spell = (lambda index: variable.values[int(index)]) if variable.is_discrete else float
    return [None if value != value else spell(value) for value in column]


def kind(variable):
    if variable.is_discrete:
        return list(variable.values)
    return "date" if variable.is_time else "string" if variable.is_string else "numeric"


def contents(data):
    variables = (*data.domain.variables, *data.domain.metas)
    return {
        "name": data.name,
        "weights": data.W.tolist() if data.has_weights() else [1] * len(data),
        "columns": {v.name: [kind(v), cells(data, v.name)] for v in variables},
    }


def contents_in_weka(paths):
    """What Weka reads from each file, or {"error": ...}."""
    options = ["-Duser.timezone=UTC", "-Duser.language=en", "-Duser.country=US", "-cp", WEKA_JAR]
    command = ["java", *options, Path(__file__).with_name("WekaDump.java"), *paths]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]
