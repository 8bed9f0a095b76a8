"""Compares `tune` with CatBoost and LightGBM, on the same splits and one thread.

    python benchmarks/tuning.py DATA_FOLDER [--repeats N] [--cache FOLDER] [--sets NAME ...]

`make bench-tuning` installs the peers and runs it. docs/tuning.md has the results.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from detection import (
    ENDS,
    FIGURES,
    FOLDS,
    SUITE,
    TABLES,
    Split,
    area,
    build_id,
    cached,
    limit_for,
    print_table,
    splits,
)

import rocwood


class Fitted(NamedTuple):
    score: Callable[[pd.DataFrame], np.ndarray]
    summary: rocwood.Result | None = None


def fitted(model: object) -> Fitted:
    return Fitted(lambda X: model.predict_proba(X)[:, 1], getattr(model, "summary_", None))


def fit_catboost(split: Split) -> Fitted:
    categories = list(split.X.select_dtypes("category").columns)

    def as_text(X: pd.DataFrame) -> pd.DataFrame:
        """CatBoost takes no missing level."""
        return X.assign(**{name: X[name].astype(object).fillna("") for name in categories})

    model = CatBoostClassifier(
        random_seed=split.seed, thread_count=1, verbose=False, allow_writing_files=False
    ).fit(as_text(split.X), split.y, cat_features=categories)
    return Fitted(lambda X: model.predict_proba(as_text(X), thread_count=1)[:, 1])


def fit_searched_lightgbm(split: Split, seconds: float) -> Fitted:
    """A random search for the least cross-validated log loss, which starts fits for so long."""
    random, end = np.random.default_rng(split.seed), time.process_time() + seconds
    fixed = {"objective": "binary", "num_threads": 1, "verbose": -1, "seed": split.seed}
    rows = lightgbm.Dataset(
        split.X, split.y, params={"feature_pre_filter": False, **fixed}, free_raw_data=False
    )

    def between(low: float, high: float) -> float:
        return float(np.exp(random.uniform(np.log(low), np.log(high))))

    tried = []
    while not tried or time.process_time() < end:
        setting = fixed | {
            "learning_rate": between(0.03, 0.1),
            "num_leaves": round(between(4, 96)),
            "min_data_in_leaf": round(between(3, 60)),
            "feature_fraction": random.uniform(0.3, 1),
            "bagging_fraction": random.uniform(0.6, 1),
            "bagging_freq": 1,
            "lambda_l2": between(0.1, 30),
            "cat_smooth": between(5, 100),
            "extra_trees": random.random() < 0.3,
        }
        stop = [lightgbm.early_stopping(30, verbose=False)]
        found = lightgbm.cv(setting, rows, 2000, nfold=FOLDS, seed=split.seed, callbacks=stop)
        losses = found["valid binary_logloss-mean"]
        tried.append((losses[-1], len(losses), setting))
    _, trees, setting = min(tried, key=lambda each: each[0])
    model = lightgbm.train(setting, rows, trees)
    return Fitted(lambda X: model.predict(X, num_threads=1))


def fitting(name: str, module: object = rocwood, **parameters: object) -> Callable[..., Fitted]:
    def fit(split: Split) -> Fitted:
        model = getattr(module, name)(random_state=split.seed, n_jobs=1, **parameters)
        return fitted(model.fit(split.X, split.y))

    return fit


def fit_tuned(split: Split, end: str) -> Fitted:
    return fitting("RocAutoClassifier", **limit_for(end))(split)


PEERS = {
    "CatBoost": fit_catboost,
    "LightGBM": fitting("LGBMClassifier", lightgbm, verbose=-1),
    "LightGBM, searched": fit_searched_lightgbm,
}
METHODS = PEERS | {
    "forest": fitting("RocForestClassifier"),
    "additive": fitting("RocAdditiveClassifier"),
    "boosters": fitting("RocBoostClassifier"),
    "tune": fit_tuned,
}


def facts_of(summary: rocwood.Result) -> dict:
    """The codes of its advice, and by what factor mixing changed each class's correlation."""
    facts = {"advice": [each.code for each in summary.notices if each.severity == "advice"]}
    if "tuning" in summary and (mixing := summary.tuning.mixing):
        for side in ("positive", "negative"):
            mixed, alike = (mixing[key].correlation_debiased for key in (side, f"alike_{side}"))
            facts[f"on {side}s"] = mixed / alike
    return facts


def measure(method: str, split: Split, *arguments: object) -> dict:
    """The areas on the test rows, and the processor seconds of the fit."""
    start = time.process_time()
    score, summary = METHODS[method](split, *arguments)
    result = {"seconds": time.process_time() - start} | (facts_of(summary) if summary else {})
    scores = score(split.test_X)
    return result | {name: area(split.test_y, scores, name) for name in FIGURES}


def result_of(method: str, split: Split, cache: Path) -> dict:
    key = f"{split.name} {split.seed} {method}" + ("" if method in PEERS else f" {build_id()}")
    if method == "LightGBM, searched":
        seconds = result_of("tune", split, cache)["seconds"]
        return cached(cache, key, measure, method, split, seconds)
    if method != "tune":
        return cached(cache, key, measure, method, split)
    ends = {end: cached(cache, f"{key} {end}", measure, method, split, end) for end in ENDS}
    means = pd.DataFrame(ends.values()).mean(numeric_only=True).to_dict()
    return means | {end: ends[end][end] for end in ENDS}


def results_of(methods: list[str], given: argparse.Namespace) -> pd.DataFrame:
    warnings.simplefilter("ignore")
    return pd.DataFrame(
        {"set": name, "method": method, **result_of(method, split, given.cache)}
        for name in given.sets
        for split in splits(given.data, name, given.repeats)
        for method in methods
    )


def print_mixing(results: pd.DataFrame) -> None:
    factors = results.groupby("set", sort=False)[["on positives", "on negatives"]].mean()
    spread = factors.agg(["min", "median", "max"])
    print_table("Correlation of a blend, over that if its kinds erred alike", spread, ".3f")


def print_results(results: pd.DataFrame) -> None:
    by_table = {
        figure: results.pivot_table(figure, "set", "method", sort=False)
        for figure in (*FIGURES, "seconds")
    }
    for figure, table in by_table.items():
        print_table(figure, table, ".1f" if figure == "seconds" else ".3f")
    means = pd.DataFrame({figure: by_table[figure].mean() for figure in FIGURES})
    seconds = np.exp(np.log(by_table["seconds"]).mean())
    print_table("Mean", means.assign(seconds=seconds), ".3f")
    if "CatBoost" not in means.index:
        return
    leads = means - means.loc["CatBoost"]
    for end in ENDS:
        leads[f"worst, {end}"] = by_table[end].sub(by_table[end]["CatBoost"], axis=0).min()
    leads["time, as a ratio"] = seconds / seconds["CatBoost"]
    print_table("Less CatBoost", leads.drop("CatBoost"), "+.4f")


def arguments_of(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument(
        "--cache", type=Path, default=Path("build/detection"), help="where fits' results are kept"
    )
    parser.add_argument("--sets", nargs="+", choices=TABLES, default=SUITE)
    return parser


def main() -> None:
    parser = arguments_of(__doc__)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    given = parser.parse_args()
    results = results_of(given.methods, given)
    print_results(results)
    if "on positives" in results:
        print_mixing(results)


if __name__ == "__main__":
    main()
