"""A worker that dies, Ctrl-C, and what an error leaves behind."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import dask.dataframe as dd
import numpy as np
import pytest
from dask import delayed
from distributed import WorkerPlugin
from spreading import cut, file_of, spread


class DieOnce(WorkerPlugin):
    """Kills the first worker that has finished so many such tasks and begins another."""

    def __init__(self, task, after, record):
        self.task, self.after, self.record, self.finished = task, after, record, 0

    def transition(self, key, start, finish, **_):
        if not str(key).startswith(self.task):
            return
        self.finished += (start, finish) == ("executing", "memory")
        if finish == "executing" and self.finished >= self.after:
            try:
                with open(self.record, "x") as record:
                    record.write(str(os.getpid()))
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def killing(client, task, folder, after=1):
    """Checks afterwards that a worker did die in such a task."""
    before = set(client.run(os.getpid).values())
    client.register_plugin(DieOnce(task, after, folder / "killed"), name="die")
    try:
        yield
    finally:
        client.wait_for_workers(2, timeout=60)
        client.unregister_worker_plugin("die")
    assert before - set(client.run(os.getpid).values()) == {int((folder / "killed").read_text())}


@pytest.mark.parametrize(
    ("way", "task"),
    [("trees", "_grow"), ("rows", "_grow"), ("rows", "_answer")],
)
def test_the_model_is_the_same_after_a_worker_is_killed(client, table, tmp_path, way, task):
    frame = cut(table.drop(columns="customer"), *range(200, 800, 200))
    model = spread(way, max_far=0.1)
    undisturbed = file_of(model.fit(frame, "fraud", "weight"))
    with killing(client, task, tmp_path):
        assert file_of(model.fit(frame, "fraud", "weight")) == undisturbed


@pytest.mark.parametrize(("way", "task", "after"), [("trees", "_grow", 0), ("rows", "_tally", 1)])
def test_rows_that_come_back_in_another_order_are_refused(
    client, table, tmp_path, way, task, after
):
    def read(first):
        rows = table.iloc[first::8].drop(columns="customer")
        return rows.iloc[::-1] if (tmp_path / "killed").exists() else rows

    frame = dd.from_delayed([delayed(read)(first) for first in range(8)], read(0).iloc[:0])
    # With one tree, no other worker has a copy of the whole table.
    with killing(client, task, tmp_path, after), pytest.raises(ValueError, match="another order"):
        spread(way, n_estimators=1).fit(frame, "fraud")


def test_an_interrupted_fit_frees_the_workers(client):
    rng = np.random.default_rng(5)
    X, y = rng.normal(size=(20_000, 20)), rng.random(20_000) < 0.5

    def interrupt_growing():
        while "_grow" not in str(client.run(lambda dask_worker: str(dask_worker.state.executing))):
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_growing, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            spread("trees", n_estimators=20_000, max_features=None).fit(X, y)
    finally:
        signal.signal(signal.SIGINT, inherited)
    for worker in client.nthreads():
        assert client.submit(int, workers=[worker], pure=False).result(timeout=10) == 0


def test_nothing_is_left_on_the_cluster(client, table):
    spread("rows").fit(cut(table, 300), "fraud")
    with pytest.raises(ValueError, match="no tree could split") as kept:
        spread("rows", min_samples_leaf=700).fit(cut(table, 300), "fraud")
    deadline = time.monotonic() + 10
    while client.who_has() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert kept.traceback
    assert client.who_has() == {}
