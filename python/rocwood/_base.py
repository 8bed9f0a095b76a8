"""What rocwood's estimators share: training, and the calls that take labelled rows."""

import copy
import inspect
import math
from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocwood import _core, _running
from rocwood._fitted import FittedClassifier, require_calibration, to_keep
from rocwood._labels import (
    Classes,
    classes_from,
    doubt_default_positive,
    label_vector,
    match_classes,
    one_sided,
)
from rocwood._parameters import documented, parameters_of
from rocwood._results import Result, announced
from rocwood._rows import (
    Constraints,
    TrainingRows,
    add_roles,
    labelled_rows,
    roles_in,
    training_rows,
)
from rocwood._sources import name_of, source_of, warn_if_misaligned
from rocwood._trained import Trained, kept_for_python
from rocwood._wrappers import positive_as_recoded, warn_of_lost_threshold

Estimator = TypeVar("Estimator", bound="BaseRocClassifier")


class BaseRocClassifier(FittedClassifier):
    """A subclass stores its parameters, those below among them, and names its `_method`.

    One that trains in some other way hands the library's model to `_adopt`.
    """

    _method: ClassVar[str]
    _train = staticmethod(_core.train)
    pos_label: Any
    categorical_features: Iterable[str | int] | None
    monotonic_cst: Constraints
    random_state: _running.RandomState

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
            require_calibration(model)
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
        rows.data.set_front_end(to_keep(rows.classes, bool(self.calibrate), rows.column_labels))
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier version lacks later parameters, which get their defaults."""
        known = inspect.signature(type(self).__init__).parameters.values()
        defaults = {each.name: each.default for each in known if each.default is not each.empty}
        super().__setstate__(defaults | state)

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
