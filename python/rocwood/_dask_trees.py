"""Training with the trees spread over the workers, by src/distributed/distributed.hpp."""

import sys
from dataclasses import dataclass
from functools import partial
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
from dask.delayed import Delayed, delayed
from distributed import Future
from numpy.typing import NDArray

from rocwood import _core
from rocwood._dask_cluster import Tasks, call, ranges, watch
from rocwood._dask_input import Part, joined
from rocwood._forest import RocForestClassifier
from rocwood._labels import Classes

# More ranges balance the load better, and each costs a tally of all rows.
_RANGES_PER_THREAD = 2


@dataclass(frozen=True)
class Recipe:
    """What to train: an unfitted estimator whose seed is settled, and the threads of one task."""

    forest: RocForestClassifier
    threads: int

    @property
    def trees(self) -> int:
        return int(self.forest.n_estimators)

    def options(self, rows: int) -> dict[str, Any]:
        return self.forest._options(rows)


Fitted = tuple[_core.Model, Classes, NDArray[np.float64] | None]


class CodedTable(NamedTuple):
    table: Future
    classes: Classes


def code_whole_table(tasks: Tasks, recipe: Recipe, rows: list[Delayed] | Part) -> CodedTable:
    tasks.report("coding")
    if isinstance(rows, Part):
        prepared = tasks.share(_prepare(recipe, rows))
    else:
        (prepared,) = tasks.compute([delayed(partial(_join_and_prepare, recipe))(*rows)])
    checksum, classes = tasks.submit(getitem, prepared, slice(1, None)).result()
    return CodedTable(tasks.submit(_unchanged_table, prepared, checksum), classes)


def estimate_forest_bytes(tasks: Tasks, recipe: Recipe, coded: CodedTable) -> int:
    """From one tree, since its size follows the noise in the labels."""
    tree_bytes: int = tasks.submit(_size_of_a_tree, coded.table, recipe.threads).result()
    return recipe.trees * tree_bytes


def fit_spreading_trees(tasks: Tasks, recipe: Recipe, coded: CodedTable) -> Fitted:
    table, classes = coded
    spans = ranges(recipe.trees, -(-recipe.trees // (_RANGES_PER_THREAD * tasks.threads())))
    grown = [tasks.submit(_grow, table, *span, recipe.threads) for span in spans]
    forest = [tasks.submit(getitem, pair, 0) for pair in grown]
    tallies = [tasks.submit(getitem, pair, 1) for pair in grown]
    tally = tasks.add_in_order(call, tallies, _core.Tally, "add")
    del grown, tallies
    tasks.wait("growing trees", forest, len(forest))

    permuted = forest if recipe.forest.importance else []
    changes = [tasks.submit(_permute, table, each, tally, recipe.threads) for each in permuted]
    if changes:
        tasks.wait("measuring importance", changes, len(changes))
    tasks.report("setting the threshold")
    finished = tasks.submit(_finish, table, forest, tally, changes, recipe.threads)
    model_file, oob_scores = finished.result()
    return _core.Model.from_bytes(model_file, "the workers' model"), classes, oob_scores


_Prepared = tuple[_core.WholeTable, int, Classes]


def _prepare(recipe: Recipe, part: Part) -> _Prepared:
    rows = recipe.forest._training_rows(**part._asdict())
    table = _core.WholeTable.prepare(rows.data, recipe.options(rows.data.rows), recipe.threads)
    return table, table.checksum(), rows.classes


def _join_and_prepare(recipe: Recipe, *parts: Part) -> _Prepared:
    return _prepare(recipe, joined(parts))


def _unchanged_table(prepared: _Prepared, first_checksum: int) -> _core.WholeTable:
    """A table that died with its worker is read again, and must fit the tallies made before."""
    table, checksum, *_ = prepared
    if checksum != first_checksum:
        _core.refuse_changed_rows()
    return table


def _size_of_a_tree(table: _core.WholeTable, threads: int) -> int:
    return sys.getsizeof(_grow(table, 0, 1, threads)[0])


def _grow(
    table: _core.WholeTable, first: int, count: int, threads: int
) -> tuple[_core.TreeRange, _core.Tally]:
    return table.grow(first, count, threads, watch())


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
