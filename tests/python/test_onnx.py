"""onnxruntime gives rocwood's scores and decisions, to the last bit."""

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from forests import additive, boosters, forest
from numpy.testing import assert_array_equal
from scipy.special import expit

from rocwood import RocwoodWarning, _core, _onnx_graph, _onnx_trees, to_onnx, tune

OVERFIT = {"learning_rate": 1, "l2_regularization": 0, "min_samples_leaf": 1}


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
    ("kind", "parameters"),
    [
        (forest, {}),
        (forest, {"min_samples_leaf": 7, "n_estimators": 700, "max_far": 0.05, "calibrate": True}),
        (forest, {"voting": "hard", "pos_label": 0, "splitter": "random", "calibrate": True}),
        (forest, {"max_bins": None, "n_estimators": 1}),
        (forest, {"min_samples_leaf": 600, "oob_score": False}),
        (forest, {"min_samples_leaf": 600, "oob_score": False, "voting": "hard"}),
        (boosters, {"max_far": 0.05, "calibrate": True, "pos_label": 0, "asymmetry": 3}),
        (boosters, {"n_members": 1, "n_estimators": 1, "oob_score": False}),
        (additive, {"max_far": 0.05, "calibrate": True}),
        (boosters, {"min_samples_leaf": 600}),
        (boosters, {"n_members": 2, "n_estimators": 700, "n_iter_no_change": None, **OVERFIT}),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_numbers_with_missing_and_infinite_values(numbers, kind, parameters):
    rng = np.random.default_rng(0)

    def spoiled(X):
        odd = rng.choice([np.nan, np.inf, -np.inf], X.shape)
        return np.where(rng.random(X.shape) < 0.15, odd, X)

    X, y = numbers
    model = kind(**parameters).fit(np.c_[X[:, :1], spoiled(X[:, 1:])], y)
    assert_agrees(model, spoiled(X + rng.normal(size=X.shape) / 10))


def test_a_blend(numbers):
    X, y = numbers
    model = tune(X[:300], y[:300], n_estimators=70, max_far=0.1, calibrate=True, random_state=0)
    assert 0 < model.summary_.boost.share < 1
    assert_agrees(model, X)


@pytest.mark.parametrize("text", [False, True])
def test_derived_features_of_every_kind(text):
    rng, rows = np.random.default_rng(0), 3000
    item, shop = rng.integers(0, 40, rows), rng.integers(0, 6, rows)
    pieces, (dear, late, heavy) = rng.integers(0, 50, rows), rng.random((3, rows)) < 0.15
    X = pd.DataFrame({"item": item, "shop": shop, "pieces": pieces}, dtype=float)
    X["value"] = pieces * rng.lognormal(0, 2, 40)[item] * (1 + dear + rng.random(rows) / 5)
    X["delay"] = rng.normal(0, 9, 40)[item] + late + rng.random(rows) / 5
    y = dear | late | (rng.random((6, 2))[shop, pieces // 25] < 0.3) | (pieces > X.delay + 45)
    X = X.mask(rng.random(X.shape) < 0.03)
    new = X.assign(item=X["item"].mask(heavy, 77.0))
    if text:
        X, new = (each.assign(item=each["item"].map("i{}".format, "ignore")) for each in (X, new))
    model = boosters(categorical_features=["item", "shop"], n_members=5).fit(X, y)
    derived = _core.derived(model._fitted().model)
    assert len({each["kind"] for each in derived}) == 5
    assert any(edges for each in derived for _, _, edges in each["key"])
    feed = {name: cells.to_numpy()[:, None] for name, cells in new.items()}
    if text:
        feed["item"] = new["item"].fillna("").to_numpy(object)[:, None]
    assert_agrees(model, new, feed, inputs="columns")


def test_every_logit_gets_the_nearest_vote():
    last = int(17 / _core.logit_unit)
    logits = np.r_[-(2**40), -last:last, 2**40][:, None] * _core.logit_unit
    graph = _onnx_graph._Graph()
    votes = _onnx_graph._logistic_votes(graph, graph.input("logits", float, 1), 1)
    graph.output("votes", votes, float, 1)
    session = onnxruntime.InferenceSession(graph.model().SerializeToString())
    exact = np.rint(expit(logits.astype(np.longdouble)) / _core.vote_unit) * _core.vote_unit
    assert_array_equal(session.run(None, {"logits": logits})[0], exact)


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


def by_steps(first, step, **parameters):
    """A forest on one feature of eight values, all of which matter."""
    steps = np.random.default_rng(0).integers(0, 8, 400)
    X = (first + step * steps)[:, None].astype(float)
    return forest(**parameters).fit(X, steps % 2 == 0), X


@pytest.mark.parametrize("categorical", [None, [0]])
@pytest.mark.parametrize(("first", "step"), [(40_000_001, 1), (-(2**31), 3), (1, 1e-9), (0, 1e300)])
def test_float32_is_refused_where_it_would_merge_values(first, step, categorical):
    model, X = by_steps(first, step, categorical_features=categorical)
    for inputs in ("matrix", "columns"):
        with pytest.raises(ValueError, match=r"'x0'.*dtype='float64'"):
            to_onnx(model, inputs=inputs, dtype="float32")
    assert_agrees(model, X)


@pytest.mark.parametrize(("first", "step"), [(1.1, 0.1), (2**24 - 7, 1), (2**30, 2**10)])
def test_codes_that_a_float_keeps_apart_are_matched(first, step):
    model, X = by_steps(first, step, categorical_features=[0])
    assert_agrees(model, X, {"X": X.astype(np.float32)}, dtype="float32")


def test_float32_warns_of_numbers_that_it_rounds():
    model, X = by_steps(1_700_000_000, 86_400)
    with pytest.warns(RocwoodWarning, match="'x0'"):
        assert_agrees(model, X, {"X": X.astype(np.float32)}, dtype="float32")


def test_too_long_a_path_is_refused(monkeypatch):
    X = np.arange(600.0)[:, None]
    model = forest(
        n_estimators=1,
        max_bins=None,
        sampling="per-class",
        sample_positives=300,
        sample_negatives=300,
        oob_score=False,
    ).fit(X, X[:, 0] % 2)
    monkeypatch.setattr(_onnx_trees, "_LONGEST_PATH", 600)
    assert_agrees(model, X)
    monkeypatch.setattr(_onnx_trees, "_LONGEST_PATH", 599)
    with pytest.raises(ValueError, match="max_depth"):
        to_onnx(model)


@pytest.mark.parametrize("kind", [forest, boosters, additive])
def test_text_codes_and_dates(mixed, kind):
    X, y = mixed
    X = X.rename(columns={"amount": "score"}).assign(constant=1)
    leaves = {} if kind is additive else {"min_samples_leaf": 2}
    model = kind(categorical_features=["shop"], **leaves, max_miss=0.2).fit(X, y)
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


@pytest.mark.parametrize(
    ("kind", "levels", "trees"),
    [(forest, 12, 40), (forest, 300, 10), (forest, 30_000, 1), (boosters, 300, 5)],
)
def test_codes_in_a_matrix(kind, levels, trees):
    rng = np.random.default_rng(0)
    rows = max(2000, 8 * levels)
    codes = rng.integers(0, levels, rows)
    X = np.c_[rng.normal(size=rows), codes, rng.integers(0, 5, rows)]
    y = rng.normal(size=levels)[codes] + X[:, 0] + X[:, 2] % 2 > 1
    X[::17, 1] = np.nan
    model = kind(n_estimators=trees, categorical_features=[1, 2]).fit(X, y)
    X[::13, 1] = -7
    assert_agrees(model, X[:2000])
