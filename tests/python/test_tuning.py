import pickle

import numpy as np
import pandas as pd
import pytest
from program import summary
from sklearn.base import clone

import rocwood


def test_it_gives_the_command_lines_model(numbers, tmp_path):
    X, y = numbers
    pairs = np.arange(len(y)) // 2
    table = tmp_path / "table.csv"
    pd.DataFrame(X).add_prefix("x").assign(y=y, pair=pairs).to_csv(table, index=False)
    words = ["--label=y", "--groups=pair", "--max-miss=0.1", "--trees=100", "--seed=3"]
    expected = summary("tune", table, *words)
    model = rocwood.tune(X, y, groups=pairs, max_miss=0.1, n_estimators=100, random_state=3)
    assert model.summary_.to_dict()["tuning"] == expected["tuning"]
    assert model.threshold_ == expected["decision"]["threshold"]


def test_it_is_an_ordinary_estimator(mixed):
    X, y = mixed
    model = rocwood.tune(X, y, max_far=0.05, n_estimators=100, random_state=0)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.predict(X), model.predict(X))
    assert copy.summary_.tuning.gain == model.summary_.tuning.gain
    assert np.mean(model.oob_scores_[y == "no"] > model.threshold_) == model.summary_.decision.far

    best, again = model.summary_.tuning.settings[0], clone(model).fit(X, y)
    assert again.min_samples_leaf == best["min_leaf"]
    for key in ("max_features", "sample_negatives"):
        assert again.summary_.forest[key] == best[key]


def test_bad_parameters(numbers):
    with pytest.raises(TypeError, match="sets criterion itself"):
        rocwood.tune(*numbers, criterion="gini")
    with pytest.raises(TypeError, match="max_fra"):
        rocwood.tune(*numbers, max_fra=0.1)
    with pytest.raises(ValueError, match=r"^budget is -1"):
        rocwood.tune(*numbers, budget=-1)
