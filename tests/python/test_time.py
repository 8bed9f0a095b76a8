"""Rows with times: forward scores, the backtest, and the warnings about rows without them."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student
from sklearn.metrics import roc_auc_score

import rocwood
from rocwood import RocBoostClassifier, RocForestClassifier

ROWS = 150  # in each month


def drifting(seed, months=12, step=0.15):
    rng = np.random.default_rng(seed)
    month = np.repeat(np.arange(months), ROWS)
    y = (rng.random(len(month)) < 0.3).astype(int)
    level = np.cumsum(rng.normal(0, step, months))[month]
    return rng.normal(size=(len(month), 3)) + (y + level)[:, None], y, month


def codes(model):
    return {notice.code for notice in model.summary_.notices}


@pytest.mark.parametrize("kind", [RocForestClassifier, RocBoostClassifier])
def test_a_period_is_scored_by_a_model_of_all_earlier_rows(kind):
    X, y, month = drifting(0)
    order = np.random.default_rng(0).permutation(len(y))
    X, y, month = X[order], y[order], month[order]
    model = kind(20, max_far=0.2, n_periods=3, random_state=1).fit(X, y, time=month)

    expected = np.full(len(y), np.nan)
    for start in (6, 8, 10):
        earlier, own = month < start, (month >= start) & (month < start + 2)
        expected[own] = kind(20, random_state=1).fit(X[earlier], y[earlier]).predict_score(X[own])
    assert np.array_equal(model.oob_scores_, expected, equal_nan=True)
    assert np.array_equal(
        model.predict_score(X), kind(20, random_state=1).fit(X, y).predict_score(X)
    )

    found, later = model.summary_, month >= 6
    assert found.source == "forward"
    assert found.auc == pytest.approx(roc_auc_score(y[later], expected[later]))
    for period, start in zip(found.backtest.periods, (6, 8, 10), strict=True):
        own = (month >= start) & (month < start + 2)
        flagged = expected[own] > model.threshold_
        assert (period["from"], period.to, period.rows) == (start, start + 1, 2 * ROWS)
        assert period.auc == pytest.approx(roc_auc_score(y[own], expected[own]))
        assert [period.far, period.det] == pytest.approx(
            [flagged[y[own] == i].mean() for i in (0, 1)]
        )
        assert period.kept == (period.far <= 0.2)


@pytest.mark.parametrize("seed", range(3))
def test_the_threshold_is_the_lowest_whose_forecast_keeps_the_limit(seed):
    X, y, month = drifting(seed)
    model = RocForestClassifier(40, max_far=0.2, random_state=0).fit(X, y, time=month)
    periods = [model.oob_scores_[(month == each) & (y == 0)] for each in range(6, 12)]
    scores = np.concatenate(periods)

    def bound(threshold):
        roots = np.cbrt([(each > threshold).mean() + 0.4 * 6 / len(scores) for each in periods])
        levels = pd.Series(roots).ewm(alpha=0.5, adjust=False).mean().to_numpy()
        error = np.sqrt(np.mean((roots[1:] - levels[:-1]) ** 2))
        return (levels[-1] + student.ppf(0.95, 5) * error) ** 3

    assert bound(model.threshold_) <= 0.2 < bound(scores[scores < model.threshold_].max())
    assert model.summary_.decision.promise.periods == 6


def test_an_interval_holds_the_forecast_for_the_next_period():
    X, y, month = drifting(6, step=0.3)
    found = RocForestClassifier(30, random_state=0).fit(X, y, time=month).summary_
    angles = pd.Series(np.arcsin(np.sqrt([period.det for period in found.backtest.periods])))
    levels = angles.ewm(alpha=0.5, adjust=False).mean()
    margin = student.ppf(0.975, 5) * np.sqrt(((angles - levels.shift()) ** 2).mean())
    low, high = np.sin(np.clip(levels.iloc[-1] + np.array([-margin, margin]), 0, np.pi / 2)) ** 2
    assert found.decision.det_interval == pytest.approx([low, high], abs=1e-5)


def test_a_holdout_is_the_latest_rows_and_one_model_scores_them():
    X, y, month = drifting(1)
    model = RocForestClassifier(20, max_far=0.2, holdout=0.25, random_state=0).fit(X, y, time=month)
    assert np.array_equal(np.isnan(model.oob_scores_), month < 9)
    assert np.array_equal(model.oob_scores_[month >= 9], model.predict_score(X[month >= 9]))
    assert not model.summary_.decision.promise.exact


def test_tune_chooses_on_earlier_rows_alone():
    X, y, month = drifting(2)
    changed = np.where(month >= 6, np.random.default_rng(0).permutation(y), y)
    first, second = (
        rocwood.tune(
            X, labels, time=month, n_periods=3, max_far=0.2, n_estimators=50, random_state=0
        )
        for labels in (y, changed)
    )
    assert first.summary_.tuning.settings == second.summary_.tuning.settings
    assert np.array_equal(first.oob_scores_[month == 6], second.oob_scores_[month == 6])
    assert np.array_equal(np.isnan(first.oob_scores_), month < 6)
    assert len(first.summary_.backtest.periods) == 3


def test_dates_come_back_as_dates_also_on_new_rows():
    X, y, month = drifting(3)
    dates = pd.Series(pd.date_range("2023-01-01", periods=12, freq="MS")[month], name="when")
    model = RocForestClassifier(20, max_far=0.2).fit(X, y, time=dates)
    assert model.summary_.backtest.periods[0]["from"] == "2023-07-01"
    assert model.summary_.schema.time == "when"
    assert model.evaluate(X, y, time=dates).backtest.periods[-1].to == "2023-12-01"


@pytest.mark.parametrize(
    ("time", "parameters", "message"),
    [
        (lambda month: month // 4, {}, "needs 3 periods and earlier rows .* only 3 distinct times"),
        (lambda month: month, {"n_periods": 20}, "needs 20 periods"),
        (lambda month: np.where(month == 3, np.nan, month), {}, "index 450"),
        (lambda month: np.where(month > 3, "late", "early"), {}, "holds text"),
        (lambda _: None, {"n_periods": 4}, "n_periods needs time"),
        (lambda month: month, {"max_miss": 0.001}, "the periods have"),
    ],
)
def test_times_that_cannot_make_a_backtest_are_refused(time, parameters, message):
    X, y, month = drifting(4)
    with pytest.raises(ValueError, match=message):
        RocForestClassifier(5, **parameters).fit(X, y, time=time(month))


def test_rows_that_drift_in_order_put_the_promise_in_doubt():
    X, y, _ = drifting(5, step=0.5)
    forest = RocForestClassifier(50, max_far=0.1, holdout=0.3, random_state=0)
    assert "ordered_rows" in codes(forest.fit(X, y))
    assert forest.summary_.decision.promise.doubts == ["ordered_rows"]
    assert "exact" not in str(forest.summary_)

    order = np.random.default_rng(0).permutation(len(y))
    by_label = order[np.argsort(y[order], kind="stable")]
    assert "ordered_rows" not in codes(forest.fit(X[by_label], y[by_label]))
    assert forest.summary_.decision.promise.exact


def test_a_date_among_the_features_is_pointed_out_in_any_order_of_rows():
    X, y, month = drifting(5, step=0.5)
    table = pd.DataFrame(X, columns=list("abc")).assign(y=y).sample(frac=1, random_state=0)
    labels = table.pop("y")
    forest = RocForestClassifier(20, random_state=0)
    days = pd.to_timedelta(30 * month[table.index], "D")
    dated = table.assign(day=pd.Timestamp("2024-01-01") + days)
    assert {"dated_rows", "date_features"} <= codes(forest.fit(dated, labels))
    births = pd.Timestamp("1940-01-01") + pd.to_timedelta(np.arange(len(y)) * 7919 % 20_000, "D")
    assert not {"dated_rows", "date_features"} & codes(
        forest.fit(table.assign(born=births), labels)
    )
