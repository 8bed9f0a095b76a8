"""Binary tables, through the command that pip installs. CSV of the same table is the reference."""

import datetime as dt
import decimal
import gzip
import json
import shutil
import signal
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from program import TIMEOUT, refused, rows_of
from pyarrow import feather, parquet

from rocwood import _core, _formats_arrow, _formats_scores
from rocwood._formats import Formats

COMMAND = [sys.executable, "-m", "rocwood"]
QUICK = ["--label", "y", "--trees", "20"]


@pytest.fixture
def command(capfd, monkeypatch, tmp_path):
    """Runs in this process, which spares each run the import of the libraries."""
    monkeypatch.chdir(tmp_path)

    def run(*words, code=0):
        ended = _core.run_program([str(word).encode() for word in words], Formats())
        out, err = capfd.readouterr()
        assert ended == code, err
        if code != 0:
            assert err.startswith("rocwood: error: ")
            assert err.count("\n") == 1
        return err if code else out

    return run


@pytest.fixture(scope="module")
def table():
    rng, rows = np.random.default_rng(0), 400
    cities = ["'s-Hertogenbosch", "Forli'", 'a "b", c', "Köln", "# 1", "Total"]
    frame = pd.DataFrame(
        {
            "city": [*rng.choice(cities, rows - 1), "Total"],
            "amount": rng.lognormal(size=rows).round(3),
            "visits": rng.integers(0, 9, rows),
            "day": [dt.date(2024, 1, 1) + dt.timedelta(int(n)) for n in rng.integers(0, 99, rows)],
        }
    )
    risk = np.log(frame.amount) + (frame.city == "Köln") + rng.normal(size=rows)
    frame.loc[::7, "amount"] = np.nan
    return frame.assign(y=np.where(risk > 1, "yes", "no"))


def write_stream(frame, path):
    cells = pa.table(frame)
    with pa.ipc.new_stream(path, cells.schema) as stream:
        stream.write_table(cells, max_chunksize=150)


def write_sas(frame, path):
    """No Python library writes this format, and the program that does loses the type of a date."""
    if not shutil.which("readstat"):
        pytest.skip("readstat is not installed")
    pyreadstat.write_dta(frame.astype({"day": str}), "sas.dta")
    subprocess.run(["readstat", "sas.dta", "sas.sas7bdat"], check=True, capture_output=True)
    shutil.move("sas.sas7bdat", path)


def write_book(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)


