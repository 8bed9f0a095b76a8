"""A rule for the scores of any other tool."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocwood import _core, _running
from rocwood._labels import doubt_default_positive
from rocwood._parameters import documented
from rocwood._results import Result, announced
from rocwood._rows import roles_in, training_rows
from rocwood._sources import vector


@documented("threshold")
def threshold(
    scores: ArrayLike,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    sampling_weight: ArrayLike | None = None,
    segments: ArrayLike | None = None,
    amounts: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
    pos_label: Any = None,
    max_far: float | None = None,
    max_miss: float | None = None,
    max_alerts: float | None = None,
    min_precision: float | None = None,
    cost_miss: float | None = None,
    cost_false_alarm: float | None = None,
    threshold: float | None = None,
    confidence: float | None = None,
    prevalence: float | None = None,
    every_segment: bool = False,
    n_periods: int | None = None,
    block_size: float | None = None,
    random_state: _running.RandomState = 0,
) -> Result:
    """Set a threshold on any tool's scores, with the promises that a rocwood model has.

    Parameters
    ----------
    scores : array-like of shape (n_samples,)
        On any scale on which positives score higher, from a tool that was not fitted to these
        rows. NaN is missing.
    y, sample_weight, groups, time, sampling_weight, segments, amounts, coordinates
        As for `RocForestClassifier.fit`.
    {options}

    Returns
    -------
    Result
        A summary. Flag the rows whose score is above its ``decision.threshold``.

    Examples
    --------
    >>> found = threshold(range(1000), [0] * 900 + [1] * 100, max_far=0.01)
    >>> found.decision.threshold
    896.0
    """
    options = {**locals(), "random_state": _running.seed(random_state)}
    try:
        values = np.asarray(vector(scores), np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"scores must hold numbers: {error}") from None
    if values.ndim != 1:
        raise ValueError(
            f"scores has the shape {values.shape}; give one for each row, such as the second "
            "column of predict_proba"
        )
    rows = training_rows(values[:, None], y, pos_label, **roles_in(options))
    result = announced(_core.threshold(rows.data, options, 1, None))
    doubt_default_positive(options, rows.classes, result)
    return result
