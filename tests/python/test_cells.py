"""A cell means the same in a file and in memory, and what is doubtful is told."""

import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from forests import forest
from numpy.testing import assert_array_equal
from program import rows_of, run

import rocwood
from rocwood import RocwoodWarning

ROWS = 240


def trained_on(path, *options):
    """The command line's model of a file, and its scores for that file."""
    model = path.with_suffix(".rocwood")
    run("train", path, "--label", "y", "--trees", 30, "-o", model, *options)
    scores = [float(row["score"]) for row in rows_of(run("predict", model, path).stdout)]
    assert len(set(scores)) > 1
    return rocwood.load(model), scores


def codes_of(function, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        function(*arguments)
    return {each.message.code for each in caught if each.category is RocwoodWarning}


def file_of(folder, cells, delimiter=","):
    """Cells that repeat beside some noise. The first half of them are mostly positive."""
    rng = np.random.default_rng(0)
    places = np.arange(ROWS) % len(cells)
    y = (places < len(cells) / 2) ^ (rng.random(ROWS) < 0.1)
    table = pd.DataFrame({"x": np.array(cells)[places], "n": rng.integers(0, 9, ROWS), "y": y})
    table.astype({"y": int}).to_csv(folder / "table.csv", sep=delimiter, index=False)
    return folder / "table.csv"


COLUMNS = {
    "missing code": (["-999", "9", "1", "2"], ["--missing=-999"]),
    "fractional missing code": (["-99.9", "9", "1", "2"], ["--missing=-99.9"]),
    "missing word": (["unknown", "9", "1", "2"], ["--missing", "unknown"]),
    "usual missing word": (["?", "9", "-", "1", "2", "3"], []),
    "missing level": (["-1", "7", "3", ""], ["--missing=-1", "--categorical", "x"]),
    "decimal comma": (["8.500", "5.417,5", "8,5", "12"], []),
    "amounts": (["$1,200.50", "(3)", "12%", "$7"], []),
    "limits": (["<0.27", ">9", "0.27", "9"], []),
    "day first": (["01/02/2024", "13/01/2024", "02/01/2024", "01/03/2024"], []),
    "short years": (["15/06/50", "15/06/45", "15/06/70", "15/06/99"], ["--first-year", "1930"]),
    "padded codes": (["042", "007", "013", "100"], ["--categorical", "x"]),
    "truth as levels": (["TRUE", "FALSE"], ["--categorical", "x"]),
}


@pytest.mark.parametrize(("cells", "options"), COLUMNS.values(), ids=COLUMNS)
def test_a_files_rows_score_alike_alone_and_from_python(tmp_path, cells, options):
    path = file_of(tmp_path, cells)
    model, scores = trained_on(path, *options)
    as_text = pd.read_csv(path, dtype=str, keep_default_na=False)
    for table in (as_text, pa.table(as_text)):
        np.testing.assert_allclose(model.predict_score(table), scores, atol=1e-6)
    for read in (pd.read_csv, pl.read_csv):
        np.testing.assert_allclose(model.predict_score(read(path)), scores, atol=1e-6)
    for row in range(2):
        alone = as_text.iloc[[row], :2]
        assert model.predict_score(alone)[0] == pytest.approx(scores[row], abs=1e-6)
        output = run("predict", path.with_suffix(".rocwood"), "-", input=alone.to_csv(index=False))
        assert float(rows_of(output.stdout)[0]["score"]) == scores[row]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_matrix_has_the_missing_codes_too(tmp_path, dtype):
    path = file_of(tmp_path, ["-99.9", "9", "1", "2"])
    model, scores = trained_on(path, "--missing=-99.9")
    matrix = pd.read_csv(path)[["x", "n"]].to_numpy(dtype)
    np.testing.assert_allclose(model.predict_score(matrix), scores, atol=1e-6)


def test_codes_of_one_value_must_come_as_text(tmp_path):
    path = file_of(tmp_path, ["1.1", "1.10"])
    model, scores = trained_on(path, "--categorical", "x")
    assert model.summary_.auc > 0.8
    as_text = pd.read_csv(path, dtype={"x": str})
    np.testing.assert_allclose(model.predict_score(as_text), scores, atol=1e-6)
    assert "codes_as_numbers" in codes_of(model.predict_score, pd.read_csv(path))


def test_a_padded_code_finds_an_integer_but_no_other_padding():
    y = np.arange(ROWS) % 2
    new = pd.DataFrame({"x": ["042"]})
    integers = forest(categorical_features=["x"]).fit(pd.DataFrame({"x": 42 * y}), y)
    assert integers.predict_score(new)[0] == 1
    padded = forest().fit(pd.DataFrame({"x": np.where(y, "0042", "a")}), y)
    assert codes_of(padded.predict_score, new) == {"unfamiliar_cells"}


def test_padded_names_and_cells_are_those_of_the_file(tmp_path):
    path = file_of(tmp_path, ["red", "blue"])
    path.write_text(
        "".join(f" {line}\n" for line in path.read_text().replace(",", ", ").split("\n"))
    )
    model, scores = trained_on(path)
    np.testing.assert_allclose(model.predict_score(pd.read_csv(path)), scores, atol=1e-6)


def test_a_near_name_is_suggested(numbers):
    X, y = pd.DataFrame(numbers[0][:, :2], columns=["Signup Date", "amount"]), numbers[1]
    with pytest.raises(ValueError, match="nearest name to 'Signup Date' is 'signup_date'"):
        forest().fit(X, y).predict(X.set_axis(["signup_date", "amount"], axis=1))
    with pytest.raises(ValueError, match="the nearest is 'amount'"):
        forest(categorical_features=["amuont"]).fit(X, y)


LONG_IDS = {
    "Decimal": lambda ids: pd.DataFrame({"shop": list(map(Decimal, ids))}),
    "Decimal with a scale": lambda ids: pd.DataFrame({"shop": [Decimal(f"{i}.00") for i in ids]}),
    "Arrow": lambda ids: pa.table({"shop": pa.array(map(Decimal, ids), pa.decimal128(38, 2))}),
    "Polars": lambda ids: pl.DataFrame({"shop": pl.Series(ids).cast(pl.Decimal(38, 0))}),
}


@pytest.mark.parametrize("convert", LONG_IDS.values(), ids=LONG_IDS)
def test_long_ids_stay_apart_as_decimals(convert):
    y = np.arange(ROWS) % 2
    ids = [2**60 + int(i) for i in y]
    model = forest(categorical_features=["shop"]).fit(convert(ids), y)
    assert_array_equal(model.predict(pd.DataFrame({"shop": ids})), y)


def test_long_ids_as_floats_draw_a_warning():
    y = np.arange(ROWS) % 2
    X = pd.DataFrame({"shop": 2.0**60 + 1024 * y})
    assert "rounded_codes" in codes_of(forest(categorical_features=["shop"]).fit, X, y)


def test_numbers_where_dates_were_trained_draw_a_warning():
    days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=ROWS)})
    y = np.arange(ROWS) > 100
    model = forest().fit(days, y)
    for numbers in ([20241104], [45600.0], ["45600"]):
        assert codes_of(model.predict, pd.DataFrame({"day": numbers})) == {"dates_or_numbers"}
    assert codes_of(model.predict, np.array([[45600.0]])) == {"dates_or_numbers"}
    for dates in (days, pd.DataFrame({"day": ["2024-11-04"]})):
        assert not codes_of(model.predict, dates)
    counted = forest().fit(pd.DataFrame({"day": range(ROWS)}), y)
    assert "dates_or_numbers" in codes_of(counted.predict, days)


