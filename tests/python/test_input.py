"""The same cells give the same scores, whatever holds them."""

import datetime as dt
import re
import subprocess
import sys
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from forests import forest
from numpy.testing import assert_array_equal
from scipy import sparse

import rocwood
from rocwood import RocwoodWarning


def unaligned(X):
    records = np.zeros(X.shape, [("padding", "u1"), ("value", "f8")])
    records["value"] = X
    return records["value"]


def assert_same_model(X, other, y, **parameters):
    expected, model = (forest(**parameters).fit(each, y) for each in (X, other))
    assert_array_equal(model.oob_scores_, expected.oob_scores_)
    assert_array_equal(model.predict_score(other), expected.predict_score(X))
    assert_array_equal(expected.predict_score(other), expected.predict_score(X))


MATRICES = {
    "column order": np.asfortranarray,
    "float32": lambda X: X.astype(np.float32),
    "long double": lambda X: X.astype(np.longdouble),
    "big-endian": lambda X: X.astype(">f8"),
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "backwards": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "objects": lambda X: X.astype(object),
    "text": lambda X: X.astype(str),
    "lists": np.ndarray.tolist,
    "masked": lambda X: np.ma.array(np.nan_to_num(X), mask=np.isnan(X)),
    "sparse": sparse.csr_array,
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
}


@pytest.mark.parametrize("convert", MATRICES.values(), ids=MATRICES)
def test_matrices(numbers, convert):
    X, y = numbers
    X = np.where(X > 2, np.nan, X)
    assert_same_model(X, convert(X), y)


def through_parquet(X):
    return pd.read_parquet(pa.BufferReader(X.to_parquet()), dtype_backend="pyarrow")


