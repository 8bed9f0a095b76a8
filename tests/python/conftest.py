"""The package under test lies beside the program that ROCWOOD_PROGRAM names."""

import os
import sys

import numpy as np
import pandas as pd
import pytest
from program import PROGRAM

PACKAGE_FOLDER = str(PROGRAM.parent / "python")
sys.path.insert(0, PACKAGE_FOLDER)
os.environ |= {"PYTHONPATH": PACKAGE_FOLDER, "MPLBACKEND": "Agg"}


def pytest_configure(config):
    # Tiny tables draw many remarks. The tests that are about warnings ask for them.
    config.addinivalue_line("filterwarnings", "ignore::rocwood.RocwoodWarning")


@pytest.fixture(scope="session")
def numbers():
    """X and y: 600 rows, a quarter positive, in which the first two of five features matter."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 5)).astype(np.float32).astype(np.float64)
    return X, (X[:, 0] + X[:, 1] + rng.normal(size=600) > 1.2).astype(int)


@pytest.fixture(scope="session")
def mixed():
    """X and y, with a column of every kind and missing cells in most."""
    rng, rows = np.random.default_rng(1), 800
    seconds = rng.integers(0, 10**7, rows)
    X = pd.DataFrame(
        {
            "amount": rng.lognormal(size=rows),
            "count": pd.array(rng.integers(0, 9, rows), "Int64"),
            "country": rng.choice(["de", "fr", "Österreich", "uk", "US"], rows),
            "online": rng.random(rows) < 0.4,
            "known": pd.array(rng.random(rows) < 0.5, "boolean"),
            "shop": rng.choice([3, 10, 25, 2**40], rows),
            "when": pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, "s"),
        }
    )
    risk = np.log(X.amount) + X.country.isin(["fr", "US"]) + X.online + (X.shop == 10)
    risk += seconds / 10**7 + rng.normal(size=rows)
    for name in ("amount", "count", "country", "known", "when"):
        X[name] = X[name].mask(rng.random(rows) < 0.1)
    return X, pd.Series(np.where(risk > 2.5, "yes", "no"), name="fraud")
