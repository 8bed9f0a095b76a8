"""A trained model of the library's, with what Python needs to feed it and to read it."""

import json
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocwood import _core
from rocwood._labels import Classes
from rocwood._messages import warn
from rocwood._results import Result
from rocwood._sources import listing, source_of

# In the order of the library's Action.
ACTIONS = np.array(["clear", "review", "flag"], object)


class Feature(NamedTuple):
    name: str
    kind: _core.ColumnType
    used: bool


class Trained:
    """It never changes. Whatever takes time for each feature is made on first use."""

    def __init__(self, model: _core.Model, classes: Classes) -> None:
        self.model = model
        self.classes = classes
        self.labels_by_flag = classes.by_flag
        self.positive_first = classes.positive == 0
        self.width = model.width
        # Otherwise some numbers do not mean their value, which only the library's reader knows.
        self.takes_matrix = not model.has_codes

    @cached_property
    def features(self) -> list[Feature]:
        return [Feature(*feature) for feature in self.model.features()]

    @cached_property
    def column_labels(self) -> list[str] | None:
        """pandas' in training, if they were neither text nor 0, 1, 2 and so on."""
        labels = kept_for_python(self.model).get("columns")
        return list(map(str, labels)) if isinstance(labels, list) else None

    @cached_property
    def summary(self) -> Result:
        return Result(self.model.summary())

    def rows(self, X: Any, owner: object) -> _core.Table | NDArray[Any]:
        """A matrix of floats is scored without making a table of it."""
        # The library itself turns a matrix's codes into categories.
        if type(X) is np.ndarray and self.takes_matrix and _core.is_matrix(X, self.width):
            return X
        source = source_of(X)
        names = source.names if self.model.has_names else None
        if names is None and source.shape[1] != self.width:
            raise ValueError(
                f"X has {source.shape[1]} features, but {type(owner).__name__} is expecting "
                f"{self.width} features as input."
            )
        if source.labels is not None:
            self._warn_if_reordered(source.labels)
        # The library itself turns a sparse matrix's codes into categories too.
        if source.sparse is not None and self.takes_matrix:
            return source.sparse
        in_order = names is None or names == [feature.name for feature in self.features]
        plain = all(feature.kind is not _core.ColumnType.category for feature in self.features)
        matrix = source.matrix() if in_order and plain and self.takes_matrix else None
        return _core.read_features(source, self.model) if matrix is None else matrix

    def _warn_if_reordered(self, labels: list[str]) -> None:
        if self.model.has_names:
            trained = [feature.name for feature in self.features]
        else:
            trained = self.column_labels or list(map(str, range(self.width)))
        if labels != trained and sorted(labels) == sorted(trained):
            warn(
                f"X has the columns of training in another order than {listing(trained)}. Labels "
                "that are not text are matched by position, so put the columns in that order.",
                "reordered_columns",
            )

    def table(self, X: Any, owner: object) -> _core.Table:
        rows = self.rows(X, owner)
        return rows if isinstance(rows, _core.Table) else _core.borrow_matrix(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle, (self.model.to_bytes(), self.classes.labels, self.classes.positive)


def kept_for_python(model: _core.Model) -> dict[str, Any]:
    """What this package left in the model. Another program may have left something else."""
    try:
        return dict(json.loads(model.front_end)["python"])
    except (ValueError, TypeError, KeyError, RecursionError):
        return {}


def unpickle(model_file: bytes, labels: Any, positive: int) -> Trained:
    """Pickles name this function, so it keeps its name, its place and its arguments."""
    model = _core.Model.from_bytes(model_file, "the pickled model")
    return Trained(model, Classes(labels, positive))