def test_an_index_in_another_order_draws_a_warning(numbers):
    X, y = pd.DataFrame(numbers[0]), pd.Series(numbers[1])
    shuffled = X.sample(frac=1, random_state=0)
    model = forest()
    assert "misaligned_index" in codes_of(model.fit, shuffled, y)
    assert "misaligned_index" in codes_of(model.evaluate, shuffled, y)
    assert "misaligned_index" in codes_of(model.fit, shuffled, y[shuffled.index], y + 1)
    for labels in (y[shuffled.index], y.to_numpy(), y.set_axis(y.index + 1000)):
        assert "misaligned_index" not in codes_of(model.fit, shuffled, labels)


@pytest.mark.parametrize("labels", [[0, 1], [2024, 2023], [("a", 1), ("a", 2)]])
def test_labels_in_another_order_draw_a_warning(numbers, tmp_path, labels):
    X = pd.DataFrame(numbers[0][:, :2], columns=labels)
    forest().fit(X, numbers[1]).save(tmp_path / "model")
    model = rocwood.load(tmp_path / "model")
    assert not codes_of(model.predict, X)
    assert codes_of(model.predict, X[labels[::-1]]) == {"reordered_columns"}


def test_a_negation_that_sorts_last_draws_a_warning(numbers):
    X, y = numbers
    fit = forest(max_far=0.1).fit
    assert "doubtful_positive" in codes_of(fit, X, np.where(y, "not fire", "fire"))
    assert "doubtful_positive" not in codes_of(fit, X, np.where(y, "N", "Y"))
