"""Time sparse tables beside scikit-learn and LightGBM. docs/sparse.md has results."""

import argparse
import ctypes
import multiprocessing
import statistics
import time
import warnings
from collections import defaultdict
from pathlib import Path

import texts
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from rocwood import RocBoostClassifier, RocForestClassifier, RocwoodWarning


def forests(trees):
    both = {"n_estimators": trees, "n_jobs": 1, "random_state": 0}
    return {"rocwood": RocForestClassifier(**both), "scikit-learn": RandomForestClassifier(**both)}


def boosters():
    both = {"n_estimators": 100, "learning_rate": 0.1, "subsample": 1.0, "n_jobs": 1}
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


def megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def processor_seconds(call):
    start = time.process_time()
    result = call()
    return time.process_time() - start, result


def measure(model, table):
    """In a process of its own. The peak is that of the whole process, with Python and the table."""

    def here():
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = megabytes("VmRSS")
        fit, _ = processor_seconds(lambda: model.fit(table.train, table.labels))
        runs = [processor_seconds(lambda: model.predict_proba(table.test)) for _ in range(3)]
        return {
            "fit": fit,
            "score": statistics.median(seconds for seconds, _ in runs),
            "auc": roc_auc_score(table.test_labels, runs[0][1][:, 1]),
            "peak": megabytes("VmHWM"),
            "added": megabytes("VmHWM") - before,
        }

    fork = multiprocessing.get_context("fork")
    receiver, sender = fork.Pipe(duplex=False)
    process = fork.Process(target=lambda: sender.send(here()))
    process.start()
    sender.close()
    figures = receiver.recv()
    process.join()
    return figures


def race(kind, models, table, rounds):
    found = defaultdict(list)
    for _ in range(rounds):
        for name, model in models.items():
            for figure, value in measure(model, table).items():
                found[name, figure].append(value)
    ours, peer = (
        {figure: statistics.median(found[name, figure]) for _, figure in found} for name in models
    )
    cells = [table.name, kind, list(models)[1]]
    cells += [f"{ours['fit']:.2f}", f"{peer['fit'] / ours['fit']:.1f}"]
    cells += [f"{1000 * ours['score']:.0f}", f"{peer['score'] / ours['score']:.1f}"]
    cells += [f"{ours['auc']:.4f} / {peer['auc']:.4f}", f"{ours['peak']:.0f} / {peer['peak']:.0f}"]
    print("|", " | ".join(cells), "|", flush=True)


def growth(trees):
    print(f"\n| Rows | Nonzeros | Fit of {trees} trees, s | Peak, MB | Of which the fit added |")
    print("|--:|--:|--:|--:|--:|")
    for rows in (24_000, 240_000):
        table = texts.zipf(rows)
        found = measure(forests(trees)["rocwood"], table)
        cells = [rows, table.train.nnz, found["fit"], found["peak"], found["added"]]
        print("|", " | ".join(f"{cell:,.0f}" for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reuters", type=Path, help="the folder with Weka's Reuters*.arff")
    parser.add_argument("--parts", nargs="+", default=["reuters", "zipf", "growth"])
    parser.add_argument("--trees", type=int, default=30, help="of a forest on the made-up table")
    given = parser.parse_args()
    warnings.simplefilter("ignore", RocwoodWarning)  # that the lone booster scores no row

    print("| Table | Model | Peer | Fit, s | Ratio | Scoring, ms | Ratio | AUC | Peak, MB |")
    print("|---|---|---|--:|--:|--:|--:|--:|--:|")
    for topic in ("Grain", "Corn") if "reuters" in given.parts else ():
        table = texts.reuters(given.reuters, topic)
        for trees in (100, 500):
            race(f"{trees} trees", forests(trees), table, rounds=3)
        race("A booster", boosters(), table, rounds=3)
    if "zipf" in given.parts:
        table = texts.zipf()
        race(f"{given.trees} trees", forests(given.trees), table, rounds=1)
        race("A booster", boosters(), table, rounds=1)
    if "growth" in given.parts:
        growth(trees=4)


if __name__ == "__main__":
    main()
