"""Writes tests/fixtures/format-2.*: a small model that uses much of the format, and what it gives.

    python3 scripts/write_fixture.py build/release/rocwood

Run it only while that version of the format is unreleased. Afterwards the files are the evidence
that saved models still open.
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MODEL = ROOT / "tests/fixtures/format-2.rocwood"
TRAINING = (
    "--label default --time date --periods 3 --segments region --amounts debt "
    "--max-far 0.1 --max-miss 0.2 --trees 20 --max-depth 2"
)
RULES = ["--max-far 0.2", "--max-miss 0.3 --every-segment", "--max-alerts 0.2", "--cost-miss 4"]


def output(*words: str | Path, given: str | None = None) -> str:
    return subprocess.run(words, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def loans(rows: int, seed: int) -> str:
    script = ROOT / "examples/make_table.py"
    return output(sys.executable, script, "loans", f"--rows={rows}", f"--seed={seed}")


def main(program: str) -> None:
    output(program, "tune", "-", *TRAINING.split(), "-o", MODEL, given=loans(2000, 0))
    rows = loans(40, 1)
    scores = output(program, "predict", MODEL, "-", "--keep", rows.split()[0], given=rows)
    MODEL.with_suffix(".csv").write_text(scores)
    thresholds = {}
    for rule in RULES:
        summary = json.loads(output(program, "threshold", MODEL, *rule.split(), "--json"))
        thresholds[rule] = summary["decision"]["threshold"]
    MODEL.with_suffix(".json").write_text(json.dumps(thresholds, indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
