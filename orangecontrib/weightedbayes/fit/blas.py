"""Holds linear algebra to one thread.

NumPy and SciPy each bring their own pool of BLAS threads, which spin while they wait. On the small
matrices of the refined fit, the two pools fight over the cores and it is slower than with neither.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_lock, _restore = threading.Lock(), ExitStack()
_users = 0


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Limit the whole process. Fits can overlap, so the last one to end lifts the limit."""
    global _users
    with _lock:
        if not _users:
            _restore.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _restore.close()
