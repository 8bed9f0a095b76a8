"""How often a promise about the next period is broken on public tables with dates.

    python benchmarks/dated_rows.py DATA_FOLDER

Each table is thinned evenly to at most 30,000 rows and cut into twentieths. For each of the last
ten, a forest trains on all earlier rows with a 5% limit on FAR. docs/time.md has the results.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import t as student

import rocwood

# The file, the label and the positive class. A table without dates is in order of time.
SETS = {
    "car_fraud": ("timed/car_fraud.csv.gz", "y", "1"),
    "electricity": ("timed/electricity.csv.gz", "y", "1"),
    "hotel_cancel": ("timed/hotel_cancel.csv.gz", "y", "1"),
    "bank": ("bank.csv.gz", "y", "yes"),
}
MOST_ROWS = 30_000
LIMIT = 0.05
RULES = ("out of bag", "simple bound", "--time")


def read(folder: Path, name: str) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    file, label, positive = SETS[name]
    table = pd.read_csv(folder / file, dtype={label: str})
    table["date"] = pd.to_datetime(table["date"]) if "date" in table else table.index
    table = table.sort_values("date", kind="stable")
    table = table.iloc[np.linspace(0, len(table) - 1, min(len(table), MOST_ROWS)).astype(int)]
    return table, (table.pop(label) == positive).to_numpy(int), table.pop("date").to_numpy()


def simple_bound(forest: rocwood.RocForestClassifier, X: pd.DataFrame, y: np.ndarray) -> float:
    """Student's prediction bound on the percentiles of six periods' forward scores."""
    place = np.arange(len(y))
    scores = forest.set_params(n_periods=6).fit(X, y, time=place).oob_scores_
    periods = np.array_split(place[~np.isnan(scores)], 6)
    edges = [np.quantile(scores[rows][y[rows] == 0], 1 - LIMIT) for rows in periods]
    return float(np.mean(edges) + student.ppf(0.95, 5) * np.std(edges, ddof=1) * np.sqrt(1 + 1 / 6))


def measure(X: pd.DataFrame, y: np.ndarray, time: np.ndarray, trees: int) -> np.ndarray:
    """FAR and DET, for each tested period and each rule."""
    found = []
    for twentieth in range(10, 20):
        past = slice(len(y) * twentieth // 20)
        tested = slice(past.stop, len(y) * (twentieth + 1) // 20)
        forest = rocwood.RocForestClassifier(trees, max_far=LIMIT, random_state=0)
        plain = forest.fit(X[past], y[past]).threshold_
        # The trees are the same under every rule.
        scores = forest.predict_score(X[tested])
        timed = forest.fit(X[past], y[past], time=time[past]).threshold_
        thresholds = (plain, simple_bound(forest, X[past], y[past]), timed)
        found.append(
            [[np.mean(scores[y[tested] == label] > t) for label in (0, 1)] for t in thresholds]
        )
    return np.array(found)


def show(name: str, found: np.ndarray) -> None:
    for rule, (far, det) in zip(RULES, found.transpose(1, 2, 0), strict=True):
        print(
            f"| {name} | {rule} | {np.mean(far > LIMIT):.1%} | {far.mean():.1%} | {far.max():.1%} "
            f"| {det.mean():.3f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trees", type=int, default=100)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", rocwood.RocwoodWarning)
    print("| Table | Threshold | Periods over the limit | Mean FAR | Highest FAR | Mean DET |")
    print("|---|---|--:|--:|--:|--:|")
    found = {}
    for name in SETS:
        found[name] = measure(*read(arguments.folder, name), arguments.trees)
        show(name, found[name])
    show("all", np.concatenate(list(found.values())))


if __name__ == "__main__":
    main()
