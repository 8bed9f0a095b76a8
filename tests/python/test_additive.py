"""Additive members, against scikit-learn's logistic regression and from the command line."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from program import refused, run, summary
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import rocwood
from rocwood import RocAdditiveClassifier


def curved(rows, seed=0):
    """Rows, their labels and their true log odds."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4))
    odds = X[:, 0] + 1.5 * np.abs(X[:, 1]) - 2
    X[:, 0] = np.exp(3 * X[:, 0])
    return X, rng.random(rows) < expit(odds), odds


@pytest.mark.parametrize("weighted", [False, True])
def test_on_categories_it_is_ridge_logistic_regression(weighted):
    rng = np.random.default_rng(0)
    X = rng.integers(0, [3, 8, 300], (3000, 3))
    y = rng.random(3000) < expit(X[:, 0] - X[:, 1] % 3 + X[:, 2] % 2 - 1)
    weights = rng.uniform(0.2, 3, 3000) if weighted else np.ones(3000)
    weights /= weights.mean()
    ours = RocAdditiveClassifier(
        n_members=1, oob_score=False, l2_regularization=2, categorical_features=[0, 1, 2]
    ).fit(X, y, weights)
    hot = pd.get_dummies(pd.DataFrame(X).astype(str))
    theirs = LogisticRegression(C=1 / 2, tol=1e-8, max_iter=1000).fit(hot, y, weights)
    assert_allclose(logit(ours.predict_score(X)), theirs.decision_function(hot), atol=0.06)


def test_it_follows_curves_on_any_scale():
    X, y, _ = curved(3000)
    new_X, new_y, odds = curved(10_000, 1)
    model = RocAdditiveClassifier(importance=True, random_state=0).fit(X, y)
    assert np.corrcoef(logit(model.predict_score(new_X)), odds)[0, 1] > 0.98
    assert model.summary_.auc == pytest.approx(roc_auc_score(new_y, odds), abs=0.02)
    assert model.feature_importances_[:2].sum() > 0.95
    assert model.summary_.importances[1].positive_strength_drop > 0.05
    straight = RocAdditiveClassifier(n_knots=0, random_state=0).fit(X, y)
    assert straight.summary_.auc < model.summary_.auc - 0.04


def test_noise_gets_a_heavy_penalty_and_stays_at_chance():
    rng = np.random.default_rng(0)
    model = RocAdditiveClassifier(random_state=0)
    model.fit(rng.normal(size=(2000, 30)), rng.random(2000) < 0.3)
    assert model.summary_.additive.l2 >= 300
    assert model.summary_.auc == pytest.approx(0.5, abs=0.05)


def test_classes_that_a_line_parts_and_tiny_classes():
    X = np.arange(40.0)[:, None] ** 2
    for positives in (2, 20):
        y = np.arange(40) < positives
        model = RocAdditiveClassifier(l2_regularization=1e-3, random_state=0).fit(X, y)
        assert roc_auc_score(y, model.predict_score(X)) == 1


def test_the_command_line_trains_the_same_model_on_any_threads(mixed, tmp_path):
    X, y = mixed
    table, path = tmp_path / "rows.csv", tmp_path / "model"
    X.assign(fraud=y).to_csv(table, index=False)
    train = ["train", table, "--label=fraud", "--method=additive", "--knots=3", "--members=5"]
    expected = summary(*train, "--max-far=0.1", "--threads=3", "-o", path)
    assert expected["forest"] is expected["boost"] is None
    model = RocAdditiveClassifier(n_knots=3, n_members=5, max_far=0.1, random_state=0, n_jobs=1)
    assert model.fit(X, y).summary_.to_dict()["additive"] == expected["additive"]
    loaded = rocwood.load(path)
    assert (type(loaded), loaded.n_knots) == (RocAdditiveClassifier, 3)
    assert_array_equal(loaded.predict_score(X), model.predict_score(X))
    text = run("inspect", path, "--details").stdout
    assert "5 members with 3 knots" in text
    assert "booster" not in text.split("Advice")[0]
    assert "--knots is for --method additive" in refused("train", table, "--knots=2", code=2)
