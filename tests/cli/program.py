"""Runs the program as a user would. ROCWOOD_PROGRAM says where it is."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ROCWOOD_PROGRAM", ROOT / "build/release/rocwood")).resolve()
TIMEOUT = 120


def run(*words, code=0, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run([PROGRAM, *map(str, words)], timeout=TIMEOUT, check=False, **options)
    assert result.returncode == code, result.stderr
    return result


def refused(*words, code, **options):
    """The message of a run that fails with one line and no results."""
    result = run(*words, code=code, **options)
    assert not result.stdout
    assert result.stderr.startswith("rocwood: error: ")
    assert result.stderr.count("\n") == 1
    return result.stderr


def summary(*words, **options):
    result = run(*words, "--json", **options)
    assert result.stderr == ""
    return json.loads(result.stdout, parse_constant=pytest.fail)


def keys_in(value):
    if isinstance(value, dict):
        # The names of a notice's arguments, and of options, have pages of their own.
        inner = (value[key] for key in value if key not in ("arguments", "options"))
        return set(value).union(*map(keys_in, inner))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def write_rows(path, rows, columns=None):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns or list(rows[0]), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def make_table(path, table, rows, seed=0):
    script = ROOT / "examples/make_table.py"
    with path.open("w") as file:
        words = [sys.executable, script, table, f"--rows={rows}", f"--seed={seed}"]
        subprocess.run(words, stdout=file, check=True)
    return path


def public_data(name):
    if "ROCWOOD_DATA" not in os.environ:
        pytest.skip("set ROCWOOD_DATA to the folder of public data sets")
    return Path(os.environ["ROCWOOD_DATA"]) / name
