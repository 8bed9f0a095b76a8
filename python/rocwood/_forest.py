"""The random forest as a scikit-learn classifier."""

from collections.abc import Iterable
from typing import Any, Literal

from rocwood._base import BaseRocClassifier, tree_options
from rocwood._running import RandomState


class RocForestClassifier(BaseRocClassifier):
    """A random forest for two classes, with a threshold set for the errors that matter.

    At most one of `max_far`, `max_miss`, the two costs and `threshold` may be given.

    Parameters
    ----------
    n_estimators : int, default=500
        The number of trees.
    max_features : {"sqrt", "log2"}, int, float or None, default="sqrt"
        Features drawn at each node: a rule, a count, a share, or None for all.
    min_samples_leaf : int or float, default=1
        The fewest draws in a leaf, or a share of the rows. A row drawn twice counts twice; with
        weights, a row of mean weight counts once.
    max_depth : int, optional
        By default trees grow until their leaves are pure.
    criterion : {"gini", "entropy"}, default="gini"
    splitter : {"best", "random"}, default="best"
        "random" grows extremely randomised trees.
    max_bins : int or None, default=256
        Bins for each numeric feature. None or 0 gives exact splits.
    voting : {"soft", "hard"}, default="soft"
        A leaf votes its share of positives, or 0 or 1.
    sampling : {"auto", "bootstrap", "per-class"}, default="auto"
        "auto" is "per-class" with a sample size or `unlabeled`, and else the bootstrap.
    sample_positives, sample_negatives : int or float, optional
        Rows of that class for each tree: a count, or a share of the class. The default is 63.2%
        of the smaller class.
    replace : bool, default=False
        Whether per-class draws are with replacement.
    unlabeled : bool, default=False
        Whether the negative class is unlabeled and hides positives.
    oob_score : bool, default=True
        Whether to score the training rows out of bag. Figures, calibration and every threshold
        but a fixed one need this or `holdout`.
    importance : bool, default=False
        Whether to measure permutation importance, for ``summary_.importances``.
    max_far, max_miss : float, optional
        A false-alarm rate or a miss rate that new rows stay under, at `confidence`.
    cost_miss, cost_false_alarm : float, optional
        Set the threshold for the least expected cost. One that is not given is 1.
    threshold : float, optional
        A fixed threshold: from 0 to 1, or -1 to flag every row. With no rule at all it is 0.5.
    confidence : float, default=0.95
        Of the promise, and of every interval.
    holdout : float, optional
        The share of rows to keep from every tree and set the threshold on.
    prevalence : float, optional
        The share of positives in use, if it differs from that in training.
    calibrate : bool, default=False
        Whether `predict_proba` gives calibrated probabilities in place of mean votes.
    pos_label : optional
        The positive class. The default is ``classes_[1]``, the label that sorts last.
    categorical_features : list of str, int or bool, optional
        Numeric columns that hold codes of categories: names, positions or a mask. Text and
        categorical columns are categories anyway.
    random_state : int, RandomState or Generator, optional
        A whole number gives the command line's model for that ``--seed``. None draws a seed
        from NumPy's global generator.
    n_jobs : int, optional
        Threads. None and -1 use every processor, and -2 all but one. Results do not depend on it.
    verbose : int, default=0
        Whether to write progress to stderr.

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
        Each training row's out-of-bag score, or NaN if it has none. A model file leaves it out.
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

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        max_features: Literal["sqrt", "log2"] | float | None = "sqrt",
        min_samples_leaf: float = 1,
        max_depth: int | None = None,
        criterion: Literal["gini", "entropy"] = "gini",
        splitter: Literal["best", "random"] = "best",
        max_bins: int | None = 256,
        voting: Literal["soft", "hard"] = "soft",
        sampling: Literal["auto", "bootstrap", "per-class"] = "auto",
        sample_positives: float | None = None,
        sample_negatives: float | None = None,
        replace: bool = False,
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
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.criterion = criterion
        self.splitter = splitter
        self.max_bins = max_bins
        self.voting = voting
        self.sampling = sampling
        self.sample_positives = sample_positives
        self.sample_negatives = sample_negatives
        self.replace = replace
        self.unlabeled = unlabeled
        self.oob_score = oob_score
        self.importance = importance
        self.max_far = max_far
        self.max_miss = max_miss
        self.cost_miss = cost_miss
        self.cost_false_alarm = cost_false_alarm
        self.threshold = threshold
        self.confidence = confidence
        self.holdout = holdout
        self.prevalence = prevalence
        self.calibrate = calibrate
        self.pos_label = pos_label
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _options(self, rows: int) -> dict[str, Any]:
        return forest_options(self.__dict__, rows)


def forest_options(parameters: dict[str, Any], rows: int) -> dict[str, Any]:
    """`tree_options`, and None for exact splits."""
    options = tree_options(parameters, rows)
    if "max_bins" in options and options["max_bins"] is None:
        options["max_bins"] = 0
    return options
