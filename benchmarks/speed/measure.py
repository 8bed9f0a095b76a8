"""One measurement of one library on one workload, in a process of its own."""

import ctypes
import itertools
import multiprocessing
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from forests import OURS, PEERS
from runtimes import compiled_scorer, onnx_scorer
from sklearn.metrics import roc_auc_score, roc_curve
from workloads import Matrix, Workload

Figures = dict[str, float]
Result = TypeVar("Result")
SHORTEST_TIMING = 0.3  # seconds; a quicker call is repeated
MOST_SINGLE_ROWS = 1000
MOST_NODES_TO_CONVERT_AGAIN = 500_000  # for onnxruntime, which else runs in the first round only
MOST_NODES_TO_COMPILE = 30_000  # for tl2cgen, which takes minutes over more


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    seconds: list[float] = []
    total = 0.0
    while total < SHORTEST_TIMING:
        result = None  # so that two results never take memory at once
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
        total += seconds[-1]
    return statistics.median(seconds), result


def in_new_process(call: Callable[[], Result]) -> Result:
    """The call is inherited. A pool would pickle its table on a thread, and that thread's freed
    memory, which malloc_trim() does not return, would then hide a part of each library's peak."""
    fork = multiprocessing.get_context("fork")
    receiver, sender = fork.Pipe(duplex=False)
    process = fork.Process(target=lambda: sender.send(call()))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        raise SystemExit("A measurement failed.") from None
    finally:
        process.join()


def memory(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field))


def accuracy(work: Workload, scores: Any) -> Figures:
    far, det, _ = roc_curve(work.test_labels, scores)
    return {"auc": roc_auc_score(work.test_labels, scores), "det": float(np.interp(0.01, far, det))}


def scoring(work: Workload, score: Callable[[Matrix], Any]) -> Figures:
    score(work.test[:64])
    batch, scores = timed(lambda: score(work.test))
    # A processor learns the branches of one repeated row, which a stream of rows does not allow.
    rows = [row[None] for row in work.test[:MOST_SINGLE_ROWS]]
    stream = itertools.cycle(rows)
    return {
        "predict": batch,
        "row": timed(lambda: score(next(stream)))[0],
        "same row": timed(lambda: score(rows[0]))[0],
    } | accuracy(work, scores)


def measure_ranger(work: Workload, threads: int) -> Figures:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("train", "test", "labels"):
            getattr(work, part).astype(np.float32).tofile(folder / part)
        numbers = [
            work.train.shape[1],
            work.trees,
            work.max_features,
            threads,
            work.class_sample or 0,
        ]
        command = ["Rscript", str(Path(__file__).with_name("ranger.R")), name, *map(str, numbers)]
        printed = map(float, subprocess.check_output(command, text=True).split())
        figures = dict(zip(("fit", "predict", "peak", "size"), printed, strict=True))
        return figures | accuracy(work, np.fromfile(folder / "scores"))


def measure_here(
    library: str, work: Workload, threads: int, runtimes: bool, slow: bool
) -> dict[str, Figures]:
    if library == "ranger":
        return {library: measure_ranger(work, threads)}
    fit = (OURS | PEERS)[library]
    # A tiny fit first, so that loading code and starting thread pools are not timed.
    few = np.concatenate([np.flatnonzero(work.labels == label)[:20] for label in (0, 1)])
    fit(replace(work, train=work.train[few], labels=work.labels[few], trees=2), threads)

    ctypes.CDLL(None).malloc_trim(0)  # or the fit would reuse freed memory unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = memory("VmRSS")
    seconds, fitted = timed(lambda: fit(work, threads))
    figures = {"fit": seconds, "peak": memory("VmHWM") - before}
    results = {library: figures | scoring(work, fitted.score) | {"size": fitted.size()}}
    if library in ("scikit-learn", "imbalanced-learn"):
        nodes = sum(tree.tree_.node_count for tree in fitted.model.estimators_)
        if runtimes or nodes <= MOST_NODES_TO_CONVERT_AGAIN:
            results["onnxruntime"] = scoring(work, onnx_scorer(fitted.model, threads))
        if runtimes and (slow or nodes <= MOST_NODES_TO_COMPILE):
            results["tl2cgen"] = scoring(work, compiled_scorer(fitted.model, threads))
    return results


def measure(
    library: str, work: Workload, threads: int, runtimes: bool = False, slow: bool = False
) -> dict[str, Figures]:
    """The figures of the library and of others that run its trees: all of them with `runtimes`."""
    return in_new_process(lambda: measure_here(library, work, threads, runtimes, slow))
