"""What an estimator gives from its model alone: scores, explanations, files and attributes."""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from rocwood import _core, _running
from rocwood._explanation import Explanation, explanation_of
from rocwood._labels import (
    Classes,
    type_to_keep,
)
from rocwood._results import Record, Result
from rocwood._trained import ACTIONS, Trained, kept_for_python

_MOST_REASONS = 1000


class FittedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Until a subclass sets `_trained`, every call raises NotFittedError."""

    _trained: Trained
    calibrate: bool
    n_jobs: int | None
    verbose: int
    oob_scores_: NDArray[np.float64]

    # Predicting. One row takes microseconds, so these methods do little but call the library.

    def predict(self, X: Any) -> NDArray[Any]:
        """Give the positive class where the score is above `threshold_`, and else the other.

        Parameters
        ----------
        X : array, sparse matrix or table
            Named columns are matched by name, and others by position.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        trained = self._fitted()
        return trained.labels_by_flag[trained.model.flags(trained.rows(X, self), *self._how())]

    def predict_action(self, X: Any) -> NDArray[Any]:
        """Give ``"flag"``, ``"review"`` or ``"clear"`` for each row.

        Only a model with both `max_far` and `max_miss` ever gives ``"review"``.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        trained = self._fitted()
        return ACTIONS[trained.model.actions(trained.rows(X, self), *self._how())]

    def predict_score(self, X: Any) -> NDArray[np.float64]:
        """Give the members' vote for the positive class, from 0 to 1, whatever `calibrate` is.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        trained = self._fitted()
        return trained.model.scores(trained.rows(X, self), *self._how())

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Give each class's mean vote, or with ``calibrate=True`` its calibrated probability.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            In the order of `classes_`.
        """
        trained = self._fitted()
        rows = trained.rows(X, self)
        return trained.model.shares(rows, *self._how(), self._calibrates(), trained.positive_first)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """Give the natural logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def explain(self, X: Any, background: Any = None) -> Explanation:
        """Give each feature's SHAP value for each row: what it adds to the row's `predict_score`.

        Parameters
        ----------
        X : array, sparse matrix or table
            As for `predict`.
        background : array, sparse matrix or table, optional
            Rows to compare with, in place of those of training. A model of format 1 needs them.

        Returns
        -------
        Explanation
        """
        trained = self._fitted()
        table = trained.table(X, self)
        found = trained.model.explain(table, self._background(background), *self._how())
        return explanation_of(trained, X, table, found)

    def predict_reasons(self, X: Any, n_reasons: int = 3, background: Any = None) -> NDArray[Any]:
        """Give the features that raised each row's score most, as in ``amount = 1250 (+0.214)``.

        Parameters
        ----------
        X, background
            As for `explain`.
        n_reasons : int, default=3
            A row that has fewer gets empty strings for the rest.

        Returns
        -------
        ndarray of shape (n_samples, n_reasons)
        """
        is_whole = isinstance(n_reasons, int | np.integer) and not isinstance(n_reasons, bool)
        if not is_whole or not 1 <= n_reasons <= _MOST_REASONS:
            raise ValueError(
                f"n_reasons must be a whole number from 1 to {_MOST_REASONS}, not {n_reasons!r}"
            )
        trained = self._fitted()
        rows, against = trained.table(X, self), self._background(background)
        texts = trained.model.reasons(rows, int(n_reasons), against, *self._how())
        return np.array(texts, object).reshape(-1, n_reasons)

    def _background(self, rows: Any) -> _core.Table | None:
        return None if rows is None else self._fitted().table(rows, self)

    def _fitted(self) -> Trained:
        try:
            return self._trained
        except AttributeError:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first."
            ) from None

    def _calibrates(self) -> bool:
        if self.calibrate:
            require_calibration(self._trained.model)
        return bool(self.calibrate)

    def _how(self) -> tuple[int, _running.Progress | None]:
        return _running.threads(self.n_jobs), _running.progress(self.verbose)

    # Files

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file that `rocwood.load` and the command line read."""
        trained, calibrate = self._fitted(), self._calibrates()
        model = trained.model
        # Unlike the other parameters, this one takes effect without a new fit.
        if calibrate != (kept_for_python(model).get("calibrate") is True):
            model = model.with_front_end(to_keep(trained.classes, calibrate, trained.column_labels))
        model.save(path)

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write the HTML report on the training rows."""
        self.summary_.report(path)

    # Fitted attributes that are read from the model when asked for

    @property
    def threshold_(self) -> float:
        """A row is flagged when its score is above this."""
        return self._fitted().model.threshold

    @property
    def review_threshold_(self) -> float | None:
        """With both `max_far` and `max_miss`, a row is cleared unless its score is above this."""
        return self._fitted().model.review_threshold

    @property
    def summary_(self) -> Result:
        """Every figure about the training rows, out of bag."""
        return self._fitted().summary

    @property
    def diagnostics_(self) -> Record:
        """Each class's strength and correlation, and the bounds that follow from them."""
        diagnostics: Record = self.summary_["diagnostics"]
        return diagnostics

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each feature's share of the impurity, or of a booster's loss, that all splits removed."""
        return self._fitted().model.impurity_shares()

    @property
    def oob_score_(self) -> float:
        """Out-of-bag accuracy at `threshold_`; on the held-out rows, if there are any."""
        decision = self.summary_["decision"]
        rows = decision["positives"] + decision["negatives"]
        if rows == 0:
            raise AttributeError("oob_score_ needs rows that were scored out of bag")
        return float(1 - (decision["false_alarms"] + decision["misses"]) / rows)

    @property
    def oob_decision_function_(self) -> NDArray[np.float64]:
        """`oob_scores_` as one column for each of `classes_`."""
        columns = [1 - self.oob_scores_, self.oob_scores_]
        return np.column_stack(columns[::-1] if self._trained.positive_first else columns)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_trained")


def require_calibration(model: _core.Model) -> None:
    if not model.is_calibrated:
        raise ValueError(
            "calibrate=True needs training rows of both classes that were scored out of bag; set "
            "oob_score=True or holdout, or calibrate=False"
        )


def to_keep(classes: Classes, calibrate: bool, column_labels: list[str] | None) -> str:
    """What a model file must hold for Python's sake: usually nothing."""
    kept: dict[str, Any] = {"labels": type_to_keep(classes), "calibrate": calibrate}
    kept |= {"columns": column_labels} if column_labels else {}
    return json.dumps({"python": kept}) if any(kept.values()) else ""
