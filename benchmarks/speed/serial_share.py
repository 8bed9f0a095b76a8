"""What a fit gains from a second core, and the share of its work that only one thread can do.

With many more threads than its two cores, a fit leaves a core idle only while it has one task.
That share includes the out-of-bag figures.
"""

import argparse
import os
import statistics
import time
from pathlib import Path

import results
import workloads
from forests import fit_rocwood

THREADS = 32
LARGE = ["census_kdd", "skin", "dense", "wide", "rare"]


def serial_share(work: workloads.Workload) -> float:
    start, busy_before = time.perf_counter(), time.process_time()
    fit_rocwood(work, THREADS, oob_score=True)
    seconds, busy = time.perf_counter() - start, time.process_time() - busy_before
    return (2 * seconds - busy) / busy


def gain_from_two(work: workloads.Workload) -> float:
    """Both fits run back to back, so that a slow spell of the machine hits both."""
    seconds = []
    for threads in (1, 2):
        start = time.perf_counter()
        fit_rocwood(work, threads)
        seconds.append(time.perf_counter() - start)
    return seconds[0] / seconds[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=LARGE)
    parser.add_argument("--data", type=Path, default=os.environ.get("ROCWOOD_DATA") or ".")
    parser.add_argument("--trees", type=int, help="in place of each workload's own number")
    parser.add_argument("--rounds", type=int, default=9)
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
        two = statistics.median(gain_from_two(work) for _ in range(options.rounds))
        many = 1 / (share + (1 - share) / THREADS)
        lines.append([name, f"{two:.2f}", f"{share:.1%}", f"{many:.0f}"])
    header = ["Workload", "Gain from two cores", "Serial share", f"Best gain from {THREADS} cores"]
    print(results.table(header, lines))


if __name__ == "__main__":
    main()
