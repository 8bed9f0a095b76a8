"""onnxruntime gives rocwood's scores and decisions, to the last bit."""

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from forests import forest
from numpy.testing import assert_array_equal

from rocwood import to_onnx


def assert_agrees(model, X, feed=None, **options):
    graph = to_onnx(model, **options)
    onnx.checker.check_model(graph, full_check=True)
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    feed = feed or {"X": X}
    for rows in (slice(None), slice(1)):
        part = {name: values[rows] for name, values in feed.items()}
        label, probabilities, score = session.run(["label", "probabilities", "score"], part)
        assert_array_equal(score, model.predict_score(X[rows]))
        assert_array_equal(probabilities, model.predict_proba(X[rows]))
        assert label.tolist() == model.predict(X[rows]).tolist()


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"min_samples_leaf": 7, "n_estimators": 700, "max_far": 0.05, "calibrate": True},
        {"voting": "hard", "pos_label": 0, "splitter": "random", "calibrate": True},
        {"max_bins": None, "n_estimators": 1},
        {"min_samples_leaf": 600, "oob_score": False},
        {"min_samples_leaf": 600, "oob_score": False, "voting": "hard"},
    ],
    ids=str,
)
def test_numbers_with_missing_and_infinite_values(numbers, parameters):
    rng = np.random.default_rng(0)

    def spoiled(X):
        odd = rng.choice([np.nan, np.inf, -np.inf], X.shape)
        return np.where(rng.random(X.shape) < 0.15, odd, X)

    X, y = numbers
    model = forest(**parameters).fit(np.c_[X[:, :1], spoiled(X[:, 1:])], y)
    assert_agrees(model, spoiled(X + rng.normal(size=X.shape) / 10))


def test_neighbouring_doubles_stay_apart():
    steps = np.random.default_rng(0).integers(0, 20, 400)
    X = 1 + steps[:, None] * np.finfo(float).eps
    model = forest().fit(X, steps % 2 == 0)
    assert model.score(X, steps % 2 == 0) == 1
    assert_agrees(model, X)


def test_float32_input(numbers, tmp_path):
    model = forest().fit(*numbers)
    assert_agrees(model, numbers[0].astype(np.float32), dtype="float32")
    assert to_onnx(model, tmp_path / "m.onnx") == onnx.load(tmp_path / "m.onnx")


def test_text_codes_and_dates(mixed):
    X, y = mixed
    X = X.rename(columns={"amount": "score"}).assign(constant=1)
    model = forest(categorical_features=["shop"], min_samples_leaf=2, max_miss=0.2).fit(X, y)
    X.loc[:50, ["country", "shop"]] = "atlantis", 4
    feed = {
        "input_score": X.score,
        "country": X.country.fillna("").astype(object),
        "when": (X.when - pd.Timestamp(0)).dt.total_seconds(),
        **{name: X[name].astype(float) for name in ("count", "online", "known", "shop")},
    }
    assert_agrees(model, X, {name: cells.to_numpy()[:, None] for name, cells in feed.items()})
    with pytest.raises(ValueError, match="'country' holds text"):
        to_onnx(model, inputs="matrix")


@pytest.mark.parametrize(("levels", "trees"), [(12, 40), (300, 10), (10_000, 2)])
def test_codes_in_a_matrix(levels, trees):
    rng = np.random.default_rng(0)
    rows = max(2000, 10 * levels)
    codes = rng.integers(0, levels, rows)
    X = np.c_[rng.normal(size=rows), codes, rng.integers(0, 5, rows)]
    y = rng.normal(size=levels)[codes] + X[:, 0] + X[:, 2] % 2 > 1
    X[::17, 1] = np.nan
    model = forest(n_estimators=trees, categorical_features=[1, 2]).fit(X, y)
    X[::13, 1] = -7
    assert_agrees(model, X[:2000])
