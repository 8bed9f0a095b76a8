"""X, y, weights and groups as the library's labelled rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwood import _core
from rocwood._cells import distinct
from rocwood._labels import Classes, find_classes, label_vector
from rocwood._sources import name_of, vector
from rocwood._tables import training_table


@dataclass
class TrainingRows:
    data: _core.Dataset
    classes: Classes


def training_rows(
    X: Any,
    y: Any,
    sample_weight: Any = None,
    groups: Any = None,
    pos_label: Any = None,
    categorical_features: Any = None,
) -> TrainingRows:
    labels = label_vector(y)
    features = training_table(X, categorical_features)
    _require_one_per_row(labels, "y", features.table.rows)
    classes, positives = find_classes(labels, pos_label)
    data = labelled_rows(features.table, positives, classes, name_of(y), sample_weight, groups)
    data.set_conventions(features.names or [], features.dates)
    return TrainingRows(data, classes)


def labelled_rows(
    table: _core.Table,
    positives: NDArray[np.bool_],
    classes: Classes,
    label_name: str,
    sample_weight: Any,
    groups: Any,
) -> _core.Dataset:
    _require_one_per_row(positives, "y", table.rows)
    data = _core.Dataset(table, positives.view(np.uint8), classes.spellings, label_name)
    if sample_weight is not None:
        data.set_weights(row_weights(sample_weight, table.rows))
    if groups is not None:
        data.set_groups(group_ids(groups, table.rows), name_of(groups))
    return data


def _require_one_per_row(values: NDArray[Any], name: str, rows: int) -> None:
    if values.shape != (rows,):
        raise ValueError(
            f"{name} has the shape {values.shape}, but X has {rows:,} rows; give one value for each"
        )


def row_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    try:
        weights = np.asarray(vector(sample_weight), np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold numbers: {error}") from None
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    _require_one_per_row(weights, "sample_weight", rows)
    return np.require(weights, requirements=["C", "A"])


def group_ids(groups: Any, rows: int) -> NDArray[np.uint32]:
    """Any numbering serves, since the library renumbers groups in order of appearance."""
    ids = vector(groups)
    _require_one_per_row(ids, "groups", rows)
    if ids.dtype.kind in "iu" and rows > 0 and int(ids.max()) - int(ids.min()) < 2**32:
        return ids.astype(np.uint32)  # so narrow a range stays distinct when it wraps around
    ids = distinct(ids, "groups").indexes
    if (ids < 0).any():
        raise ValueError(f"groups has no value at index {np.argmin(ids)}; every row needs one")
    return ids.astype(np.uint32)
