"""Boosted trees as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, Literal

from rocwood._base import BaseRocClassifier
from rocwood._parameters import documented
from rocwood._rows import Constraints
from rocwood._running import RandomState


@documented("train", "boost")
class RocBoostClassifier(BaseRocClassifier):
    """Boosted trees for two classes, with a threshold set for the errors that matter.

    The model is several boosters, and a score is the logistic function of their mean log-odds.
    Each booster leaves out a fifth of the training rows and scores them, so the figures,
    thresholds and fitted attributes are those of `RocForestClassifier`.

    Parameters
    ----------
    {options}

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(2000, weights=[0.9], random_state=0)
    >>> model = RocBoostClassifier(max_far=0.01, random_state=0).fit(X, y)
    >>> model.summary_.decision.far <= 0.01
    True
    """

    _method = "boost"

    def __init__(
        self,
        n_estimators: int = 2000,
        *,
        n_members: int = 10,
        n_iter_no_change: int | None = 20,
        learning_rate: float = 0.05,
        asymmetry: float = 1.0,
        subsample: float = 0.8,
        max_features: Literal["sqrt", "log2"] | float | None = 0.5,
        max_leaf_nodes: int = 24,
        max_depth: int | None = None,
        min_samples_leaf: float = 5,
        l2_regularization: float = 2.0,
        max_bins: int = 256,
        splitter: Literal["best", "random"] = "best",
        max_derived: int = 32,
        unlabeled: bool = False,
        oob_score: bool = True,
        importance: bool = False,
        copies: Literal["auto", "together", "apart"] = "auto",
        max_far: float | None = None,
        max_miss: float | None = None,
        max_alerts: float | None = None,
        min_precision: float | None = None,
        cost_miss: float | None = None,
        cost_false_alarm: float | None = None,
        threshold: float | None = None,
        confidence: float = 0.95,
        holdout: float | None = None,
        prevalence: float | None = None,
        every_segment: bool = False,
        n_periods: int | None = None,
        block_size: float | None = None,
        calibrate: bool = False,
        pos_label: Any = None,
        categorical_features: Iterable[str | int] | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        monotonic_cst: Constraints = None,
    ) -> None:
        self._keep_parameters(locals())
