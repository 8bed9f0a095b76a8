"""The tables that forests are timed on: float32, with categories as integer codes."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

Matrix = NDArray[np.float32]
Labels = NDArray[np.uint8]

# File, label column, positive class and trees.
PUBLIC = {
    "spectf": ("spectf.csv", "diagnosis", "1", 500),
    "gravier": ("gravier.csv.gz", "class", "poor", 500),
    "adult": ("adult.csv.gz", "income", ">50K", 100),
    "census_kdd": ("census_kdd.csv.gz", "class", "50000+.", 100),
    "skin": ("skin.csv.gz", "class", "1", 100),
}
# Training rows, features and the share of positives.
GENERATED = {
    "small": (5_000, 40, 0.35),
    "binary": (3_000, 200, 0.4),
    "dense": (200_000, 50, 0.05),
    "wide": (20_000, 1000, 0.3),
    "rare": (1_000_000, 30, 0.005),
}
NAMES = [*PUBLIC, *GENERATED]


@dataclass(frozen=True)
class Workload:
    name: str
    train: Matrix
    labels: Labels
    test: Matrix
    test_labels: Labels
    trees: int
    seed: int = 0

    @property
    def max_features(self) -> int:
        return int(np.sqrt(self.train.shape[1]))

    @property
    def class_sample(self) -> int | None:
        """Rows per tree from each class, or None for the bootstrap."""
        return round(0.632 * int(self.labels.sum())) if self.name == "rare" else None

    def split_again(self, seed: int) -> "Workload":
        """The same rows and sizes, with each class in the same share on both sides."""
        table = np.concatenate([self.train, self.test])
        labels = np.concatenate([self.labels, self.test_labels])
        train, test, train_labels, test_labels = train_test_split(
            table, labels, test_size=len(self.test), stratify=labels, random_state=seed
        )
        return replace(
            self, train=train, labels=train_labels, test=test, test_labels=test_labels, seed=seed
        )


def generate(rows: int, features: int, share: float) -> tuple[Matrix, Labels]:
    """Gaussian features. Ten of them, one product and noise decide the label."""
    random = np.random.default_rng(0)
    table = random.standard_normal((rows, features), dtype=np.float32)
    risk = table[:, :10] @ np.linspace(1, 0.2, 10) + table[:, 0] * table[:, 1]
    risk += random.standard_normal(rows)
    return table, (risk > np.quantile(risk, 1 - share)).astype(np.uint8)


def read(path: Path, label: str, positive: str) -> tuple[Matrix, Labels]:
    frame = pd.read_csv(path, dtype={label: str}, keep_default_na=False)
    frame = frame.sample(frac=1, random_state=0)
    labels = (frame.pop(label) == positive).to_numpy(np.uint8)
    for column in frame.select_dtypes(exclude="number"):
        frame[column] = frame[column].astype("category").cat.codes
    return np.ascontiguousarray(frame.to_numpy(np.float32)), labels


def load(name: str, folder: Path, trees: int | None) -> Workload:
    """Four fifths of the rows train, and the rest test."""
    if name in PUBLIC:
        file, label, positive, usual_trees = PUBLIC[name]
        table, labels = read(folder / file, label, positive)
    else:
        rows, features, share = GENERATED[name]
        (table, labels), usual_trees = generate(rows * 5 // 4, features, share), 100
        if name == "binary":  # from 10% to 50% of a feature's values are 1
            table = (table > np.resize([0, 0.3, 0.7, 1.3], features)).astype(np.float32)
    cut = round(0.8 * len(table))
    return Workload(
        name, table[:cut], labels[:cut], table[cut:], labels[cut:], trees or usual_trees
    )
