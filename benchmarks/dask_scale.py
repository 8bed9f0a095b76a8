"""Fits and scores a synthetic Parquet folder on a local Dask cluster. docs/dask.md has results.

PYTHONPATH=build/check/python .venv/bin/python benchmarks/dask_scale.py FOLDER
"""

import argparse
import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client, LocalCluster, WorkerPlugin

from rocwood.dask import DaskRocForestClassifier

FEATURES = 30
INFORMATIVE = 8
SHIFT = 0.8  # of a positive's informative features, in standard deviations


def write_partition(path, rows, positive_share, seed):
    rng = np.random.default_rng(seed)
    label = rng.random(rows) < positive_share
    values = rng.standard_normal((FEATURES, rows), np.float32)
    values[:INFORMATIVE, label] += SHIFT
    columns = {f"x{index}": column for index, column in enumerate(values)}
    unfinished = path.with_suffix(".part")
    pq.write_table(pa.table({**columns, "label": label}), unfinished, use_dictionary=False)
    unfinished.rename(path)


def write_table(options):
    """Gives the table's own folder, and writes the files that it lacks."""
    name = f"{options.rows}-{options.partition_rows}-{options.positive_share}"
    folder = options.folder / name
    folder.mkdir(parents=True, exist_ok=True)

    def write(first):
        path = folder / f"{first:012}.parquet"
        if not path.exists():
            rows = min(options.partition_rows, options.rows - first)
            write_partition(path, rows, options.positive_share, first)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, range(0, options.rows, options.partition_rows)))
    return folder


def peak_megabytes():
    """Of this process's resident memory. getrusage() would count its parent's peak too."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


class Meter(WorkerPlugin):
    """Counts the seconds of each kind of task."""

    name = "meter"

    def setup(self, worker):
        self.worker, self.seconds = worker, {}

    def transition(self, key, start, finish, **_):
        if (start, finish) == ("executing", "memory"):
            task = self.worker.state.tasks[key]
            spans = [span for span in task.startstops if span["action"] == "compute"]
            seconds = spans[-1]["stop"] - spans[-1]["start"]
            self.seconds[task.prefix] = self.seconds.get(task.prefix, 0) + seconds


def worker_figures(dask_worker):
    spills = dask_worker.data.cumulative_metrics
    return {
        "peak_mb": peak_megabytes(),
        "sent_mb": dask_worker.transfer_outgoing_bytes_total / 1e6,
        "received_mb": sum(each["total"] for each in dask_worker.transfer_incoming_log) / 1e6,
        "spilled_mb": spills.get(("disk-write", "bytes"), 0) / 1e6,
        "cpu_s": sum(resource.getrusage(resource.RUSAGE_SELF)[:2]),
        "task_s": dict(dask_worker.plugins["meter"].seconds),
    }


def measure(client, work):
    """Sums are of this work alone, and peaks are since each process began."""
    before = client.run(worker_figures)
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    after = client.run(worker_figures)
    if after.keys() != before.keys():
        raise SystemExit("a worker was restarted, so its figures are lost")

    def added(figure):
        return sum(figure(after[worker]) - figure(before[worker]) for worker in after)

    kinds = {kind for worker in after.values() for kind in worker["task_s"]}
    tasks = {kind: added(lambda f, kind=kind: f["task_s"].get(kind, 0)) for kind in kinds}
    return result, {
        "seconds": round(seconds, 1),
        "worker_cpu_seconds": round(added(lambda f: f["cpu_s"]), 1),
        "worker_peaks_mb": [round(worker["peak_mb"]) for worker in after.values()],
        "client_peak_mb": round(peak_megabytes()),
        "moved_between_workers_mb": round(added(lambda f: f["received_mb"]), 1),
        "sent_by_workers_mb": round(added(lambda f: f["sent_mb"]), 1),
        "spilled_mb": round(added(lambda f: f["spilled_mb"])),
        "task_seconds": {kind: round(s, 1) for kind, s in sorted(tasks.items()) if s >= 0.05},
    }


def run(folder, options):
    # Dask keeps only the last thousand transfers by default.
    dask.config.set({"distributed.admin.low-level-log-length": None})
    with (
        LocalCluster(
            n_workers=options.workers,
            threads_per_worker=1,
            memory_limit=options.memory,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        client.register_plugin(Meter())
        model = DaskRocForestClassifier(
            options.trees,
            spread=options.spread,
            sampling="per-class",
            max_far=0.01,
            random_state=0,
            verbose=1,
        )
        _, fit = measure(client, lambda: model.fit(folder, "label"))
        flagged = model.predict_score(dd.read_parquet(folder)) > model.threshold_
        count, scoring = measure(client, flagged.sum().compute)
    summary = model.summary_
    return {
        "rows": summary.rows,
        "positives": summary.classes.positive.rows,
        "parquet_mb": round(sum(path.stat().st_size for path in folder.iterdir()) / 1e6),
        "spread": model.spread_,
        "forest": summary.forest.to_dict(),
        "model_mb": round(len(model._fitted().model.to_bytes()) / 1e6, 1),
        "auc": summary.auc,
        "far": summary.decision.far,
        "det": summary.decision.det,
        "flagged": int(count),
        "fit": fit,
        "scoring": scoring,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where to keep the table, at 120 bytes a row")
    parser.add_argument("--rows", type=int, default=30_000_000)
    parser.add_argument("--partition-rows", type=int, default=500_000)
    parser.add_argument("--positive-share", type=float, default=0.001)
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--memory", default="2GB", help="each worker's limit")
    parser.add_argument("--spread", default="auto")
    parser.add_argument("--write-only", action="store_true", help="stop once the table is written")
    options = parser.parse_args()
    if options.write_only:
        write_table(options)
        return
    # The writing is done apart, so that its memory does not count as the client's.
    with ProcessPoolExecutor(1) as writer:
        folder = writer.submit(write_table, options).result()
    print(json.dumps(run(folder, options), indent=1))


if __name__ == "__main__":
    main()
