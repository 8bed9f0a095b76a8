"""The random forest on a Dask cluster. It needs the extra ``rocwood[dask]``."""

import copy
import inspect
from typing import Any, Literal

import numpy as np

try:
    import dask.dataframe as dd
    import distributed  # noqa: F401
    import pandas as pd
    from dask.delayed import Delayed, delayed
except ImportError as error:
    raise ImportError(
        f"rocwood.dask needs Dask ({error}); install it with: pip install 'rocwood[dask]'"
    ) from error

from rocwood import _core, _running
from rocwood._dask_cluster import Tasks, cluster_tasks
from rocwood._dask_input import Part, as_collection, partitions_of, rows_in_memory
from rocwood._dask_rows import evaluate_partitions, fit_spreading_rows
from rocwood._dask_survey import memory_shortage, take_survey
from rocwood._dask_trees import (
    Fitted,
    Recipe,
    code_whole_table,
    estimate_forest_bytes,
    fit_spreading_trees,
)
from rocwood._forest import RocForestClassifier
from rocwood._messages import warn
from rocwood._results import Result, announced
from rocwood._rows import roles_in

__all__ = ["DaskRocForestClassifier"]

_GROUPS_REFUSED = "groups needs all rows on one worker, but they are spread over the workers"


class DaskRocForestClassifier(RocForestClassifier):
    """`RocForestClassifier` on Dask's current client, or on a local cluster if there is none.

    X may also be a Dask DataFrame, a Dask array, or the path of Parquet files. Predictions on
    those are lazy Dask collections. docs/dask.md explains the two ways of training.

    Parameters
    ----------
    spread : {"auto", "trees", "rows"}, default="auto"
        "trees" gives each worker the whole coded table and some of the trees to grow. The model
        is that of `RocForestClassifier`, byte for byte. "rows" leaves the partitions where they
        are, and draws each tree's rows from them per class. "auto" is "trees" if the table fits
        in half the memory of every worker, and the forest beside it.
    n_jobs : int, optional
        Threads for each Dask task. The default is 1, as a worker runs several tasks at once.
    n_estimators, max_far, ...
        All other parameters are those of `RocForestClassifier`.

    Attributes
    ----------
    spread_ : {"trees", "rows"}
        The way that was taken. With "rows" there is no `oob_scores_`, which has a score for each
        row. All other attributes are those of `RocForestClassifier`.
    """

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        spread: Literal["auto", "trees", "rows"] = "auto",
        **parameters: Any,
    ) -> None:
        super().__init__(n_estimators, **parameters)
        self.spread = spread

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        *,
        time: Any = None,
        sampling_weight: Any = None,
        segments: Any = None,
        amounts: Any = None,
        coordinates: Any = None,
    ) -> "DaskRocForestClassifier":
        """Train, score the training rows out of bag, and set the threshold.

        Parameters
        ----------
        X : Dask DataFrame, Dask array, path of Parquet files, or a table in memory
        y, sample_weight, groups : Dask Series, Dask array, array-like or str
            One value for each row of X, matched by position. Text names a column of a Dask
            DataFrame or of the Parquet files, which is then no feature.
        time, sampling_weight, segments, amounts, coordinates
            Each is refused: use `RocForestClassifier`.

        Returns
        -------
        self
        """
        _refuse(**_roles_in_memory(locals()))
        if self.spread not in ("auto", "trees", "rows"):
            raise ValueError(f"spread must be 'auto', 'trees' or 'rows', not {self.spread!r}")
        forest = self._plain().set_params(random_state=_running.seed(self.random_state))
        recipe = Recipe(forest, _running.threads(self._task_jobs()))
        if self.spread == "rows":
            _require_partitioned_options(recipe, groups)
        else:
            _core.validate(recipe.options(1), False)
        collection = as_collection(X)
        if collection is None and self.spread == "rows":
            raise ValueError(
                "spread='rows' is for a Dask collection or Parquet files, but X lies in memory; "
                "use dask.dataframe.from_pandas or dask.array.from_array, or spread='trees'"
            )
        if collection is None:
            given = rows_in_memory(X, y, sample_weight, groups)
        else:
            given = Part(collection, y, sample_weight, groups)

        with cluster_tasks(_running.progress(self.verbose)) as tasks:
            if collection is None or self.spread == "trees":
                rows = given if collection is None else partitions_of(*given)
                coded = code_whole_table(tasks, recipe, rows)
                spread, fitted = "trees", fit_spreading_trees(tasks, recipe, coded)
            else:
                spread, fitted = self._fit_after_survey(tasks, recipe, given)
            tasks.report("done")
        self._take_model(*fitted)
        self.spread_ = spread
        return self

    def _fit_after_survey(self, tasks: Tasks, recipe: Recipe, given: Part) -> tuple[str, Fitted]:
        parts = partitions_of(*given)
        survey = take_survey(tasks, parts, self.pos_label)
        if self.spread == "auto":
            shortage = memory_shortage(tasks, survey)
            if shortage is None:
                coded = code_whole_table(tasks, recipe, parts)
                forest_bytes = estimate_forest_bytes(tasks, recipe, coded)
                shortage = memory_shortage(tasks, survey, forest_bytes)
                if shortage is None:
                    return "trees", fit_spreading_trees(tasks, recipe, coded)
                coded.table.release()
            self._announce_rows(shortage, recipe, given.groups)
        return "rows", fit_spreading_rows(tasks, recipe, survey, given.sample_weight is not None)

    def _announce_rows(self, shortage: str, recipe: Recipe, groups: Any) -> None:
        try:
            _require_partitioned_options(recipe, groups)
        except ValueError as error:
            raise ValueError(
                f"{error}. {shortage} Give the workers more memory, or try spread='trees'"
            ) from None
        sized = self.sample_positives is not None or self.sample_negatives is not None
        if self.sampling == "auto" and not (sized or self.unlabeled):
            warn(
                f"{shortage} So the trees draw their rows per class, not by the bootstrap, which "
                "raises the scores of a rare class. Set sampling='per-class' to say so."
            )

    def evaluate(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        *,
        time: Any = None,
        sampling_weight: Any = None,
        segments: Any = None,
        amounts: Any = None,
        coordinates: Any = None,
    ) -> Result:
        """Summarise the errors on new labelled rows, at `threshold_`, and check any promise.

        Parameters
        ----------
        X, y, sample_weight, groups
            As for `fit`. Partitions are scored where they lie, and cannot have groups.
        time, sampling_weight, segments, amounts, coordinates
            As for `RocForestClassifier.evaluate`, but only for rows in memory.

        Returns
        -------
        Result
            With the keys of `summary_`. Only rows in memory get ``responses`` and ``drivers``.
        """
        collection = as_collection(X)
        roles = _roles_in_memory(locals())
        if collection is None:
            return super().evaluate(*rows_in_memory(X, y, sample_weight, groups), **roles)
        _refuse(**roles)
        if groups is not None:
            raise ValueError(f"{_GROUPS_REFUSED}; leave it out, or evaluate rows in memory")
        model = self._for_tasks()
        with cluster_tasks(_running.progress(self.verbose)) as tasks:
            parts = partitions_of(collection, y, sample_weight, None)
            survey = take_survey(tasks, parts, known=model._fitted().classes)
            views = evaluate_partitions(tasks, model, survey, sample_weight is not None)
        return announced(views)

    def predict(self, X: Any) -> Any:
        """As `RocForestClassifier.predict`: for partitions, a lazy Series or array."""
        return self._predict_by("predict", X)

    def predict_action(self, X: Any) -> Any:
        """Give ``"flag"``, ``"review"`` or ``"clear"`` for each row, lazily as `predict` does."""
        return self._predict_by("predict_action", X)

    def predict_score(self, X: Any) -> Any:
        """As `RocForestClassifier.predict_score`: for partitions, a lazy Series or array."""
        return self._predict_by("predict_score", X)

    def predict_proba(self, X: Any) -> Any:
        """As `RocForestClassifier.predict_proba`: for partitions, a lazy DataFrame or array."""
        return self._predict_by("predict_proba", X)

    def predict_log_proba(self, X: Any) -> Any:
        """Give the natural logarithm of `predict_proba`."""
        return self._predict_by("predict_log_proba", X)

    def _predict_by(self, method: str, X: Any) -> Any:
        collection = as_collection(X)
        if collection is None:
            return getattr(super(), method)(X)
        model = self._for_tasks()
        lazy_model: Delayed = delayed(model, traverse=False)
        # No rows show the result's type, and any fault in the columns, before anything is read.
        if isinstance(collection, dd.DataFrame):
            empty = _predict_block(collection._meta, model, method)
            return collection.map_partitions(_predict_block, lazy_model, method, meta=empty)
        empty = _predict_block(np.empty((0, collection.shape[1])), model, method)
        shape = {"drop_axis": 1} if empty.ndim == 1 else {"chunks": (collection.chunks[0], 2)}
        return collection.map_blocks(_predict_block, lazy_model, method, meta=empty, **shape)

    def to_local(self) -> RocForestClassifier:
        """Give the same fitted model as a `RocForestClassifier`, whose pickle needs no Dask."""
        trained = self._fitted()
        local = self._plain()
        local._adopt(trained.model, trained.classes, getattr(self, "oob_scores_", None))
        return local

    def _plain(self) -> RocForestClassifier:
        names = RocForestClassifier._get_param_names()
        return RocForestClassifier(**{name: copy.copy(getattr(self, name)) for name in names})

    def _task_jobs(self) -> int:
        return 1 if self.n_jobs is None else self.n_jobs

    def _for_tasks(self) -> RocForestClassifier:
        local = self.to_local()
        local.__dict__.pop("oob_scores_", None)
        local.set_params(n_jobs=self._task_jobs(), verbose=0)
        return local