FRAMES = {
    "objects": lambda X: X.astype(object),
    "nullable": pd.DataFrame.convert_dtypes,
    "categorical": lambda X: X.astype({"country": "category", "shop": "category"}),
    "floats": lambda X: X.astype({"count": float, "shop": float, "known": float}),
    "time zone": lambda X: X.assign(when=X.when.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
    "nanoseconds": lambda X: X.astype({"when": "M8[ns]"}),
    "dates as text": lambda X: X.astype({"when": str}),
    "empty text": lambda X: X.fillna({"country": ""}),
    "parquet": through_parquet,
    "arrow": pa.table,
    "arrow batch": pa.RecordBatch.from_pandas,
    "arrow dictionary": lambda X: pa.table(X.astype({"country": "category"})),
    "arrow chunks": lambda X: pa.concat_tables([pa.table(X)[:300], pa.table(X)[300:]]),
    "polars": pl.from_pandas,
    "polars categorical": lambda X: pl.from_pandas(X).cast({"country": pl.Categorical}),
    "polars time zone": lambda X: pl.from_pandas(X).with_columns(
        pl.col("when").dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo")
    ),
    "object matrix": pd.DataFrame.to_numpy,
}


@pytest.mark.parametrize("convert", FRAMES.values(), ids=FRAMES)
def test_frames(mixed, convert):
    X, y = mixed
    assert_same_model(X, convert(X), y, categorical_features=[5])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize(
    ("cell", "number"),
    [
        (lambda i: dt.date(1970, 1, 1) + dt.timedelta(i), lambda i: 86400 * i),
        (lambda i: dt.timedelta(minutes=i), lambda i: 60 * i),
        (lambda i: dt.time(i // 60, i % 60), lambda i: 60 * i),
        (lambda i: Decimal(i) / 4, lambda i: i / 4),
    ],
    ids=["date", "duration", "time", "decimal"],
)
def test_ordered_cells_are_numbers(frame, cell, number):
    steps = np.random.default_rng(0).permutation(200).tolist()
    plain = pd.DataFrame({"a": [None, *map(number, steps)]})
    y = [False] + [step % 50 < 20 for step in steps]
    assert_same_model(plain, frame({"a": [None, *map(cell, steps)]}), y)


@pytest.mark.parametrize("categorical", [None, [0]])
@pytest.mark.parametrize(
    ("cell", "arrow_type"),
    [
        (lambda i: 2**63 + 2048 * i, pa.uint64()),
        (lambda i: i % 2 == 0, pa.bool_()),
        (lambda i: Decimal(i) / 10, pa.decimal128(9, 1)),
        (lambda i: Decimal(i) / 10, pa.decimal256(50, 1)),
        (lambda i: dt.date(1960 + i, 2, 3), pa.date64()),
        (lambda i: dt.datetime(1969, 12, 31) + i**3 * dt.timedelta(0, 7.5), pa.timestamp("ns")),
        (lambda i: dt.time(i, 5, 0, 1000 * (i % 2)), pa.time32("ms")),
        (lambda i: "level" * i, pa.string_view()),
        (lambda i: f"level {i}", pa.dictionary(pa.int8(), pa.string())),
        (lambda i: bytes([250, i]), pa.binary()),
    ],
    ids=lambda each: "" if callable(each) else str(each),
)
def test_arrow_types_mean_what_their_objects_do(cell, arrow_type, categorical):
    steps = np.random.default_rng(0).integers(0, 20, 203).tolist()
    cells = [None if step == 7 else cell(step) for step in steps]
    table = pa.table({"a": pa.array(cells, arrow_type)})
    pieces = pa.concat_tables([table[3:90], table[90:]])
    objects = pd.DataFrame({"a": pd.Series(cells[3:], dtype=object)})
    y = [step % 4 == 0 for step in steps[3:]]
    assert_same_model(objects, pieces, y, categorical_features=categorical)


def test_any_arrow_stream_is_read_and_let_go(numbers):
    class Stream:
        def __arrow_c_stream__(self):
            return pa.RecordBatchReader.from_batches(table.schema, batches()).__arrow_c_stream__()

    def batches():
        yield from (batch.take(np.arange(len(batch))) for batch in table.to_batches(250))
        if fails:
            raise OSError("the disk is gone")

    table, y, fails = pa.table(pd.DataFrame(numbers[0])), numbers[1], False
    held = pa.total_allocated_bytes()
    assert_same_model(table, Stream(), y)
    fails = True
    with pytest.raises(ValueError, match="the disk is gone"):
        forest().fit(Stream(), y)
    assert pa.total_allocated_bytes() <= held


def test_pandas_needs_no_pyarrow():
    code = """import sys; sys.modules["pyarrow"] = None
import pandas as pd, rocwood
X = pd.DataFrame({"a": list("pq" * 20), "b": pd.array([1, None] * 20, "Int64")})
assert "".join(rocwood.RocForestClassifier(20).fit(X, X.a).predict(X[:2])) == "pq"
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("convert", [np.asarray, np.asfortranarray, np.float32, pd.DataFrame])
def test_floats_are_not_copied(convert):
    X = np.random.default_rng(0).normal(size=(30_000, 40))
    X, y = convert(X), X[:, :3].sum(axis=1) > 0
    model = forest(n_estimators=2, max_depth=2, oob_score=False)
    tracemalloc.start()  # it sees what NumPy allocates
    model.fit(X, y).predict_score(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 40


def test_columns_are_matched_by_name(mixed):
    X, y = mixed
    model = forest().fit(X, y)
    assert model.feature_names_in_.tolist() == list(X)
    shuffled = X[list(X)[::-1]].assign(notes=[[]] * len(X))
    assert_array_equal(model.predict_score(shuffled), model.predict_score(X))
    with pytest.raises(ValueError, match="lacks the column 'shop', which the model needs"):
        model.predict(X.drop(columns="shop"))
    with pytest.raises(ValueError, match="more than one column is named 'shop'"):
        model.predict(X[[*X, "shop"]])


def test_names_like_the_librarys_own_are_still_names(numbers):
    X = pd.DataFrame(numbers[0]).add_prefix("x")
    model = forest().fit(X, numbers[1])
    assert_array_equal(model.predict_score(X[list(X)[::-1]]), model.predict_score(X))


def test_a_column_may_have_an_empty_name(mixed):
    X, y = mixed
    assert_same_model(X.set_axis(range(7), axis=1), X.rename(columns={"when": ""}), y)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_a_row_alone_scores_as_in_its_batch(mixed, convert):
    X, y = mixed
    model = forest(categorical_features=["shop"]).fit(X, y)
    alone = [model.predict_score(convert(X[row : row + 1]))[0] for row in range(30)]
    assert alone == model.predict_score(X)[:30].tolist()
    assert model.predict_proba(convert(X[:0])).shape == (0, 2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "parameters",
    [
        {"n_estimators": 150},
        {"max_bins": None},
        {"min_samples_leaf": 600, "oob_score": False},
        {"max_depth": 1},
    ],
    ids=str,
)
def test_a_wide_row_scores_as_in_its_batch(numbers, parameters, dtype):
    X, y = np.c_[numbers[0], np.random.default_rng(1).normal(size=(600, 200))], numbers[1]
    X = np.select([X > 1.5, X < -2], [np.nan, -np.inf], X).astype(dtype, order="F")
    model = forest(**parameters).fit(X[:400], y[:400])
    assert [model.predict_score(row[None])[0] for row in X] == model.predict_score(X).tolist()


def test_a_wide_row_may_have_codes_or_a_new_missing_value(numbers):
    X, y = numbers[0].round(), numbers[1]
    model = forest(n_estimators=4, categorical_features=[0]).fit(X, y)
    assert [model.predict_score(row[None])[0] for row in X] == model.predict_score(X).tolist()
    model.set_params(categorical_features=None).fit(X, y)
    with pytest.warns(RocwoodWarning, match="1 missing value in 'x1'"):
        model.predict(np.array([[0, np.nan, 0, 0, 0]]))


def test_an_unseen_level_is_scored_as_missing_with_one_warning(mixed):
    X, y = mixed
    model = forest().fit(X, y)
    with pytest.warns(RocwoodWarning, match="800 unseen levels in 'country'") as caught:
        scores = model.predict_score(X.assign(country="atlantis"))
    assert len(caught) == 1
    assert_array_equal(scores, model.predict_score(X.assign(country=None)))


@pytest.mark.parametrize("first", [0, 2**60])
def test_codes_stay_apart_however_large(first):
    codes = first + np.random.default_rng(0).integers(0, 10, (300, 1))
    y = codes[:, 0] % 2
    model = forest(categorical_features=[0], max_depth=1).fit(codes, y)
    assert_array_equal(model.predict(codes), y)


def test_infinities_are_values():
    X = np.tile([-np.inf, 0, np.inf, np.nan], 30)[:, None]
    y = np.tile([1, 0, 1, 0], 30)
    assert_array_equal(forest().fit(X, y).predict(X), y)


def test_words_among_numbers_do_not_pass_silently(numbers):
    X, y = pd.DataFrame(numbers[0].round(1), columns=list("abcde")), numbers[1]
    stray = X.astype({"b": object})
    stray.loc[3, "b"] = "?"
    with pytest.raises(ValueError, match=r"column 'b' mixes numbers .* '\?'"):
        forest().fit(stray, y)
    with pytest.warns(RocwoodWarning, match=r"column 'b' holds numbers as text, with .* '\?'"):
        forest().fit(stray.astype({"b": str}), y)
    with pytest.raises(ValueError, match=r"column 'b' held numbers in training, but now has '\?'"):
        forest().fit(X, y).predict(stray)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.zeros((4, 2, 2)), "has the shape (4, 2, 2)"),
        ("rows.csv", "Read the file first"),
        ({"a": range(4)}, "holds dicts or records"),
        ([{"a": 1}] * 4, "holds dicts or records"),
        (np.zeros(4, [("a", float)]), "holds dicts or records"),
        (np.zeros((5, 2)), "y has the shape (4,), but X has 5 rows"),
        (np.ones((4, 2)), "all features are constant"),
        (sparse.csr_array((4, 10**8)), "100,000,000 columns and 0 nonzeros, and the limits are"),
        (pl.LazyFrame({"a": range(4)}), "collect its rows first"),
        (pl.DataFrame({"a": [[1]] * 4}), "column 'a' has the type List"),
        (pd.DataFrame({"a": [[1]] * 4}), "column 'a' has a cell of an unhashable type"),
        (pd.DataFrame(np.eye(4)[:, :2], columns=["a", "a"]), "more than one column is named 'a'"),
    ],
)
def test_tables_that_are_refused(X, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        forest().fit(X, [0, 1, 0, 1])


@pytest.mark.parametrize("role", ["sample_weight", "groups", "time", "segments", "amounts"])
def test_a_columns_name_is_no_role(role):
    with pytest.raises(ValueError, match=re.escape(f"{role} takes one value for each row, not a")):
        forest().fit(pd.DataFrame({"age": range(4)}), [0, 1, 0, 1], **{role: "age"})


def test_two_columns_names_are_no_coordinates():
    sites = pd.DataFrame({"x": range(4), "y": range(4)})
    with pytest.raises(
        ValueError, match=re.escape("not the columns' names; give table[['x', 'y']]")
    ):
        forest().fit(sites, [0, 1, 0, 1], coordinates=("x", "y"))


@pytest.mark.parametrize("holder", [np.array, list, pd.Series, pd.Categorical, pl.Series, pa.array])
@pytest.mark.parametrize(
    "labels", [(False, True), (-1, 1), (0.5, 1.5), ("no", "yes"), (b"a", b"b")], ids=str
)
def test_labels_of_any_type(numbers, labels, holder):
    X, y = numbers
    model = forest().fit(X, holder([labels[each] for each in y]))
    assert model.classes_.tolist() == list(labels)
    assert model.predict(X).tolist() == [labels[each] for each in forest().fit(X, y).predict(X)]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, 1, 1, 1], "only one class, 1"),
        (["a", "b", "c", "a"], "3 classes, 'a', 'b' and 'c'"),
        ([1, np.nan, 1, np.nan], "at index 1: y has an empty or missing label (2 rows in all)"),
        (["a", None, "a", None], "at index 1: y has an empty or missing label"),
        (["a", "a", "a", np.nan], "at index 3: y has an empty or missing label"),
        (pd.array([True, False, None, True]), "at index 2: y has an empty or missing label"),
        (["a", 1, "a", 1], "cannot be sorted"),
        ([1, 1, np.inf, 1], "at index 2: y has infinity"),
    ],
)
def test_labels_that_are_refused(y, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        forest().fit(np.eye(4), y)


def test_groups_of_any_type(numbers):
    ids = np.arange(600) // 3
    kinds = [ids, 50 - ids, ids * 2**32, ids / 8, pd.Series(ids).map("p{}".format), ids.tolist()]
    models = [forest().fit(*numbers, groups=groups) for groups in kinds]
    assert models[0].summary_.groups == 200
    for model in models[1:]:
        assert_array_equal(model.oob_scores_, models[0].oob_scores_)
    with pytest.raises(ValueError, match="at index 3: groups has no value"):
        forest().fit(*numbers, groups=np.where(ids == 1, np.nan, ids))


def test_weights(numbers):
    weights = np.arange(600) % 3
    model = forest().fit(*numbers, sample_weight=weights)
    assert_array_equal(np.isnan(model.oob_scores_), weights == 0)
    with pytest.raises(ValueError, match="sample_weight must be finite and at least 0"):
        forest().fit(*numbers, sample_weight=-weights)


def test_labels_stay_apart_where_floats_would_not(numbers):
    X, y = numbers
    labels = np.array([Decimal(2**53), Decimal(2**53 + 1)])[y]
    model = rocwood.RocForestClassifier(20, random_state=0).fit(X, labels)
    plain = rocwood.RocForestClassifier(20, random_state=0).fit(X, y)
    assert (model.predict(X) == labels[y.argmax()]).tolist() == plain.predict(X).tolist()
    assert model.evaluate(X, labels).auc == plain.evaluate(X, y).auc
