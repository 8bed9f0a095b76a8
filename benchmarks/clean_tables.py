"""How often the warnings about copies, interpolation and order fire on shuffled public tables.

    python benchmarks/clean_tables.py DATA_FOLDER

Each table is tried whole, and as random samples of 500, 3,000 and 20,000 rows.
docs/reference/statistics.md has the results.
"""

import argparse
import warnings
from collections import Counter
from pathlib import Path

import pandas as pd

import rocwood

# The file, and its label. Those of suite/ are added, with the label y.
SETS = {
    "abalone19.csv": "class",
    "adult.csv.gz": "income",
    "arrhythmia.csv": "class",
    "bank.csv.gz": "y",
    "census_kdd.csv.gz": "class",
    "german.csv": "class",
    "gravier.csv.gz": "class",
    "ionosphere.csv": "class",
    "mammography.csv": "class",
    "oil_spill.csv": "class",
    "ozone.csv": "class",
    "sick.csv": "Class",
    "skin.csv.gz": "class",
    "spambase.csv": "class",
    "spectf.csv": "diagnosis",
    "species/nz02_train.csv.gz": "occ",
    "species/swi06_train.csv.gz": "occ",
}
SIZES = (500, 500, 3000, 20_000, 300_000)
CODES = {"copies_together", "interpolated_rows", "ordered_rows", "dated_rows"}


def warnings_on(table: pd.DataFrame, label: str, rows: int, seed: int) -> list[str]:
    X = table.sample(min(rows, len(table)), random_state=seed)
    y = X.pop(label)
    model = rocwood.RocForestClassifier(30, random_state=seed).fit(X, y)
    return [notice.code for notice in model.summary_.notices if notice.code in CODES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore", rocwood.RocwoodWarning)
    sets = SETS | {f"suite/{path.name}": "y" for path in sorted(folder.glob("suite/*.csv.gz"))}
    fired: Counter[str] = Counter()
    for file, label in sets.items():
        # A date that is a feature deserves its warning.
        table = pd.read_csv(folder / file, low_memory=False).drop(columns="date", errors="ignore")
        for seed, rows in enumerate(SIZES):
            if codes := warnings_on(table, label, rows, seed):
                fired.update([*codes, "any"])
                print(f"{file}, {min(rows, len(table)):,} rows: {', '.join(codes)}", flush=True)
    runs = len(sets) * len(SIZES)
    print(f"{fired['any']} of {runs} tables ({fired['any'] / runs:.1%}) drew a warning.")


if __name__ == "__main__":
    main()
