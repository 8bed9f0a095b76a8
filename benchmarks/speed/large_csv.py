"""The peak memory of `rocwood train` on a large CSV file. Unknown arguments go to the program."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import workloads

FEATURES = 30
POSITIVE_SHARE = 0.05


def write_table(path: Path, rows: int) -> None:
    table, labels = workloads.generate(rows, FEATURES, POSITIVE_SHARE)
    columns = {f"x{j}": table[:, j] for j in range(FEATURES)}
    pyarrow.csv.write_csv(pa.table(columns | {"y": labels}), path)


def peak_and_summary(command: list[str]) -> tuple[int, Any]:
    process = subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE)
    assert process.stdout is not None
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command[0]} ended with status {process.returncode}")
    return 1024 * usage.ru_maxrss, json.loads(printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", default="build/check/rocwood")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--csv", type=Path, help="keep the table here, and use it if it is there")
    options, flags = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder:
        table = options.csv or Path(folder) / "table.csv"
        if not table.exists():
            # In another process, since the program's peak would start from this one's.
            with ProcessPoolExecutor(1) as process:
                process.submit(write_table, table, options.rows).result()
        model = Path(folder) / "model.rocwood"
        command = [options.program, "train", str(table), "--label", "y", "-o", str(model), *flags]
        start = time.perf_counter()
        peak, summary = peak_and_summary(command)
        print(
            f"File {table.stat().st_size / 1e9:.2f} GB, peak memory {peak / 1e9:.2f} GB, "
            f"{summary['forest']['mean_leaves']:,.0f} leaves a tree, "
            f"model {model.stat().st_size / 1e6:,.0f} MB, {time.perf_counter() - start:.0f} s"
        )


if __name__ == "__main__":
    main()
