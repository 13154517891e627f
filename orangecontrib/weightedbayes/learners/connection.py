"""A connection to PostgreSQL whose queries can be cancelled, unlike those of Orange's pool."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any

import psycopg2

#: A server that has gone silent is noticed within about a minute.
PATIENCE = {"connect_timeout": 20, "keepalives_idle": 30, "keepalives_interval": 5}
#: Counts stay in hash tables, and rows come in the same order each time, for a seeded sample.
#: Floats are written with the fewest digits that give them back.
SETTINGS = (
    "SET LOCAL work_mem = '64MB'; SET LOCAL synchronize_seqscans = off; SET LOCAL jit = off; "
    "SET LOCAL extra_float_digits = 1"
)


class Connection:
    """Runs queries in one read-only snapshot, so that all passes see the same rows."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def literal(self, value: Any) -> str:
        """Quote a value; a list becomes an array."""
        encoding = psycopg2.extensions.encodings[self._connection.encoding]
        return self._connection.cursor().mogrify("%s", [value]).decode(encoding)

    def run(self, query: str, poll: Callable[[], object]) -> Any:
        """Return a cursor with the result. `poll` is called meanwhile, and cancels by raising."""
        poll()
        cursor = self._connection.cursor()
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(cursor.execute, query)
            try:
                while wait([running], 0.1).not_done:
                    poll()
            finally:
                while not running.done():  # a cancel that overtakes its query is lost
                    with suppress(psycopg2.Error):
                        self._connection.cancel()
                    wait([running], 0.5)
            running.result()
        return cursor


@contextmanager
def connected(login: Mapping[str, Any]) -> Iterator[Connection]:
    """Raise a ConnectionError if the server is lost, and a ValueError if it refuses a query."""
    connection = None
    try:
        connection = psycopg2.connect(**{**PATIENCE, **login})
        connection.set_session("REPEATABLE READ", readonly=True)
        connection.cursor().execute(SETTINGS)
        yield Connection(connection)
    except psycopg2.Error as error:
        said = str(error).strip().partition("\n")[0]
        if connection is None or connection.closed:
            raise ConnectionError(
                f"The connection to the database was lost. Connect again, and retry. ({said})"
            ) from error
        raise ValueError(f"The database refused the query: {said}") from error
    finally:
        if connection is not None:
            connection.close()
