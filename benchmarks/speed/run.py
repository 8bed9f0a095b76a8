"""Time rocwood beside other forests, taking turns. docs/speed.md describes the method."""

import argparse
import os
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import results
import workloads
from forests import OURS, PEERS
from measure import measure
from splits import FEWEST_TEST_ROWS, accuracy_over_splits

from rocwood import RocwoodWarning

LIBRARIES = [*OURS, *PEERS, "ranger"]
COMPARED = ("rocwood", "scikit-learn")  # in accuracy
# Those that need a minute or so on two cores.
SLOW = {
    "adult": {"LightGBM"},
    "census_kdd": {"YDF", "LightGBM", "ranger"},
    "dense": {"scikit-learn", "YDF", "LightGBM", "ranger"},
    "wide": {"scikit-learn", "YDF", "LightGBM", "ranger"},
}


def applies(library: str, work: workloads.Workload) -> bool:
    if library == "rocwood, exact":
        return work.name == "dense"
    if library == "rocwood, AVX2":
        return "avx512bw" in Path("/proc/cpuinfo").read_text()
    if library in ("oneDAL", "scikit-learn", "YDF"):
        return work.class_sample is None
    return library != "imbalanced-learn" or work.class_sample is not None


def race(work: workloads.Workload, options: argparse.Namespace) -> results.Rounds:
    held_back = SLOW.get(work.name, set()) - set(options.slow)
    libraries = [
        library
        for library in LIBRARIES
        if applies(library, work) and library not in held_back and library not in options.without
    ]
    rounds: results.Rounds = defaultdict(list)
    for turn in range(options.rounds):
        for library in libraries:
            if sum(figures["fit"] for figures in rounds[library]) > options.seconds:
                continue
            print(f"{work.name}, round {turn + 1}: {library}", file=sys.stderr)
            found = measure(library, work, options.threads, turn == 0, "tl2cgen" in options.slow)
            for name, figures in found.items():
                rounds[name].append(figures)
    return dict(rounds)


def accuracies(
    work: workloads.Workload, rounds: results.Rounds, options: argparse.Namespace
) -> results.Rounds:
    if len(work.test) >= FEWEST_TEST_ROWS:
        return {who: rounds[who][:1] for who in COMPARED}
    print(f"{work.name}: accuracy over {options.splits} splits", file=sys.stderr)
    return {
        who: accuracy_over_splits(who, work, options.splits, options.threads) for who in COMPARED
    }


def main() -> None:
    peers = [*PEERS, "ranger", "tl2cgen"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(workloads.NAMES)}")
    parser.add_argument("--data", type=Path, default=os.environ.get("ROCWOOD_DATA") or ".")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--trees", type=int, help="in place of each workload's own number")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--splits", type=int, default=40, help="for accuracy on small tables")
    parser.add_argument(
        "--seconds", type=float, default=20, help="of fitting, after which a library sits out"
    )
    parser.add_argument(
        "--slow",
        nargs="*",
        choices=peers,
        default=[],
        help="run these, or all, even where they take minutes",
    )
    parser.add_argument("--without", nargs="+", choices=LIBRARIES, default=[])
    options = parser.parse_args()
    if "--slow" in sys.argv and not options.slow:
        options.slow = peers
    if unknown := set(options.workloads) - set(workloads.NAMES):
        parser.error(f"no workload is called {', '.join(unknown)}")

    warnings.simplefilter("ignore", RocwoodWarning)  # about the tiny fits that warm up
    found: dict[str, results.Rounds] = {}
    right: dict[str, results.Rounds] = {}
    for name in options.workloads or workloads.NAMES:
        try:
            work = workloads.load(name, options.data, options.trees)
        except FileNotFoundError as error:
            print(f"Skipped {name}: there is no {error.filename}; see --data.", end="\n\n")
            continue
        found[name] = race(work, options)
        print(results.details(name, found[name]), end="\n\n", flush=True)
        if all(who in found[name] for who in COMPARED):
            right[name] = accuracies(work, found[name], options)
    print(results.overview(found), results.variants(found), results.accuracy_gap(right), sep="\n\n")


if __name__ == "__main__":
    main()
