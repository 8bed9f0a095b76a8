"""Training with the trees spread over the workers. src/spread/whole_table.hpp has the steps."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import getitem
from typing import Any

import numpy as np
from dask.delayed import Delayed, delayed
from numpy.typing import NDArray

from rocwood import _core
from rocwood._dask_cluster import Tasks, ranges, watch
from rocwood._dask_input import Part, joined
from rocwood._forest import RocForestClassifier
from rocwood._labels import Classes
from rocwood._messages import RocwoodWarning, warn

# More ranges balance the load better, and each costs a tally of all rows.
_RANGES_PER_THREAD = 2


@dataclass(frozen=True)
class Recipe:
    """What to train: an unfitted estimator whose seed is settled, and the threads of one task."""

    forest: RocForestClassifier
    threads: int

    def options(self, rows: int) -> dict[str, Any]:
        return self.forest._options(rows)


Fitted = tuple[_core.Model, Classes, NDArray[np.float64] | None]


def bytes_on_one_worker(table_bytes: int, rows: int, columns: int, threads: int) -> int:
    """About the most that a worker holds, but for the trees: the partitions and their joined copy,
    three layouts of the codes, and each thread's draws and tallies."""
    return 2 * table_bytes + rows * (3 * columns + 128 * threads)


def fit_spreading_trees(tasks: Tasks, recipe: Recipe, rows: list[Delayed] | Part) -> Fitted:
    tasks.report("coding")
    if isinstance(rows, Part):
        prepared = tasks.share(_prepare(recipe, rows))
    else:
        (prepared,) = tasks.compute([delayed(partial(_join_and_prepare, recipe))(*rows)])
    table = tasks.submit(getitem, prepared, 0)
    classes, doubts = tasks.submit(getitem, prepared, 1).result()
    del prepared
    for doubt in doubts:
        warn(doubt)

    trees = int(recipe.forest.n_estimators)
    size = -(-trees // (_RANGES_PER_THREAD * tasks.threads()))
    grown = [tasks.submit(_grow, table, *span, recipe.threads) for span in ranges(trees, size)]
    forest = [tasks.submit(getitem, pair, 0) for pair in grown]
    tally = tasks.add_in_order(_add_tallies, [tasks.submit(getitem, pair, 1) for pair in grown])
    del grown
    tasks.wait("growing trees", forest, len(forest))

    permuted = forest if recipe.forest.importance else []
    changes = [tasks.submit(_permute, table, each, tally, recipe.threads) for each in permuted]
    if changes:
        tasks.wait("measuring importance", changes, len(changes))
    tasks.report("setting the threshold")
    finished = tasks.submit(_finish, table, forest, tally, changes, recipe.threads)
    model_file, oob_scores = finished.result()
    return _core.Model.from_bytes(model_file, "the workers' model"), classes, oob_scores


@contextmanager
def collected_doubts() -> Iterator[list[str]]:
    """Gives the package's warnings, so that the client can issue them in place of a worker."""
    doubts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RocwoodWarning)
        yield doubts
    doubts += [str(each.message) for each in caught if each.category is RocwoodWarning]


def _prepare(recipe: Recipe, part: Part) -> tuple[_core.WholeTable, tuple[Classes, list[str]]]:
    with collected_doubts() as doubts:
        rows = recipe.forest._training_rows(*part)
    table = _core.WholeTable.prepare(rows.data, recipe.options(rows.data.rows), recipe.threads)
    return table, (rows.classes, doubts)


def _join_and_prepare(recipe: Recipe, *parts: Part) -> tuple[Any, ...]:
    return _prepare(recipe, joined(parts))


def _grow(
    table: _core.WholeTable, first: int, count: int, threads: int
) -> tuple[_core.TreeRange, _core.Tally]:
    return table.grow(first, count, threads, watch())


def _add_tallies(tallies: list[_core.Tally]) -> _core.Tally:
    return _core.Tally.add(tallies)


def _permute(
    table: _core.WholeTable, trees: _core.TreeRange, tally: _core.Tally, threads: int
) -> _core.ScoreChanges:
    return table.permute(trees, tally, threads, watch())


def _finish(
    table: _core.WholeTable,
    forest: list[_core.TreeRange],
    tally: _core.Tally,
    changes: list[_core.ScoreChanges],
    threads: int,
) -> tuple[bytes, NDArray[np.float64]]:
    model, oob_scores = table.finish(forest, tally, _core.ScoreChanges.add(changes), threads)
    return model.to_bytes(), oob_scores
