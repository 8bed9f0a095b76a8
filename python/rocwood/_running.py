"""The parameters that say how a call runs: n_jobs, verbose and random_state."""

import sys
import time
from numbers import Integral
from typing import TypeAlias

import joblib
import numpy as np
from sklearn.utils import check_random_state

RandomState: TypeAlias = int | np.random.RandomState | np.random.Generator | None


def threads(n_jobs: int | None) -> int:
    """The library's thread count, in which 0 means all."""
    if n_jobs is None or n_jobs == -1:
        return 0
    # The test for a plain int comes first only because it is quick.
    if not (type(n_jobs) is int or isinstance(n_jobs, Integral)) or not 0 < abs(n_jobs) < 2**31:
        raise ValueError(
            f"n_jobs must be a count of threads, or None or -1 for all, not {n_jobs!r}"
        )
    return int(n_jobs if n_jobs > 0 else max(1, joblib.cpu_count() + 1 + n_jobs))


def seed(random_state: RandomState) -> int:
    """A whole number is the seed itself, as on the command line. Anything else draws one."""
    if isinstance(random_state, int | np.integer):
        if not 0 <= int(random_state) < 2**64:
            raise ValueError(f"random_state must be from 0 to 2**64 - 1, not {random_state}")
        return int(random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**32))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**32, dtype=np.int64))
    raise ValueError(
        f"random_state must be a whole number, a NumPy generator or None, not {random_state!r}"
    )


class Progress:
    """Writes a line to stderr for each new stage that it hears of, and then once a second."""

    def __init__(self) -> None:
        self._start = self._written = time.monotonic()
        self._stage = ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage == self._stage and now - self._written < 1:
            return
        self._stage, self._written = stage, now
        share = f" {done / total:.0%}" if total else ""
        print(f"[rocwood {now - self._start:5.1f} s] {stage}{share}", file=sys.stderr, flush=True)


def progress(verbose: int) -> Progress | None:
    return Progress() if verbose else None
