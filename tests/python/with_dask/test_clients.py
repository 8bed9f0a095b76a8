"""Fitting on workers of another version, inside a task, with no client, and without Dask."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import dask.array as da
import psutil
import pytest
from dask import delayed
from distributed import get_worker
from forests import forest
from spreading import file_of, spread

import rocwood


def test_a_worker_of_another_version_is_named(client, numbers):
    def claim(version):
        rocwood.__version__ = version

    odd = max(client.nthreads())
    client.run(claim, "0.0.1", workers=[odd])
    try:
        with pytest.raises(ValueError, match=f"the worker {odd} has 0.0.1; install the same"):
            spread("trees").fit(*numbers)
    finally:
        client.run(claim, rocwood.__version__)


def test_fits_inside_tasks_leave_threads_for_their_own_tasks(client, numbers):
    fits = [client.submit(spread("trees").fit, *numbers, pure=False) for _ in client.nthreads()]
    try:
        for fit in fits:
            assert file_of(fit.result(timeout=60)) == file_of(forest().fit(*numbers))
    finally:
        client.cancel(fits)


def listeners():
    connections = psutil.Process().net_connections()
    return {each.laddr for each in connections if each.status == psutil.CONN_LISTEN}


def test_its_own_cluster_listens_on_loopback_and_is_closed(numbers, tmp_path):
    X, y = numbers
    before = listeners()
    seen = tmp_path / "listeners"

    def spy(block):
        connections = psutil.Process().net_connections()
        seen.write_text(" ".join(c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN))
        return block

    lazy = da.from_array(X, (600, 5)).map_blocks(spy, meta=X[:0])
    assert file_of(spread("auto").fit(lazy, y)) == file_of(forest().fit(X, y))
    addresses = seen.read_text().split()
    assert len(addresses) > len(before)
    assert set(addresses) == {"127.0.0.1"}
    assert listeners() == before


def test_a_fit_does_not_borrow_the_cluster_of_another_thread(numbers, tmp_path):
    """That cluster would be closed under it."""
    X, y = numbers

    def read(name, seconds):
        (tmp_path / name).write_text(get_worker().id)
        time.sleep(seconds)
        return X

    def fit(name, seconds):
        return spread("trees").fit(da.from_delayed(delayed(read)(name, seconds), X.shape, float), y)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(fit, "first", 0.2)
        while not ((tmp_path / "first").exists() or first.done()):
            time.sleep(0.01)
        assert file_of(fit("second", 0)) == file_of(first.result())
    assert (tmp_path / "first").read_text() != (tmp_path / "second").read_text()


def test_without_dask_the_error_names_the_extra():
    script = "import sys; sys.modules['dask'] = None; from rocwood import *; import rocwood.dask"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ImportError: rocwood.dask needs Dask" in ended.stderr
    assert "pip install 'rocwood[dask]'" in ended.stderr
