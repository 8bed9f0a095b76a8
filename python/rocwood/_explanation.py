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
    if sparse.issparse(X):
        parts = (values.ravel(), np.tile(features, rows), np.arange(rows + 1) * len(features))
        spread = sparse.csr_array(parts, shape=(rows, trained.width))
        return Explanation(spread, bases, names, scores, sparse.csr_array(X, copy=True))

    if len(features) < trained.width:
        values, read = np.zeros((rows, trained.width)), values
        values[:, features] = read
    data, levels = np.full((rows, trained.width), np.nan), {}
    places = {name: place for place, name in enumerate(names)}
    for position, (name, cells, own_levels) in enumerate(_core.Model.cells_of(table)):
        place = places.get(name, position)
        data[:, place] = cells if own_levels is None else np.where(cells < 0, np.nan, cells)
        if own_levels is not None:
            levels[place] = own_levels
    kinds = [feature.kind for feature in trained.features]
    dates = frozenset(place for place, kind in enumerate(kinds) if kind is _core.ColumnType.date)
    return Explanation(values, bases, names, scores, data, levels, dates)
