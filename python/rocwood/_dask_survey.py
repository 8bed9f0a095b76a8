"""The first pass over the partitions: their rows, their labels and their size."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from dask.delayed import Delayed, delayed
from dask.sizeof import sizeof
from numpy.typing import NDArray

from rocwood import _core
from rocwood._cells import cell
from rocwood._dask_cluster import Tasks
from rocwood._dask_input import Part, in_partition
from rocwood._labels import Classes, find_classes, label_vector, match_classes
from rocwood._rows import row_weights

# The rest is for the trees, and for Dask, which starts to spill at 60%.
_SHARE_FOR_THE_TABLE = 0.5

# The last task holds the ranges of trees, their joined copy and the model.
_COPIES_OF_THE_FOREST = 3


class _Counted(NamedTuple):
    labels: NDArray[Any]  # one or two, which the count takes for 0 and 1
    rows: _core.PartitionCount
    columns: int
    size: int


@dataclass
class Survey:
    """Its lists leave out the empty partitions."""

    parts: list[Delayed]
    numbers: list[int]  # each one's place among all partitions, for messages
    counts: list[_core.PartitionCount]
    classes: Classes
    columns: int
    size: int  # of X, in bytes

    @property
    def rows(self) -> int:
        return sum(count.rows for count in self.counts)


def take_survey(
    tasks: Tasks, parts: list[Delayed], pos_label: Any = None, known: Classes | None = None
) -> Survey:
    """New rows must be of the `known` classes. Rows for training have to bring two of their own."""
    count = delayed(partial(_count, known))
    futures = tasks.compute([count(part, number) for number, part in enumerate(parts)])
    tasks.wait("counting rows", futures, len(futures))
    found = {number: each for number, each in enumerate(tasks.results(futures)) if each is not None}
    if not found:
        raise ValueError("X has no rows in any of its partitions")
    classes = (
        known or find_classes(np.concatenate([f.labels for f in found.values()]), pos_label)[0]
    )
    return Survey(
        [parts[number] for number in found],
        list(found),
        [f.rows.swapped() if f.labels[0] == classes.by_flag[1] else f.rows for f in found.values()],
        classes,
        max(each.columns for each in found.values()),
        sum(each.size for each in found.values()),
    )


def _count(known: Classes | None, part: Part, number: int) -> _Counted | None:
    if part.X.shape[0] == 0:
        return None
    with in_partition(number):
        y = label_vector(part.y)
        labels, second = (known.by_flag, match_classes(y, known)) if known else _labels_in(y)
        count = _core.PartitionCount.of(second.view(np.uint8), _weights_of(part))
    size = part.X.nbytes if isinstance(part.X, np.ndarray) else sizeof(part.X)
    return _Counted(labels, count, part.X.shape[1], size)


def _labels_in(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The one or two labels, and which rows have the second."""
    try:
        if cell(y[0]) != "" and (y == y[:1]).all():
            return y[:1].copy(), np.zeros(len(y), bool)
    except TypeError:  # pandas' NA, which find_classes explains
        pass
    classes, second = find_classes(y, None)
    return classes.labels, second


def _weights_of(part: Part) -> NDArray[np.float64] | None:
    return None if part.sample_weight is None else row_weights(part.sample_weight, len(part.y))


def labelled(plan: _core.RowPlan, index: int, part: Part, classes: Classes) -> _core.LabelledRows:
    """The labels of the survey's partition with this index, in a later pass."""
    positives = np.asarray(label_vector(part.y) == classes.by_flag[1:], bool)
    return plan.label(index, positives.view(np.uint8), _weights_of(part))


def memory_shortage(tasks: Tasks, survey: Survey, forest_bytes: int = 0) -> str | None:
    """Why a worker lacks the memory for the whole table, or for that and the forest."""
    for memory, threads in sorted(tasks.rooms()):
        # The partitions, their joined copy, three layouts of the codes, and each thread's tallies.
        table = 2 * survey.size + survey.rows * (3 * survey.columns + 128 * threads)
        needed = table + _COPIES_OF_THE_FOREST * forest_bytes
        if needed > (1 if forest_bytes else _SHARE_FOR_THE_TABLE) * memory:
            more = " and the forest, which a higher min_samples_leaf would shrink,"
            return (
                f"The whole table{more if forest_bytes else ''} would take about "
                f"{needed / 1e9:,.2f} GB on a worker that has {memory / 1e9:,.2f} GB in all."
            )
    return None
