"""The random forest as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, Literal

from rocwood._base import BaseRocClassifier
from rocwood._parameters import documented
from rocwood._rows import Constraints
from rocwood._running import RandomState


@documented("train", "forest")
class RocForestClassifier(BaseRocClassifier):
    """A random forest for two classes, with a threshold set for the errors that matter.

    Give at most one rule: `max_far`, `max_miss` or both, `max_alerts`, `min_precision`, the two
    costs, or `threshold`.

    Parameters
    ----------
    {options}

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only if the training table had column names.
    threshold_ : float
        `predict` flags the rows whose score is above it.
    summary_ : Result
        Every figure about the training rows, out of bag.
    diagnostics_ : Record
        ``summary_.diagnostics``: each class's strength and correlation.
    feature_importances_ : ndarray of shape (n_features_in_,)
    oob_score_ : float
        Out-of-bag accuracy at `threshold_`.
    oob_scores_ : ndarray of shape (n_samples,)
        Each training row's out-of-bag score, or NaN if it has none. With `time`, it is the
        forward score. A model file leaves it out.
    oob_decision_function_ : ndarray of shape (n_samples, 2)
        The same, as one column for each of `classes_`.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(2000, weights=[0.9], random_state=0)
    >>> model = RocForestClassifier(max_far=0.01, random_state=0).fit(X, y)
    >>> model.summary_.decision.far <= 0.01
    True
    """

    _method = "forest"

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        max_features: Literal["sqrt", "log2"] | float | None = "sqrt",
        min_samples_leaf: float = 1,
        max_depth: int | None = None,
        criterion: Literal["gini", "entropy"] = "gini",
        splitter: Literal["auto", "best", "random"] = "auto",
        additive_share: float | None = None,
        max_bins: int | None = 256,
        voting: Literal["soft", "hard"] = "soft",
        sampling: Literal["auto", "bootstrap", "per-class"] = "auto",
        sample_positives: float | None = None,
        sample_negatives: float | None = None,
        replace: bool = False,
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
