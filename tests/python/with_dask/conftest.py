"""One real cluster of two worker processes, on loopback, for all tests of this folder.

The folder's name sorts last, so that the cluster does not idle beside the other tests.
"""

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="session")
def cluster():
    with (
        # Or the cluster, checking on a worker killed by one test, drops it while another kills it.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1 hour"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit="2GB",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(2, timeout=60)
    with cluster.as_current():
        yield cluster


@pytest.fixture(scope="session")
def table(mixed):
    """One frame in which the labels come sorted, so that most partitions have one class."""
    X, y = mixed
    rng = np.random.default_rng(2)
    frame = X.assign(fraud=y, weight=rng.integers(0, 4, len(y)) / 2)
    frame["customer"] = [f"c{number}" for number in rng.integers(0, 300, len(y))]
    return frame.sort_values(["fraud", "country"], ignore_index=True)
