"""Times and memory of pieces of work."""

import tracemalloc
from collections.abc import Callable, Sequence
from time import perf_counter, process_time
from typing import NamedTuple

Work = Callable[[], object]

FEWEST_RUNS, MOST_RUNS = 3, 50
#: Quick work is repeated until this many seconds have passed, since its times scatter more.
ENOUGH_SECONDS = 3.0


class Seconds(NamedTuple):
    """A time on the clock, and the processor time of all threads."""

    clock: float
    cpu: float


def best_times(works: Sequence[Work]) -> list[Seconds]:
    """Run the works in turn, several times, and return each one's least times."""
    times: list[list[Seconds]] = [[] for _ in works]
    for run in range(MOST_RUNS):
        for work, taken in zip(works, times, strict=True):
            if run < FEWEST_RUNS or sum(own.clock for own in taken) < ENOUGH_SECONDS:
                clock, cpu = perf_counter(), process_time()
                work()
                taken.append(Seconds(perf_counter() - clock, process_time() - cpu))
    return [Seconds(*map(min, zip(*taken, strict=True))) for taken in times]


def peak_megabytes(work: Work) -> float:
    """Return the most memory that Python and NumPy held for the work, its result included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
