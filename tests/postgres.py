"""A throw-away PostgreSQL server on a free loopback port, for the tests and the benchmark."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from secrets import token_hex

USER = "tester"
START_SECONDS = 60


class Unavailable(RuntimeError):
    """The server's programs or its driver are not installed."""


def _programs():
    # Debian keeps the server's programs off the PATH.
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if found is None or os.name != "posix":
        raise Unavailable("No PostgreSQL server program: install Debian's postgresql package.")
    return Path(found).resolve().parent


def _owner():
    """Return the arguments of Popen for an ordinary user: the server refuses to run as root."""
    if os.geteuid():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(**settings):
    """Run an empty server, and yield what `psycopg2.connect` and Orange's SqlTable take.

    `settings` are the server's own, such as `work_mem="64MB"`.
    """
    try:
        import psycopg2
    except ImportError:
        raise Unavailable("psycopg2 is not installed.") from None
    programs, owner = _programs(), _owner()
    login = {
        "host": "127.0.0.1",
        "port": free_port(),
        "user": USER,
        "password": token_hex(16),
        "database": "postgres",
    }
    with tempfile.TemporaryDirectory(prefix="weightedbayes-postgres-") as home:
        if owner:
            os.chown(home, owner["user"], owner["group"])
        password, log = Path(home, "password"), Path(home, "log")
        password.write_text(login["password"], "utf-8")
        password.chmod(0o644)  # the folder is private
        create = [programs / "initdb", "-D", "data", "-U", USER, f"--pwfile={password}"]
        create += ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run(create, cwd=home, check=True, stdout=subprocess.DEVNULL, **owner)
        settings = {
            "listen_addresses": login["host"],
            "port": login["port"],
            "unix_socket_directories": "",
            "fsync": "off",
        } | settings
        start = [programs / "postgres", "-D", "data", *(f"--{k}={v}" for k, v in settings.items())]
        with log.open("w", encoding="utf-8") as output:
            process = subprocess.Popen(start, cwd=home, stdout=output, stderr=output, **owner)
        try:
            deadline = time.monotonic() + START_SECONDS
            while True:
                try:
                    with closing(psycopg2.connect(**login)):
                        break
                except psycopg2.OperationalError as error:
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(
                            f"PostgreSQL did not start:\n{log.read_text('utf-8')}"
                        ) from error
                    time.sleep(0.05)
            yield login
        finally:
            process.send_signal(signal.SIGINT)  # does not wait for open connections
            process.wait()
