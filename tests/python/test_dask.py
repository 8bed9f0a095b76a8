"""DaskRocForestClassifier on a real cluster of worker processes, which listens on loopback."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
from dask import delayed
from distributed import Client, LocalCluster, WorkerPlugin
from forests import forest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import rocwood
from rocwood import RocForestClassifier, RocwoodWarning
from rocwood.dask import DaskRocForestClassifier


@pytest.fixture(scope="module")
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


def spread(way, **parameters):
    return DaskRocForestClassifier(**forest(**parameters).get_params(), spread=way)


def file_of(model):
    return model._fitted().model.to_bytes()


def cut(frame, *ends):
    """A Dask DataFrame whose partitions end at these rows."""
    edges = [0, *ends, len(frame)]
    parts = [frame.iloc[edges[i] : edges[i + 1]] for i in range(len(edges) - 1)]
    return dd.from_delayed(list(map(delayed, parts)), frame.iloc[:0], verify_meta=False)


def figures(summary):
    """Every figure but the notes, which say how the rows were held."""
    return {**summary.to_dict(), "notes": None}


def assert_close(found, expected, where=""):
    if isinstance(expected, dict | list):
        assert len(found) == len(expected), where
        for key in expected if isinstance(expected, dict) else range(len(expected)):
            assert_close(found[key], expected[key], f"{where}/{key}")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12), where
    else:
        assert found == expected, where


@pytest.fixture(scope="module")
def table(mixed):
    """One frame in which the labels come sorted, so that most partitions have one class."""
    X, y = mixed
    rng = np.random.default_rng(2)
    frame = X.assign(fraud=y, weight=rng.integers(0, 4, len(y)) / 2)
    frame["customer"] = [f"c{number}" for number in rng.integers(0, 300, len(y))]
    return frame.sort_values(["fraud", "country"], ignore_index=True)


def features(frame):
    return frame.drop(columns=["fraud", "weight", "customer"])


# The trees spread


@pytest.mark.parametrize(
    ("parameters", "columns"),
    [
        ({}, ()),
        ({"max_far": 0.1, "importance": True, "min_samples_leaf": 0.005}, ("weight", "customer")),
        ({"max_miss": 0.2, "holdout": 0.3, "oob_score": False, "max_bins": None}, ("weight",)),
        ({"unlabeled": True, "cost_miss": 3, "calibrate": True, "pos_label": "no"}, ()),
        ({"n_estimators": 1, "oob_score": False, "categorical_features": ["shop"]}, ()),
    ],
)
def test_spread_trees_give_the_bytes_of_one_machine(client, table, parameters, columns):
    expected = forest(**parameters).fit(features(table), table.fraud, *(table[c] for c in columns))
    frame = cut(table, 0, 30, 30, 500)
    found = spread("auto", **parameters)
    found.fit(features(frame), frame.fraud, *(frame[c] for c in columns))
    assert found.spread_ == "trees"
    assert file_of(found) == file_of(expected)
    np.testing.assert_array_equal(
        getattr(found, "oob_scores_", None), getattr(expected, "oob_scores_", None)
    )


def test_rows_may_come_in_any_form(client, numbers):
    X, y = numbers
    expected = file_of(forest().fit(X, y))
    lazy = da.from_array(X, chunks=(250, 2))
    of_unknown_lengths = da.from_array(y, chunks=110)[da.ones(600, dtype=bool, chunks=110)]
    for rows, labels in [
        (X, y),
        (lazy, y),
        (lazy, da.from_array(y, 77)),
        (lazy, of_unknown_lengths),
    ]:
        assert file_of(spread("trees").fit(rows, labels)) == expected


@pytest.mark.parametrize("way", ["trees", "rows"])
def test_a_parquet_folder_is_fitted_and_scored_by_its_path(client, table, tmp_path, way):
    rows = table.drop(columns="customer")
    cut(rows, 100, 100, 600).to_parquet(tmp_path)
    expected = forest(sampling="per-class").fit(features(table), table.fraud, table.weight)
    found = spread(way, sampling="per-class").fit(tmp_path, "fraud", "weight")
    assert_close(figures(found.summary_), figures(expected.summary_))
    scores = found.predict_score(str(tmp_path))
    assert isinstance(scores, dd.Series)
    np.testing.assert_array_equal(scores.compute(), expected.predict_score(table))

    # Dask's optimiser would join the partitions of so narrow a selection, and of y still more.
    frame = dd.read_parquet(tmp_path)
    narrow = spread(way).fit(frame[["amount", "count", "shop"]], frame.fraud)
    assert narrow.summary_.rows == len(table)


# The rows spread


@pytest.mark.parametrize(
    ("parameters", "columns"),
    [
        ({"max_far": 0.1}, ()),
        ({"max_miss": 0.1, "replace": True, "sample_negatives": 0.9}, ("weight",)),
        ({"cost_miss": 5, "prevalence": 0.01, "unlabeled": True, "pos_label": "no"}, ()),
        ({"oob_score": False, "splitter": "random", "categorical_features": ["shop"]}, ()),
    ],
)
def test_spread_rows_give_the_trees_and_figures_of_one_machine(client, table, parameters, columns):
    parameters = {**parameters, "voting": "hard"}
    expected = forest(**parameters, sampling="per-class")
    expected.fit(features(table), table.fraud, *(table[c] for c in columns))
    frame = cut(table, 0, 1, 40, 40, 500, 799)
    found = spread("rows", **parameters)
    found.fit(features(frame), frame.fraud, *(frame[c] for c in columns))
    assert found.spread_ == "rows"
    assert not hasattr(found, "oob_scores_")
    assert found.threshold_ == expected.threshold_
    np.testing.assert_array_equal(found.predict_score(table), expected.predict_score(table))
    assert_close(figures(found.summary_), figures(expected.summary_))


def test_the_promise_is_kept_clear_of_ties(client):
    rng = np.random.default_rng(3)
    X = rng.integers(0, 3, (4000, 2)).astype(float)
    y = rng.random(4000) < 0.3 + 0.1 * X.sum(axis=1)
    expected = forest(max_far=0.2, sampling="per-class").fit(X, y)
    found = spread("rows", max_far=0.2).fit(da.from_array(X, (900, 2)), y)
    assert found.threshold_ == expected.threshold_
    allowed = found.summary_.decision.promise.allowed_errors
    assert found.threshold_ > np.sort(expected.oob_scores_[~y])[-1 - allowed]
    assert found.predict(X[~y]).mean() <= 0.2


@pytest.mark.filterwarnings("ignore:Sending large graph")
def test_rare_cells_that_the_sample_lacks_are_still_coded(client):
    rows = 70_000
    rare = np.arange(rows) % 7000 == 1
    frame = pd.DataFrame(
        {
            "id": [f"r{row}" for row in range(rows)],
            "noise": np.random.default_rng(4).normal(size=rows).astype(np.float32),
            "refund": np.where(rare, np.arange(rows), 0),
            "shop": pd.Series(np.where(rare, np.arange(rows).astype(str), "usual")) + "!",
            "remark": pd.Series([None] * (rows - 2) + ["odd", None], dtype="string"),
            "y": np.arange(rows) % 700 == 1,
        }
    )
    expected = forest(sampling="per-class", voting="hard").fit(frame.drop(columns="y"), frame.y)
    with pytest.warns(RocwoodWarning, match="'id': left out"):
        found = spread("rows", voting="hard").fit(cut(frame, 30_000), "y")
    assert_close(figures(found.summary_), figures(expected.summary_))


def test_the_model_depends_on_neither_workers_nor_partitions(cluster, table):
    model = spread("rows", max_far=0.1, holdout=0.3, min_samples_leaf=5)
    rows = table.drop(columns="customer")
    on_its_own_worker = file_of(model.fit(cut(rows, 300), "fraud", "weight"))
    assert model.summary_.decision.promise.exact
    with cluster.as_current():
        for ends in (range(0, 800, 70), (10, 20, 790)):
            assert file_of(model.fit(cut(rows, *ends), "fraud", "weight")) == on_its_own_worker


def test_auto_spreads_the_rows_of_a_table_too_large_and_says_so(client, numbers, monkeypatch):
    X, y = numbers
    monkeypatch.setattr("rocwood.dask._SHARE_OF_MEMORY", X.nbytes / 2e9)
    with pytest.warns(RocwoodWarning, match="per class, not by the bootstrap"):
        model = spread("auto").fit(da.from_array(X, (200, 5)), y)
    assert model.spread_ == "rows"
    assert model.summary_.forest.sampling == "per-class"


def test_a_refusal_says_why_auto_spread_the_rows(client):
    """Each partition views one row, so the table claims 1.3 GB and takes none."""

    def block(number):
        return np.broadcast_to(np.arange(4000.0) + number, (10_000, 4000))

    X = da.concatenate(
        [da.from_delayed(delayed(block)(n), (10_000, 4000), float) for n in range(4)]
    )
    y = np.arange(40_000) % 100 == 0
    for refused in ({"importance": True}, {"sampling": "bootstrap"}):
        with pytest.raises(ValueError, match=f"{next(iter(refused))}.*2.00 GB.*spread='trees'"):
            spread("auto", **refused).fit(X, y)


@pytest.mark.parametrize(
    ("parameters", "more", "message"),
    [
        ({}, {"groups": "customer"}, "^groups needs all rows"),
        ({"importance": True}, {}, "^importance needs all rows"),
        ({"sampling": "bootstrap"}, {}, "^sampling 'bootstrap' needs .* sampling='per-class'"),
        ({"max_bins": None}, {}, "^max_bins for exact splits needs all rows"),
        ({"max_far": 2}, {}, "max_far must be above 0"),
        ({"max_far": 1e-4}, {}, "needs 29,956 negative rows"),
        ({"sample_positives": 5000}, {}, "sample_positives asks for 5,000 rows of class 'yes'"),
        ({"pos_label": "maybe"}, {}, "pos_label is 'maybe'"),
        ({}, {"sample_weight": "when"}, "sample_weight"),
        ({}, {"sample_weight": 0}, "every weight is zero"),
        ({}, {"sample_weight": -1}, "In partition [12]: row 1 has the weight -1"),
        ({}, {"sample_weight": np.ones(3)}, "sample_weight has 3 values, but X has 800 rows"),
        ({}, {"y": "label"}, "y names the column 'label', but X has the columns 'amount'"),
        ({}, {"y": "shop"}, "In partition .: .*y has 4 classes"),
        ({}, {"y": "known"}, "In partition .: .*missing label"),
        ({}, {"y": np.repeat([1, 2, 3], [300, 250, 250])}, "y has 3 classes"),
        ({}, {"y": np.ones(800)}, "only one class"),
    ],
)
def test_what_cannot_work_is_refused_by_name(client, table, parameters, more, message):
    with pytest.raises(ValueError, match=message):
        spread("rows", **parameters).fit(cut(table, 0, 300), **{"y": "fraud", **more})


def test_unusable_tables_are_refused(client, table):
    with pytest.raises(ValueError, match="spread must be"):
        spread("columns").fit(cut(table), "fraud")
    with pytest.raises(ValueError, match="X lies in memory"):
        spread("rows").fit(features(table), table.fraud)
    with pytest.raises(ValueError, match="no rows in any"):
        spread("rows").fit(cut(table.iloc[:0], 0), "fraud")
    with pytest.raises(ValueError, match="all features are constant"):
        spread("rows").fit(da.ones((800, 2), chunks=300), table.fraud)
    with pytest.raises(ValueError, match=r"Partition . has .00 rows in X but .00 in y"):
        spread("rows").fit(features(cut(table, 300)), cut(table, 400).fraud)
    with pytest.raises(ValueError, match="X must be a Dask DataFrame"):
        spread("rows").fit(cut(table).amount, table.fraud)


def test_rows_that_change_between_passes_are_refused(client, tmp_path):
    def growing():
        with open(tmp_path / "reads", "a") as reads:
            reads.write("x")
            rows = 100 + reads.tell()
        return pd.DataFrame({"a": np.arange(rows) % 7, "y": np.arange(rows) % 2})

    with pytest.raises(ValueError, match="other rows, or another order, when it was read again"):
        spread("rows").fit(dd.from_delayed([delayed(growing)()], growing().iloc[:0]), "y")


# Losing a worker


class DieOnce(WorkerPlugin):
    """Kills the first worker that has finished one such task and begins another."""

    def __init__(self, task, record):
        self.task, self.record, self.finished = task, record, 0

    def transition(self, key, start, finish, **_):
        if not str(key).startswith(self.task):
            return
        self.finished += (start, finish) == ("executing", "memory")
        if finish == "executing" and self.finished > 0:
            try:
                with open(self.record, "x") as record:
                    record.write(str(os.getpid()))
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def killing(client, task, folder):
    """Checks afterwards that a worker did die in such a task."""
    before = set(client.run(os.getpid).values())
    client.register_plugin(DieOnce(task, folder / "killed"), name="die")
    try:
        yield
    finally:
        client.wait_for_workers(2, timeout=60)
        client.unregister_worker_plugin("die")
    assert before - set(client.run(os.getpid).values()) == {int((folder / "killed").read_text())}


@pytest.mark.parametrize(
    ("way", "task"),
    [("trees", "_grow"), ("rows", "_grow"), ("rows", "_tally"), ("rows", "_answer")],
)
def test_the_model_is_the_same_after_a_worker_is_killed(client, table, tmp_path, way, task):
    frame = cut(table.drop(columns="customer"), *range(100, 800, 100))
    model = spread(way, max_far=0.1)
    undisturbed = file_of(model.fit(frame, "fraud", "weight"))
    with killing(client, task, tmp_path):
        assert file_of(model.fit(frame, "fraud", "weight")) == undisturbed


def test_rows_that_come_back_in_another_order_are_refused(client, table, tmp_path):
    def read(first):
        rows = table.iloc[first::8].drop(columns="customer")
        return rows.iloc[::-1] if (tmp_path / "killed").exists() else rows

    frame = dd.from_delayed([delayed(read)(first) for first in range(8)], read(0).iloc[:0])
    with killing(client, "_tally", tmp_path), pytest.raises(ValueError, match="another order"):
        spread("rows").fit(frame, "fraud")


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


# The fitted model


@pytest.fixture(scope="module")
def fitted(cluster, table):
    with cluster.as_current():
        frame = cut(table.drop(columns=["weight", "customer"]), 300)
        return spread("rows", max_far=0.1, voting="hard").fit(frame, "fraud")


@pytest.mark.parametrize(
    "method", ["predict", "predict_score", "predict_proba", "predict_log_proba"]
)
def test_predictions_are_lazy_and_keep_the_index(client, fitted, table, method):
    shuffled = table.sample(frac=1, random_state=0)
    expected = getattr(fitted.to_local(), method)(shuffled)
    assert type(getattr(fitted, method)(shuffled)) is np.ndarray
    lazy = getattr(fitted, method)(cut(shuffled, 0, 300))
    assert isinstance(lazy, dd.DataFrame if expected.ndim == 2 else dd.Series)
    found = lazy.compute()
    np.testing.assert_array_equal(found, expected)
    assert found.index.equals(shuffled.index)
    assert expected.ndim == 1 or list(found.columns) == ["no", "yes"]


def test_arrays_give_arrays(client, numbers):
    X, y = numbers
    lazy = da.from_array(X, ((0, 250, 350), (2, 3)))
    model = spread("rows", calibrate=True).fit(lazy, y)
    for method in (model.predict, model.predict_score, model.predict_proba):
        found, expected = method(lazy), method(X)
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_array_equal(found.compute(), expected)
    with pytest.raises(ValueError, match="X has 4 features"):
        model.predict(lazy[:, :4])
    with pytest.raises(NotFittedError):
        clone(model).predict(lazy)


def test_partitions_are_evaluated_as_rows_in_memory_are(client, fitted, table):
    rows = table.assign(country=table.country.replace("de", "at"))
    frame = cut(rows, 0, 10, 700)
    with pytest.warns(RocwoodWarning, match="unseen levels in 'country'"):
        found = fitted.evaluate(frame, "fraud", "weight")
    assert_close(found.to_dict(), fitted.evaluate(rows, rows.fraud, rows.weight).to_dict())
    with pytest.raises(ValueError, match=r"^groups needs all rows"):
        fitted.evaluate(frame, "fraud", groups="customer")


def test_the_result_is_an_ordinary_model(fitted, table, tmp_path):
    scores = fitted.predict_score(table)
    fitted.save(tmp_path / "model.rocwood")
    loaded = rocwood.load(tmp_path / "model.rocwood")
    assert type(loaded) is type(fitted.to_local()) is RocForestClassifier
    assert loaded.sampling == "per-class"
    for other in (loaded, pickle.loads(pickle.dumps(fitted)), fitted.to_local()):
        np.testing.assert_array_equal(other.predict_score(table), scores)
    assert b"dask" not in pickle.dumps(fitted.to_local())
    fitted.report(tmp_path / "report.html")
    assert "spread over partitions" in (tmp_path / "report.html").read_text()
    assert rocwood.to_onnx(fitted) == rocwood.to_onnx(loaded)
    assert clone(fitted).get_params() == {**fitted.to_local().get_params(), "spread": "rows"}
    assert repr(DaskRocForestClassifier(9, spread="rows")).endswith(
        "(n_estimators=9, spread='rows')"
    )
    with pytest.raises(TypeError, match="max_fur"):
        DaskRocForestClassifier(max_fur=0.1)


# Without a cluster, and without Dask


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


def test_without_dask_the_error_names_the_extra():
    script = "import sys; sys.modules['dask'] = None; from rocwood import *; import rocwood.dask"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ImportError: rocwood.dask needs Dask" in ended.stderr
    assert "pip install 'rocwood[dask]'" in ended.stderr
