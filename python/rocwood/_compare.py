"""Two models, or sets of scores, on the same rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocwood import _core, _running
from rocwood._base import BaseRocClassifier
from rocwood._labels import Classes, find_classes, label_vector, match_classes
from rocwood._parameters import documented
from rocwood._results import Result, announced
from rocwood._rows import labelled_rows, roles_in
from rocwood._sources import listing, name_of, vector, warn_if_misaligned


@documented("compare")
def compare(
    a: Any,
    b: Any,
    X: Any = None,
    y: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
    sampling_weight: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
    pos_label: Any = None,
    threshold_a: float | None = None,
    threshold_b: float | None = None,
    confidence: float = 0.95,
    resamples: int = 1000,
    random_state: _running.RandomState = 0,
    n_jobs: int | None = None,
    verbose: int = 0,
) -> Result:
    """Give B minus A, region by region: ``compare(a, b, X, y)``, or ``compare(a, b, y=y)``.

    Parameters
    ----------
    a, b : fitted classifier, or array-like of shape (n_samples,)
        A rocwood model; any other classifier with ``predict_proba`` or ``decision_function``; or
        scores on any scale that rises towards the positive class, with NaN for none. Only a
        rocwood model has strengths, correlations and a threshold of its own.
    X : array or table
        Rows that are new to both. It is not needed for two sets of scores.
    y : array-like of shape (n_samples,)
        The labels.
    groups : array-like of shape (n_samples,), optional
        Rows that belong together, and are resampled together.
    sampling_weight : array-like of shape (n_samples,), optional
        How many rows of the population each row stands for.
    coordinates : array or table of shape (n_samples, 2), optional
        The x and y of each row. The rows in each of about 100 blocks are resampled together.
    pos_label : label, optional
        The class to detect. By default the first rocwood model's, or else the later in order.
    threshold_a, threshold_b : float, optional
        Each flags the rows that score above this.
    {options}

    Returns
    -------
    Result
        With the keys that docs/reference/json.md lists.
    """
    options = {**locals(), "random_state": _running.seed(random_state)}
    if y is None:
        raise ValueError("call compare(a, b, X, y), or compare(a, b, y=y) with two sets of scores")
    warn_if_misaligned(X, y=y, a=a, b=b, **roles_in(options))
    classes, positives = _classes_in(label_vector(y), (a, b), pos_label)
    first, table = _contender(a, "a", X, classes, threshold_a)
    second, _ = _contender(b, "b", X, classes, threshold_b)
    if table.rows != len(positives):
        raise ValueError(f"a has {table.rows:,} rows for {len(positives):,} labels")
    data = labelled_rows(table, positives, classes, name_of(y), **roles_in(options))
    how = _running.threads(n_jobs), _running.progress(verbose)
    return announced(_core.compare(first, second, data, options, *how))


def _classes_in(
    y: NDArray[Any], sides: tuple[Any, Any], pos_label: Any
) -> tuple[Classes, NDArray[np.bool_]]:
    for side in sides:
        if isinstance(side, BaseRocClassifier):
            classes = side._fitted().classes
            if pos_label is not None:
                classes = find_classes(classes.labels, pos_label)[0]
            return classes, match_classes(y, classes)
    return find_classes(y, pos_label)


def _contender(
    side: Any, letter: str, X: Any, classes: Classes, threshold: float | None
) -> tuple[_core.Contender, _core.Table]:
    threshold = None if threshold is None else float(threshold)
    is_classifier = hasattr(side, "predict_proba") or hasattr(side, "decision_function")
    if is_classifier and X is None:
        raise ValueError(f"{letter} is a model, so it needs X: call compare(a, b, X, y)")
    name = type(side).__name__ if is_classifier else name_of(side) or letter
    if isinstance(side, BaseRocClassifier):
        trained = side._fitted()
        table = trained.table(X, side)
        return _core.Contender(name, trained.model, table, threshold), table
    scores = _scores_from(side, letter, X, classes) if is_classifier else side
    table = _core.borrow_matrix(_as_scores(scores, letter)[:, None], name)
    return _core.Contender(name, None, table, threshold), table


def _scores_from(model: Any, letter: str, X: Any, classes: Classes) -> Any:
    by_probability = hasattr(model, "predict_proba")
    scores = np.asarray(model.predict_proba(X) if by_probability else model.decision_function(X))
    known = np.asarray(getattr(model, "classes_", [])).tolist()
    negative, positive = classes.by_flag.tolist()
    if known not in ([negative, positive], [positive, negative]):
        raise ValueError(
            f"the classes_ of {letter} are not {listing([negative, positive])}; give its scores "
            "for the positive class instead"
        )
    if by_probability:
        return scores[:, known.index(positive)]
    return scores if known[1] == positive else -scores


def _as_scores(values: Any, letter: str) -> NDArray[np.float64]:
    advice = f"{letter} must be a fitted classifier, or one number for each row"
    try:
        scores = np.asarray(vector(values), np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{advice}: {error}") from None
    if scores.ndim != 1:
        raise ValueError(f"{advice}, but it has the shape {scores.shape}")
    return np.require(scores, requirements=["C", "A"])
