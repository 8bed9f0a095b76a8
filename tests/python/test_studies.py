"""The studies give the command line's figures."""

import pickle

import numpy as np
import pandas as pd
import pytest
from program import summary

from rocwood import study

PAIRS = np.arange(600) // 2


@pytest.mark.parametrize(
    ("name", "flags", "parameters", "key"),
    [
        (
            "split-dimension",
            "--dimensions 1-3 --groups pair --min-leaf 2",
            {"dimensions": range(1, 4), "groups": PAIRS, "min_samples_leaf": 2},
            "dimensions",
        ),
        (
            "class-sampling",
            "--sample-positives 20,0.5 --groups pair --voting soft --seed 3",
            {"sample_positives": [20, 0.5], "groups": PAIRS, "voting": "soft", "random_state": 3},
            "cells",
        ),
        (
            "one-sided-noise",
            "--positives 30 --noise 0,0.25 --ignore pair --max-bins 0 --confidence 0.8",
            {"positives": 30, "noise": np.array([0, 0.25]), "max_bins": None, "confidence": 0.8},
            "cells",
        ),
    ],
)
def test_a_study(numbers, tmp_path, name, flags, parameters, key):
    X, y = numbers
    path = tmp_path / "rows.csv"
    pd.DataFrame(X).add_prefix("f").assign(y=y, pair=PAIRS).to_csv(path, index=False)
    quick = ["--label", "y", "--trials", 3, "--trees", 30]
    expected = summary("study", name, path, *quick, *flags.split())
    result = getattr(study, name.replace("-", "_"))(X, y, trials=3, n_estimators=30, **parameters)
    assert len(result[key]) > 1
    assert result.to_dict()[key] == expected[key]
    assert "--" not in repr(result)
    assert "<svg" in pickle.loads(pickle.dumps(result)).to_html()


def test_what_a_study_refuses(numbers):
    with pytest.raises(TypeError, match="no parameter 'max_features'"):
        study.split_dimension(*numbers, max_features=2)
    with pytest.raises(ValueError, match="dimensions must be a list"):
        study.split_dimension(*numbers, dimensions="1-3")
    with pytest.raises(ValueError, match=r"^trials"):
        study.class_sampling(*numbers, trials=0)
