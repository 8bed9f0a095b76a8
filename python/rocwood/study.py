"""The experiments of the papers behind rocwood, on any data. docs/studies.md describes them.

Each takes `X` and `y` as ``RocForestClassifier.fit`` does, and gives a `Result` with the keys of
the command line's JSON. Trees vote hard by default, as in the papers, and the default seed is 0.
"""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from rocwood import _core, _running
from rocwood._base import tree_options
from rocwood._parameters import OWN, parameters_of
from rocwood._results import Result, announced
from rocwood._rows import training_rows

__all__ = ["class_sampling", "one_sided_noise", "split_dimension"]

_OF_ROWS = ("pos_label", "categorical_features")


def split_dimension(
    X: Any,
    y: ArrayLike,
    *,
    dimensions: Iterable[int] | None = None,
    trials: int = 101,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    **parameters: Any,
) -> Result:
    """Test whether the bounds tell which `max_features` does better, and where.

    Parameters
    ----------
    X, y, sample_weight, groups
        As for ``RocForestClassifier.fit``.
    dimensions : iterable of int, optional
        The values of `max_features` to try. The default is 1 to 15, or to the number of features.
    trials : int, default=101
        Forests for each of them.
    **parameters
        Those of `RocForestClassifier` for the columns, the trees, the sampling and the run.

    Returns
    -------
    Result
    """
    parameters |= {"dimensions": dimensions, "trials": trials}
    return _run("split_dimension", parameters, X, y, sample_weight, groups)


def class_sampling(
    X: Any,
    y: ArrayLike,
    *,
    sample_positives: Iterable[float] | None = None,
    sample_negatives: Iterable[float] | None = None,
    trials: int = 21,
    sample_weight: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    **parameters: Any,
) -> Result:
    """Measure what each class's sample size does to either error.

    Parameters
    ----------
    X, y, sample_weight, groups
        As for ``RocForestClassifier.fit``.
    sample_positives, sample_negatives : iterable of int or float, optional
        Rows for each tree, as counts or as shares of the class. Every pair is tried. The default
        is 0.1, 0.2, 0.4 and 0.7.
    trials : int, default=21
        Forests for each pair.
    **parameters
        Those of `RocForestClassifier` for the columns, the trees and the run.

    Returns
    -------
    Result
    """
    parameters |= {
        "sample_positives": sample_positives,
        "sample_negatives": sample_negatives,
        "trials": trials,
    }
    return _run("class_sampling", parameters, X, y, sample_weight, groups)


def one_sided_noise(
    X: Any,
    y: ArrayLike,
    *,
    positives: int,
    ratios: Iterable[float] | None = None,
    noise: Iterable[float] | None = None,
    trials: int = 20,
    confidence: float = 0.95,
    **parameters: Any,
) -> Result:
    """Compare per-class sampling with the bootstrap when positives hide among the negatives.

    Parameters
    ----------
    X, y
        As for ``RocForestClassifier.fit``. `y` is the truth, of which the study hides some.
    positives : int
        Labelled positives in each training set.
    ratios : iterable of float, optional
        Unlabeled rows for each of them. The default is 1 and 2.
    noise : iterable of float, optional
        The share of the unlabeled rows that is positive. The default is 0, 0.1, 0.2, 0.3 and 0.4.
    trials : int, default=20
        Training sets for each ratio and noise.
    confidence : float, default=0.95
        Of the intervals.
    **parameters
        Those of `RocForestClassifier` for the columns, the trees, the sample sizes and the run.

    Returns
    -------
    Result
    """
    parameters |= {
        "positives": positives,
        "ratios": ratios,
        "noise": noise,
        "trials": trials,
        "confidence": confidence,
    }
    return _run("one_sided_noise", parameters, X, y)


def _run(study: str, parameters: dict[str, Any], *rows: Any) -> Result:
    known = sorted(parameters_of(study) | OWN.keys() - {"calibrate"})
    for name in parameters.keys() - known:
        raise TypeError(f"this study has no parameter {name!r}; it takes {', '.join(known)}")
    data = training_rows(*rows, **{name: parameters.get(name) for name in _OF_ROWS}).data
    options = tree_options(parameters, data.rows)
    options["random_state"] = _running.seed(parameters.get("random_state", 0))
    threads = _running.threads(parameters.get("n_jobs"))
    progress = _running.progress(parameters.get("verbose", 0))
    return announced(getattr(_core, f"study_{study}")(data, options, threads, progress))
