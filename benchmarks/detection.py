"""The tables, splits and measures that the benchmarks of detection share."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split

import rocwood

SUITE = (
    "car_fraud", "caravan", "credit_taiwan", "diabetes_readmit", "electricity", "hmeq",
    "hotel_cancel", "jm1", "lending_club", "online_shoppers", "phoneme", "sales_fraud",
    "seismic_bumps", "travel_insurance", "wilt",
)  # fmt: skip

# The file, the label, the positive class, and the columns that are identifiers.
OTHERS = {
    "mammography": ("mammography.csv", "class", "1", []),
    "oil_spill": ("oil_spill.csv", "class", "1", []),
    "sick": ("sick.csv", "Class", "sick", []),
    "ozone": ("ozone.csv", "class", "1", ["date"]),
    "german": ("german.csv", "class", "bad", []),
    "spambase": ("spambase.csv", "class", "1", []),
    "bank": ("bank.csv.gz", "y", "yes", []),
    "adult": ("adult.csv.gz", "income", ">50K", []),
}
TABLES = {name: (f"suite/{name}.csv.gz", "y", "1", []) for name in SUITE} | OTHERS

FOLDS = 3
MOST_ROWS_FOR_FOLDS = 12_000
MOST_TRAINING_ROWS = 10_000
MOST_TEST_ROWS = 40_000
WIDTH = 0.05
ENDS = ("low FAR", "low miss")
FIGURES = (*ENDS, "AUC")


class Split(NamedTuple):
    name: str
    seed: int
    X: pd.DataFrame
    y: np.ndarray
    test_X: pd.DataFrame
    test_y: np.ndarray


def read(folder: Path, name: str) -> tuple[pd.DataFrame, np.ndarray]:
    file, label, positive, identifiers = TABLES[name]
    table = pd.read_csv(folder / file, dtype={label: str}, low_memory=False)
    y = (table.pop(label) == positive).to_numpy(int)
    table = table.drop(columns=identifiers)
    text = table.columns.difference(table.select_dtypes("number").columns)
    return table.astype(dict.fromkeys(text, "category")), y


def splits(folder: Path, name: str, repeats: int = 1) -> Iterator[Split]:
    """Stratified folds of a small table, and one stratified split of a large one."""
    table, y = read(folder, name)
    for repeat in range(repeats):
        if len(y) <= MOST_ROWS_FOR_FOLDS:
            parts = list(StratifiedKFold(FOLDS, shuffle=True, random_state=repeat).split(table, y))
        else:
            size = min(MOST_TRAINING_ROWS, len(y) - len(y) // FOLDS)
            sizes = {"train_size": size, "test_size": min(MOST_TEST_ROWS, len(y) - size)}
            parts = [train_test_split(np.arange(len(y)), **sizes, stratify=y, random_state=repeat)]
        for fold, (train, test) in enumerate(parts):
            seed = repeat * FOLDS + fold
            yield Split(name, seed, table.iloc[train], y[train], table.iloc[test], y[test])


def area(y: np.ndarray, scores: np.ndarray, figure: str) -> float:
    """The AUC, mean DET over FAR in [0, WIDTH], or its mirror, without scikit-learn's rescaling."""
    if figure == "AUC":
        return float(roc_auc_score(y, scores))
    if figure == "low miss":
        y, scores = 1 - y, -scores
    chance = WIDTH / 2
    return float(chance + (2 * roc_auc_score(y, scores, max_fpr=WIDTH) - 1) * (1 - chance))


def limit_for(end: str) -> dict[str, float]:
    # The fewest positives in a training fold are 27, which can promise 5% only at this confidence.
    return {"max_far" if end == "low FAR" else "max_miss": WIDTH, "confidence": 0.7}


def build_id() -> str:
    """It changes with the library, so that a cache never answers for another build."""
    return hashlib.sha256(Path(rocwood._core.__file__).read_bytes()).hexdigest()[:12]


def cached(cache: Path, key: str, compute: Callable[..., dict], *arguments: object) -> dict:
    path = cache / f"{key}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(compute(*arguments)))
    return json.loads(path.read_text())


def print_table(title: str, table: pd.DataFrame, form: str) -> None:
    print(f"\n| {title} | {' | '.join(table.columns)} |\n|---|{'--:|' * table.shape[1]}")
    for name, row in table.iterrows():
        print(f"| {name} | {' | '.join(format(value, form) for value in row)} |")
