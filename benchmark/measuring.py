"""Times and memory of pieces of work."""

import tracemalloc
from collections.abc import Callable, Sequence
from time import perf_counter

Work = Callable[[], object]

FEWEST_RUNS, MOST_RUNS = 3, 15
#: Quick work is repeated until this many seconds have passed, since its times scatter more.
ENOUGH_SECONDS = 3.0


def best_times(works: Sequence[Work]) -> list[float]:
    """Run the works in turn, several times, and return each one's least time on the clock."""
    times: list[list[float]] = [[] for _ in works]
    for run in range(MOST_RUNS):
        for work, taken in zip(works, times, strict=True):
            if run < FEWEST_RUNS or sum(taken) < ENOUGH_SECONDS:
                start = perf_counter()
                work()
                taken.append(perf_counter() - start)
    return [min(taken) for taken in times]


def peak_megabytes(work: Work) -> float:
    """Return the most memory that Python and NumPy held for the work, its result included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
