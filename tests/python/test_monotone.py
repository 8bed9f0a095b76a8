import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score

import rocwood
from rocwood import (
    RocAdditiveClassifier,
    RocAutoClassifier,
    RocBoostClassifier,
    RocForestClassifier,
)

SIGNS = {"debt": 1, "income": -1, "wave": 1}
MODELS = {
    "forest": lambda **o: RocForestClassifier(30, **o),
    "hard votes": lambda **o: RocForestClassifier(30, voting="hard", min_samples_leaf=2, **o),
    "exact": lambda **o: RocForestClassifier(30, max_bins=None, criterion="entropy", **o),
    "random cuts": lambda **o: RocForestClassifier(
        30, splitter="random", sampling="per-class", **o
    ),
    "boost": lambda **o: RocBoostClassifier(60, n_members=5, learning_rate=0.2, **o),
    "random boost": lambda **o: RocBoostClassifier(60, n_members=5, splitter="random", **o),
    "additive": lambda **o: RocAdditiveClassifier(n_members=5, **o),
    "tune": lambda **o: RocAutoClassifier(60, **o),
}


def loans(rows, seed):
    """The truth breaks every constraint somewhere, and rewards a ratio of constrained columns."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.lognormal(size=(rows, 4)), columns=["debt", "income", "wave", "age"])
    X["shop"] = random.integers(40, size=rows).astype(str)
    risk = 1.5 * np.log(X.debt / X.income) + 1.5 * np.sin(3 * X.wave) + np.log(X.age)
    risk += np.where(X.debt > 3, -3, 0) + X.shop.astype(int) % 3
    for column in ("debt", "wave"):
        missing = random.random(rows) < 0.1
        X.loc[missing, column] = np.nan
        risk += 2 * missing
    return X, (risk + random.logistic(size=rows) > 2).astype(int)


def worst_step(model, X, column, sign):
    grid = np.r_[-np.inf, np.quantile(X[column].dropna(), np.linspace(0, 1, 60)), np.inf]
    rows = X.loc[X.index[:80].repeat(len(grid))].assign(**{column: np.tile(grid, 80)})
    return (sign * np.diff(model.predict_score(rows).reshape(80, -1))).min()


@pytest.mark.filterwarnings("ignore::rocwood.RocwoodWarning")
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", MODELS)
def test_no_score_breaks_a_constraint(kind, seed):
    (X, y), (new, truth) = loans(700, seed), loans(1000, 10 + seed)
    model = MODELS[kind](monotonic_cst=SIGNS, random_state=seed).fit(X, y)
    for column, sign in SIGNS.items():
        assert worst_step(model, new, column, sign) >= 0
    assert roc_auc_score(truth, model.predict_score(new)) > 0.75
    if seed == 0:
        assert worst_step(MODELS[kind](random_state=0).fit(X, y), new, "wave", 1) < 0


def test_a_tree_of_one_feature_is_the_isotonic_regression():
    random = np.random.default_rng(0)
    x = random.integers(60, size=3000).astype(float)
    y = random.random(3000) < 0.5 + 0.3 * np.sin(x / 4) * x / 60 - x / 300
    every_row = {"sample_positives": 1.0, "sample_negatives": 1.0, "oob_score": False}
    tree = RocForestClassifier(1, monotonic_cst=[-1], **every_row).fit(x[:, None], y)
    expected = IsotonicRegression(increasing=False).fit(x, y).predict(x)
    assert tree.predict_score(x[:, None]) == pytest.approx(expected, abs=1e-6)


def test_constraints_are_saved_and_given_in_any_form(tmp_path):
    X, y = loans(300, 0)
    numbers = X.drop(columns="shop")
    scores = []
    for table, given, loaded in [
        (numbers, {"debt": 1, "income": -1, "age": 0}, {"debt": 1, "income": -1}),
        (numbers, pd.Series({"income": -1, "debt": 1}), {"debt": 1, "income": -1}),
        (numbers.to_numpy(), np.array([1.0, -1, 0, 0]), {0: 1, 1: -1}),
        (numbers.to_numpy(), {0: 1, -3: -1}, {0: 1, 1: -1}),
    ]:
        model = RocForestClassifier(50, monotonic_cst=given, random_state=0).fit(table, y)
        model.save(tmp_path / "m.rocwood")
        assert rocwood.load(tmp_path / "m.rocwood").monotonic_cst == loaded
        scores.append(model.predict_score(table))
    assert np.ptp(scores, axis=0).max() == 0


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"shop": 1}, "monotonic_cst has 'shop', which is a category"),
        ({"dept": 1}, "the nearest is 'debt'"),
        ([1, 0], r"shape \(2,\), but X has 5 features"),
        ("debt", "give one value for each"),
        ({"debt": 2}, "only 1, -1 and 0, not 2"),
    ],
)
def test_a_bad_constraint_is_named(given, words):
    with pytest.raises(ValueError, match=words):
        RocForestClassifier(5, monotonic_cst=given).fit(*loans(100, 0))
