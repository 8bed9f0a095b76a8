"""X, y, weights and groups as the library's labelled rows."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocwood import _core
from rocwood._cells import column_of, distinct
from rocwood._labels import Classes, find_classes, label_vector
from rocwood._sources import Source, listing, name_of, source_of, vector, warn_if_misaligned

# The library's name for each parameter's role, and whether its values are codes, not quantities.
_ROLES = {
    "sample_weight": ("weights", False),
    "groups": ("groups", True),
    "time": ("time", False),
    "sampling_weight": ("sampling-weights", False),
    "segments": ("segments", True),
    "amounts": ("amounts", False),
}

Constraints = ArrayLike | Mapping[str, int] | Mapping[int, int] | None


def roles_in(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a function's locals() that have a value for each row."""
    return {name: arguments[name] for name in (*_ROLES, "coordinates") if name in arguments}


class TrainingRows(NamedTuple):
    data: _core.Dataset
    classes: Classes
    column_labels: list[str] | None  # pandas', unless they are text or count from 0


def training_rows(
    X: Any,
    y: Any,
    pos_label: Any = None,
    categorical_features: Any = None,
    monotonic_cst: Constraints = None,
    **roles: Any,
) -> TrainingRows:
    labels, source = label_vector(y), source_of(X)
    for size, noun in zip(source.shape, ("sample", "feature"), strict=True):
        if size == 0:
            raise ValueError(
                f"X has 0 {noun}(s) (shape={source.shape}) while a minimum of 1 is required."
            )
    warn_if_misaligned(X, y=y, **roles)
    places = _positions(categorical_features, source)
    categorical = [source.names[place] if source.names else str(place + 1) for place in places]
    matrix = None if categorical else source.matrix()
    numbers = None if matrix is None else _core.borrow_matrix(matrix)
    data = _core.read_dataset(source, numbers, categorical)
    if monotonic_cst is not None:
        data.constrain(*_constrained(monotonic_cst, source))
    classes, positives = find_classes(_one_per_row(labels, "y", data.rows), pos_label)
    labelled_rows(data, positives, classes, name_of(y), **roles)
    counts = source.labels is None or source.labels == list(map(str, range(source.shape[1])))
    return TrainingRows(data, classes, None if counts else source.labels)


def labelled_rows(
    rows: _core.Table | _core.Dataset,
    positives: NDArray[np.bool_],
    classes: Classes,
    label_name: str,
    sample_weight: Any = None,
    **roles: Any,
) -> _core.Dataset:
    """`roles` are the other parameters that have a value for each row, such as `time`."""
    data = _core.Dataset.of(rows) if isinstance(rows, _core.Table) else rows
    labels = _one_per_row(positives, "y", data.rows).view(np.uint8)
    data.set_labels(labels, classes.spellings, label_name)
    weights = None if sample_weight is None else row_weights(sample_weight, data.rows)
    add_roles(data, sample_weight=weights, **roles)
    return data


def add_roles(data: _core.Dataset, coordinates: Any = None, **roles: Any) -> None:
    if coordinates is not None:
        if isinstance(coordinates, list | tuple) and [*map(type, coordinates)] == [str, str]:
            raise ValueError(
                "coordinates takes an x and a y for each row, not the columns' names; give "
                f"table[{list(coordinates)!r}], and leave those columns out of X"
            )
        shape = getattr(coordinates, "shape", None) or vector(coordinates).shape
        if shape != (data.rows, 2):
            raise ValueError(
                f"coordinates has the shape {shape}, but X has {data.rows:,} rows; give a table "
                "with an x and a y for each, such as sites[['x', 'y']]"
            )
        data.read_coordinates(source_of(coordinates))
    for parameter, values in roles.items():
        _refuse_name(parameter, values)
        if values is not None:
            role, as_levels = _ROLES[parameter]
            array = _one_per_row(vector(values), parameter, data.rows)
            data.read_role(role, name_of(values), column_of(array, parameter, as_levels))


def _refuse_name(parameter: str, values: Any) -> None:
    """The command line and R take a column's name, so people try one here."""
    if isinstance(values, str):
        raise ValueError(
            f"{parameter} takes one value for each row, not a column's name; give "
            f"table[{values!r}], and leave that column out of X"
        )


def _one_per_row(values: NDArray[Any], name: str, rows: int) -> NDArray[Any]:
    if values.shape != (rows,):
        raise ValueError(
            f"{name} has the shape {values.shape}, but X has {rows:,} rows; give one value for each"
        )
    return values


def group_ids(groups: Any, rows: int) -> NDArray[Any]:
    _refuse_name("groups", groups)
    return distinct(_one_per_row(vector(groups), "groups", rows), "groups")[0]


def row_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    _refuse_name("sample_weight", sample_weight)
    try:
        weights = np.asarray(vector(sample_weight), np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must hold numbers: {error}") from None
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    return np.require(_one_per_row(weights, "sample_weight", rows), requirements=["C", "A"])


def _positions(chosen: Any, source: Source) -> set[int]:
    """The columns that `categorical_features` names: by name, by position or by a mask."""
    if chosen is None:
        return set()
    if isinstance(chosen, str) or not isinstance(chosen, Iterable):
        raise ValueError(
            f"categorical_features must be a list of names or positions, or a mask, not {chosen!r}"
        )
    items, width = list(chosen), source.shape[1]
    if items and all(isinstance(item, bool | np.bool_) for item in items):
        if len(items) != width:
            raise ValueError(
                f"categorical_features is a mask of {len(items)} columns, but X has {width}"
            )
        return {position for position, item in enumerate(items) if item}
    places = {name: position for position, name in enumerate(source.names or [])}
    return {_position("categorical_features", item, places, width) for item in items}


def _constrained(given: Any, source: Source) -> tuple[list[str], list[str]]:
    """The names of the increasing features, and those of the decreasing ones."""
    width = source.shape[1]
    if isinstance(given, Mapping) or hasattr(given, "to_dict"):
        places = {name: position for position, name in enumerate(source.names or [])}
        signs = {_position("monotonic_cst", key, places, width): it for key, it in given.items()}
    elif np.shape(given) == (width,):
        signs = dict(enumerate(np.asarray(given).tolist()))
    else:
        raise ValueError(
            f"monotonic_cst has the shape {np.shape(given)}, but X has {width} features; give one "
            "value for each, or a dict"
        )
    names: dict[int, list[str]] = {1: [], -1: [], 0: []}
    for place, sign in signs.items():
        if sign not in (1, -1, 0):
            raise ValueError(f"monotonic_cst must hold only 1, -1 and 0, not {sign!r}")
        names[sign].append((source.names and source.names[place]) or f"x{place}")
    return names[1], names[-1]


def _position(parameter: str, item: Any, places: dict[str, int], width: int) -> int:
    if isinstance(item, str) and item in places:
        return places[item]
    if isinstance(item, int | np.integer) and -width <= item < width:
        return int(item) % width
    known = f"the columns {listing(list(places))}" if places else f"{width} unnamed columns"
    near = "".join(f"; the nearest is {name!r}" for name in get_close_matches(str(item), places, 1))
    raise ValueError(f"{parameter} has {item!r}, but X has {known}{near}")
