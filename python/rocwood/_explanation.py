"""SHAP values as arrays, with the cells that they are about."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rocwood import _core
from rocwood._trained import Trained


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """What `explain` gives: each row's values add up to its score less its base value.

    Attributes
    ----------
    values : ndarray or sparse array of shape (n_samples, n_features_in_)
        The SHAP values, in the order of the features in training. For a sparse X it is in CSR form,
        with an entry for each feature that the model reads.
    base_values : ndarray of shape (n_samples,)
        The score when no feature is known, which is the same in every row.
    feature_names : list of str
    scores : ndarray of shape (n_samples,)
        As `predict_score` gives them.
    data : ndarray or sparse array of shape (n_samples, n_features_in_)
        The rows as numbers, with NaN for a missing cell. A date is in seconds since 1970, and a
        level is its place among the levels of its column.
    """

    values: Any
    base_values: NDArray[np.float64]
    feature_names: list[str]
    scores: NDArray[np.float64]
    data: Any
    _levels: dict[int, list[str]] = field(default_factory=dict)
    _dates: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"<Explanation of {len(self):,} rows by {len(self.feature_names):,} features>"

    def to_shap(self) -> Any:
        """Give a ``shap.Explanation``, for shap's own plots.

        That is dense, so for a sparse X it has only the features that the model reads.
        """
        try:
            import shap
        except ImportError as error:
            raise ImportError("to_shap needs shap: pip install shap") from error
        features, values = self._dense_values()
        return shap.Explanation(
            values=values,
            base_values=self.base_values,
            data=self._dense_data(features),
            display_data=self._cells(features) if self._levels or self._dates else None,
            feature_names=[self.feature_names[feature] for feature in features],
        )

    def _dense_values(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The features that have values, and those."""
        if not sparse.issparse(self.values):
            return np.arange(len(self.feature_names)), self.values
        features = self.values.indices[: self.values.nnz // max(len(self), 1)]
        return features, self.values.data.reshape(len(self), len(features))

    def _dense_data(self, features: NDArray[np.intp], rows: slice = slice(None)) -> NDArray[Any]:
        data = self.data[rows][:, features]
        return np.asarray(data.toarray() if sparse.issparse(data) else data)

    def _cells(self, features: NDArray[np.intp], rows: slice = slice(None)) -> NDArray[Any]:
        """The data as people read them: levels and dates are text."""
        data = self._dense_data(features, rows)
        cells = data.astype(object)
        for column, feature in enumerate(features):
            known = np.isfinite(data[:, column])
            if feature in self._levels:
                levels = np.array(self._levels[feature], object)
                cells[known, column] = levels[data[known, column].astype(np.intp)]
            elif feature in self._dates:
                moments = data[known, column].astype("datetime64[s]")
                cells[known, column] = np.datetime_as_string(moments, unit="auto")
        return cells


def explanation_of(
    trained: Trained, X: Any, table: _core.Table, found: tuple[Any, Any, float, Any]
) -> Explanation:
    """`found` is what the library gave for the table, which was read from X."""
    features, values, base_value, scores = found
    rows = len(scores)
    names = [feature.name for feature in trained.features]
    bases = np.full(rows, base_value)
    if (data := _sparse_data(X, table, names)) is not None:
        # SciPy widens all indexes to the type of the widest.
        index = np.int32 if values.size < 2**31 else np.int64
        starts = np.arange(rows + 1, dtype=index) * len(features)
        parts = (values.ravel(), np.tile(features.astype(index), rows), starts)
        return Explanation(sparse.csr_array(parts, data.shape), bases, names, scores, data)

    values = _widened(values, features, len(names), 0)
    if type(X) is np.ndarray and X.dtype.kind == "f" and trained.takes_matrix:
        return Explanation(values, bases, names, scores, X.astype(np.float64))
    columns, cells, levels = _core.Model.cells_of(table)
    places = _places_of(columns, names)
    date = _core.ColumnType.date
    return Explanation(
        values,
        bases,
        names,
        scores,
        _widened(cells.T, places, len(names), np.nan),
        {places[position]: own for position, own in levels.items()},
        frozenset(place for place, feature in enumerate(trained.features) if feature.kind is date),
    )


def _places_of(columns: list[str], names: list[str]) -> list[int]:
    """Among the features. Columns that have no names are all of them, in order."""
    places = {name: place for place, name in enumerate(names)}
    return [places.get(name, position) for position, name in enumerate(columns)]


def _widened(cells: NDArray[np.float64], places: Any, width: int, fill: float) -> Any:
    if len(places) == width and (np.diff(places) > 0).all():
        return cells
    wide = np.full((len(cells), width), float(fill))
    wide[:, places] = cells
    return wide


def _sparse_data(X: Any, table: _core.Table, names: list[str]) -> Any:
    """A CSR copy of SciPy's matrix or of a frame of sparse columns, and otherwise None."""
    if sparse.issparse(X):
        return sparse.csr_array(X, copy=True)
    if (cells := _core.Model.sparse_cells_of(table)) is None:
        return None
    columns, values, rows, starts = cells
    places = np.repeat(_places_of(columns, names), np.diff(starts))
    return sparse.csr_array((values, (rows, places)), (table.rows, len(names)))
