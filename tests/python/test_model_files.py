"""Python and the command line train the same model, and read each other's files."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from forests import forest
from numpy.testing import assert_array_equal
from program import run, summary
from sklearn.base import clone

import rocwood

QUICK = ["--trees", 40, "--seed", 0]


def read(text_or_path):
    source = io.StringIO(text_or_path) if isinstance(text_or_path, str) else text_or_path
    return pd.read_csv(source)


@pytest.fixture(scope="module")
def table(mixed, tmp_path_factory):
    X, y = mixed
    rng = np.random.default_rng(2)
    rows = X.assign(fraud=y, customer=rng.integers(0, 300, len(X)), weight=rng.poisson(2, len(X)))
    rows["customer"] = "c" + rows.customer.astype(str)
    path = tmp_path_factory.mktemp("table") / "rows.csv"
    rows.to_csv(path, index=False)
    return rows, path


@pytest.mark.parametrize(
    ("flags", "parameters"),
    [
        ("", {}),
        (
            "--categorical shop,online --max-far 0.1 --confidence 0.9 --importance",
            {
                "categorical_features": ["shop", "online"],
                "max_far": 0.1,
                "confidence": 0.9,
                "importance": True,
            },
        ),
        (
            "--positive no --max-miss 0.2 --holdout 0.3 --max-bins 0 --criterion entropy",
            {
                "pos_label": "no",
                "max_miss": 0.2,
                "holdout": 0.3,
                "max_bins": None,
                "criterion": "entropy",
            },
        ),
        (
            "--splitter random --voting hard --min-leaf 3 --max-depth 6 --threshold 0.3",
            {
                "splitter": "random",
                "voting": "hard",
                "min_samples_leaf": 3,
                "max_depth": 6,
                "threshold": 0.3,
            },
        ),
        (
            "--sample-positives 50 --sample-negatives 0.2 --replace --unlabeled --max-features 0.5",
            {
                "sample_positives": 50,
                "sample_negatives": 0.2,
                "replace": True,
                "unlabeled": True,
                "max_features": 0.5,
            },
        ),
        (
            "--cost-miss 5 --cost-false-alarm 2 --prevalence 0.1 --sampling per-class",
            {"cost_miss": 5, "cost_false_alarm": 2, "prevalence": 0.1, "sampling": "per-class"},
        ),
    ],
)
def test_both_train_the_same_model(mixed, table, tmp_path, flags, parameters):
    (X, y), (rows, path) = mixed, table
    theirs, ours = tmp_path / "theirs.rocwood", tmp_path / "ours.rocwood"
    roles = ["--label", "fraud", "--groups", "customer", "--weights", "weight"]
    expected = summary("train", path, *roles, *QUICK, *flags.split(), "-o", theirs)
    predicted = read(run("predict", theirs, path).stdout)

    per_row = {"sample_weight": rows.weight, "groups": rows.customer}
    model = forest(calibrate=True, **parameters).fit(X, y, **per_row)
    for key in ("auc", "classes", "diagnostics", "curves", "importances", "forest"):
        assert model.summary_.to_dict()[key] == expected[key]
    positive = model.classes_.tolist().index(parameters.get("pos_label", "yes"))
    assert_array_equal(model.predict_proba(X)[:, positive], predicted.probability)

    model.save(ours)
    assert read(run("predict", ours, path).stdout).equals(predicted)
    loaded = rocwood.load(theirs)
    for each in (model, loaded, clone(loaded).fit(X, y, **per_row)):
        assert_array_equal(each.predict(X), predicted.prediction)
        assert_array_equal(each.predict_score(X), predicted.score)
        assert_array_equal(each.predict_score(read(path)), predicted.score)


def test_dates_are_read_in_the_order_of_the_training_file(tmp_path):
    days = pd.Series(pd.date_range("2023-01-01", periods=300)).sample(frac=1, random_state=0)
    days += pd.to_timedelta(np.arange(300) * 1.237, "s")
    rows = pd.DataFrame({"day": days, "label": days.dt.month % 2})
    rows.to_csv(tmp_path / "rows.csv", index=False, date_format="%d/%m/%Y %H:%M:%S.%f")
    run("train", tmp_path / "rows.csv", "--label", "label", *QUICK, "-o", tmp_path / "m")
    expected = forest().fit(rows[["day"]], rows.label).predict_score(rows)
    for X in (rows, read(tmp_path / "rows.csv")):
        assert_array_equal(rocwood.load(tmp_path / "m").predict_score(X), expected)


@pytest.mark.parametrize(
    ("negative", "positive", "classes"),
    [
        ("0", "1", [0, 1]),
        ("-1", "+1", [-1, 1]),
        ("10", "9", [9, 10]),
        ("0.5", "2", [0.5, 2.0]),
        ("FALSE", "TRUE", [False, True]),
        ("ok", "fraud", ["fraud", "ok"]),
    ],
)
def test_labels_from_a_file_get_the_type_that_pandas_gives(
    numbers, tmp_path, negative, positive, classes
):
    X, y = numbers
    rows = pd.DataFrame(X).add_prefix("f").assign(label=np.where(y, positive, negative))
    rows.to_csv(tmp_path / "rows.csv", index=False)
    run("train", tmp_path / "rows.csv", "--label", "label", *QUICK, "-o", tmp_path / "m")
    model = rocwood.load(tmp_path / "m")
    assert repr(model.classes_.tolist()) == repr(classes)
    rows = read(tmp_path / "rows.csv")
    assert (model.predict(rows) == rows.label).mean() > 0.99
    assert_array_equal(model.predict_score(X), forest().fit(X, y).predict_score(X))


@pytest.mark.parametrize(
    "labels", [("0", "1"), ("false", "true"), (0.0, 1.0), (False, True), (2, 10)], ids=str
)
def test_a_saved_model_comes_back_as_it_was(numbers, tmp_path, labels):
    X, y = numbers
    model = forest(calibrate=True, pos_label=labels[0], max_miss=0.1).fit(X, np.array(labels)[y])
    model.save(tmp_path / "m")
    loaded = rocwood.load(str(tmp_path / "m"))
    assert loaded.get_params() == model.get_params()
    assert not hasattr(loaded, "feature_names_in_")
    assert repr(loaded.predict(X).tolist()) == repr(model.predict(X).tolist())
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("calibrate", [False, True])
def test_a_file_keeps_a_change_of_calibrate_after_the_fit(numbers, tmp_path, calibrate):
    X, y = numbers
    model = forest(calibrate=not calibrate).fit(X, y.astype(str)).set_params(calibrate=calibrate)
    model.save(tmp_path / "m")
    loaded = rocwood.load(tmp_path / "m")
    assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert loaded.classes_.tolist() == ["0", "1"]


def test_the_command_line_scores_a_matrix_by_position(numbers, tmp_path):
    X, y = numbers
    model = forest().fit(X, y)
    model.save(tmp_path / "m")
    np.savetxt(tmp_path / "rows.csv", X, delimiter=",")
    scores = read(run("predict", tmp_path / "m", tmp_path / "rows.csv", "--no-header").stdout).score
    assert_array_equal(scores, model.predict_score(X))


def test_bad_files(numbers, tmp_path):
    model = forest().fit(*numbers)
    with pytest.raises(FileNotFoundError, match="absent"):
        rocwood.load(tmp_path / "absent")
    with pytest.raises(FileNotFoundError, match="absent"):
        model.save(tmp_path / "absent" / "m")
    model.save(tmp_path / "short")
    (tmp_path / "short").write_bytes((tmp_path / "short").read_bytes()[:-9])
    with pytest.raises(ValueError, match="short"):
        rocwood.load(tmp_path / "short")


def test_the_package_carries_the_program_and_starts_it_without_numpy():
    words = [sys.executable, "-X", "importtime", "-m", "rocwood"]
    result = subprocess.run([*words, "--version"], capture_output=True, text=True, check=True)
    assert result.stdout == run("--version").stdout
    assert rocwood.__version__ in result.stdout
    assert "numpy" not in result.stderr
    assert subprocess.run([*words, "train"], capture_output=True, check=False).returncode == 2
