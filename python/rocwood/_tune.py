"""The search for the model that does best where it will be used."""

from typing import Any, Literal

from numpy.typing import ArrayLike

from rocwood._auto import RocAutoClassifier
from rocwood._methods import ESTIMATORS, AnyEstimator, estimator_of
from rocwood._parameters import OWN, documented, parameters_of
from rocwood._rows import roles_in


@documented("tune")
def tune(
    X: Any,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    sampling_weight: ArrayLike | None = None,
    segments: ArrayLike | None = None,
    amounts: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
    method: Literal["forest", "boost", "additive"] | None = None,
    budget: float | None = None,
    **parameters: Any,
) -> AnyEstimator:
    """Search for the model that does best at a limit or at given costs.

    Parameters
    ----------
    X, y, sample_weight, groups, time, sampling_weight, segments, amounts, coordinates
        As for `RocForestClassifier.fit`.
    {options}
    **parameters
        Those of `RocAutoClassifier`, such as `max_far`, `max_miss`, `cost_miss` and
        `random_state`.

    Returns
    -------
    RocForestClassifier, RocBoostClassifier or RocAdditiveClassifier
        Fitted, with the members of the best few settings. ``summary_.tuning`` lists them, and
        gives the gain over the default forest. Its class and parameters are those of the best
        setting, so fitting it again grows that one alone. `RocAutoClassifier` repeats the search.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(600, weights=[0.9], random_state=0)
    >>> model = tune(X, y, max_far=0.05, n_estimators=100, random_state=0)
    >>> model.summary_.decision.far <= 0.05
    True
    """
    chosen = parameters_of("train") - parameters_of("tune")
    for name in parameters:
        if name in chosen:
            owner = next(kind for kind in ESTIMATORS.values() if name in kind._get_param_names())
            raise TypeError(f"tune() sets {name} itself; leave it out, or use {owner.__name__}")
    search = RocAutoClassifier(method=method, budget=budget, **parameters)
    search.fit(X, y, **roles_in(locals()))
    trained = search._fitted()
    best = estimator_of(trained.model)
    # A model does not hold these as they were given.
    best.set_params(**{name: getattr(search, name) for name in OWN})
    best._adopt(trained.model, trained.classes, search.oob_scores_)
    return best
