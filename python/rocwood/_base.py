"""What rocwood's estimators share: everything but their own parameters."""

import copy
import inspect
import json
import math
import os
from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from rocwood import _core, _running
from rocwood._explanation import Explanation, explanation_of
from rocwood._labels import (
    Classes,
    classes_from,
    doubt_default_positive,
    label_vector,
    match_classes,
    one_sided,
    type_to_keep,
)
from rocwood._parameters import documented, parameters_of
from rocwood._results import Record, Result, announced
from rocwood._rows import (
    Constraints,
    TrainingRows,
    add_roles,
    labelled_rows,
    roles_in,
    training_rows,
)
from rocwood._sources import name_of, source_of, warn_if_misaligned
from rocwood._trained import ACTIONS, Trained, kept_for_python
from rocwood._wrappers import positive_as_recoded, warn_of_lost_threshold

Estimator = TypeVar("Estimator", bound="BaseRocClassifier")

_MOST_REASONS = 1000


class BaseRocClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass stores its parameters, those below among them, and names its `_method`.

    One that trains in some other way hands the library's model to `_adopt`.
    """

    _method: ClassVar[str]
    _train = staticmethod(_core.train)
    pos_label: Any
    categorical_features: Iterable[str | int] | None
    monotonic_cst: Constraints
    calibrate: bool
    random_state: _running.RandomState
    n_jobs: int | None
    verbose: int

    # Groups that a splitter keeps together should stay together out of bag too.
    __metadata_request__fit: ClassVar = {"groups": True}

    def _keep_parameters(self, given: dict[str, Any]) -> None:
        """Store what `__init__` was given, which is its locals()."""
        self.__dict__.update({name: value for name, value in given.items() if name != "self"})

    def _options(self, rows: int) -> dict[str, Any]:
        """The parameters as the library reads them, for a table of `rows` rows."""
        return {**tree_options(self.__dict__, rows), "method": self._method}

    # Training

    def fit(
        self: Estimator,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        *,
        time: ArrayLike | None = None,
        sampling_weight: ArrayLike | None = None,
        segments: ArrayLike | None = None,
        amounts: ArrayLike | None = None,
        coordinates: ArrayLike | None = None,
    ) -> Estimator:
        """Train, score the training rows out of bag, and set the threshold.

        Parameters
        ----------
        X : array, sparse matrix, or pandas, Polars or Arrow table
            One row per sample. NaN and null are missing values.
        y : array-like of shape (n_samples,)
            Labels of two classes, of any type.
        sample_weight : array-like of shape (n_samples,), optional
            Weights shape the trees; figures and thresholds count each row once. A row of zero
            weight is absent.
        groups : array-like of shape (n_samples,), optional
            The patient, customer or place of each row. A row is out of bag only for members that
            saw no row of its group.
        time : array-like of shape (n_samples,), optional
            When each row arose, as dates or numbers. Every figure then comes from later rows than
            its model was trained on, and the promise is about the next period.
        sampling_weight : array-like of shape (n_samples,), optional
            How many rows of the population each row stands for. Every rate, probability and
            promise is then about the population.
        segments : array-like of shape (n_samples,), optional
            The summary also gives the error rates for each of these values.
        amounts : array-like of shape (n_samples,), optional
            The money at stake in each row. The summary also gives the share of it that is caught.
        coordinates : array or table of shape (n_samples, 2), optional
            The x and y of each row. The rows in one square block are kept together as a group, so
            figures and promises are about places that the members did not see.

        Returns
        -------
        self
        """
        rows = self._training_rows(X, y, **roles_in(locals()))
        seed = _running.seed(self.random_state)
        options = {**self._options(rows.data.rows), "random_state": seed}
        threads, progress = self._how()
        model, oob_scores = self._train(rows.data, options, threads, progress)
        if progress is not None:
            progress("done", 0, 0)
        self._take_model(model, rows.classes, oob_scores)
        return self

    def _take_model(
        self, model: _core.Model, classes: Classes, oob_scores: NDArray[np.float64] | None
    ) -> None:
        """`_adopt` a model that was just trained, and issue its warnings."""
        if self.calibrate:
            _require_calibration(model)
        self._adopt(model, classes, oob_scores)
        doubt_default_positive(self.__dict__, classes, self.summary_)
        warn_of_lost_threshold(self.__dict__)
        model.summary().warn()

    def _training_rows(self, X: Any, y: Any, **roles: Any) -> TrainingRows:
        if not isinstance(self.calibrate, bool | np.bool_):
            raise ValueError(f"calibrate must be True or False, not {self.calibrate!r}")
        positive = positive_as_recoded(self.pos_label, y, bool(one_sided(self.__dict__)))
        columns = self.categorical_features, self.monotonic_cst
        rows = training_rows(X, y, positive, *columns, **roles)
        rows.data.set_front_end(_to_keep(rows.classes, bool(self.calibrate), rows.column_labels))
        return rows

    def _adopt(
        self, model: _core.Model, classes: Classes, oob_scores: NDArray[np.float64] | None = None
    ) -> None:
        """Become fitted with this model."""
        for stale in ("feature_names_in_", "oob_scores_"):
            self.__dict__.pop(stale, None)
        self._trained = Trained(model, classes)
        self.classes_ = classes.labels
        self.n_features_in_ = model.width
        if model.has_names:
            names = [feature.name for feature in self._trained.features]
            self.feature_names_in_ = np.array(names, object)
        if oob_scores is not None and oob_scores.size > 0:
            self.oob_scores_ = oob_scores

    @classmethod
    def _from_model(cls: type[Estimator], model: _core.Model) -> Estimator:
        """A fitted estimator, with the parameters that would train this model again."""
        kept = kept_for_python(model)
        classes = classes_from(model.classes, kept.get("labels"))
        categorical = [
            name if model.has_names else position
            for position, (name, kind, _) in enumerate(model.features())
            if kind is _core.ColumnType.category
        ]
        increasing, decreasing = model.constraints()
        signs = dict.fromkeys(increasing, 1) | dict.fromkeys(decreasing, -1)
        by_place = {int(name[1:]): sign for name, sign in signs.items() if not model.has_names}
        known = cls._get_param_names()
        estimator = cls(**{key: value for key, value in model.parameters().items() if key in known})
        estimator.set_params(
            pos_label=None if classes.positive == 1 else classes.labels.tolist()[0],
            categorical_features=categorical or None,
            monotonic_cst=by_place or signs or None,
            calibrate=kept.get("calibrate") is True,
        )
        estimator._adopt(model, classes)
        return estimator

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

    def evaluate(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        *,
        time: ArrayLike | None = None,
        sampling_weight: ArrayLike | None = None,
        segments: ArrayLike | None = None,
        amounts: ArrayLike | None = None,
        coordinates: ArrayLike | None = None,
    ) -> Result:
        """Summarise the errors on new labelled rows, at `threshold_`, and check any promise.

        Parameters
        ----------
        X, y, sample_weight, groups, time, sampling_weight, segments, amounts, coordinates
            As for `fit`. One class alone will do.

        Returns
        -------
        Result
            With the keys of `summary_`, but for ``schema`` and ``tuning``.
        """
        data = self._new_rows(X, y, **roles_in(locals()))
        return announced(self._fitted().model.evaluate(data, *self._how()))

    def _new_rows(self, X: Any, y: Any, **roles: Any) -> _core.Dataset:
        trained = self._fitted()
        positives = match_classes(label_vector(y), trained.classes)
        warn_if_misaligned(X, y=y, **roles)
        table = trained.table(X, self)
        return labelled_rows(table, positives, trained.classes, name_of(y), **roles)

    @documented("threshold")
    def with_rule(
        self: Estimator,
        X: Any = None,
        y: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
        sampling_weight: ArrayLike | None = None,
        segments: ArrayLike | None = None,
        amounts: ArrayLike | None = None,
        coordinates: ArrayLike | None = None,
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
        recalibrate: bool = False,
        random_state: _running.RandomState = 0,
    ) -> Estimator:
        """Give a fitted copy with another rule and the same scores, without training.

        Parameters
        ----------
        X, y : optional
            Labelled rows that the model was not trained on, to set the rule on. Without them, the
            threshold is the one that training would have set, or a slightly safer one.
        sample_weight, groups, time, sampling_weight, segments, amounts, coordinates
            Of those rows, as for `fit`.
        {options}

        Returns
        -------
        estimator
            Its parameters have the new rule, and its `summary_` the figures at the new threshold.
        """
        given = {**locals(), "random_state": _running.seed(random_state)}
        of_rows = roles_in(given)
        if (X is None or y is None) and any(each is not None for each in (X, y, *of_rows.values())):
            raise ValueError("with_rule needs both X and y to set a rule on labelled rows")
        trained = self._fitted()
        data = None if X is None else self._new_rows(X, y, **of_rows)
        model = trained.model.with_rule(data, given, *self._how())
        rule = parameters_of("threshold") - {"random_state"}
        changed = copy.copy(self)
        changed.set_params(
            **{key: value for key, value in model.parameters().items() if key in rule}
        )
        changed._adopt(model, trained.classes, getattr(self, "oob_scores_", None))
        model.summary().warn()
        return changed

    def monitor(self, X: Any, time: ArrayLike | None = None, *, n_periods: int = 15) -> Result:
        """Compare rows that have no labels with the training rows.

        Parameters
        ----------
        X : array, sparse matrix or table
            As for `predict`. A named column that is absent, or has turned to text, is a finding.
        time : array-like of shape (n_samples,), optional
            When each row arose, as dates or numbers, to show each period too.
        n_periods : int, default=15
            The most periods.

        Returns
        -------
        Result
            Its ``status`` is ``"ok"``, ``"watch"`` or ``"alarm"``, and its ``features`` come worst
            first.
        """
        model = self._fitted().model
        rows = _core.Dataset.of(_core.read_features_as_found(source_of(X), model))
        add_roles(rows, time=time)
        return announced(model.monitor(rows, {"n_periods": n_periods}, *self._how()))

    def _fitted(self) -> Trained:
        try:
            return self._trained
        except AttributeError:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first."
            ) from None

    def _calibrates(self) -> bool:
        if self.calibrate:
            _require_calibration(self._trained.model)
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
            model = model.with_front_end(
                _to_keep(trained.classes, calibrate, trained.column_labels)
            )
        model.save(path)

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write the HTML report on the training rows."""
        self.summary_.report(path)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier version lacks later parameters, which get their defaults."""
        known = inspect.signature(type(self).__init__).parameters.values()
        defaults = {each.name: each.default for each in known if each.default is not each.empty}
        super().__setstate__(defaults | state)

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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags


def tree_options(parameters: dict[str, Any], rows: int) -> dict[str, Any]:
    """scikit-learn also takes the fewest rows in a leaf as a share, which the library does not."""
    options = dict(parameters)
    share = options.get("min_samples_leaf")
    if isinstance(share, float) and 0 < share < 1:
        options["min_samples_leaf"] = math.ceil(share * rows)
    return options


def _require_calibration(model: _core.Model) -> None:
    if not model.is_calibrated:
        raise ValueError(
            "calibrate=True needs training rows of both classes that were scored out of bag; set "
            "oob_score=True or holdout, or calibrate=False"
        )


def _to_keep(classes: Classes, calibrate: bool, column_labels: list[str] | None) -> str:
    """What a model file must hold for Python's sake: usually nothing."""
    kept: dict[str, Any] = {"labels": type_to_keep(classes), "calibrate": calibrate}
    kept |= {"columns": column_labels} if column_labels else {}
    return json.dumps({"python": kept}) if any(kept.values()) else ""
