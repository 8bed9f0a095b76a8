"""The library's analysis for any other ensemble."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingClassifier
from sklearn.ensemble._forest import ForestClassifier
from sklearn.tree import BaseDecisionTree
from sklearn.utils.validation import check_is_fitted, validate_data

from rocwood import _core, _running
from rocwood._labels import (
    Classes,
    doubt_default_positive,
    find_classes,
    label_vector,
    match_classes,
)
from rocwood._messages import warn
from rocwood._parameters import documented
from rocwood._results import Result, announced
from rocwood._rows import group_ids, labelled_rows, roles_in, training_rows
from rocwood._sources import listing, name_of, warn_if_misaligned

# New rows may fill fewer leaves than this just as the training rows did.
_FEWEST_TELLING_LEAVES = 10


@documented("diagnose")
def diagnose(
    ensemble: Any,
    X: Any = None,
    y: ArrayLike | None = None,
    *,
    oob: bool = False,
    voting: Literal["soft", "hard"] = "soft",
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    sampling_weight: ArrayLike | None = None,
    segments: ArrayLike | None = None,
    amounts: ArrayLike | None = None,
    coordinates: ArrayLike | None = None,
    pos_label: Any = None,
    unlabeled: bool = False,
    max_far: float | None = None,
    max_miss: float | None = None,
    max_alerts: float | None = None,
    min_precision: float | None = None,
    cost_miss: float | None = None,
    cost_false_alarm: float | None = None,
    threshold: float | None = None,
    confidence: float = 0.95,
    prevalence: float | None = None,
    every_segment: bool = False,
    n_periods: int | None = None,
    block_size: float | None = None,
    random_state: _running.RandomState = 0,
    n_jobs: int | None = None,
    verbose: int = 0,
) -> Result:
    """Summarise an ensemble's errors: ``diagnose(votes, y)`` or ``diagnose(forest, X, y)``.

    Parameters
    ----------
    ensemble : array or table of votes, or a fitted scikit-learn ensemble
        Votes have one column for each member. A cell is its vote for the positive class, from 0
        to 1, or NaN where the member was trained on that row; -1 and +1 also serve. An ensemble
        is a ``RandomForestClassifier``, ``ExtraTreesClassifier`` or ``BaggingClassifier``.
    X : array or table
        The rows that a scikit-learn ensemble is to vote on.
    y : array-like of shape (n_samples,)
        The labels.
    oob : bool, default=False
        Whether `X` is the ensemble's training rows, in their order. Each member then votes only
        on the rows that it did not draw. Otherwise the rows must be new to all members.
    voting : {"soft", "hard"}, default="soft"
        Whether a scikit-learn member votes its probability, or 0 or 1.
    groups : array-like of shape (n_samples,), optional
        Rows that belong together, for intervals and promises. With `oob`, a member does not vote
        on a group of which it drew any row.
    time, sampling_weight, segments, amounts, coordinates
        As for `RocForestClassifier.fit`. With `time`, the votes must come from members that were
        trained on earlier rows.
    {options}

    Returns
    -------
    Result
        With the keys of ``RocForestClassifier.summary_``, but for ``schema``.
    """
    options = {**locals(), "random_state": _running.seed(random_state)}
    if voting not in ("soft", "hard"):
        raise ValueError(f"voting must be 'soft' or 'hard', not {voting!r}")
    roles = roles_in(options)
    if isinstance(ensemble, BaseEstimator):
        warn_if_misaligned(X, y=y, **roles)
        if oob and coordinates is not None:
            raise ValueError(
                "a scikit-learn member draws from nearly every block, so none is out of bag; give "
                "coordinates with new rows and oob=False, or fit a rocwood model with them"
            )
        classes = _classes_of(ensemble, pos_label)
        votes = _member_votes(ensemble, X, classes.positive, voting, oob, groups)
        positives = match_classes(label_vector(y), classes)
        table = _core.borrow_matrix(votes)
        data = labelled_rows(table, positives, classes, name_of(y), **roles)
    elif (X is None) == (y is None):
        raise ValueError("call diagnose(votes, y), or diagnose(ensemble, X, y) with a fitted one")
    elif oob or voting != "soft":
        raise ValueError("oob and voting are for a scikit-learn ensemble; votes are read as given")
    else:
        rows = training_rows(ensemble, X if y is None else y, pos_label, **roles)
        data, classes = rows.data, rows.classes
    how = _running.threads(n_jobs), _running.progress(verbose)
    result = announced(_core.diagnose(data, options, *how))
    doubt_default_positive(options, classes, result)
    return result


def _classes_of(ensemble: Any, pos_label: Any) -> Classes:
    if not isinstance(ensemble, ForestClassifier | BaggingClassifier):
        raise ValueError(
            f"diagnose cannot read a {type(ensemble).__name__}; give a RandomForestClassifier, an "
            "ExtraTreesClassifier, a BaggingClassifier or a matrix of votes. A rocwood model has "
            "summary_ and evaluate(X, y)"
        )
    check_is_fitted(ensemble)
    if getattr(ensemble, "n_outputs_", 1) != 1:
        raise ValueError("the ensemble has several outputs, and diagnose takes one")
    if len(ensemble.classes_) != 2:
        known = listing(ensemble.classes_.tolist())
        raise ValueError(f"the ensemble has the classes {known}, and diagnose takes two")
    return find_classes(ensemble.classes_, pos_label)[0]


def _member_votes(
    ensemble: Any, X: Any, positive: int, voting: str, oob: bool, groups: Any
) -> NDArray[np.float64]:
    # Members were fitted on a plain array, and on the classes' indexes.
    X = validate_data(
        ensemble, X, reset=False, accept_sparse="csr", dtype=None, ensure_all_finite=False
    )
    members = ensemble.estimators_
    subsets = getattr(ensemble, "estimators_features_", [slice(None)] * len(members))
    samples = ensemble.estimators_samples_
    _check_rows(ensemble, X[:, subsets[0]], samples, oob)

    votes = np.empty((X.shape[0], len(members)), order="F")
    for column, member, subset in zip(votes.T, members, subsets, strict=True):
        if voting == "soft" and hasattr(member, "predict_proba"):
            column[:] = member.predict_proba(X[:, subset]) @ (member.classes_ == positive)
        else:
            column[:] = member.predict(X[:, subset]) == positive
    if oob:
        units = np.arange(len(votes)) if groups is None else group_ids(groups, len(votes))
        for column, sample in zip(votes.T, samples, strict=True):
            column[np.isin(units, units[sample])] = np.nan
        if np.isnan(votes).all():
            raise ValueError(
                "no row is out of bag, since every member drew from every row or group; train "
                "with bootstrap=True, or diagnose new rows"
            )
    return votes


def _check_rows(ensemble: Any, X: Any, samples: list[NDArray[np.intp]], oob: bool) -> None:
    """Figures would flatter if training rows were taken for new ones, or for each other."""
    tree, sample = ensemble.estimators_[0], samples[0]
    rows = getattr(ensemble, "_n_samples", X.shape[0])
    fits = rows == X.shape[0] and all(each.max() < rows for each in samples)
    is_tree = isinstance(tree, BaseDecisionTree)
    if fits and is_tree:
        # The rows that the tree drew must fill its leaves as they did in training.
        nodes = tree.tree_
        arrivals = np.bincount(tree.apply(X[sample]), minlength=nodes.node_count)
        fits = (arrivals >= nodes.n_node_samples)[nodes.children_left < 0].all()
    if oob and not fits:
        raise ValueError(
            "oob=True needs the ensemble's training rows in their order, but X does not agree with "
            "the rows that the ensemble says it drew; give those rows, or new ones without oob"
        )
    if not oob and fits and is_tree and tree.get_n_leaves() >= _FEWEST_TELLING_LEAVES:
        warn("X seems to be the ensemble's training rows, which flatters it. Give oob=True.")
