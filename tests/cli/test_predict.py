"""The columns that predict reads, and the CSV that it writes."""

import os
import resource
import subprocess
import sys

import pytest
from program import PROGRAM, refused, rows_of, run, summary, write_rows


@pytest.fixture
def rows(new_payments):
    return rows_of(new_payments.read_text())[:200]


def test_printed_scores_decide_as_the_model_does(model, new_payments):
    result = run("predict", model, new_payments, "--keep", "payment_id,fraud")
    assert result.stdout.startswith("payment_id,fraud,score,probability,prediction\n")
    assert result.stderr == ""
    scored = rows_of(result.stdout)
    decision = summary("evaluate", model, new_payments)["decision"]
    assert len(scored) == 3000
    for row in scored:
        assert row["prediction"] == ("yes" if float(row["score"]) > decision["threshold"] else "no")
        assert 0 <= float(row["probability"]) <= 1
        assert len(row["score"]) <= len(repr(float(row["score"])))
    missed = [row for row in scored if (row["fraud"], row["prediction"]) == ("yes", "no")]
    assert len(missed) == decision["misses"]


def test_streams_and_files_give_the_same_csv(model, new_payments, tmp_path):
    assert run("predict", model, new_payments, "-o", tmp_path / "out.csv").stdout == ""
    expected = (tmp_path / "out.csv").read_text()
    assert run("predict", model, "-", input=new_payments.read_text()).stdout == expected
    with model.open("rb") as file:
        assert run("predict", "-", new_payments, stdin=file).stdout == expected


def test_columns_are_matched_by_name(model, rows, tmp_path):
    expected = run("predict", model, write_rows(tmp_path / "a.csv", rows)).stdout
    columns = ["extra", *reversed([name for name in rows[0] if name != "fraud"])]
    moved = write_rows(tmp_path / "b.csv", [row | {"extra": "x"} for row in rows], columns)
    assert run("predict", model, moved).stdout == expected


def test_a_missing_column_is_named(model, rows, tmp_path):
    table = write_rows(tmp_path / "a.csv", rows, [name for name in rows[0] if name != "hour"])
    assert "'hour'" in refused("predict", model, table, code=1)
    table = write_rows(tmp_path / "b.csv", rows)
    assert "'ident'" in refused("predict", model, table, "--keep", "ident", code=1)


def test_a_row_scores_alone_as_in_its_batch(model, rows, tmp_path):
    batch = rows_of(run("predict", model, write_rows(tmp_path / "all.csv", rows)).stdout)
    highest = max(range(len(rows)), key=lambda i: float(batch[i]["score"]))
    for i in [0, 1, highest]:
        alone = run("predict", model, write_rows(tmp_path / "one.csv", [rows[i]]))
        assert rows_of(alone.stdout) == [batch[i]]


def test_a_header_alone_gives_a_header(model, rows):
    result = run("predict", model, "-", input=",".join(rows[0]) + "\n")
    assert result.stdout == "score,probability,prediction\n"


def test_surprises_get_scores_and_one_warning(model, rows, tmp_path):
    odd = [row | {"shop": "casino"} for row in rows[:17]] + [
        row | {"hour": ""} for row in rows[:23]
    ]
    result = run("predict", model, write_rows(tmp_path / "a.csv", odd + rows))
    assert all(0 <= float(row["score"]) <= 1 for row in rows_of(result.stdout))
    assert result.stderr.count("\n") == 1
    assert all(part in result.stderr for part in ["warning", "'shop'", "17", "'hour'", "23"])


def test_a_stray_word_is_named_and_spoils_no_file(model, rows, tmp_path):
    rows[150]["amount"] = "twelve"
    output = tmp_path / "out.csv"
    output.write_text("earlier")
    message = refused("predict", model, write_rows(tmp_path / "a.csv", rows), "-o", output, code=1)
    assert all(part in message for part in ["152", "'amount'", "twelve"])
    assert output.read_text() == "earlier"


def test_kept_text_is_no_formula_and_numbers_stay_numbers(model, rows, tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-1e5*A1", '=LEN("a,b")']
    harmless = ["-1.5", "+3", "-1e-9", "-1,5", "-5%", "-", "007", 'say "a"', "a;=b", "a\nb", "é"]
    cells = formulas + harmless
    table = [row | {"=id": cell, "score": 1} for row, cell in zip(rows, cells, strict=False)]
    text = run(
        "predict", model, write_rows(tmp_path / "a.csv", table), "--keep", "=id,score"
    ).stdout
    assert text.startswith("'=id,input_score,score,")
    assert [row["'=id"] for row in rows_of(text)] == ["'" + cell for cell in formulas] + harmless


def test_a_renamed_column_takes_no_other_name(model, rows, tmp_path):
    table = write_rows(tmp_path / "a.csv", [rows[0] | {"score": "a", "input_score": "b"}])
    (row,) = rows_of(run("predict", model, table, "--keep", "score,input_score").stdout)
    assert (row["input_input_score"], row["input_score"]) == ("a", "b")


def test_a_class_label_is_no_formula(tmp_path):
    rows = [{"x,1": i % 2 * 9 + i % 7, "y": ["-1", "=yes"][i % 2]} for i in range(60)]
    table = write_rows(tmp_path / "a.csv", rows)
    run("train", table, "--label", "y", "--positive", "-1", "-o", tmp_path / "m")
    scored = rows_of(run("predict", tmp_path / "m", table, "--keep", r"x\,1").stdout)
    assert [(row["x,1"], row["prediction"]) for row in scored[:2]] == [("0", "-1"), ("10", "'=yes")]


def test_a_decimal_comma_locale_changes_nothing(train, model, new_payments, tmp_path):
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True
    )
    german = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    for words in [
        [*train, "--max-far", "0.02"],
        [*train, "--json"],
        ["predict", model, new_payments],
    ]:
        assert run(*words, env=german).stdout == run(*words).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on memory")
def test_a_stream_larger_than_memory_is_scored(model, rows, tmp_path):
    limit = 128 << 20
    padded = [row | {"remark": "x" * 200} for row in rows]
    header, body = write_rows(tmp_path / "a.csv", padded).read_bytes().split(b"\n", 1)
    repeats = 2 * limit // len(body)
    with subprocess.Popen(
        [PROGRAM, "predict", model, "-", "--keep=remark", "--threads=2", "-o", os.devnull],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)),
    ) as process:
        process.stdin.write(header + b"\n")
        for _ in range(repeats):
            process.stdin.write(body)
    assert process.returncode == 0