def rows_with_header(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


WRITERS = {
    "parquet": lambda frame, path: frame.to_parquet(path, row_group_size=150),
    "feather": lambda frame, path: feather.write_feather(frame, path, chunksize=150),
    "stream": write_stream,
    "polars": lambda frame, path: (
        pl.DataFrame(frame).cast({"city": pl.Categorical}).write_ipc(path)
    ),
    "xlsx": lambda frame, path: write_book(path, data=rows_with_header(frame)),
    "dta": pyreadstat.write_dta,
    "old dta": lambda frame, path: frame.astype({"day": "M8[s]"}).to_stata(
        path, write_index=False, version=114, convert_dates={"day": "td"}
    ),
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "xport": pyreadstat.write_xport,
    "sas7bdat": write_sas,
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_table_gives_what_its_csv_gives(command, table, tmp_path, kind):
    table.to_csv("text", index=False)
    WRITERS[kind](table, "binary")
    for name in ("text", "binary"):
        command("train", name, *QUICK, "-o", f"{name}.rocwood")
    assert (tmp_path / "binary.rocwood").read_bytes() == (tmp_path / "text.rocwood").read_bytes()
    for words in (["predict", "--keep", "city,visits,day"], ["evaluate", "--json"]):
        assert command(*words, "text.rocwood", "binary") == command(*words, "text.rocwood", "text")
    message = refused("train", "binary", *QUICK, code=1)
    assert "pip install '.[formats]'" in message
    assert {"parquet": "Parquet", "dta": "Stata", "sav": "SPSS", "xport": "SAS"}.get(
        kind, ""
    ) in message


@pytest.fixture
def model(command, table):
    table.to_csv("t.csv", index=False)
    command("train", "t.csv", *QUICK, "-o", "m")
    return "m"


def test_a_pipe_and_gzip_carry_a_binary_table(command, table, model):
    packed = gzip.compress(table.to_parquet())
    scores = subprocess.run(
        [*COMMAND, "predict", model, "-"],
        input=packed,
        capture_output=True,
        timeout=TIMEOUT,
        check=True,
    )
    assert scores.stdout.decode() == command("predict", model, "t.csv")


def test_parquet_scores_are_those_of_the_csv_and_kept_columns_keep_their_types(
    command, table, model, monkeypatch
):
    monkeypatch.setattr(_formats_arrow, "_CELLS_IN_A_PIECE", 1)
    monkeypatch.setattr(_formats_scores, "_BYTES_IN_A_GROUP", 1)
    rows = pd.concat([table] * 30, ignore_index=True)
    moment = dt.datetime(2024, 3, 1, 12, 30, 5, 250)
    kept = {
        "id": pa.array([2**62 + 1, 2**62 + 2, None, -1]),
        "unsigned": pa.array([2**64 - 1, 0, 1, None], pa.uint64()),
        "code": pa.array(["007", "=1+1", ' a\r\n"b" ', "NA"]),
        "share": pa.array([0.1, 1e-30, None, float("inf")], pa.float32()),
        "large": pa.array([1e15 + 1, 1e300, 0.1, None]),
        "price": pa.array(
            [decimal.Decimal(text) for text in ("1.10", "-0.05", "12345678901234567890.12", "0")]
        ),
        "flag": pa.array([True, False, None, True]),
        "at": pa.array([moment, dt.datetime(2024, 3, 1), None, moment]),
        "zoned": pa.array(
            [moment, dt.datetime(2024, 7, 1), None, moment], pa.timestamp("us", "Europe/Paris")
        ),
        "hour": pa.array([moment.time(), dt.time(0), None, dt.time(23, 59)]),
    }
    given = pa.table(rows).replace_schema_metadata()
    for name, cells in kept.items():
        given = given.append_column(name, cells.take(np.arange(len(rows)) % 4))
    parquet.write_table(given, "in.parquet")
    command(
        "predict",
        model,
        "in.parquet",
        "--keep",
        ",".join(kept),
        "-o",
        "out.parquet",
        "--threads",
        2,
    )
    written = parquet.read_table("out.parquet")
    assert parquet.ParquetFile("out.parquet").num_row_groups > 1
    assert written.select(list(kept)).equals(given.select(list(kept)))
    scores = [
        row | {name: float(row[name]) for name in ("score", "probability")}
        for row in rows_of(command("predict", model, "t.csv"))
    ]
    assert written.drop_columns(list(kept)).to_pylist() == scores * 30


def test_parquet_explanations_are_those_of_the_csv_whatever_a_feature_is_called(command, table):
    table.rename(columns={"amount": "prediction", "city": "row"}).to_parquet("t.parquet")
    command("train", "t.parquet", *QUICK, "-o", "m")
    words = ["explain", "m", "t.parquet", "--keep", "visits"]
    command(*words, "-o", "why.parquet")
    written = parquet.read_table("why.parquet")
    assert written.schema.types == [pa.int64()] + [pa.float64()] * 6
    assert written.to_pylist() == [
        {name: float(cell) for name, cell in row.items()} for row in rows_of(command(*words))
    ]


@pytest.mark.parametrize("classes", [[False, True], [0, 1], ["-", "+x"]])
def test_predictions_in_parquet_have_the_type_of_the_label(command, table, classes):
    table = table.assign(y=[classes[int(label == "yes")] for label in table.y])
    table.to_parquet("t.parquet")
    command("train", "t.parquet", *QUICK, "--oob-scores", "oob.parquet", "-o", "m")
    written = pd.read_parquet("oob.parquet")
    assert written.row.tolist() == list(range(1, len(table) + 1))
    assert written.label.equals(table.y)
    assert set(written.prediction.dropna()) == set(classes)
    table[:0].to_parquet("none.parquet")
    command("predict", "m", "none.parquet", "-o", "out.parquet")
    assert pd.read_parquet("out.parquet").shape == (0, 3)


def test_a_named_index_is_a_column_and_an_unnamed_one_is_not(command, table, model):
    table[5::2].rename_axis("id").to_parquet("counted.parquet")
    kept = rows_of(command("predict", model, "counted.parquet", "--keep", "id"))
    assert [int(row["id"]) for row in kept] == list(table.index[5::2])
    table.sample(frac=1, random_state=0).to_parquet("shuffled.parquet")
    assert "__index" not in command("train", "shuffled.parquet", *QUICK, "--json")


def test_a_number_is_not_read_by_the_decimal_mark_of_the_training_file(command, table):
    table.to_csv("german.csv", index=False, sep=";", decimal=",")
    command("train", "german.csv", *QUICK, "-o", "m")
    row = table[:1].assign(amount=0.125)
    pd.concat([row.assign(amount=1.125), row]).to_csv("two.csv", index=False)
    row.assign(amount=1.125).to_parquet("one.parquet")
    assert (
        rows_of(command("predict", "m", "one.parquet"))
        == rows_of(command("predict", "m", "two.csv"))[:1]
    )


def notices(command, *words):
    return {each["code"] for each in json.loads(command(*words, "--json"))["notices"]}


def test_a_sheet_is_chosen_by_name_or_position(command, table, model):
    rows = [[], ["Visits in 2024"], [], *rows_with_header(table)]
    write_book("b.xlsx", hidden=[[1]], empty=[], About=[["a", "b"], [1, 2]], Data=rows)
    assert "sheet 'About'; give --sheet for 'Data'" in command("train", "b.xlsx", *QUICK, code=1)
    for sheet in ("data", 4):
        assert command("predict", model, "b.xlsx", "--sheet", sheet) == command(
            "predict", model, "t.csv"
        )
    assert "'About', 'Data'" in command("train", "b.xlsx", *QUICK, "--sheet", "x", code=1)
    assert "is empty" in command("train", "b.xlsx", *QUICK, "--sheet", "empty", code=1)
    write_book("b.xlsx", Data=rows, empty=[], More=rows)
    assert "other_sheets" in notices(command, "train", "b.xlsx", *QUICK)
    rows[29][1] = "oops"
    write_book("b.xlsx", Data=rows)
    assert "line 30" in command("train", "b.xlsx", *QUICK, code=1)


def test_a_sheet_may_hold_numbers_as_text_with_a_decimal_comma(command, table, model):
    rows = rows_with_header(table)
    for row in rows[1::2]:
        row[1] = row[1] and str(row[1]).replace(".", ",")
    write_book("b.xlsx", Data=rows)
    assert command("predict", model, "b.xlsx", "--decimal", "comma") == command(
        "predict", model, "t.csv"
    )


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_value_labels_stand_for_their_codes(command, table, model, write):
    coded = table.assign(y=(table.y == "yes") + 1, g=np.arange(len(table)) % 4)
    labels = {"y": {1: "no", 2: "yes"}, "g": {0: "low", 1: "other", 2: "other"}}
    write(coded, "t", variable_value_labels=labels)
    assert "value_labels" in notices(command, "train", "t", *QUICK)

    def kept(*words):
        return [row["g"] for row in rows_of(command("predict", model, "t", "--keep", "g", *words))]

    assert kept()[:4] == ["low", "other (1)", "other (2)", "3"]
    assert kept("--no-value-labels")[:4] == ["0", "1", "2", "3"]


def test_an_old_stata_file_may_have_any_encoding(command, table, model):
    town = "Омск".encode("windows-1251").decode("latin-1")
    table.astype({"day": str}).assign(town=town).to_stata("t.dta", write_index=False, version=114)
    scores = command("predict", model, "t.dta", "--keep", "town", "--encoding", "windows-1251")
    assert {row["town"] for row in rows_of(scores)} == {"Омск"}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_that_is_cut_short_is_refused(command, table, model, tmp_path, kind):
    WRITERS[kind](table, "whole")
    whole = (tmp_path / "whole").read_bytes()
    (tmp_path / "out").write_text("earlier")
    for size in (100, len(whole) * 2 // 3 | 1):
        (tmp_path / "cut").write_bytes(whole[:size])
        assert "cut: it is a" in command("predict", model, "cut", "-o", "out", code=1)
    assert (tmp_path / "out").read_text() == "earlier"


def test_what_cannot_apply_is_refused_by_name(command, table, model, tmp_path):
    table.to_parquet("t.parquet")
    for words in (["--sheet", "1"], ["--delimiter", ";"], ["--decimal", "comma"], ["--no-header"]):
        message = command("train", "t.parquet", *QUICK, *words, code=2)
        assert f"{words[0]} does not apply to a Parquet file" in message
    assert "--sheet does not apply" in command("train", "t.csv", *QUICK, "--sheet", 1, code=2)
    with zipfile.ZipFile("t.zip", "w") as archive:
        archive.write("t.csv")
    assert "Unzip it" in command("train", "t.zip", *QUICK, code=1)
    assert "[formats]" in refused("predict", model, "t.csv", "-o", "s.parquet", code=2)
    assert not (tmp_path / "s.parquet").exists()


def test_without_the_libraries_the_command_says_what_to_install(command, table, model, monkeypatch):
    table.to_parquet("t.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for name in ("arrow", "scores"):
        monkeypatch.delitem(sys.modules, f"rocwood._formats_{name}")
    assert "[formats]" in command("predict", model, "t.parquet", code=1)
    assert "[formats]" in command("train", "absent", *QUICK, "--oob-scores", "s.parquet", code=2)


def test_ctrl_c_ends_the_command_by_the_signal_and_leaves_no_file(table, model, tmp_path):
    (folder := tmp_path / "out").mkdir()
    header, body = table.to_csv(index=False).encode().split(b"\n", 1)
    words = [*COMMAND, "predict", model, "-", "-o", folder / "s.parquet", "--threads", "1"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(header + b"\n")
        while not list(folder.iterdir()):
            process.stdin.write(body)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT) == -signal.SIGINT
        assert process.stderr.read() == b""
    assert not list(folder.iterdir())
