import pickle

import numpy as np
import pandas as pd
import pytest
from program import summary
from sklearn.base import clone
from sklearn.model_selection import cross_validate

import rocwood


@pytest.mark.parametrize("unlabeled", [False, True])
def test_it_gives_the_command_lines_model(numbers, tmp_path, unlabeled):
    X, y = numbers
    pairs, weights = np.arange(len(y)) // 2, np.arange(len(y)) % 5
    table = tmp_path / "table.csv"
    pd.DataFrame(X).add_prefix("x").assign(y=y, pair=pairs, w=weights).to_csv(table, index=False)
    words = ["--label=y", "--groups=pair", "--max-miss=0.1", "--trees=100", "--seed=3"]
    expected = summary("tune", table, *words, "--weights=w", *["--unlabeled"] * unlabeled)
    options = {"max_miss": 0.1, "n_estimators": 100, "random_state": 3, "unlabeled": unlabeled}
    model = rocwood.tune(X, y, groups=pairs, sample_weight=weights, **options)
    assert model.unlabeled == ("unlabeled" in expected) == unlabeled
    assert np.array_equal(np.isnan(model.oob_scores_), weights == 0)
    for key in ("tuning", "groups", "forest", "boost", "auc"):
        assert model.summary_.to_dict()[key] == expected[key]
    assert model.threshold_ == expected["decision"]["threshold"]


def test_it_is_an_ordinary_estimator(mixed):
    X, y = mixed
    model = rocwood.tune(X, y, max_far=0.05, n_estimators=100, random_state=0)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.predict(X), model.predict(X))
    assert copy.summary_.tuning.gain == model.summary_.tuning.gain
    assert np.mean(model.oob_scores_[y == "no"] > model.threshold_) == model.summary_.decision.far

    best, again = model.summary_.tuning.settings[0], clone(model).fit(X, y)
    assert again.summary_[best.method] is not None
    assert "tuning" not in again.summary_


def test_the_estimator_repeats_the_search(numbers):
    X, y = numbers[0][:300], numbers[1][:300]
    options = {"max_far": 0.1, "n_estimators": 75, "random_state": 0}
    model = clone(rocwood.RocAutoClassifier(**options)).fit(X, y)
    tuned = rocwood.tune(X, y, **options)
    assert model.summary_ == tuned.summary_
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), tuned.predict(X))
    folds = cross_validate(model, X, y, cv=2, return_estimator=True)["estimator"]
    first, second = ([each.share for each in fold.summary_.tuning.settings] for fold in folds)
    assert first != second


def test_bad_parameters(numbers):
    with pytest.raises(TypeError, match="sets criterion itself"):
        rocwood.tune(*numbers, criterion="gini")
    with pytest.raises(TypeError, match=r"sets learning_rate itself.*RocBoostClassifier"):
        rocwood.tune(*numbers, learning_rate=0.1)
    with pytest.raises(ValueError, match="method must be forest, boost or additive, not 'blend'"):
        rocwood.tune(*numbers, method="blend")
    with pytest.raises(TypeError, match="max_fra"):
        rocwood.tune(*numbers, max_fra=0.1)
    with pytest.raises(ValueError, match=r"^budget is -1"):
        rocwood.tune(*numbers, budget=-1)


@pytest.mark.parametrize("method", ["forest", "boost", "additive", None])
def test_the_class_is_that_of_the_best_setting(numbers, tmp_path, method):
    X, y = numbers
    options = {"n_estimators": 40, "random_state": 0, "calibrate": True, "n_jobs": 2}
    model = rocwood.tune(X, y, method=method, **options)
    best = model.summary_.tuning.settings[0]
    assert best.method == (method or best.method)
    model.save(tmp_path / "model")
    kinds = {"forest": rocwood.RocForestClassifier, "boost": rocwood.RocBoostClassifier}
    kinds["additive"] = rocwood.RocAdditiveClassifier
    for each in (model, rocwood.load(tmp_path / "model")):
        assert type(each) is kinds[best.method]
        assert (getattr(each, "min_samples_leaf", None), each.calibrate) == (best.min_leaf, True)
        assert np.array_equal(each.predict_proba(X), model.predict_proba(X))
    assert model.n_jobs == 2
