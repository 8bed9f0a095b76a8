"""The share of a fit's work, out-of-bag figures included, that only one thread can do.

With many more threads than its two cores, a fit leaves a core idle only while it has one task.
"""

import argparse
import os
import time
from pathlib import Path

import results
import workloads
from forests import fit_rocwood

THREADS = 32


def serial_share(work: workloads.Workload) -> float:
    start, busy_before = time.perf_counter(), time.process_time()
    fit_rocwood(work, THREADS, oob_score=True)
    seconds, busy = time.perf_counter() - start, time.process_time() - busy_before
    return (2 * seconds - busy) / busy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["census_kdd", "dense", "rare"])
    parser.add_argument("--data", type=Path, default=os.environ.get("ROCWOOD_DATA") or ".")
    parser.add_argument("--trees", type=int, help="in place of each workload's own number")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        parser.error("this needs two cores")
    os.sched_setaffinity(0, cores[:2])

    lines = []
    for name in options.workloads:
        work = workloads.load(name, options.data, options.trees)
        # Whatever else runs on the machine can only add to it.
        share = min(serial_share(work) for _ in range(options.rounds))
        lines.append([name, f"{share:.1%}", f"{1 / (share + (1 - share) / THREADS):.0f}"])
    print(results.table(["Workload", "Serial share", f"Best gain from {THREADS} cores"], lines))


if __name__ == "__main__":
    main()
