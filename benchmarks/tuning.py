"""Compares `tune` with other libraries by repeated stratified cross-validation, on the same folds.

    python benchmarks/tuning.py DATA_FOLDER [--repeats N] [--cache FOLDER] [--sets NAME ...]

`make bench-tuning` installs the peers and runs it. docs/tuning.md has the results.
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from xgboost import XGBClassifier

import rocwood

# The file, the label, the positive class, and the columns that are identifiers.
SETS = {
    "mammography": ("mammography.csv", "class", "1", []),
    "oil_spill": ("oil_spill.csv", "class", "1", []),
    "sick": ("sick.csv", "Class", "sick", []),
    "ozone": ("ozone.csv", "class", "1", ["date"]),
    "german": ("german.csv", "class", "bad", []),
    "spambase": ("spambase.csv", "class", "1", []),
    "bank": ("bank.csv.gz", "y", "yes", []),
    "adult": ("adult.csv.gz", "income", ">50K", []),
}
FOLDS = 3
WIDTH = 0.05
ENDS = ("low FAR", "low miss")


def read(folder: Path, name: str) -> tuple[pd.DataFrame, np.ndarray]:
    file, label, positive, identifiers = SETS[name]
    table = pd.read_csv(folder / file, dtype={label: str}).drop(columns=identifiers)
    y = (table.pop(label) == positive).to_numpy(int)
    text = table.columns.difference(table.select_dtypes("number").columns)
    return table.astype(dict.fromkeys(text, "category")), y


def as_codes(table: pd.DataFrame) -> np.ndarray:
    """Categories as integer codes. Missing values stay missing."""
    columns = [
        column.cat.codes.where(column.notna()) if column.dtype == "category" else column
        for _, column in table.items()
    ]
    return np.column_stack(columns).astype(float)


def end_area(y: np.ndarray, scores: np.ndarray, end: str) -> float:
    """Mean DET over FAR in [0, WIDTH], or its mirror. It undoes scikit-learn's rescaling."""
    if end == "low miss":
        y, scores = 1 - y, -scores
    chance = WIDTH / 2
    return float(chance + (2 * roc_auc_score(y, scores, max_fpr=WIDTH) - 1) * (1 - chance))


def fitting(estimator: type, **parameters: object) -> Callable:
    return lambda X, y, seed, _: estimator(random_state=seed, n_jobs=1, **parameters).fit(X, y)


def tuned(X: pd.DataFrame, y: np.ndarray, seed: int, end: str) -> object:
    # The fewest positives in a training fold are 27, which can promise 5% only at this confidence.
    limit = {"max_far" if end == "low FAR" else "max_miss": WIDTH}
    return rocwood.tune(X, y, **limit, confidence=0.7, random_state=seed, n_jobs=1)


# How to fit each method, and whether it takes categories as they are.
METHODS = {
    "scikit-learn, 300 trees": (fitting(RandomForestClassifier, n_estimators=300), False),
    "imbalanced-learn, 300 trees": (
        fitting(BalancedRandomForestClassifier, n_estimators=300),
        False,
    ),
    "LightGBM": (fitting(LGBMClassifier, verbose=-1), False),
    "XGBoost": (fitting(XGBClassifier), False),
    "rocwood forest": (fitting(rocwood.RocForestClassifier), True),
    "rocwood boost": (fitting(rocwood.RocBoostClassifier), True),
    "rocwood tune": (tuned, True),
}


def run_fold(method: str, table: pd.DataFrame, y: np.ndarray, repeat: int, fold: int) -> dict:
    """Each end's area on the test rows, and the processor seconds of the slowest fit."""
    fit, takes_categories = METHODS[method]
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=repeat).split(table, y)
    train, test = list(folds)[fold]
    X = table.iloc if takes_categories else as_codes(table)
    result, model = {"seconds": 0.0}, None
    for end in ENDS:
        if model is None or fit is tuned:
            start = time.process_time()
            model = fit(X[train], y[train], repeat * FOLDS + fold, end)
            result["seconds"] = max(result["seconds"], time.process_time() - start)
        result[end] = end_area(y[test], model.predict_proba(X[test])[:, 1], end)
    return result


def cached(cache: Path | None, key: str, compute: Callable, *arguments: object) -> dict:
    if cache is None:
        return compute(*arguments)
    path = cache / f"{key}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(compute(*arguments)))
    return json.loads(path.read_text())


def print_table(results: pd.DataFrame, figure: str, digits: int) -> None:
    means = results.pivot_table(figure, "set", "method", sort=False)
    means.loc["mean"] = means.mean()
    print(f"\n| {figure} | {' | '.join(means.columns)} |\n|---|{'--:|' * means.shape[1]}")
    for name, row in means.iterrows():
        print(f"| {name} | {' | '.join(f'{value:.{digits}f}' for value in row)} |")


def print_leads(results: pd.DataFrame, method: str) -> None:
    """The method's lead over each other one on the mean of the sets, and its range over repeats."""
    print(f"\n| Lead of {method} | {' | '.join(ENDS)} |\n|---|--:|--:|")
    means = results.groupby(["method", "repeat"], sort=False)[list(ENDS)].mean()
    for other in means.index.unique("method").drop(method):
        leads = means.loc[method] - means.loc[other]
        cells = [f"{v.mean():+.3f} ({v.min():+.3f} to {v.max():+.3f})" for _, v in leads.items()]
        print(f"| {other} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="keep each fold's result here, and reuse it")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    given = parser.parse_args()
    warnings.simplefilter("ignore")

    rows = []
    for name in given.sets:
        table, y = read(given.data, name)
        for method in given.methods:
            for repeat, fold in np.ndindex(given.repeats, FOLDS):
                key = f"{name} {method} {repeat} {fold}"
                result = cached(given.cache, key, run_fold, method, table, y, repeat, fold)
                rows.append({"set": name, "method": method, "repeat": repeat, **result})
    for figure, digits in ((ENDS[0], 3), (ENDS[1], 3), ("seconds", 1)):
        print_table(pd.DataFrame(rows), figure, digits)
    print_leads(pd.DataFrame(rows), given.methods[-1])


if __name__ == "__main__":
    main()
