"""SHAP values, reasons, drivers, importance and response curves."""

import pickle

import numpy as np
import pandas as pd
import pytest
from forests import additive, boosters, forest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal
from program import ROOT
from scipy import sparse

import rocwood
from rocwood import plot


@pytest.fixture(scope="module")
def model(mixed):
    return forest().fit(*mixed)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def assert_adds_up(found, scores):
    assert_array_equal(found.scores, scores)
    assert_allclose(found.base_values + found.values.sum(axis=1), scores, rtol=0, atol=1e-12)


def test_values_follow_the_features_of_training_whatever_the_order_of_columns(mixed):
    X, y = mixed
    X = X.assign(constant=1.0)[["constant", *X]]
    model = forest(pos_label="no").fit(X, y)
    found = model.explain(X[X.columns[::-1]].assign(other=2))
    assert_adds_up(found, model.predict_score(X))
    assert found.feature_names == list(X)
    assert not found.values[:, 0].any()
    assert_array_equal(found.data[:, 1], X.amount)
    assert_array_equal(pickle.loads(pickle.dumps(found)).values, model.explain(X).values)


def test_a_sparse_matrix_gets_sparse_values(numbers):
    X, y = numbers
    X = np.column_stack([np.zeros(len(X)), np.where(X > 0, X, 0)])
    model = forest().fit(X, y)
    found = model.explain(sparse.csr_matrix(X))
    assert found.values.nnz == 5 * len(X)
    assert_array_equal(found.values.toarray(), model.explain(X).values)
    frame = pd.DataFrame(X).add_prefix("x").astype(pd.SparseDtype(float, 0))
    of_frame = forest().fit(frame, y).explain(frame[frame.columns[::-1]])
    assert_array_equal(of_frame.values.toarray(), found.values.toarray())
    assert_array_equal(of_frame.data.toarray(), X)
    assert "x0" not in [label.get_text() for label in plot.contributions(found).get_yticklabels()]


def test_a_blend_of_format_1_needs_a_background():
    fixtures = ROOT / "tests/fixtures"
    model = rocwood.load(fixtures / "format-1-blend.rocwood")
    X = pd.read_csv(fixtures / "format-1-blend.csv")
    with pytest.raises(ValueError, match=r"format 1.* give background"):
        model.explain(X)
    assert_adds_up(model.explain(X, background=X), model.predict_score(X))


def test_reasons_are_the_largest_values_in_words(model, mixed):
    X = mixed[0][:200]
    found, reasons = model.explain(X), model.predict_reasons(X, 8)
    for row, (values, texts) in enumerate(zip(found.values, reasons, strict=True)):
        raising = [place for place in np.argsort(-values) if values[place] > 0]
        assert list(texts[len(raising) :]) == [""] * (8 - len(raising))
        for place, text in zip(raising, texts, strict=False):
            cell = X.iloc[row, place]
            spelled = cell.isoformat() if isinstance(cell, pd.Timestamp) else cell
            spelled = int(cell) if isinstance(cell, bool | np.bool_) else spelled
            value = "is missing" if pd.isna(cell) else f"= {spelled}"
            words, _, figure = text.rpartition(" (+")
            assert words == f"{X.columns[place]} {value}"
            assert "e" not in figure
            assert float(figure[:-1]) == pytest.approx(values[place], rel=0.05)
    with pytest.raises(ValueError, match="n_reasons must be"):
        model.predict_reasons(X, 0)


def test_a_reason_spells_a_float32_as_it_was_written(numbers):
    model = forest().fit(*numbers)
    row = np.array([[2.1, 0, 0, 0, 0]], np.float32)
    assert model.predict_reasons(row, 1)[0, 0].startswith("x0 = 2.1 (+")


def test_shap_takes_the_values_and_draws_them(model, mixed):
    import shap

    X = mixed[0][:50]
    found = model.explain(X)
    given = found.to_shap()
    assert_array_equal(given[:, "amount"].values, found.values[:, 0])
    shap.plots.waterfall(given[0], show=False)
    labels = " ".join(label.get_text() for label in pyplot.gcf().axes[0].get_yticklabels())
    assert f"{X.country[0]} = country" in labels
    pyplot.figure()
    shap.plots.beeswarm(given, show=False)


@pytest.mark.parametrize("make", [forest, boosters])
def test_drivers_are_mean_values_of_errors_and_of_correct_rows(make, numbers):
    X, y = numbers
    model = make().fit(X[:300], y[:300])
    X, y = X[300:], y[300:]
    drivers, values = model.evaluate(X, y).drivers, model.explain(X).values
    wrong = model.predict(X) != y
    for label, sign, found in ((0, 1, drivers.false_alarms), (1, -1, drivers.misses)):
        errors, correct = values[wrong & (y == label)], values[~wrong & (y == label)]
        assert (found.errors, found.correct) == (len(errors), len(correct))
        harm = sign * (errors.mean(axis=0) - correct.mean(axis=0))
        places = [place for place in np.argsort(-harm) if harm[place] > 0]
        assert [each.feature for each in found.features] == [f"x{place}" for place in places]
        assert_allclose([each.in_errors for each in found.features], errors.mean(axis=0)[places])
        assert_allclose([each.in_correct for each in found.features], correct.mean(axis=0)[places])


@pytest.mark.parametrize("make", [forest, boosters, additive])
def test_noise_with_many_values_is_not_relied_on(make):
    rng, rows = np.random.default_rng(0), 3000
    X = pd.DataFrame({"flag": rng.random(rows) < 0.3, "noise": rng.random(rows)})
    X["code"] = rng.integers(0, 200, rows).astype(str)
    y = rng.random(rows) < np.where(X.flag, 0.6, 0.1)
    model = make(categorical_features=["code"]).fit(X, y)
    flag, *noise = (each.permutation for each in model.summary_.importances)
    full = make(categorical_features=["code"], importance=True).fit(X, y).summary_.importances[0]
    assert full.permutation == (full.positive_strength_drop + full.negative_strength_drop) / 2
    assert flag == pytest.approx(full.permutation, abs=0.06)
    assert np.abs(noise).max() < 0.2 * flag
    assert "Relies on  'flag' (" in str(model.summary_)
    if make is forest:
        assert model.feature_importances_.argmax() == 2


@pytest.mark.parametrize("make", [forest, boosters])
def test_a_summary_has_curves_near_those_of_all_rows(make, mixed):
    model = make().fit(*mixed)
    kept = next(curve for curve in model.summary_.responses if curve.feature == "amount")
    (ax,) = plot.responses(model, mixed[0], features=["amount"])
    number, score = ax.lines[0].get_data()
    points = [point for point in kept.points if point.number is not None]
    assert_allclose([point.number for point in points], number, rtol=0.2)
    assert_allclose([point.score for point in points], score, atol=0.1)
    assert score[-1] > score[0] + 0.3


def test_the_plots_draw_every_kind_of_feature(model, mixed):
    X = mixed[0]
    axes = plot.responses(model, X, features=list(X))
    assert [ax.get_xlabel() for ax in axes] == list(X)
    assert "Österreich" in [label.get_text() for label in axes[2].get_xticklabels()]
    axes[0].figure.canvas.draw()
    assert plot.responses(model, top=1)[0].get_xlabel() == "amount"

    found = model.explain(X)
    assert plot.contributions(found).get_yticklabels()[0].get_text() == "amount"
    bars = plot.contributions(found, row=3, top=2).patches
    assert len(bars) == 3
    assert bars[0].get_x() + bars[0].get_width() == pytest.approx(found.scores[3])
    assert bars[-1].get_x() == pytest.approx(found.base_values[3])
