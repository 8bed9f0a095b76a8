"""How the time and the memory of a fit grow with ten times the rows, beside n log n."""

import argparse
import math
import os
import statistics
import warnings

import results
import workloads
from measure import measure

from rocwood import RocwoodWarning

FEATURES = 30
POSITIVE_SHARE = 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10**4, 10**5, 10**6, 10**7])
    parser.add_argument("--trees", type=int, default=10)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--library", default="rocwood", help="as run.py names it")
    options = parser.parse_args()
    warnings.simplefilter("ignore", RocwoodWarning)

    table, labels = workloads.generate(max(options.rows), FEATURES, POSITIVE_SHARE)
    test = table[:1000], labels[:1000]  # its figures are not shown
    rounds: dict[int, list[dict[str, float]]] = {rows: [] for rows in options.rows}
    for _ in range(options.rounds):
        for rows, found in rounds.items():
            work = workloads.Workload("growth", table[:rows], labels[:rows], *test, options.trees)
            found.append(measure(options.library, work, options.threads)[options.library])

    lines = []
    before = None
    for rows, found in rounds.items():
        seconds, peak = (statistics.median(each[key] for each in found) for key in ("fit", "peak"))
        now = (seconds, peak, rows * math.log(rows))
        factors = [f"{a / b:.1f}" for a, b in zip(now, before, strict=True)] if before else [""] * 3
        lines.append([f"{rows:,}", f"{seconds * 1e3:,.1f}", f"{peak / 1e6:,.1f}", *factors])
        before = now
    header = ["Rows", "Fit, ms", "Peak, MB", "Time grew", "Memory grew", "n log n grew"]
    print(results.table(header, lines))


if __name__ == "__main__":
    main()
