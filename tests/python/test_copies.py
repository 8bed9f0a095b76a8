"""Rows that were copied or interpolated, and rows that are equal by nature."""

import numpy as np
import pandas as pd
import pytest
from program import public_data
from sklearn.neighbors import NearestNeighbors

import rocwood
from rocwood import RocBoostClassifier, RocForestClassifier


def draw(seed, negatives=400, positives=60):
    y = np.repeat([0, 1], [negatives, positives])
    return np.random.default_rng(seed).normal(size=(len(y), 5)) + 0.4 * y[:, None], y


def oversampled(seed):
    X, y = draw(seed)
    rows = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(y)), 1 + 6 * y))
    return X[rows], y[rows], rows


def notices(model):
    return {notice.code: notice.arguments for notice in model.summary_.notices}


@pytest.mark.parametrize(
    "fit",
    [
        lambda X, y: RocForestClassifier(100, max_miss=0.2, random_state=0).fit(X, y),
        lambda X, y: RocForestClassifier(50, max_miss=0.2, holdout=0.5, random_state=0).fit(X, y),
        lambda X, y: RocBoostClassifier(50, max_miss=0.2, random_state=0).fit(X, y),
        lambda X, y: rocwood.tune(X, y, n_estimators=50, max_miss=0.2, random_state=0),
    ],
)
def test_copies_stay_together_and_the_limit_holds(fit):
    model = fit(*oversampled(0)[:2])
    assert notices(model)["copies_together"] == {"copies": 360, "positives": 360}
    assert model.summary_.copies == 360
    assert model.summary_.auc < 0.85
    assert not model.summary_.decision.promise.exact
    assert model.evaluate(*draw(1, 10, 3000)).decision.det > 0.8


def test_copies_act_as_the_groups_that_they_are():
    X, y, originals = oversampled(2)
    found, declared = (
        RocForestClassifier(30, random_state=0).fit(X, y, groups=groups)
        for groups in (None, originals)
    )
    assert np.array_equal(found.oob_scores_, declared.oob_scores_, equal_nan=True)
    assert "copies_together" not in notices(declared)


def test_copies_kept_apart_still_put_the_promise_in_doubt():
    model = RocForestClassifier(50, max_miss=0.2, holdout=0.3, copies="apart").fit(
        *oversampled(3)[:2]
    )
    assert model.summary_.auc > 0.95
    assert model.summary_.decision.promise.doubts == ["copies_apart"]
    assert not model.summary_.decision.promise.exact


def test_a_refusal_says_that_copies_count_once():
    with pytest.raises(ValueError, match=r"360 rows are copies.* needs 299 positive rows"):
        RocForestClassifier(max_miss=0.01).fit(*oversampled(4)[:2])


@pytest.mark.parametrize("digits", [-0.5, 0, 0.3])
def test_rows_that_are_equal_by_nature_stay_apart(digits):
    X, y = draw(5, 3000, 1000)
    X = np.round(X * 10**digits)
    found, apart, together = (
        RocForestClassifier(20, copies=choice, random_state=0).fit(X, y)
        for choice in ("auto", "apart", "together")
    )
    assert found.summary_.copies == 0
    but_options = {"provenance": None}
    assert found.summary_.to_dict() | but_options == apart.summary_.to_dict() | but_options
    assert together.summary_.copies == len(X) - len(np.unique(X + 0.0, axis=0))


def test_popular_rows_of_a_varied_table_are_not_copies():
    rng = np.random.default_rng(7)
    kinds = rng.integers(6, size=(20_000, 12))
    chances = 1 / np.arange(10, 20_010)
    X = kinds[rng.choice(len(kinds), 3000, p=chances / chances.sum())]
    y = X[:, :4].sum(axis=1) > 12
    assert len(np.unique(X, axis=0)) < 0.7 * len(X)
    forest = RocForestClassifier(10)
    assert forest.fit(X, y).summary_.copies == 0
    extra = rng.choice(np.flatnonzero(y), 2000)
    assert forest.fit(np.vstack([X, X[extra]]), np.r_[y, y[extra]]).summary_.copies > 2000


def test_a_table_in_which_most_colours_recur_has_no_copies():
    table = pd.read_csv(public_data("skin.csv.gz"))
    assert RocForestClassifier(1).fit(table.iloc[:, :3], table["class"]).summary_.copies == 0


@pytest.mark.parametrize("decimals", [3, 15])
def test_rows_that_smote_made_are_noticed(decimals):
    X, y = draw(6)
    rng, real = np.random.default_rng(0), X[y == 1]
    near = NearestNeighbors(n_neighbors=5).fit(real).kneighbors(return_distance=False)
    ends = rng.integers(len(real), size=340)
    others = real[near[ends, rng.integers(5, size=340)]]
    made = real[ends] + rng.random((340, 1)) * (others - real[ends])
    forest = RocForestClassifier(20, max_miss=0.2, holdout=0.4)
    forest.fit(np.vstack([X, made]).round(decimals), np.r_[y, np.ones(340, int)])
    assert "interpolated_rows" in forest.summary_.decision.promise.doubts
    assert "interpolated_rows" not in notices(forest.fit(*draw(6, 400, 400)))


@pytest.mark.parametrize("seed", range(3))
def test_no_probability_is_more_extreme_than_the_rows_support(seed):
    X, y = draw(seed, 200, 100)
    X[:, 0] += 3 * y
    model = RocForestClassifier(50, min_samples_leaf=5, calibrate=True).fit(X, y)
    chances = model.predict_proba(np.vstack([X, 100 * X]))[:, 1]
    assert 1 / 202 <= chances.min() < 0.05
    assert 0.9 < chances.max() <= 101 / 102
