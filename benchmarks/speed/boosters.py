"""Time one booster beside LightGBM at equal settings, in turns. docs/speed.md has results."""

import argparse
import os
import statistics
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import results
import workloads
from lightgbm import LGBMClassifier
from measure import accuracy, timed

from rocwood import RocBoostClassifier, RocwoodWarning

NAMES = ["adult", "census_kdd", "skin", "dense", "wide"]
ROUNDS = 3


def boosters(threads: int) -> dict[str, Any]:
    both = {"n_estimators": 100, "learning_rate": 0.1, "subsample": 1.0, "n_jobs": threads}
    alone = {"n_members": 1, "oob_score": False, "n_iter_no_change": None}
    alone |= {"max_features": None, "max_derived": 0}
    return {
        "rocwood": RocBoostClassifier(
            max_leaf_nodes=31, min_samples_leaf=20, l2_regularization=1, **alone, **both
        ),
        "LightGBM": LGBMClassifier(
            num_leaves=31, min_child_samples=20, reg_lambda=1, verbose=-1, **both
        ),
    }


def race(work: workloads.Workload, threads: int) -> list[str]:
    found: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(ROUNDS):
        for name, model in boosters(threads).items():
            found[name, "fit"].append(timed(lambda m=model: m.fit(work.train, work.labels))[0])
            seconds, chances = timed(lambda m=model: m.predict_proba(work.test))
            found[name, "predict"].append(seconds)
            found[name, "auc"].append(accuracy(work, chances[:, 1])["auc"])
    cells = [work.name]
    for figure in ("fit", "predict", "auc"):
        ours, theirs = (statistics.median(found[name, figure]) for name in boosters(threads))
        if figure == "auc":
            cells.append(f"{ours:.4f} / {theirs:.4f}")
        else:
            cells += [f"{1000 * ours:,.1f}", f"{theirs / ours:.2f}"]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=NAMES)
    parser.add_argument("--data", type=Path, default=os.environ.get("ROCWOOD_DATA") or ".")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    given = parser.parse_args()
    warnings.simplefilter("ignore", RocwoodWarning)  # that no row is scored
    rows = []
    for name in given.workloads:
        try:
            rows.append(race(workloads.load(name, given.data, None), given.threads))
        except FileNotFoundError as error:
            print(f"Skipped {name}: there is no {error.filename}; see --data.", end="\n\n")
    header = ["Workload", "Fit, ms", "Ratio", "Predict, ms", "Ratio", "AUC, ours / LightGBM's"]
    print(results.table(header, rows))


if __name__ == "__main__":
    main()
