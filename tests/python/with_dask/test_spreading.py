"""Spreading the trees or the rows gives the model of one machine, and how "auto" chooses."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from dask import delayed
from forests import forest
from spreading import assert_close, cut, features, figures, file_of, spread

from rocwood import RocwoodWarning


@pytest.mark.parametrize(
    ("parameters", "columns"),
    [
        ({}, ()),
        ({"max_far": 0.1, "max_miss": 0.2, "monotonic_cst": {"amount": -1}}, ()),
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


@pytest.mark.parametrize(
    ("parameters", "columns"),
    [
        ({"max_far": 0.1}, ()),
        ({"monotonic_cst": {"amount": 1}}, ()),
        ({"max_miss": 0.1, "replace": True, "sample_negatives": 0.9}, ("weight",)),
        ({"cost_miss": 5, "prevalence": 0.01, "unlabeled": True, "pos_label": "no"}, ()),
        ({"oob_score": False, "splitter": "random", "categorical_features": ["shop"]}, ()),
    ],
)
def test_spread_rows_give_the_trees_and_figures_of_one_machine(client, table, parameters, columns):
    parameters = {**parameters, "voting": "hard"}
    expected = forest(**parameters, sampling="per-class")
    if expected.unlabeled:
        expected.set_params(additive_share=0)
    expected.fit(features(table), table.fraud, *(table[c] for c in columns))
    frame = cut(table, 0, 1, 40, 40, 500, 799)
    found = spread("rows", **parameters)
    found.fit(features(frame), frame.fraud, *(frame[c] for c in columns))
    assert found.spread_ == "rows"
    assert not hasattr(found, "oob_scores_")
    assert "by their splits in training" in " ".join(str(found.summary_).split())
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
    monkeypatch.setattr("rocwood._dask_survey._SHARE_FOR_THE_TABLE", X.nbytes / 2e9)
    with pytest.warns(RocwoodWarning, match="per class, not by the bootstrap"):
        model = spread("auto").fit(da.from_array(X, (200, 5)), y)
    assert model.spread_ == "rows"
    assert model.summary_.forest.sampling == "per-class"


def test_auto_counts_the_forest(client, monkeypatch):
    """The table takes 0.7 MB, and 40 trees of about 900 leaves take 0.9 MB, three times over."""
    monkeypatch.setattr("rocwood._dask_cluster.Tasks.rooms", lambda _: [(2_000_000, 1)])
    rng = np.random.default_rng(6)
    X, y = da.from_array(rng.normal(size=(4000, 2))), rng.random(4000) < 0.5
    with pytest.warns(RocwoodWarning, match="forest, which a higher min_samples_leaf"):
        assert spread("auto").fit(X, y).spread_ == "rows"
    assert spread("auto", min_samples_leaf=50).fit(X, y).spread_ == "trees"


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
