"""The forms in which rows may come, and what is refused."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from dask import delayed
from forests import forest
from spreading import assert_close, cut, features, figures, file_of, frame_of, spread

from rocwood import RocwoodWarning


def test_rows_may_come_in_any_form(client, numbers):
    X, y = numbers
    expected = file_of(forest().fit(X, y))
    lazy = da.from_array(X, chunks=(250, 2))
    of_unknown_lengths = da.from_array(y, chunks=110)[da.ones(600, dtype=bool, chunks=110)]
    for rows, labels in [
        (X, y),
        (lazy, y),
        (lazy, da.from_array(y, 77)),
        (lazy, of_unknown_lengths),
    ]:
        assert file_of(spread("trees").fit(rows, labels)) == expected


@pytest.mark.parametrize("way", ["trees", "rows"])
def test_a_parquet_folder_is_fitted_and_scored_by_its_path(client, table, tmp_path, way):
    rows = table.drop(columns="customer")
    cut(rows, 100, 100, 600).to_parquet(tmp_path)
    expected = forest(sampling="per-class").fit(features(table), table.fraud, table.weight)
    found = spread(way, sampling="per-class").fit(tmp_path, "fraud", "weight")
    assert_close(figures(found.summary_), figures(expected.summary_))
    scores = found.predict_score(str(tmp_path))
    assert isinstance(scores, dd.Series)
    np.testing.assert_array_equal(scores.compute(), expected.predict_score(table))

    # Dask's optimiser would join the partitions of so narrow a selection, and of y still more.
    frame = dd.read_parquet(tmp_path)
    narrow = spread(way).fit(frame[["amount", "count", "shop"]], frame.fraud)
    assert narrow.summary_.rows == len(table)


@pytest.mark.parametrize("way", ["trees", "rows"])
def test_long_ids_stay_apart_in_parquet_beside_a_null(client, tmp_path, way):
    y = np.arange(400) % 2
    table = pa.table({"shop": [None] + [2**60 + int(i) for i in y[1:]], "y": y})
    for part in range(2):
        pq.write_table(table.slice(200 * part, 200), tmp_path / f"{part}.parquet")
    model = spread(way, categorical_features=["shop"]).fit(tmp_path, "y")
    np.testing.assert_array_equal(model.predict(str(tmp_path)).compute()[1:], y[1:])


def test_a_local_model_scores_partitions_with_dates_as_text(client):
    days = pd.DataFrame({"day": [f"2024-03-{1 + i % 28:02}" for i in range(300)]})
    model = forest().fit(days, days.day > "2024-03-20")
    scores = dd.from_pandas(days, 2).map_partitions(model.predict_score, meta=np.empty(0))
    np.testing.assert_array_equal(scores.compute(), model.predict_score(days))


@pytest.mark.parametrize("way", ["trees", "rows"])
def test_partitions_may_differ_in_types_and_in_the_order_of_columns(client, table, way):
    rows = features(table).assign(y=table.fraud, size=table["count"].astype(float))
    rows.loc[:299, "country"] = None
    first, second, third = (rows[at : at + 300].reset_index(drop=True) for at in (0, 300, 600))
    parts = [
        first.assign(country=pd.Categorical([np.nan] * 300), size=pd.Categorical(first["size"])),
        pd.DataFrame(),
        second.assign(size=pd.Categorical(second["count"], ordered=True)).iloc[:, ::-1],
        third.convert_dtypes(dtype_backend="pyarrow"),
    ]
    expected = forest(sampling="per-class", categorical_features=["size"])
    expected.fit(rows.drop(columns="y"), rows.y)
    found = spread(way, sampling="per-class").fit(frame_of(parts), "y")
    np.testing.assert_array_equal(found.predict_score(rows), expected.predict_score(rows))


@pytest.mark.parametrize("way", ["trees", "rows"])
def test_partitions_with_other_columns_are_refused(client, table, way):
    for odd, name in [(table.drop(columns="amount"), "amount"), (table.assign(more=1), "more")]:
        with pytest.raises(ValueError, match=f"Partition 1 .* differ in the columns '{name}'"):
            spread(way).fit(frame_of([table, odd]), "fraud")
    with pytest.raises(ValueError, match="X has 0 feature"):
        spread(way).fit(cut(table[["fraud"]], 300), "fraud")


def test_a_warning_on_a_worker_reaches_the_client_once(client, table):
    rows = pd.DataFrame({"cents": (table.index % 50).astype(str), "fraud": table.fraud})
    for way in ("auto", "rows"):
        with pytest.warns(RocwoodWarning) as caught:
            spread(way).fit(cut(rows, 300), "fraud")
        assert sum("'cents' holds numbers as text" in str(each.message) for each in caught) == 1


@pytest.mark.parametrize(
    ("parameters", "more", "message"),
    [
        ({}, {"groups": "customer"}, "^groups needs all rows"),
        ({}, {"time": "amount"}, "^time is not supported on Dask"),
        ({}, {"sampling_weight": "weight"}, "^sampling_weight is not supported on Dask"),
        ({}, {"segments": "country"}, "^segments is not supported on Dask"),
        ({"copies": "together"}, {}, "^copies needs all rows"),
        ({"n_periods": 4}, {}, "^n_periods needs all rows"),
        ({"every_segment": True, "max_far": 0.1}, {}, "^every_segment=True needs all"),
        ({"importance": True}, {}, "^importance=True needs all rows"),
        ({"max_alerts": 0.1}, {}, "^max_alerts cannot be set on rows that are spread"),
        ({"min_precision": 0.5}, {}, "^min_precision cannot"),
        ({"max_far": 0.1, "max_miss": 0.1}, {}, "^max_far with max_miss cannot"),
        ({"sampling": "bootstrap"}, {}, "^sampling='bootstrap' needs .* sampling='per-class'"),
        ({"max_bins": None}, {}, "^max_bins for exact splits needs all rows"),
        ({"max_far": 2}, {}, "max_far is 2; give a share above 0"),
        ({"max_far": 1e-4}, {}, "needs 29,956 negative rows"),
        ({"sample_positives": 5000}, {}, "sample_positives asks for 5,000 rows of class 'yes'"),
        ({"pos_label": "maybe"}, {}, "pos_label is 'maybe'"),
        ({}, {"sample_weight": "when"}, "sample_weight"),
        ({}, {"sample_weight": 0}, "every weight is zero"),
        ({}, {"sample_weight": -1}, "In partition [12]: row 1 has the weight -1"),
        ({}, {"sample_weight": np.ones(3)}, "sample_weight has 3 values, but X has 800 rows"),
        ({}, {"y": "label"}, "y names the column 'label', but X has the columns 'amount'"),
        ({}, {"y": 7}, "y must have a value for each row, or name a column"),
        ({}, {"y": np.repeat(["", "a", "b"], [300, 250, 250])}, "partition 1: .*300 rows in all"),
        ({}, {"y": "shop"}, "In partition .: .*y has 4 classes"),
        ({}, {"y": "known"}, "In partition .: .*missing label"),
        ({}, {"y": np.repeat([1, 2, 3], [300, 250, 250])}, "y has 3 classes"),
        ({}, {"y": np.ones(800)}, "only one class"),
    ],
)
def test_what_cannot_work_is_refused_by_name(client, table, parameters, more, message):
    with pytest.raises(ValueError, match=message):
        spread("rows", **parameters).fit(cut(table, 0, 300), **{"y": "fraud", **more})


def test_unusable_tables_are_refused(client, table):
    with pytest.raises(ValueError, match="spread must be"):
        spread("columns").fit(cut(table), "fraud")
    with pytest.raises(ValueError, match="X lies in memory"):
        spread("rows").fit(features(table), table.fraud)
    with pytest.raises(ValueError, match="sample_weight names the column 'weight', but X is"):
        spread("trees").fit(table, table.fraud, "weight")
    with pytest.raises(ValueError, match="no rows in any"):
        spread("rows").fit(cut(table.iloc[:0], 0), "fraud")
    with pytest.raises(ValueError, match="all features are constant"):
        spread("rows").fit(da.ones((800, 2), chunks=300), table.fraud)
    with pytest.raises(ValueError, match=r"Partition . has .00 rows in X but .00 in y"):
        spread("rows").fit(features(cut(table, 300)), cut(table, 400).fraud)
    with pytest.raises(ValueError, match="X must be a Dask DataFrame"):
        spread("rows").fit(cut(table).amount, table.fraud)


def test_rows_that_change_between_passes_are_refused(client, tmp_path):
    def growing():
        with open(tmp_path / "reads", "a") as reads:
            reads.write("x")
            rows = 100 + reads.tell()
        return pd.DataFrame({"a": np.arange(rows) % 7, "y": np.arange(rows) % 2})

    with pytest.raises(ValueError, match="other rows, or another order, when it was read again"):
        spread("rows").fit(dd.from_delayed([delayed(growing)()], growing().iloc[:0]), "y")
