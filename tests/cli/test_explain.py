"""explain, and predict --reasons."""

import random

import pytest
from program import ROOT, refused, rows_of, run, write_rows

FIXTURES = ROOT / "tests/fixtures"


def test_each_row_adds_up_on_any_number_of_threads(model, new_payments):
    words = ["explain", model, new_payments, "--keep", "payment_id,amount"]
    text = run(*words, "--threads", "1").stdout
    assert run(*words, "--threads", "3").stdout == text
    rows = rows_of(text)
    assert list(rows[0])[:5] == ["payment_id", "input_amount", "score", "base_value", "amount"]
    scored = rows_of(run("predict", model, new_payments, "--keep", "payment_id").stdout)
    for row, wanted in zip(rows, scored, strict=True):
        assert (row["payment_id"], row["score"]) == (wanted["payment_id"], wanted["score"])
        total = sum(map(float, list(row.values())[3:]))
        assert total == pytest.approx(float(row["score"]), abs=1e-12)


def test_names_clash_with_nothing_and_reasons_stay_text(tmp_path):
    draw = random.Random(0).random
    rows = [
        {"=cmd()": ["-x,y", 'say "no"'][row % 2], "score": draw(), "same": 1, "y": row % 2}
        | {"reason_1": row}
        for row in range(5000)  # more than one slice
    ]
    table, model = write_rows(tmp_path / "odd.csv", rows), tmp_path / "odd.rocwood"
    for row in rows[::10]:
        row["y"] = 1 - row["y"]
    noisy = write_rows(tmp_path / "noisy.csv", rows[:300])
    run("train", noisy, "--label", "y", "--ignore", "reason_1", "--trees", "20", "-o", model)

    explained = rows_of(run("explain", model, table).stdout)
    assert list(explained[0]) == ["score", "base_value", "'=cmd()", "feature_score", "same"]
    assert {row["same"] for row in explained} == {"0"}

    found = rows_of(run("predict", model, table, "--reasons", "3", "--keep", "reason_1").stdout)
    assert [row["input_reason_1"] for row in found] == [str(row) for row in range(5000)]
    value = float(explained[-1]["'=cmd()"])
    assert found[-1]["reason_1"] == f'\'=cmd() = say "no" ({value:+.3f})'
    assert {row["reason_3"] for row in found} == {""}


@pytest.mark.parametrize("words", [["explain"], ["predict", "--reasons", "1"]])
def test_a_model_of_format_1_asks_for_a_background(words):
    files = [FIXTURES / "format-1.rocwood", FIXTURES / "format-1.csv"]
    assert "give --background" in refused(*words, *files, code=1)
    assert len(rows_of(run(*words, *files, "--background", files[1]).stdout)) == 40


def test_flags_that_cannot_be_met_are_refused(model, new_payments, tmp_path):
    predict = ["predict", model, new_payments]
    for count in ("0", "-1", "1.5", "1001"):
        assert "from 1 to 1000" in refused(*predict, "--reasons", count, code=2)
    assert "add --reasons" in refused(*predict, "--background", new_payments, code=2)
    empty = tmp_path / "empty.csv"
    empty.write_text(new_payments.read_text().partition("\n")[0] + "\n")
    assert "no rows" in refused("explain", model, new_payments, "--background", empty, code=1)
