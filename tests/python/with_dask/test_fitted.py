"""Predicting and evaluating on partitions, and the model as an ordinary one."""

import pickle

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from spreading import assert_close, cut, spread

import rocwood
from rocwood import RocForestClassifier, RocwoodWarning
from rocwood.dask import DaskRocForestClassifier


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
    expected = fitted.evaluate(rows, rows.fraud, rows.weight).to_dict()
    assert_close(found.to_dict(), expected | {"responses": [], "drivers": None})
    with pytest.raises(ValueError, match=r"^groups needs all rows"):
        fitted.evaluate(frame, "fraud", groups="customer")
    with pytest.raises(ValueError, match="y names the column 'fraud', but X is neither"):
        fitted.evaluate(rows, "fraud")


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
