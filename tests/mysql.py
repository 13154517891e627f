"""A throw-away MySQL server on a free loopback port, for the tests."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from secrets import token_hex

from tests.postgres import START_SECONDS, USER, Unavailable, free_port


def _program():
    found = shutil.which(os.environ.get("MYSQLD") or "mysqld")
    if found is None or os.name != "posix":
        raise Unavailable(
            "No MySQL server program: install conda-forge's mysql-server, and put mysqld on the "
            "PATH or its path in MYSQLD."
        )
    if b"MariaDB" in subprocess.run([found, "--version"], capture_output=True).stdout:
        raise Unavailable(f"{found} is MariaDB, which has no lateral joins.")
    return found


@contextmanager
def server():
    """Run a server with one empty database, and yield what `pymysql.connect` takes."""
    try:
        import pymysql
    except ImportError:
        raise Unavailable("PyMySQL is not installed.") from None
    program, password = _program(), token_hex(16)
    login = {
        "host": "127.0.0.1",
        "port": free_port(),
        "user": USER,
        "password": password,
        "database": "tests",
    }
    with tempfile.TemporaryDirectory(prefix="weightedbayes-mysql-") as home:
        setup, log = Path(home, "setup.sql"), Path(home, "log")
        setup.write_text(
            "ALTER USER root@localhost ACCOUNT LOCK;\n"
            "CREATE DATABASE tests;\n"
            f"CREATE USER {USER}@'127.0.0.1' IDENTIFIED BY '{password}';\n"
            f"GRANT ALL ON tests.* TO {USER}@'127.0.0.1';\n",
            "utf-8",
        )
        common = [program, "--no-defaults", f"--datadir={home}/data", "--skip-log-bin"]
        common += ["--performance-schema=OFF", "--innodb-redo-log-capacity=8M"]
        common += ["--innodb-flush-method=nosync", "--innodb-doublewrite=OFF"]
        common += [] if os.geteuid() else ["--user=root"]
        create = [*common, "--initialize-insecure", f"--init-file={setup}"]
        subprocess.run(create, check=True, capture_output=True)
        start = [*common, "--bind-address=127.0.0.1", f"--port={login['port']}", "--socket="]
        start += ["--mysqlx=OFF", "--skip-name-resolve"]
        with log.open("w", encoding="utf-8") as output:
            process = subprocess.Popen(start, cwd=home, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + START_SECONDS
            while True:
                try:
                    with closing(pymysql.connect(**login)):
                        break
                except pymysql.OperationalError as error:
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(
                            f"MySQL did not start:\n{log.read_text('utf-8')}"
                        ) from error
                    time.sleep(0.1)
            yield login
        finally:
            process.kill()  # its data are thrown away
            process.wait()
