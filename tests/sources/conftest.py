import pytest


@pytest.fixture(scope="session")
def cluster_address():
    """A local cluster of two worker processes, which listens on the loopback address only."""
    distributed = pytest.importorskip("distributed", reason="Needs the extra 'dask'.")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, processes=True, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def cluster(cluster_address):
    """A client, which makes the cluster Dask's scheduler."""
    import distributed

    with distributed.Client(cluster_address) as client:
        yield client
