"""Times, segments and sampling weights, as columns of a file."""

import pytest
from program import make_table, refused, rows_of, run, summary, write_rows

LOANS = ("--label", "default", "--trees", "30", "--max-far", "0.1")


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    return make_table(tmp_path_factory.mktemp("loans") / "loans.csv", "loans", 3000)


def test_the_model_remembers_its_columns_and_needs_none_of_them_to_score(loans, tmp_path):
    model = tmp_path / "model"
    trained = summary("train", loans, *LOANS, "--time", "date", "--segments", "region", "-o", model)
    features = [feature["name"] for feature in trained["schema"]["features"]]
    assert "region" in features
    assert "date" not in features
    assert summary("inspect", model)["backtest"] == trained["backtest"]

    found = summary("evaluate", model, loans)
    assert [each["segment"] for each in found["segments"]] == ["coast", "north", "south"]
    assert found["backtest"]["periods"][0]["from"] == "2022-01-01"
    assert sum(period["rows"] for period in found["backtest"]["periods"]) == 3000

    bare = write_rows(tmp_path / "bare.csv", rows_of(loans.read_text()), [*features, "default"])
    assert summary("evaluate", model, bare)["backtest"] is None
    assert run("predict", model, bare).stdout == run("predict", model, loans).stdout


def test_the_text_has_the_condition_and_both_tables(loans):
    text = run(
        "train", loans, *LOANS, "--time", "date", "--periods", "4", "--segments", "region"
    ).stdout
    words = " ".join(text.split())
    assert "in the next period is at most 10%, if the rows change no faster than" in words
    assert "in the last 4 periods" in words
    assert sum(line.startswith("2022-") for line in text.splitlines()) == 4
    assert "'coast'" in text


def test_sampling_weights_are_no_feature_and_evaluate_misses_them(loans, tmp_path):
    sample, model = make_table(tmp_path / "sample.csv", "sample", 2000), tmp_path / "model"
    trained = summary("train", sample, *LOANS, "--sampling-weights", "stands_for", "-o", model)
    rows = rows_of(sample.read_text())
    bad = sum(row["default"] == "yes" for row in rows)
    assert trained["features"] == 5
    assert trained["population_prevalence"] == pytest.approx(
        bad / sum(int(row["stands_for"]) for row in rows)
    )
    assert (
        summary("evaluate", model, sample)["population_prevalence"]
        == trained["population_prevalence"]
    )
    assert "sample_without_weights" in [
        each["code"] for each in summary("evaluate", model, loans)["notices"]
    ]


@pytest.mark.parametrize(
    ("option", "column", "cell"),
    [("--time", "date", ""), ("--time", "date", "soon"), ("--sampling-weights", "debt", "-2")],
)
def test_a_bad_cell_is_named_by_its_line(loans, tmp_path, option, column, cell):
    rows = rows_of(loans.read_text())
    rows[40][column] = cell
    message = refused(
        "train", write_rows(tmp_path / "bad.csv", rows), *LOANS, option, column, code=1
    )
    assert "line 42" in message
    assert f"'{column}'" in message
