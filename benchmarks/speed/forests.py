"""Each library's way to grow the same forest: full depth, equal trees and features per split."""

import os
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import lightgbm
import sklearn.ensemble
import sklearnex.ensemble
import ydf
from imblearn.ensemble import BalancedRandomForestClassifier
from workloads import Matrix, Workload

from rocwood import RocForestClassifier


@dataclass(frozen=True)
class Fitted:
    model: Any
    score: Callable[[Matrix], Any]
    size: Callable[[], int]


def fit_estimator(estimator: Any, work: Workload) -> Fitted:
    estimator.fit(work.train, work.labels)
    return Fitted(
        estimator,
        lambda rows: estimator.predict_proba(rows)[:, 1],
        lambda: len(pickle.dumps(estimator)),
    )


def shared_options(work: Workload, threads: int) -> dict[str, Any]:
    return {
        "n_estimators": work.trees,
        "max_features": work.max_features,
        "n_jobs": threads,
        "random_state": work.seed,
    }


def fit_rocwood(work: Workload, threads: int, kernels: str = "", **changes: Any) -> Fitted:
    os.environ["ROCWOOD_KERNELS"] = kernels
    sizes = {"sample_positives": work.class_sample, "sample_negatives": work.class_sample}
    options = shared_options(work, threads) | sizes | {"oob_score": False} | changes
    return fit_estimator(RocForestClassifier(**options), work)


def fit_onedal(work: Workload, threads: int) -> Fitted:
    forest = sklearnex.ensemble.RandomForestClassifier(**shared_options(work, threads))
    fitted = fit_estimator(forest, work)
    if not hasattr(forest, "_onedal_estimator"):
        raise RuntimeError("scikit-learn-intelex fell back to scikit-learn")
    return fitted


def fit_sklearn(work: Workload, threads: int) -> Fitted:
    forest = sklearn.ensemble.RandomForestClassifier(**shared_options(work, threads))
    return fit_estimator(forest, work)


def fit_imblearn(work: Workload, threads: int) -> Fitted:
    forest = BalancedRandomForestClassifier(
        sampling_strategy={0: work.class_sample, 1: work.class_sample},
        replacement=False,
        bootstrap=False,
        **shared_options(work, threads),
    )
    return fit_estimator(forest, work)


def fit_ydf(work: Workload, threads: int) -> Fitted:
    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=work.trees,
        num_candidate_attributes=work.max_features,
        max_depth=-1,
        min_examples=1,
        winner_take_all=False,
        compute_oob_performances=False,
        num_threads=threads,
    )
    model = learner.train({"x": work.train, "y": work.labels.astype(int)}, verbose=0)
    return Fitted(
        model,
        lambda rows: model.predict({"x": rows}, num_threads=threads),
        lambda: len(model.serialize()),
    )


def fit_lightgbm(work: Workload, threads: int) -> Fitted:
    rows, features = work.train.shape
    options = {
        "objective": "binary",
        "boosting": "rf",
        "bagging_freq": 1,
        "bagging_fraction": 0.632,
        "feature_fraction_bynode": work.max_features / features,
        "num_leaves": min((work.class_sample or rows) // 2, 32768),
        "min_data_in_leaf": 1,
        "min_sum_hessian_in_leaf": 1e-9,
        "histogram_pool_size": 4096,
        "num_threads": threads,
        "verbose": -1,
    }
    if work.class_sample:
        negatives = rows - int(work.labels.sum())
        options["pos_bagging_fraction"] = 0.632
        options["neg_bagging_fraction"] = work.class_sample / negatives
    model = lightgbm.train(options, lightgbm.Dataset(work.train, work.labels), work.trees)
    return Fitted(
        model, partial(model.predict, num_threads=threads), lambda: len(model.model_to_string())
    )


Fit = Callable[[Workload, int], Fitted]

PEERS: dict[str, Fit] = {
    "oneDAL": fit_onedal,
    "scikit-learn": fit_sklearn,
    "imbalanced-learn": fit_imblearn,
    "YDF": fit_ydf,
    "LightGBM": fit_lightgbm,
}
OURS: dict[str, Fit] = {
    "rocwood": fit_rocwood,
    "rocwood, out of bag": partial(fit_rocwood, oob_score=True),
    "rocwood, one thread": partial(fit_rocwood, n_jobs=1),
    "rocwood, AVX2": partial(fit_rocwood, kernels="AVX2"),
    "rocwood, exact": partial(fit_rocwood, max_bins=None),
}
