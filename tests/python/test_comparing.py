"""rocwood.compare, against scikit-learn and SciPy."""

import pickle

import numpy as np
import pytest
from program import summary
from scipy.stats import bootstrap
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score

import rocwood


def forest(X, y, **parameters):
    return rocwood.RocForestClassifier(n_estimators=40, random_state=0, **parameters).fit(X, y)


def mean_det(y, scores, width):
    """scikit-learn's partial AUC, without its rescaling to 0.5 for chance."""
    chance = width / 2
    return chance + (2 * roc_auc_score(y, scores, max_fpr=width) - 1) * (1 - chance)


def test_areas_are_scikit_learns(numbers):
    X, y = numbers
    scores = {"a": 1000 * X[:, 0], "b": np.round(X[:, 0] + X[:, 1])}
    result = rocwood.compare(*scores.values(), y=y)
    for side, score in scores.items():
        assert result.auc[side] == pytest.approx(roc_auc_score(y, score))
        assert result.low_far[side] == pytest.approx(mean_det(y, score, 0.05))
        assert result.low_miss[side] == pytest.approx(mean_det(1 - y, -score, 0.05))
        first, second, third = result.regions
        assert first[side] == pytest.approx(mean_det(y, score, first.to))
        both = first.to * first[side] + (second.to - first.to) * second[side]
        assert both / second.to == pytest.approx(mean_det(y, score, second.to))
        assert third[side] == pytest.approx(mean_det(1 - y, -score, third.to))
    borders = [np.mean(score[y == 0] > score[y == 1].mean()) for score in scores.values()]
    assert result.regions[0].to == pytest.approx(np.mean(borders))


def test_the_interval_is_near_scipys(numbers):
    X, y = numbers
    a, b = X[:, 0], X[:, 0] + X[:, 1]

    def difference(y, a, b):
        return roc_auc_score(y, b) - roc_auc_score(y, a)

    options = {"paired": True, "n_resamples": 400, "method": "percentile", "random_state": 0}
    error = bootstrap((y, a, b), difference, **options).standard_error
    low, high = rocwood.compare(a, b, y=y).auc.difference_interval
    assert (high - low) / 2 == pytest.approx(1.96 * error, rel=0.15)


def test_the_command_line_agrees(mixed, tmp_path):
    X, y = mixed
    a = forest(X[:500].drop(columns="amount"), y[:500])
    b = forest(X[:500], y[:500], pos_label="no", categorical_features=["shop"])
    a.save(tmp_path / "a")
    b.save(tmp_path / "b")
    X[500:].assign(fraud=y).to_csv(tmp_path / "new.csv", index=False)
    printed = summary("compare", tmp_path / "a", tmp_path / "b", tmp_path / "new.csv")
    result = rocwood.compare(a, b, X[500:], y[500:])
    assert result.b.reversed
    for key in ("auc", "regions", "far", "det", "by_miss"):
        assert result.to_dict()[key] == printed[key]
    assert pickle.loads(pickle.dumps(result)).to_html() == result.to_html()


@pytest.mark.parametrize("kind", [LogisticRegression, RidgeClassifier])
@pytest.mark.parametrize("positive", [0, 1])
def test_another_classifier_scores_the_positive_class(numbers, kind, positive):
    X, y = numbers
    theirs, ours = kind().fit(X[:400], y[:400]), forest(X[:400], y[:400])
    result = rocwood.compare(theirs, ours, X[400:], y[400:], pos_label=positive)
    assert result.classes.positive.label == str(positive)
    assert result.auc.a == pytest.approx(roc_auc_score(y[400:], theirs.decision_function(X[400:])))
    assert result.auc.b == pytest.approx(roc_auc_score(y[400:], ours.predict_score(X[400:])))
    assert "Give threshold_a" in " ".join(result.notes)


def test_a_long_curve_is_thinned():
    rng = np.random.default_rng(0)
    y = rng.random(50_000) < 0.5
    result = rocwood.compare(*(y + rng.normal(size=(2, len(y)))), y=y, resamples=100)
    far, det = np.array([(point.far, point.det) for point in result.a.roc]).T
    assert len(far) < 600
    assert np.sum(np.diff(far) * (det[1:] + det[:-1]) / 2) == pytest.approx(result.auc.a, abs=1e-3)


def test_bad_arguments_are_refused(numbers):
    X, y = numbers
    score = X[:, 0]
    for arguments, options, told in [
        ((score, score), {}, "y=y"),
        ((forest(X, y), score), {"y": y}, "needs X"),
        ((score[1:], score), {"y": y}, "599 rows for 600 labels"),
        ((score, score[1:]), {"y": y}, "599 rows for 600 labels"),
        ((score, X), {"y": y}, "has the shape"),
        (("score", score), {"y": y}, "one number for each row"),
        ((score, score * np.nan), {"y": y}, "needs both classes"),
        ((score, score), {"y": y, "resamples": 1}, "^resamples is 1; give a whole number from 100"),
        ((score, score), {"y": y, "threshold_b": np.nan}, "finite"),
        ((LogisticRegression().fit(X, y + 1), score, X, y), {}, "classes_ of a"),
    ]:
        with pytest.raises(ValueError, match=told):
            rocwood.compare(*arguments, **options)
