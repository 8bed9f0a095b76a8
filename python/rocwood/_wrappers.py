"""What scikit-learn's wrappers do to an estimator without telling it.

Several recode y as 0 and 1, after which `pos_label` names the wrong class or none, and several
decide from `predict_proba`, which loses the threshold. scikit-learn hands the estimator no sign of
either, so `fit` looks for the wrapper among its callers.
"""

import inspect
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

import numpy as np
from sklearn.preprocessing import LabelEncoder

from rocwood._messages import warn

_RECODING = {
    "BaggingClassifier",
    "OneVsOneClassifier",
    "OneVsRestClassifier",
    "StackingClassifier",
    "VotingClassifier",
}

# Their tasks, which are all that shows of a wrapper with n_jobs above 1.
_RECODED_TASKS = {"_fit_binary", "_fit_ovo_binary", "_fit_single_estimator", "_fit_and_predict"}

# Those that are meant to set another threshold, as FixedThresholdClassifier is, are not listed.
_LOSING_THE_THRESHOLD = {
    "BaggingClassifier",
    "CalibratedClassifierCV",
    "OneVsRestClassifier",
    "StackingClassifier",
    "VotingClassifier",
}

_RULES = (
    "max_far",
    "max_miss",
    "max_alerts",
    "min_precision",
    "cost_miss",
    "cost_false_alarm",
    "threshold",
)


def _callers() -> Iterator[FrameType]:
    """Those in scikit-learn, the nearest first."""
    frame = inspect.currentframe()
    while frame is not None:
        if frame.f_globals.get("__name__", "").startswith("sklearn."):
            yield frame
        frame = frame.f_back


def _wrapper_in(frame: FrameType, names: set[str]) -> tuple[str, Any] | None:
    owner = frame.f_locals.get("self", frame.f_locals.get("ensemble"))  # as bagging's tasks call it
    for kind in type(owner).__mro__:
        if kind.__name__ in names and kind.__module__.startswith("sklearn."):
            return kind.__name__, owner
    return None


def _are_codes(labels: Any) -> bool:
    return bool(np.asarray(labels).dtype.kind in "biuf" and np.isin(labels, (0, 1)).all())


def _labels_before_recoding() -> list[Any] | None:
    """Empty if no wrapper changed them, and None if one in another thread or process may have."""
    found: list[Any] | None = []
    for frame in _callers():
        if wrapper := _wrapper_in(frame, _RECODING):
            labels = getattr(wrapper[1], "classes_", [])
        elif frame.f_code.co_name == "cross_val_predict":
            encoders = [each for each in frame.f_locals.values() if isinstance(each, LabelEncoder)]
            labels = encoders[0].classes_ if encoders else []
        else:
            if frame.f_code.co_name in _RECODED_TASKS and frame.f_locals.get("method") != "predict":
                found = None
            continue
        if len(labels) > 2:
            return []
        if not _are_codes(labels):
            return list(labels)
        found = []
    return found


def positive_as_recoded(pos_label: Any, y: Any, one_sided: bool) -> Any:
    """What stands for `pos_label` in `y`. `one_sided` is whether the choice changes the model."""
    if pos_label is None or not _are_codes(y):
        return pos_label
    labels = _labels_before_recoding()
    if labels is not None:
        return labels.index(pos_label) if pos_label in labels else pos_label
    doubt = (
        "a scikit-learn wrapper with n_jobs has recoded y as 0 and 1, so rocwood cannot tell which "
        f"class pos_label={pos_label!r} was. Leave out the wrapper's n_jobs, or leave out "
        "pos_label and give a y that is True for the positive class"
    )
    if pos_label not in (0, 1) or (one_sided and np.mean(np.asarray(y) == pos_label) > 0.5):
        raise ValueError(doubt)
    if one_sided:
        warn(f"{doubt[0].upper()}{doubt[1:]}.", "doubtful_positive")
    return pos_label


def warn_of_lost_threshold(parameters: Mapping[str, Any]) -> None:
    rule = next((name for name in _RULES if parameters.get(name) is not None), None)
    for frame in _callers() if rule else ():
        name, wrapper = _wrapper_in(frame, _LOSING_THE_THRESHOLD) or ("", None)
        if name and not _uses_predict(wrapper, parameters):
            warn(
                f"{name} decides from predict_proba, so its predict does not follow {rule}. Use "
                "the estimator alone, or set a threshold on the wrapper's own probabilities.",
                "threshold_lost",
            )
            return


def _uses_predict(wrapper: Any, parameters: Mapping[str, Any]) -> bool:
    final = getattr(wrapper, "final_estimator_", None)  # stacking's decisions are this one's
    return (
        getattr(wrapper, "voting", None) == "hard"
        or getattr(wrapper, "stack_method", None) == "predict"
        or getattr(final, "__dict__", None) is parameters
    )
