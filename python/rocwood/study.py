"""The experiments of the papers behind rocwood, on any data. docs/studies.md describes them.

Each takes `X` and `y` as ``RocForestClassifier.fit`` does, and gives a `Result` with the keys of
the command line's JSON. Trees vote hard by default, as in the papers, and the default seed is 0.
"""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from rocwood import _core, _running
from rocwood._base import tree_options
from rocwood._parameters import OWN, documented, parameters_of
from rocwood._results import Result, announced
from rocwood._rows import roles_in, training_rows

__all__ = ["class_sampling", "one_sided_noise", "split_dimension"]

_OF_ROWS = ("pos_label", "categorical_features", "monotonic_cst")


@documented("split_dimension")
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
    {options}
    **parameters
        Those of `RocForestClassifier` for the columns, the trees, the sampling and the run.
    """
    return _run("split_dimension", locals())


@documented("class_sampling")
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
    {options}
    **parameters
        Those of `RocForestClassifier` for the columns, the trees and the run.
    """
    return _run("class_sampling", locals())


@documented("one_sided_noise")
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
    {options}
    **parameters
        Those of `RocForestClassifier` for the columns, the trees, the sample sizes and the run.
    """
    return _run("one_sided_noise", locals())


def _run(study: str, given: dict[str, Any]) -> Result:
    """`given` is the locals() of the study's function."""
    parameters = given["parameters"] | {
        name: given[name] for name in given.keys() & parameters_of(study)
    }
    known = sorted(parameters_of(study) | OWN.keys() - {"calibrate"})
    for name in parameters.keys() - known:
        raise TypeError(f"this study has no parameter {name!r}; it takes {', '.join(known)}")
    of_rows = roles_in(given) | {name: parameters.get(name) for name in _OF_ROWS}
    data = training_rows(given["X"], given["y"], **of_rows).data
    options = tree_options(parameters, data.rows)
    options["random_state"] = _running.seed(parameters.get("random_state", 0))
    threads = _running.threads(parameters.get("n_jobs"))
    progress = _running.progress(parameters.get("verbose", 0))
    return announced(getattr(_core, f"study_{study}")(data, options, threads, progress))
