"""Data that is never in memory: Parquet, Dask and PostgreSQL. Each job has its own process."""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from Orange.data import Domain, Table
from Orange.data.sql.table import SqlTable

from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
from orangecontrib.weightedbayes.cli import main
from tests import postgres

from .tables import read_parquet, write_parquet

LINE = "{:<52}{:>9}{:>9}{:>10}"
CAP = 2 * 10**9


def report(scale: float) -> None:
    """Print each job's time on the clock, and the processor time and peak memory of its process."""
    print(LINE.format("Large data, 20 columns", "s", "CPU s", "peak, MB"), flush=True)
    n_rows = max(1000, round(50_000_000 * scale))
    with tempfile.TemporaryDirectory() as name:
        whole, tenth = Path(name, "rows"), Path(name, "rows", "tenth")
        tenth.mkdir(parents=True)
        for i in range(50):
            write_parquet((tenth if i < 5 else whole) / f"{i:02}.parquet", n_rows // 50, i)
        _job(f"Read {n_rows:,} rows of Parquet", read_parquet, whole)
        _job("Fit on them, under a cap of 2 GB", _fit, whole, capped=True)
        _job("Fit on a tenth", _fit, tenth, capped=True)
        for n_workers in 1, 2:
            _on_dask(tenth, n_workers)
    try:
        with postgres.server() as login:
            n_rows = max(1000, round(1_000_000 * scale))
            _load(login, n_rows)
            _job(f"Count {n_rows:,} rows in PostgreSQL (the client's)", _in_database, login)
            _job("Download them with Orange, and fit", _downloaded, login)
    except postgres.Unavailable as reason:
        print(f"PostgreSQL is left out: {reason}")
    print()


def _job(name: str, work: Callable[[Any], object], given: Any, capped: bool = False) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        figures = pool.submit(_measured, work, given, capped).result()
    print(LINE.format(name, *(f"{figure:.1f}" for figure in figures)), flush=True)


def _measured(work: Callable[[Any], object], given: Any, capped: bool) -> tuple[float, ...]:
    if capped:
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    clock, processor = time.perf_counter(), time.process_time()
    work(given)
    return time.perf_counter() - clock, time.process_time() - processor, _peak()


def _peak() -> float:
    """The process's most resident memory, on Linux. `ru_maxrss` would start at its parent's."""
    status = Path("/proc/self/status").read_text("utf-8")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _fit(folder: Path, *options: str) -> None:
    with redirect_stdout(StringIO()):
        if main(["fit", str(folder), "--out", str(folder / ".model.json"), *options]):
            raise RuntimeError("The fit failed.")


def _on_dask(folder: Path, n_workers: int) -> None:
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=n_workers, **local) as cluster, Client(cluster) as client:
        client.run(_peak)  # the workers import the package before the clock starts
        clock, before = time.perf_counter(), sum(client.run(time.process_time).values())
        _fit(folder, "--scheduler", cluster.scheduler_address)
        seconds, used = time.perf_counter() - clock, sum(client.run(time.process_time).values())
        figures = seconds, used - before, max(client.run(_peak).values())
    print(LINE.format(f"Fit on a tenth, Dask workers: {n_workers}", *(f"{f:.1f}" for f in figures)))


def _load(login: dict[str, Any], n_rows: int) -> None:
    import psycopg2

    fields = [f"random() + i % 3 * {k / 20} AS n{k}" for k in range(10)]
    fields += [f"'v' || floor(random() * 6 + i % 3 * {k / 10}) AS c{k}" for k in range(10)]
    rows = f"SELECT {', '.join(fields)}, 'c' || i % 3 AS y FROM generate_series(1, {n_rows}) i"
    with closing(psycopg2.connect(**login)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE TABLE parcels AS {rows}")
        connection.cursor().execute("VACUUM ANALYZE parcels")


def _table(login: dict[str, Any]) -> SqlTable:
    found = SqlTable(login, "SELECT * FROM parcels LIMIT 1000", inspect_values=True).domain
    return SqlTable(login, "parcels", type_hints=Domain(found.attributes[:-1], found["y"]))


def _in_database(login: dict[str, Any]) -> None:
    WeightedNaiveBayesLearner()(_table(login))


def _downloaded(login: dict[str, Any]) -> None:
    table = _table(login)
    table.download_data()
    WeightedNaiveBayesLearner()(Table.from_numpy(table.domain, table.X, table.Y))
