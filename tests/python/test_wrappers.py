"""pos_label and the threshold inside scikit-learn's wrappers."""

import joblib
import numpy as np
import pytest
from forests import forest
from numpy.testing import assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline

KEEPING = {
    "pipeline": make_pipeline,
    "search": lambda model: GridSearchCV(model, {"max_depth": [None]}, cv=2),
    "elimination": lambda model: RFE(model, n_features_to_select=5),
    "one against one": OneVsOneClassifier,
    "hard votes": lambda model: VotingClassifier([("a", model)]),
    "nested": lambda model: VotingClassifier([("a", OneVsOneClassifier(make_pipeline(model)))]),
}
LOSING = {
    "one against the rest": OneVsRestClassifier,
    "soft votes": lambda model: VotingClassifier([("a", model)], voting="soft"),
    "bagging": lambda model: BaggingClassifier(model, 2, random_state=0),
    "calibration": lambda model: CalibratedClassifierCV(model, cv=2, ensemble=False),
    "stacking": lambda model: StackingClassifier([("a", model)], cv=2),
}
LABELS = [(2, 1), (0, -1), (-1, 0), (1, 2), ("ok", "fraud"), (1, 0)]  # negative, positive


@pytest.fixture
def fitted(monkeypatch):
    """The share of positives that each fit of a forest saw."""
    shares, adopt = [], type(forest())._adopt

    def watched(self, *arguments):
        adopt(self, *arguments)
        shares.append(self.summary_.classes.positive.rows / self.summary_.rows)

    monkeypatch.setattr(type(forest()), "_adopt", watched)
    return shares


def lost(warnings):
    return any(getattr(each.message, "code", "") == "threshold_lost" for each in warnings)


@pytest.mark.parametrize("labels", LABELS, ids=str)
@pytest.mark.parametrize("name", KEEPING)
def test_wrappers_that_keep_the_threshold(numbers, name, labels, recwarn):
    X, y = numbers[0], np.array(labels)[numbers[1]]
    model = forest(max_far=0.05, pos_label=labels[1], min_samples_leaf=10)
    assert_array_equal(KEEPING[name](model).fit(X, y).predict(X), model.fit(X, y).predict(X))
    assert not lost(recwarn)


@pytest.mark.parametrize("labels", LABELS, ids=str)
@pytest.mark.parametrize("name", LOSING)
def test_wrappers_that_lose_it_are_named_and_keep_pos_label(numbers, name, labels, fitted, recwarn):
    model = forest(max_far=0.1, pos_label=labels[1])
    LOSING[name](model).fit(numbers[0], np.array(labels)[numbers[1]])
    assert max(fitted) < 0.5
    assert lost(recwarn)


def test_a_final_estimator_keeps_both(numbers, fitted, recwarn):
    last = forest(max_far=0.1, pos_label=1)
    StackingClassifier([("a", LogisticRegression())], last).fit(numbers[0], 2 - numbers[1])
    assert max(fitted) < 0.5
    assert not lost(recwarn)


@pytest.mark.parametrize("labels", LABELS, ids=str)
def test_predictions_across_folds(numbers, labels, fitted):
    model = forest(max_far=0.1, pos_label=labels[1])
    for estimator in (model, KEEPING["hard votes"](model), LOSING["soft votes"](model)):
        method = "predict_proba" if hasattr(estimator, "predict_proba") else "predict"
        cross_val_predict(estimator, numbers[0], np.array(labels)[numbers[1]], cv=2, method=method)
    assert max(fitted) < 0.5


def test_a_code_still_names_its_class(numbers, fitted):
    y = np.where(numbers[1], "fraud", "ok")
    VotingClassifier([("a", forest(pos_label=0))]).fit(numbers[0], y)
    assert max(fitted) < 0.5


def test_a_wrapper_that_is_out_of_sight_gets_advice(numbers):
    X, y = numbers

    def fit(labels, positive):
        # With two members, their threads would race over the filters of warnings.
        members = [("a", forest(max_far=0.1, pos_label=positive))]
        with joblib.parallel_config("threading"):
            VotingClassifier(members, n_jobs=2).fit(X, np.array(labels)[y])

    for labels in [(2, 1), ("ok", "fraud")]:
        with pytest.raises(ValueError, match="True for the positive class"):
            fit(labels, labels[1])
    with pytest.warns(UserWarning, match="True for the positive class"):
        fit((1, 2), 1)
