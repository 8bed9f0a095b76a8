"""How often `monitor` passes rows like the training rows, and how often it names a broken column.

Each run trains on fresh rows. The synthetic rows have skewed, discrete, sparse and gappy columns.
Further arguments are CSV files with their label, as FILE:COLUMN, whose rows are shuffled and split.
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import rocwood

TRAINING_ROWS = 3000
FEW_ROWS = 500
MANY_ROWS = 1_000_000


def synthetic(rng, rows):
    base = rng.normal(size=(rows, 3))
    X = pd.DataFrame(
        {
            "amount": np.exp(base[:, 0]),
            "age": np.round(45 + 12 * base[:, 1]),
            "ratio": base[:, 1] + base[:, 2],
            "visits": rng.poisson(2, rows),
            "refund": rng.exponential(50, rows) * (rng.random(rows) < 0.1),
            "distance": np.where(rng.random(rows) < 0.2, np.nan, rng.gamma(2, 10, rows)),
            "shop": pd.Categorical(np.minimum(rng.zipf(1.5, rows), 500)),
        }
    )
    return X, base[:, 0] + base[:, 2] / 2 + rng.normal(size=rows) > 2


def faults(X, first, second):
    """Each broken copy of X, with the columns that an alarm must name."""
    return {
        "Other units": (X.assign(**{first: X[first] * 100}), {first}),
        "Constant": (X.assign(**{first: X[first].median()}), {first}),
        "Missing": (X.assign(**{first: np.nan}), {first}),
        "Swapped": (X.assign(**{first: X[second], second: X[first]}), {first, second}),
    }


def run_once(X, y, new, rng, counts):
    kind = rocwood.RocBoostClassifier if rng.random() < 0.25 else rocwood.RocForestClassifier
    model = kind(n_estimators=50, max_far=0.05, random_state=rng, n_jobs=1).fit(X, y)
    few = new[:FEW_ROWS]
    counts["OK, 500 rows"] += model.monitor(few).status == "ok"
    found = model.monitor(new)
    counts["OK, all rows"] += found.status == "ok"
    varied = [
        each.feature
        for each in found.features
        if pd.api.types.is_numeric_dtype(X[each.feature]) and X[each.feature].nunique() > 2
    ]
    for name, (broken, named) in faults(few, *rng.choice(varied, 2, replace=False)).items():
        alarms = {each.feature for each in model.monitor(broken).features if each.status == "alarm"}
        counts[name] += named <= alarms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="FILE:COLUMN")
    parser.add_argument("--runs", type=int, default=100)
    given = parser.parse_args()
    warnings.simplefilter("ignore", rocwood.RocwoodWarning)
    for index, table in enumerate(given.tables or [None]):
        path, _, label = (table or "synthetic:").rpartition(":")
        rows = pd.read_csv(path) if table else None
        counts = Counter()
        for run in range(given.runs):
            rng = np.random.default_rng(run)
            if rows is None:
                (X, y), new = synthetic(rng, TRAINING_ROWS), synthetic(rng, MANY_ROWS)[0]
            else:
                new = rows.sample(frac=1, random_state=rng)
                cut = min(TRAINING_ROWS, len(new) // 2)
                y, X, new = new.pop(label)[:cut], new[:cut], new[cut:]
            run_once(X, y, new, rng, counts)
        if index == 0:
            print("| Table | All rows |", " | ".join(counts), "|\n|---|" + "--:|" * 7)
        shares = " | ".join(f"{count / given.runs:.0%}" for count in counts.values())
        print(f"| {Path(path).name} | {len(new):,} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
