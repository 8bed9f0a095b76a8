"""Whether each worker has the memory for the trees to be spread. Each check says why not."""

from rocwood._dask_cluster import Tasks
from rocwood._dask_survey import Survey

# The rest is for the trees, and for Dask, which starts to spill at 60%.
_SHARE_FOR_THE_TABLE = 0.5

# The last task holds the ranges of trees, their joined copy and the model.
_COPIES_OF_THE_FOREST = 3


def table_shortage(tasks: Tasks, survey: Survey) -> str | None:
    for memory, threads in sorted(tasks.rooms()):
        needed = _table_bytes(survey, threads)
        if needed > _SHARE_FOR_THE_TABLE * memory:
            return _shortage("The whole table", needed, memory)
    return None


def forest_shortage(tasks: Tasks, survey: Survey, forest_bytes: int) -> str | None:
    for memory, threads in sorted(tasks.rooms()):
        needed = _table_bytes(survey, threads) + _COPIES_OF_THE_FOREST * forest_bytes
        if needed > memory:
            what = "The whole table and the forest, which a higher min_samples_leaf would shrink,"
            return _shortage(what, needed, memory)
    return None


def _table_bytes(survey: Survey, threads: int) -> int:
    """About the most that a worker holds, but for the trees: the partitions and their joined copy,
    three layouts of the codes, and each thread's draws and tallies."""
    return 2 * survey.size + survey.rows * (3 * survey.columns + 128 * threads)


def _shortage(what: str, needed: int, memory: int) -> str:
    return (
        f"{what} would take about {needed / 1e9:,.2f} GB on a worker that has "
        f"{memory / 1e9:,.2f} GB in all."
    )
