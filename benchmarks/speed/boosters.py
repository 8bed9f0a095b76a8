"""Time one booster beside its peers at equal settings, in turns. docs/speed.md has results."""

import argparse
import os
import statistics
import sys
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import results
import workloads
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from measure import Figures, accuracy, in_new_process, timed
from xgboost import XGBClassifier

from rocwood import RocBoostClassifier, RocwoodWarning

NAMES = ["adult", "census_kdd", "skin", "small", "binary", "dense", "wide"]
LIBRARIES = ["rocwood", "LightGBM", "XGBoost", "CatBoost"]


def booster(library: str, threads: int, trees: int = 100) -> Any:
    """Of 32 leaves at most, which is the size of CatBoost's trees of depth 5."""
    shared = {"n_estimators": trees, "learning_rate": 0.1}
    if library == "CatBoost":
        quiet = {"verbose": False, "allow_writing_files": False}
        return CatBoostClassifier(depth=5, l2_leaf_reg=1, thread_count=threads, **quiet, **shared)
    shared |= {"subsample": 1.0, "n_jobs": threads}
    if library == "LightGBM":
        return LGBMClassifier(
            num_leaves=32, min_child_samples=20, reg_lambda=1, verbose=-1, **shared
        )
    if library == "XGBoost":
        return XGBClassifier(max_leaves=32, max_depth=0, grow_policy="lossguide", **shared)
    alone = {"n_members": 1, "oob_score": False, "n_iter_no_change": None, "random_state": 0}
    alone |= {"max_features": None, "max_derived": 0}
    return RocBoostClassifier(
        max_leaf_nodes=32, min_samples_leaf=20, l2_regularization=1, **alone, **shared
    )


def measure(library: str, work: workloads.Workload, threads: int) -> Figures:
    # A tiny fit first, so that loading code and starting thread pools are not timed.
    booster(library, threads, 2).fit(work.train[:500], work.labels[:500])
    model = booster(library, threads)
    fit = timed(lambda: model.fit(work.train, work.labels))[0]
    own = {"thread_count": threads} if library == "CatBoost" else {}
    predict, chances = timed(lambda: model.predict_proba(work.test, **own))
    return {"fit": fit, "predict": predict} | accuracy(work, chances[:, 1])


def race(work: workloads.Workload, threads: int, turns: int) -> results.Rounds:
    rounds: results.Rounds = defaultdict(list)
    for turn in range(turns):
        print(f"{work.name}, round {turn + 1}", file=sys.stderr)
        for library in LIBRARIES:
            rounds[library].append(in_new_process(partial(measure, library, work, threads)))
    return rounds


def overview(found: dict[str, results.Rounds]) -> str:
    rows, fits, predictions = [], [], []
    for name, rounds in found.items():
        fit, predict, auc = (
            {who: results.median(rounds, who, figure) or 0.0 for who in LIBRARIES}
            for figure in ("fit", "predict", "auc")
        )
        peer = min(("LightGBM", "XGBoost"), key=fit.__getitem__)
        fits.append(fit[peer] / fit["rocwood"])
        predictions.append(predict["CatBoost"] / predict["rocwood"])
        rows.append(
            [
                name,
                f"{1000 * fit['rocwood']:,.0f}",
                f"{fits[-1]:.1f} {peer}",
                f"{1000 * predict['rocwood']:,.2f}",
                f"{predictions[-1]:.1f}",
                f"{auc['rocwood']:.4f} / {auc[peer]:.4f}",
            ]
        )
    fit_mean, predict_mean = (f"{statistics.geometric_mean(of):.1f}" for of in (fits, predictions))
    rows.append(["Geometric mean", "", fit_mean, "", predict_mean, ""])
    header = [
        "Workload",
        "Fit, ms",
        "Ratio",
        "Predict, ms",
        "Ratio to CatBoost",
        "AUC, ours / peer",
    ]
    return results.table(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=NAMES)
    parser.add_argument("--data", type=Path, default=os.environ.get("ROCWOOD_DATA") or ".")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    warnings.simplefilter("ignore", RocwoodWarning)  # that no row is scored
    found = {}
    for name in given.workloads:
        try:
            found[name] = race(workloads.load(name, given.data, None), given.threads, given.rounds)
        except FileNotFoundError as error:
            print(f"Skipped {name}: there is no {error.filename}; see --data.", end="\n\n")
            continue
        print(results.details(name, found[name]), end="\n\n", flush=True)
    if found:
        print(overview(found))


if __name__ == "__main__":
    main()
