"""A smooth additive model as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, Literal

from rocwood._base import BaseRocClassifier
from rocwood._parameters import documented
from rocwood._rows import Constraints
from rocwood._running import RandomState


@documented("train", "additive")
class RocAdditiveClassifier(BaseRocClassifier):
    """An additive model for two classes, with a threshold set for the errors that matter.

    Each member is a penalised logistic regression, with a smooth curve for each number and a value
    for each level of a category. It leaves out a fifth of the training rows and scores them, so
    the figures, thresholds and fitted attributes are those of `RocForestClassifier`.

    Parameters
    ----------
    {options}

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(2000, weights=[0.9], random_state=0)
    >>> model = RocAdditiveClassifier(max_far=0.01, random_state=0).fit(X, y)
    >>> model.summary_.decision.far <= 0.01
    True
    """

    _method = "additive"

    def __init__(
        self,
        *,
        n_members: int = 10,
        n_knots: int = 5,
        l2_regularization: float | None = None,
        unlabeled: bool = False,
        oob_score: bool = True,
        importance: bool = False,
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
        calibrate: bool = False,
        pos_label: Any = None,
        categorical_features: Iterable[str | int] | None = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        copies: Literal["auto", "together", "apart"] = "auto",
        every_segment: bool = False,
        n_periods: int | None = None,
        monotonic_cst: Constraints = None,
        block_size: float | None = None,
    ) -> None:
        self._keep_parameters(locals())
