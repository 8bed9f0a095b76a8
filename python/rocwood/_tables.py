"""X as a table of the library's: for training, or as a trained model expects it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rocwood import _core
from rocwood._cells import Cells, Distinct, Kind, as_numbers, distinct, kind_of, spelling
from rocwood._messages import warn
from rocwood._sources import Source, source_of

# A matrix of floats is scored without making a table of it.
Rows: TypeAlias = _core.Table | NDArray[Any]

# Text with more distinct numbers than this is more likely a measurement than a set of codes.
_MOST_NUMERIC_LEVELS = 20


class Feature(NamedTuple):
    name: str
    kind: Kind
    used: bool


@dataclass
class TrainingTable:
    table: _core.Table
    names: list[str] | None
    dates: list[str]


def training_table(X: Any, categorical_features: Any) -> TrainingTable:
    source = source_of(X)
    for size, noun in zip(source.shape, ("sample", "feature"), strict=True):
        if size == 0:
            raise ValueError(
                f"X has 0 {noun}(s) (shape={source.shape}) while a minimum of 1 is required."
            )
    categorical = _positions(categorical_features, source)
    if not categorical and (matrix := source.matrix()) is not None:
        return TrainingTable(_core.borrow_matrix(matrix, source.names or []), source.names, [])

    # These are the names that the library gives to unnamed columns.
    names = source.names or [f"x{position}" for position in range(source.shape[1])]
    columns, dates = [], []
    for position, name in enumerate(names):
        what = f"column {name!r}"
        cells = source.cells(position, what)
        kind = "category" if position in categorical else kind_of(cells, what)
        if kind == "category":
            if position not in categorical:
                _warn_of_numbers_as_text(cells, what)
            levels = distinct(cells, what)
            columns.append(_categories(name, levels, [spelling(each) for each in levels.values]))
        else:
            columns.append(_core.Column.numbers(name, as_numbers(cells, kind, what, None)))
        if kind == "date":
            dates.append(name)
    return TrainingTable(_core.Table(columns), source.names, dates)


def table_of_kinds(X: Any, features: list[Feature]) -> _core.Table:
    """More training rows, whose columns are read as those of the first were."""
    source = source_of(X)
    names = [feature.name for feature in features]
    if source.shape[1] != len(names) or source.names not in (None, names):
        raise ValueError(f"X has other columns than elsewhere, where they are {listing(names)}")
    columns = []
    for position, (name, kind, used) in enumerate(features):
        what = f"column {name!r}"
        cells = source.cells(position, what) if used else np.broadcast_to(np.nan, source.shape[0])
        if used and kind == "category":
            levels = distinct(cells, what)
            columns.append(_categories(name, levels, [spelling(each) for each in levels.values]))
        else:
            columns.append(_core.Column.numbers(name, as_numbers(cells, kind, what, None)))
    return _core.Table(columns)


def scoring_rows(X: Any, model: _core.Model, features: list[Feature], owner: str) -> Rows:
    """Columns are found by name if both X and the model have names, and otherwise by position."""
    source = source_of(X)
    names = source.names if model.has_names else None
    if names is None and source.shape[1] != len(features):
        raise ValueError(
            f"X has {source.shape[1]} features, but {owner} is expecting {len(features)} features "
            "as input."
        )
    in_order = names is None or names == [feature.name for feature in features]
    plain = all(feature.kind != "category" for feature in features)
    if in_order and plain and (matrix := source.matrix()) is not None:
        return matrix

    places = range(len(features)) if names is None or in_order else _places(features, names)
    unread = np.broadcast_to(np.nan, source.shape[0])
    columns = []
    for index, (feature, place) in enumerate(zip(features, places, strict=True)):
        what = f"column {feature.name!r}"
        cells = source.cells(place, what) if feature.used else unread
        if feature.used and feature.kind == "category":
            levels = distinct(cells, what)
            spellings = model.known_spellings(index, [spelling(each) for each in levels.values])
            columns.append(_categories("", levels, spellings))
        else:
            numbers = as_numbers(cells, feature.kind, what, model.day_first)
            columns.append(_core.Column.numbers("", numbers))
    return _core.Table(columns)


def _categories(name: str, cells: Distinct, spellings: list[str]) -> _core.Column:
    return _core.Column.categories(name, np.ascontiguousarray(cells.indexes, np.int32), spellings)


def _places(features: list[Feature], names: list[str]) -> list[int]:
    counts = Counter(names)
    needed = [feature.name for feature in features if feature.used]
    if absent := [name for name in needed if counts[name] == 0]:
        raise ValueError(f"X lacks columns that the model needs: {listing(absent)}")
    if repeated := [name for name in needed if counts[name] > 1]:
        raise ValueError(f"two columns are named {repeated[0]!r}; rename one")
    places = {name: place for place, name in enumerate(names)}
    return [places.get(feature.name, -1) for feature in features]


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
    return {_position(item, source) for item in items}


def _position(item: Any, source: Source) -> int:
    names, width = source.names or [], source.shape[1]
    if isinstance(item, str) and item in names:
        return names.index(item)
    if isinstance(item, int | np.integer) and -width <= item < width:
        return int(item) % width
    known = f"the columns {listing(names)}" if names else f"{width} unnamed columns"
    raise ValueError(f"categorical_features has {item!r}, but X has {known}")


def _warn_of_numbers_as_text(cells: Cells, what: str) -> None:
    if not isinstance(cells, Distinct) or cells.declared:
        return
    words = [value for value in cells.values if _core.parse_number(str(value)) is None]
    if len(cells.values) - len(words) > max(_MOST_NUMERIC_LEVELS, len(words)):
        strays = f", with cells such as {words[0]!r}," if words else ""
        warn(
            f"The {what} holds numbers as text{strays} and was taken as categories. Convert it to "
            "numbers, or name it in categorical_features if that is right."
        )


def listing(items: list[Any], most: int = 5) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more
