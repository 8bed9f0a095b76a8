"""Accuracy on small tables, where one split says little: the mean over many random splits."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from forests import OURS, PEERS
from measure import Figures, accuracy, in_new_process
from workloads import Workload

FEWEST_TEST_ROWS = 1000  # for one split to be enough


def accuracy_on_split(library: str, work: Workload, seed: int) -> Figures:
    split = work.split_again(seed)
    return accuracy(split, (OURS | PEERS)[library](split, 1).score(split.test))


def accuracy_over_splits(library: str, work: Workload, splits: int, threads: int) -> list[Figures]:
    """Every library gets the same splits, in the same order."""

    def measure_all() -> list[Figures]:
        with ProcessPoolExecutor(threads, multiprocessing.get_context("fork")) as processes:
            return list(processes.map(partial(accuracy_on_split, library, work), range(splits)))

    return in_new_process(measure_all)
