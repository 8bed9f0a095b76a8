"""Time explain() beside shap and XGBoost on one thread, and measure the command's memory."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import results
import shap
import workloads
import xgboost
from sklearn.ensemble import RandomForestClassifier

from rocwood import RocBoostClassifier, RocForestClassifier, RocwoodWarning

NAMES = ["spectf", "adult", "skin", "dense", "wide"]
ROUNDS = 3
MOST_TRAINING_ROWS = 40_000
FOREST_TREES, BOOSTER_TREES = 20, 100
ROWS = 2000  # for all but shap, which takes as long for each row, and so gets a few
SHAP_ROWS = 20

# A process's peak starts from its parent's, so a small parent starts the program.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""

# The leaves of its model, and a call that explains some rows and says how many.
Entrant = tuple[float, Callable[[], int]]


def ours(model: Any, work: workloads.Workload) -> Entrant:
    summary = model.fit(*training_rows(work)).summary_
    facts = summary.forest or summary.boost
    return facts.trees * facts.mean_leaves, lambda: len(model.explain(work.test[:ROWS]))


def training_rows(work: workloads.Workload) -> tuple[workloads.Matrix, workloads.Labels]:
    return work.train[:MOST_TRAINING_ROWS], work.labels[:MOST_TRAINING_ROWS]


def forests(work: workloads.Workload) -> tuple[Entrant, Entrant]:
    both = {"n_estimators": FOREST_TREES, "n_jobs": 1, "random_state": 0}
    peer = RandomForestClassifier(**both).fit(*training_rows(work))
    explainer = shap.TreeExplainer(peer)
    return ours(RocForestClassifier(oob_score=False, **both), work), (
        sum(tree.get_n_leaves() for tree in peer.estimators_),
        lambda: len(explainer.shap_values(work.test[:SHAP_ROWS], check_additivity=False)),
    )


def boosters(work: workloads.Workload, leaves: int, depth: int | None) -> tuple[Entrant, Entrant]:
    both = {"n_estimators": BOOSTER_TREES, "learning_rate": 0.1, "n_jobs": 1, "random_state": 0}
    peer = xgboost.XGBClassifier(
        grow_policy="lossguide", max_leaves=leaves, max_depth=depth or 0, **both
    ).fit(*training_rows(work))
    booster = peer.get_booster()
    rows = xgboost.DMatrix(work.test[:ROWS], nthread=1)
    alone = {"n_members": 1, "oob_score": False, "n_iter_no_change": None, "max_derived": 0}
    alone |= {"max_features": None, "subsample": 1.0, "l2_regularization": 1}
    model = RocBoostClassifier(max_leaf_nodes=leaves, max_depth=depth, **alone, **both)
    return ours(model, work), (
        sum(tree.count("leaf=") for tree in booster.get_dump()),
        lambda: len(booster.predict(rows, pred_contribs=True)),
    )


def seconds_for_a_row(explain: Callable[[], int]) -> float:
    start, rows = time.process_time(), 0
    while time.process_time() - start < 0.1:
        rows += explain()
    return (time.process_time() - start) / rows


def race(entrants: tuple[Entrant, Entrant]) -> list[str]:
    """The ratio is of the times for one leaf, since the two models are never quite of one size."""
    leaves, calls = zip(*entrants, strict=True)
    turns = [[seconds_for_a_row(call) for call in calls] for _ in range(ROUNDS)]
    own, peers = (statistics.median(each) for each in zip(*turns, strict=True))
    ratio = (peers / leaves[1]) / (own / leaves[0])
    sizes = f"{leaves[0]:,.0f} / {leaves[1]:,.0f}"
    return [sizes, f"{1e6 * own:,.1f} / {1e6 * peers:,.0f}", f"{ratio:.0f}"]


def memory(program: str) -> str:
    table, labels = workloads.generate(50_000, 10, 0.05)
    text = pd.DataFrame(table).add_prefix("x").to_csv(index=False).partition("\n")
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        model, rows = Path(folder) / "model.rocwood", Path(folder) / "rows.csv"
        RocForestClassifier(10, max_depth=6).fit(table, labels).save(model)
        for copies in (4, 40):
            rows.write_text(text[0] + text[1] + text[2] * copies)
            words = [sys.executable, "-c", PEAK, program, "explain", model, rows, "--threads", "1"]
            peak = int(subprocess.check_output(words)) / 1024
            peaks.append(f"{peak:.0f} MB for {copies * len(table):,} rows")
    return f"`rocwood explain` peaks at {' and '.join(peaks)}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=NAMES)
    parser.add_argument("--data", type=Path, default=os.environ.get("ROCWOOD_DATA") or ".")
    parser.add_argument("--program", default="build/check/rocwood")
    given = parser.parse_args()
    warnings.simplefilter("ignore", RocwoodWarning)  # that no row is scored
    kinds: dict[str, Callable[[workloads.Workload], tuple[Entrant, Entrant]]] = {
        "Forest, against shap": forests,
        "31 leaves, against XGBoost": lambda work: boosters(work, 31, None),
        "Depth 6, against XGBoost": lambda work: boosters(work, 64, 6),
    }
    rows: dict[str, list[list[str]]] = {kind: [] for kind in kinds}
    for name in given.workloads:
        try:
            work = workloads.load(name, given.data, None)
        except FileNotFoundError as error:
            print(f"Skipped {name}: there is no {error.filename}; see --data.", end="\n\n")
            continue
        for kind, entrants in kinds.items():
            rows[kind].append([kind, name, *race(entrants(work))])
    header = ["Model", "Workload", "Leaves, ours / theirs", "µs a row, ours / theirs", "Ratio"]
    print(results.table(header, [row for each in rows.values() for row in each]), end="\n\n")
    print(memory(given.program))


if __name__ == "__main__":
    main()
