"""Work in blocks: small enough for the processor's cache, spread over threads, with progress."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

#: Takes the fraction done. It runs on the caller's thread, and cancels the work by raising.
Progress = Callable[[float], object]

BLOCK_CELLS = 1 << 17
N_THREADS = min(os.cpu_count() or 1, 8)

Block = TypeVar("Block")
Result = TypeVar("Result")


def no_progress(fraction: float) -> None:
    """Report to nobody."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Return the reporter for a part of the work that runs from `start` to `end`."""
    return lambda fraction: progress(start + fraction * (end - start))


def cut_into_blocks(n_items: int, item_cells: float, cells: int = BLOCK_CELLS) -> list[slice]:
    """Cut `n_items` rows or columns of `item_cells` cells each into blocks of about `cells`."""
    size = max(1, int(cells / max(item_cells, 1)))
    return [slice(start, min(start + size, n_items)) for start in range(0, n_items, size)]


def map_blocks(
    work: Callable[[Block], Result],
    blocks: Sequence[Block],
    progress: Progress = no_progress,
    threaded: bool = True,
) -> Iterator[Result]:
    """Yield `work(block)` in the blocks' order, so that no result depends on the threads."""
    n_threads = min(N_THREADS, len(blocks)) if threaded else 1
    pool = ThreadPoolExecutor(n_threads) if n_threads > 1 else None
    try:
        for done, result in enumerate(pool.map(work, blocks) if pool else map(work, blocks), 1):
            progress(done / len(blocks))
            yield result
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def map_while_reading(work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    """Yield `work(block)` in order. Another thread does it, while this one reads the next block."""
    with ThreadPoolExecutor(1) as pool:
        running: Future[Result] | None = None
        for block in blocks:
            done = [running.result()] if running else []
            running = pool.submit(work, block)
            yield from done
        if running:
            yield running.result()
