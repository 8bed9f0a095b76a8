import json

import numpy as np
import pandas as pd
import pytest
from program import ROOT, summary
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score

from rocwood import RocwoodWarning, diagnose

COMMON = {"n_estimators": 30, "bootstrap": True, "oob_score": True, "random_state": 0}
ENSEMBLES = {
    "forest": RandomForestClassifier(min_samples_leaf=3, max_samples=0.7, **COMMON),
    "balanced": RandomForestClassifier(class_weight={"no": 2, "yes": 3}, **COMMON),
    "extra trees": ExtraTreesClassifier(**COMMON),
    "bagged trees": BaggingClassifier(max_features=3, **COMMON),
    "bagged regressions": BaggingClassifier(LogisticRegression(), max_features=3, **COMMON),
    "no probabilities": BaggingClassifier(RidgeClassifier(), max_features=3, **COMMON),
}


def assert_describes(result, scores, y):
    assert result.auc == pytest.approx(roc_auc_score(y, scores), abs=1e-3)  # ties may round apart
    assert result.diagnostics.positive.strength == pytest.approx(2 * scores[y == 1].mean() - 1)
    assert result.diagnostics.negative.strength == pytest.approx(1 - 2 * scores[y == 0].mean())


def test_a_vote_table_gives_the_command_lines_figures():
    path = ROOT / "tests/fixtures/votes.csv"
    votes = pd.read_csv(path)
    y = votes.pop("label")
    expected = summary("diagnose", path, "--label", "label", "--threshold", 0.4)
    for result in (diagnose(votes, y, threshold=0.4), diagnose(votes.values, y=y, threshold=0.4)):
        for key in ("auc", "diagnostics", "curves"):
            assert json.loads(result.to_json())[key] == expected[key]


@pytest.mark.parametrize("ensemble", ENSEMBLES.values(), ids=ENSEMBLES)
def test_scores_are_those_of_scikit_learn(numbers, ensemble):
    X, y = pd.DataFrame(numbers[0]).add_prefix("f"), numbers[1]
    labels = np.where(y, "yes", "no")
    ensemble.fit(X[:400], labels[:400])
    result = diagnose(ensemble, X[:400], labels[:400], oob=True)
    assert_describes(result, ensemble.oob_decision_function_[:, 1], y[:400])
    result = diagnose(ensemble, X[400:], labels[400:], pos_label="no")
    assert_describes(result, ensemble.predict_proba(X[400:])[:, 0], 1 - y[400:])


def test_hard_votes(numbers):
    X, y = numbers
    ensemble = RandomForestClassifier(20, max_depth=3, random_state=0).fit(X[:400], y[:400])
    scores = np.mean([tree.predict(X[400:]) for tree in ensemble], axis=0)
    assert_describes(diagnose(ensemble, X[400:], y[400:], voting="hard"), scores, y[400:])


def test_groups_keep_copies_of_a_row_from_voting_on_it():
    rng = np.random.default_rng(0)
    groups = np.arange(600) // 2
    X, y = rng.normal(size=(300, 3))[groups], rng.integers(0, 2, 300)[groups]
    ensemble = RandomForestClassifier(80, random_state=0).fit(X, y)
    assert diagnose(ensemble, X, y, oob=True).auc > 0.9
    assert diagnose(ensemble, X, y, oob=True, groups=groups).auc < 0.6


def test_rows_that_would_flatter_the_ensemble_are_noticed(numbers):
    X, y = numbers
    ensemble = RandomForestClassifier(20, random_state=0).fit(X, y)
    for rows in (slice(None, None, -1), slice(500)):
        with pytest.raises(ValueError, match="training rows in their order"):
            diagnose(ensemble, X[rows], y[rows], oob=True)
    with pytest.warns(RocwoodWarning, match="Give oob=True"):
        diagnose(ensemble, X, y)
    with pytest.raises(ValueError, match="bootstrap=True"):
        diagnose(ExtraTreesClassifier(3).fit(X, y), X, y, oob=True)


def test_what_diagnose_refuses(numbers):
    X, y = numbers
    three = np.arange(600) % 3
    for arguments, message in [
        ((X, y), "a vote is a number from 0 to 1"),
        ((X,), r"call diagnose\(votes, y\)"),
        ((GradientBoostingClassifier(), X, y), "cannot read a GradientBoostingClassifier"),
        ((RandomForestClassifier(), X, y), "not fitted"),
        ((RandomForestClassifier(2).fit(X, three), X, three), "has the classes 0, 1, 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            diagnose(*arguments)
