"""Time rocwood's CSV reader beside pyarrow's, at equal threads. Needs numpy and pyarrow.

    cmake --preset release && cmake --build --preset release --target time_reading
    python benchmarks/read_csv.py

Each reading runs in a new process, from the page cache, and the two readers take turns.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

PYARROW_READER = """
import sys, time, pyarrow, pyarrow.csv
threads = int(sys.argv[2])
pyarrow.set_cpu_count(threads)
options = pyarrow.csv.ReadOptions(use_threads=threads > 1)
start = time.perf_counter()
table = pyarrow.csv.read_csv(sys.argv[1], options)
print(table.num_rows, time.perf_counter() - start)
"""
WORDS = np.array([f"{stem}-{i}" for i in range(8) for stem in ("north", "self-employed", "ok")])
MakeColumn = Callable[[np.random.Generator, int, int], Any]


def mixed(random: np.random.Generator, rows: int, column: int) -> Any:
    if column % 2:
        return random.choice(WORDS, rows)
    return pa.array(random.normal(50, 20, rows).round(2), mask=random.random(rows) < 0.05)


# Per table: rows, columns, how a column is made, and whether its text is quoted.
TABLES: dict[str, tuple[int, int, MakeColumn, bool]] = {
    "decimals": (500_000, 30, lambda random, rows, _: random.normal(size=rows).round(5), False),
    "doubles": (250_000, 30, lambda random, rows, _: random.normal(size=rows), False),
    "integers": (1_000_000, 30, lambda random, rows, _: random.integers(0, 1000, rows), False),
    "mixed": (500_000, 30, mixed, False),
    "quoted": (500_000, 30, mixed, True),
    "wide": (15_000, 1000, lambda random, rows, _: random.normal(size=rows).round(5), False),
}


def write_table(name: str, path: Path) -> int:
    rows, columns, make, quoted = TABLES[name]
    random = np.random.default_rng(0)
    cells = {f"x{j}": make(random, rows, j) for j in range(columns)}
    table = pa.table(cells | {"y": random.integers(0, 2, rows)})
    options = pyarrow.csv.WriteOptions(quoting_style="needed" if quoted else "none")
    pyarrow.csv.write_csv(table, path, options)
    return rows


def seconds(reader: list[str], path: Path, threads: int, rows: int) -> float:
    output = subprocess.check_output([*reader, str(path), str(threads)], text=True).split()
    if int(output[0]) != rows:
        raise SystemExit(f"{reader[0]} read {output[0]} rows of {rows}")
    return float(output[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", default="build/release/benchmarks/time_reading")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    readers = ([args.program], [sys.executable, "-c", PYARROW_READER])

    print(f"pyarrow {pa.__version__}; median seconds of {args.repeats} runs")
    print("| Table | MB | Threads | rocwood | pyarrow | Speed ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name in args.tables:
            rows = write_table(name, path)
            for threads in args.threads:
                runs = [
                    [seconds(reader, path, threads, rows) for reader in readers]
                    for _ in range(args.repeats)
                ]
                ours, theirs = (statistics.median(times) for times in zip(*runs, strict=True))
                print(
                    f"| {name} | {path.stat().st_size / 1e6:.0f} | {threads} "
                    f"| {ours:.3f} | {theirs:.3f} | {theirs / ours:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
