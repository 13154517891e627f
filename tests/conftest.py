"""Keeps the tests off the screen and away from the user's own Orange settings."""

import os
import tempfile
from importlib.util import find_spec

import pytest

from tests import mysql as _mysql
from tests import postgres as _postgres

_home = tempfile.TemporaryDirectory(prefix="weightedbayes-tests-", ignore_cleanup_errors=True)
for _kind in ("CONFIG", "DATA", "CACHE"):
    os.environ[f"XDG_{_kind}_HOME"] = os.path.join(_home.name, _kind.lower())
os.environ["APPDATA"] = os.path.join(_home.name, "data")  # where they are on Windows
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if not find_spec("PyQt6"):
    # Off screen, Qt 5's default font is a third larger than Qt 6's, or than on a desktop.
    os.environ["QT_FONT_DPI"] = "72"
if hasattr(os, "geteuid") and os.geteuid() == 0:
    # WebEngine, which shows reports, aborts the process when its sandbox runs as root.
    os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"


def pytest_configure():
    from Orange.data import Table

    # Writing to a table then raises. Orange's test modules turn this on once one is imported.
    Table.LOCKING = True


@pytest.fixture(scope="session")
def postgres():
    """The arguments of `psycopg2.connect` for a server that the whole test run shares."""
    try:
        with _postgres.server() as login:
            yield login
    except _postgres.Unavailable as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def mysql():
    """The arguments of `pymysql.connect` for a server that the whole test run shares."""
    try:
        with _mysql.server() as login:
            yield login
    except _postgres.Unavailable as reason:
        pytest.skip(str(reason))
