"""Figures about the population that sampling weights describe."""

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import precision_score, roc_auc_score

import rocwood
from rocwood import RocBoostClassifier, RocForestClassifier


def population(rows, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    return X, (X[:, 0] + X[:, 1] + rng.normal(size=rows) > 1.5).astype(int)


@pytest.fixture(scope="module")
def sample():
    """Every positive, and few of the negatives that look most like one."""
    X, y = population(6000, 0)
    weights = np.where(y == 1, 1.0, np.where(X[:, 0] > 0.5, 6.0, 2.0))
    kept = np.random.default_rng(1).random(len(y)) * weights < 1
    return X[kept], y[kept], weights[kept]


@pytest.fixture(scope="module")
def model(sample):
    X, y, weights = sample
    forest = RocForestClassifier(60, max_far=0.1, calibrate=True, random_state=0)
    return forest.fit(X, y, sampling_weight=weights)


def test_every_figure_is_a_ratio_of_weighted_sums(sample, model):
    _, y, weights = sample
    found, scores = model.summary_, model.oob_scores_
    flagged = scores > model.threshold_
    assert found.auc == pytest.approx(roc_auc_score(y, scores, sample_weight=weights))
    assert found.decision.far == pytest.approx(np.average(flagged[y == 0], weights=weights[y == 0]))
    assert found.decision.det == pytest.approx(flagged[y == 1].mean())
    assert found.decision.precision == pytest.approx(
        precision_score(y, flagged, sample_weight=weights)
    )
    assert found.population_prevalence == pytest.approx(np.average(y, weights=weights))
    margins = 1 - 2 * scores[y == 0]
    assert found.diagnostics.negative.strength == pytest.approx(
        np.average(margins, weights=weights[y == 0])
    )
    kish = weights[y == 0].sum() ** 2 / (weights[y == 0] ** 2).sum()
    assert found.classes.negative.effective_rows == pytest.approx(kish)


def test_probabilities_are_a_weighted_isotonic_regression(sample, model):
    X, y, weights = sample
    scores = model.oob_scores_
    made_up = [(weights[y == label] ** 2).sum() / weights[y == label].sum() for label in (0, 1)]
    reference = IsotonicRegression(out_of_bounds="clip").fit(
        [*scores, scores.max(), scores.min()], [*y, 0, 1], [*weights, *made_up]
    )
    assert model.predict_proba(X)[:, 1] == pytest.approx(reference.predict(model.predict_score(X)))


def test_the_promise_and_the_probabilities_suit_the_population(sample, model):
    X, y = population(40_000, 2)
    assert model.evaluate(X, y).decision.far < 0.1
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.015)
    assert model.summary_.decision.promise.weighted
    assert "in the population is at most 10%, if the sampling weights" in " ".join(
        str(model.summary_).split()
    )

    with pytest.warns(rocwood.RocwoodWarning, match="give them as sampling_weight"):
        misled = RocForestClassifier(60, max_far=0.1, holdout=0.4, random_state=0).fit(*sample)
    assert misled.evaluate(X, y).decision.far > 0.1
    assert not misled.summary_.decision.promise.exact


def test_an_interval_is_clopper_pearsons_on_the_effective_rows(sample, model):
    X, y, weights = sample
    X = X + np.random.default_rng(3).normal(size=X.shape)
    found = model.evaluate(X, y, sampling_weight=weights).decision
    flagged, w = model.predict(X[y == 0]), weights[y == 0] / weights[y == 0].sum()
    variance = ((w * (flagged - found.far)) ** 2).sum() * len(w) / (len(w) - 1)
    rows = min(found.far * (1 - found.far) / variance, 1 / (w**2).sum())
    errors = rows * found.far
    expected = beta.ppf([0.025, 0.975], [errors, errors + 1], [rows - errors + 1, rows - errors])
    assert found.far_interval == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("kind", [RocForestClassifier, RocBoostClassifier])
def test_equal_weights_change_no_threshold_and_no_weights_change_a_score(kind, sample):
    X, y, weights = sample
    plain, equal, uneven = (
        kind(30, max_miss=0.2, holdout=0.3, random_state=0).fit(X, y, sampling_weight=given)
        for given in (None, np.full(len(y), 7.0), weights)
    )
    assert equal.threshold_ == plain.threshold_
    assert np.array_equal(uneven.predict_score(X), plain.predict_score(X))


def test_compare_diagnose_and_tune_take_them(sample):
    X, y, weights = sample
    aucs = [roc_auc_score(y, X[:, column], sample_weight=weights) for column in (0, 1)]
    compared = rocwood.compare(X[:, 0], X[:, 1], y=y, sampling_weight=weights, resamples=100)
    assert [compared.auc.a, compared.auc.b] == pytest.approx(aucs)
    votes = 1 / (1 + np.exp(-X[:, :2]))
    expected = roc_auc_score(y, votes.mean(axis=1), sample_weight=weights)
    assert rocwood.diagnose(votes, y, sampling_weight=weights).auc == pytest.approx(
        expected, abs=1e-5
    )
    tuned = rocwood.tune(
        X,
        y,
        sampling_weight=weights,
        method="forest",
        n_estimators=200,
        max_far=0.1,
        random_state=0,
    )
    assert tuned.summary_.auc == pytest.approx(
        roc_auc_score(y, tuned.oob_scores_, sample_weight=weights)
    )


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf])
def test_a_weight_must_be_a_count_of_rows(sample, bad):
    X, y, weights = sample
    with pytest.raises(ValueError, match=r"index 5.*sampling_weight"):
        RocForestClassifier(5).fit(
            X, y, sampling_weight=np.where(np.arange(len(y)) == 5, bad, weights)
        )


def test_a_limit_that_one_heavy_row_could_break_is_refused(sample):
    X, y, _ = sample
    weights = np.where(np.arange(len(y)) == np.argmin(y), 1e4, 1)
    with pytest.raises(ValueError, match="carry too much"):
        RocForestClassifier(30, max_far=0.05).fit(X, y, sampling_weight=weights)
