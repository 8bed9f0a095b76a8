"""Boosted trees as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, Literal

from rocwood._base import BaseRocClassifier, tree_options
from rocwood._running import RandomState


class RocBoostClassifier(BaseRocClassifier):
    """Boosted trees for two classes, with a threshold set for the errors that matter.

    The model is several boosters, and a score is the logistic function of their mean log-odds.
    Each booster leaves out a fifth of the training rows and scores them, so the figures,
    thresholds and fitted attributes are those of `RocForestClassifier`.

    Parameters
    ----------
    n_estimators : int, default=1000
        The most trees in one booster.
    n_members : int, default=10
        The number of boosters. Every five give each training row one out-of-bag vote.
    n_iter_no_change : int or None, default=20
        A booster's trial ends after this many trees that do not lower its loss on rows set aside,
        which settles its number of trees. With None or 0 it has no trial, and grows them all.
    learning_rate : float, default=0.1
        The share of its full step that each tree takes.
    asymmetry : float, default=1.0
        How many times the loss on a positive counts that on a negative.
    subsample : float, default=0.8
        The share of a booster's rows that each tree gets.
    max_features : {"sqrt", "log2"}, int, float or None, default=1.0
        Features drawn for each tree: a rule, a count, a share, or None for all.
    max_leaf_nodes : int, default=31
        The most leaves in a tree.
    max_depth : int, optional
        By default only `max_leaf_nodes` limits it.
    min_samples_leaf : int or float, default=5
        The fewest rows in a leaf, or a share of the training rows.
    l2_regularization : float, default=1.0
        The penalty on the square of a leaf's value.
    max_bins : int, default=256
        Bins for each numeric feature, from 2 to 256.
    oob_score : bool, default=True
        Whether each booster leaves out rows and scores them. Figures, calibration and every
        threshold but a fixed one need this or `holdout`.
    max_far, max_miss, cost_miss, cost_false_alarm, threshold, confidence, holdout, prevalence
        As for `RocForestClassifier`.
    unlabeled, importance, calibrate, pos_label, categorical_features
        As for `RocForestClassifier`.
    random_state, n_jobs, verbose
        As for `RocForestClassifier`.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(2000, weights=[0.9], random_state=0)
    >>> model = RocBoostClassifier(max_far=0.01, random_state=0).fit(X, y)
    >>> model.summary_.decision.far <= 0.01
    True
    """

    def __init__(
        self,
        n_estimators: int = 1000,
        *,
        n_members: int = 10,
        n_iter_no_change: int | None = 20,
        learning_rate: float = 0.1,
        asymmetry: float = 1.0,
        subsample: float = 0.8,
        max_features: Literal["sqrt", "log2"] | float | None = 1.0,
        max_leaf_nodes: int = 31,
        max_depth: int | None = None,
        min_samples_leaf: float = 5,
        l2_regularization: float = 1.0,
        max_bins: int = 256,
        unlabeled: bool = False,
        oob_score: bool = True,
        importance: bool = False,
        max_far: float | None = None,
        max_miss: float | None = None,
        cost_miss: float | None = None,
        cost_false_alarm: float | None = None,
        threshold: float | None = None,
        confidence: float = 0.95,
        holdout: float | None = None,
        prevalence: float | None = None,
        calibrate: bool = False,
        pos_label: Any = None,
        categorical_features: Iterable[str | int] | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        given = locals()
        for name in RocBoostClassifier._get_param_names():
            setattr(self, name, given[name])

    def _options(self, rows: int) -> dict[str, Any]:
        return {**tree_options(self.__dict__, rows), "method": "boost"}