def _with_forest_parameters(own: inspect.Signature) -> inspect.Signature:
    inherited = inspect.signature(RocForestClassifier.__init__).parameters.values()
    return own.replace(parameters=[*inherited, own.parameters["spread"]])


# scikit-learn and help() read an estimator's parameters from this.
DaskRocForestClassifier.__init__.__signature__ = _with_forest_parameters(  # type: ignore[attr-defined]
    inspect.signature(DaskRocForestClassifier.__init__)
)


def _roles_in_memory(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those that partitions cannot have."""
    roles = roles_in(arguments)
    return {name: roles[name] for name in roles if name not in ("sample_weight", "groups")}


def _refuse(**roles: Any) -> None:
    for name, values in roles.items():
        if values is not None:
            raise ValueError(
                f"{name} is not supported on Dask; leave it out, or use RocForestClassifier on "
                "rows in memory"
            )


def _require_partitioned_options(recipe: Recipe, groups: Any) -> None:
    _core.validate(recipe.options(1), True)
    if groups is not None:
        raise ValueError(f"{_GROUPS_REFUSED}; leave it out")


def _predict_block(X: Any, model: RocForestClassifier, method: str) -> Any:
    values = getattr(model, method)(X)
    if not isinstance(X, pd.DataFrame):
        return values
    if values.ndim == 2:
        return pd.DataFrame(values, X.index, model.classes_)
    return pd.Series(values, X.index, name="prediction" if method == "predict" else "score")
