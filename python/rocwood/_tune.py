"""The search for the forest that does best where it will be used."""

from typing import Any

from numpy.typing import ArrayLike

from rocwood import _core
from rocwood._forest import RocForestClassifier

# The search sets these itself, and needs out-of-bag scores to do so.
_CHOSEN = (
    "max_features",
    "min_samples_leaf",
    "criterion",
    "splitter",
    "sampling",
    "sample_positives",
    "sample_negatives",
    "replace",
    "oob_score",
)


def tune(
    X: Any,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    budget: float | None = None,
    **parameters: Any,
) -> RocForestClassifier:
    """Search for the forest that does best at a limit or at given costs.

    Parameters
    ----------
    X, y, sample_weight, groups
        As for `RocForestClassifier.fit`.
    budget : float, optional
        Seconds after which the search starts nothing new. If they run out, the result depends on
        the machine's speed.
    **parameters
        Those of `RocForestClassifier`, such as `max_far`, `max_miss`, `cost_miss` and
        `random_state`, but for the ones that the search chooses: `max_features`,
        `min_samples_leaf`, `criterion`, `splitter` and each tree's sample.

    Returns
    -------
    RocForestClassifier
        Fitted, with the trees of the best few settings. ``summary_.tuning`` lists them, and gives
        the gain over the default forest. Its parameters are those of the best setting, so fitting
        it again grows that one alone.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(600, weights=[0.9], random_state=0)
    >>> model = tune(X, y, max_far=0.05, n_estimators=100, random_state=0)
    >>> model.summary_.decision.far <= 0.05
    True
    """
    for name in _CHOSEN:
        if name in parameters:
            raise TypeError(f"tune() sets {name} itself; leave it out, or use RocForestClassifier")
    estimator = RocForestClassifier(**parameters)
    estimator._fit_by(_core.tune, X, y, sample_weight, groups, budget=budget)
    best = estimator._fitted().model.parameters()
    estimator.set_params(**{name: best[name] for name in _CHOSEN})
    return estimator
