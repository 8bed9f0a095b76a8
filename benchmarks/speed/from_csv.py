"""Time whole jobs with default settings, from a CSV file to a saved model, at two sizes."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import catboost
import lightgbm
import pyarrow as pa
import pyarrow.csv
import results
import workloads
from sklearn.metrics import roc_auc_score

import rocwood

FEATURES = 30
POSITIVE_SHARE = 0.05
TEST_ROWS = 100_000
OURS = {
    "train": ["train"],
    "train --method boost": ["train", "--method", "boost"],
    "tune": ["tune"],
}
# Each reads sys.argv[1] by its quickest way, and writes sys.argv[2].
PEERS = {
    "LightGBM": """
import lightgbm, pyarrow.csv, sys
table = pyarrow.csv.read_csv(sys.argv[1]).to_pandas()
labels = table.pop("y")
lightgbm.LGBMClassifier(verbose=-1).fit(table, labels).booster_.save_model(sys.argv[2])
""",
    "CatBoost": """
import catboost, pyarrow.csv, sys
table = pyarrow.csv.read_csv(sys.argv[1]).to_pandas()
labels = table.pop("y")
model = catboost.CatBoostClassifier(verbose=False, allow_writing_files=False)
model.fit(table, labels).save_model(sys.argv[2])
""",
}
# A job's peak starts from that of the process that starts it, so that one is new and small.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_tables(folder: Path, sizes: list[int]) -> None:
    """The smaller tables are the first rows of the largest, and the test rows follow that."""
    cells, labels = workloads.generate(max(sizes) + TEST_ROWS, FEATURES, POSITIVE_SHARE)
    table = pa.table({f"x{j}": cells[:, j] for j in range(FEATURES)} | {"y": labels})
    for rows in sizes:
        pyarrow.csv.write_csv(table[:rows], folder / f"{rows}.csv")
    pyarrow.csv.write_csv(table[-TEST_ROWS:], folder / "test.csv")


def auc_of(job: str, model: Path, test: Path) -> float:
    table = pyarrow.csv.read_csv(test).to_pandas()
    labels = table.pop("y")
    if job == "LightGBM":
        scores = lightgbm.Booster(model_file=model).predict(table)
    elif job == "CatBoost":
        scores = catboost.CatBoostClassifier().load_model(model).predict_proba(table)[:, 1]
    else:
        scores = rocwood.load(model).predict_score(table)
    return float(roc_auc_score(labels, scores))


def seconds_and_peak(command: list[str]) -> tuple[float, float]:
    printed = subprocess.check_output([sys.executable, "-S", "-c", MEASURE, *command], text=True)
    seconds, peak = map(float, printed.split())
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/check/rocwood")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--jobs", nargs="+", choices=[*OURS, *PEERS], default=[*OURS, *PEERS])
    parser.add_argument("--flags", default="", help="more for rocwood, as one argument")
    given = parser.parse_args()

    lines = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = folder / "model"
        write_tables(folder, given.rows)
        for job in given.jobs:
            before = None
            for rows in given.rows:
                table = str(folder / f"{rows}.csv")
                if job in PEERS:
                    command = [sys.executable, "-c", PEERS[job], table, str(model)]
                else:
                    command = [given.program, *OURS[job], table, *given.flags.split()]
                    command += ["--label", "y", "--max-far", "0.01", "-o", str(model)]
                seconds, peak = now = seconds_and_peak(command)
                auc = auc_of(job, model, folder / "test.csv")
                grew = (
                    [f"{a / b:.1f}" for a, b in zip(now, before, strict=True)]
                    if before
                    else ["", ""]
                )
                sizes = [f"{size / 1e6:,.1f}" for size in (peak, model.stat().st_size)]
                lines.append([job, f"{rows:,}", f"{seconds:,.1f}", *sizes, f"{auc:.4f}", *grew])
                print(*lines[-1], file=sys.stderr)
                before = now
                model.unlink()
    header = ["Job", "Rows", "Seconds", "Peak, MB", "Model, MB", "AUC", "Time grew", "Memory grew"]
    print(results.table(header, lines))


if __name__ == "__main__":
    main()
