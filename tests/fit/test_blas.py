import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from orangecontrib.weightedbayes.fit.blas import single_threaded_blas


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_fits_leave_the_users_threads_as_they_were():
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this BLAS takes no number of threads")
        first, second = single_threaded_blas(), single_threaded_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(ValueError, ValueError(), None)
        assert threads() == {2}
