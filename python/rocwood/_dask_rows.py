"""Training and evaluating with the rows spread over the workers.

src/distributed/distributed.hpp has the steps. Raw partitions are read for each pass, then dropped.
"""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd
from dask.delayed import delayed
from distributed import Future
from numpy.typing import NDArray

from rocwood import _core
from rocwood._dask_cluster import Tasks, call, ranges, watch
from rocwood._dask_input import Part, in_partition, joined, select_rows
from rocwood._dask_survey import Survey, labelled
from rocwood._dask_trees import Fitted, Recipe
from rocwood._forest import RocForestClassifier
from rocwood._labels import Classes
from rocwood._sources import listing, source_of

# While one batch grows, the rows of the next are gathered.
_BATCHES_PER_THREAD = 2

# A batch takes a task for each partition. Past this many in all, the scheduler would cost more time
# than smaller batches save.
_MOST_GATHERING_TASKS = 20_000


class _Sample(NamedTuple):
    part: Part
    places: NDArray[np.uint32]
    for_bins: NDArray[np.uint8]


def fit_spreading_rows(tasks: Tasks, recipe: Recipe, survey: Survey, weighted: bool) -> Fitted:
    options = recipe.options(survey.rows)
    plan = _core.RowPlan.for_training(survey.counts, weighted, survey.classes.spellings, options)
    shared_plan = tasks.share(plan)
    shared_coding, partitions = _code_partitions(tasks, recipe, survey, shared_plan)
    coding = shared_coding.result()
    shared = (shared_plan, shared_coding)
    checksums = tasks.share(tasks.results(tasks.beside(attrgetter("checksum"), partitions)))

    trees, at_once = recipe.trees, _BATCHES_PER_THREAD * tasks.threads()
    wanted = min(at_once, max(_MOST_GATHERING_TASKS // len(partitions), 1))
    batches = ranges(trees, min(plan.trees_per_batch(coding), -(-trees // wanted)))
    draws: list[Future] = []
    grown: list[Future] = []

    def start_batches() -> Iterator[Future]:
        for first, count in batches:
            draws.append(tasks.submit(call, shared_plan, "draw", first, count, priority=1))
            pieces = tasks.beside(_gather, partitions, checksums, draws[-1])
            grown.append(tasks.submit(_grow, *shared, first, pieces, recipe.threads))
            del pieces
            yield grown[-1]

    tasks.wait("growing trees", start_batches(), len(batches), at_once)
    forest = tasks.submit(call, _core.TreeRange, "join", grown)
    grown.clear()

    scored = partitions if plan.scores_rows else []
    tallied = tasks.beside(_tally, scored, checksums, *shared, forest, draws, recipe.threads)
    partitions.clear()
    draws.clear()
    totals = _add_totals(tasks, tallied)
    tasks.report("setting the threshold")
    ask = partial(_ask, tasks, tallied)
    model = _core.finish_partitioned(plan, coding, forest.result(), totals, ask)
    return model, survey.classes, None


def evaluate_partitions(
    tasks: Tasks, model: RocForestClassifier, survey: Survey, weighted: bool
) -> _core.Views:
    plan = _core.RowPlan.for_scoring(survey.counts, weighted)
    tallied = _for_each(tasks, survey, _tally_new, tasks.share(plan), tasks.share(model))
    totals = _add_totals(tasks, tallied)
    ask = partial(_ask, tasks, tallied)
    return _core.evaluate_partitioned(model._fitted().model, plan, totals, ask)


def _for_each(tasks: Tasks, survey: Survey, step: Callable[..., Any], *more: Any) -> list[Future]:
    """One pass: step(part, index, labelled rows, *more), where `more` begins with the plan."""
    run = delayed(partial(_run_step, step, survey.classes))
    name = f"{step.__name__}-{uuid4().hex}"
    return tasks.compute(
        [
            run(part, index, number, *more, dask_key_name=(name, index))
            for index, (part, number) in enumerate(zip(survey.parts, survey.numbers, strict=True))
        ]
    )


def _run_step(
    step: Callable[..., Any],
    classes: Classes,
    part: Part,
    index: int,
    number: int,
    plan: _core.RowPlan,
    *more: Any,
) -> Any:
    with in_partition(number):
        return step(part, index, labelled(plan, index, part, classes), plan, *more)


# Agreeing on the codes


def _code_partitions(
    tasks: Tasks, recipe: Recipe, survey: Survey, plan: Future
) -> tuple[Future, list[Future]]:
    pieces = _for_each(tasks, survey, _sample, plan)
    tasks.wait("sampling", pieces, len(pieces))
    sample = tasks.submit(_join_samples, pieces)
    del pieces
    draft = tasks.submit(partial(_draft, recipe), plan, sample).result()

    def code_all(coding: _core.Coding) -> tuple[list[Future], Future]:
        shared = tasks.share(coding)
        partitions = _for_each(tasks, survey, _code, plan, shared)
        tasks.wait("coding", partitions, len(partitions))
        findings = tasks.beside(methodcaller("findings"), partitions)
        return partitions, tasks.add_in_order(call, findings, shared, "add_findings")

    partitions, findings = code_all(draft)
    coding = tasks.submit(partial(_revise, recipe), plan, sample, draft, findings).result()
    del sample
    if coding.changed_codes:
        partitions.clear()
        partitions, findings = code_all(coding)
        findings.result().require_settled()
    return tasks.share(coding), partitions


def _sample(part: Part, index: int, rows: _core.LabelledRows, plan: _core.RowPlan) -> _Sample:
    first, places, for_bins = plan.sample(index, rows, part.X.shape[1])
    chosen = places - np.uint32(first)
    return _Sample(Part(select_rows(part.X, chosen), select_rows(part.y, chosen)), places, for_bins)


def _join_samples(pieces: list[_Sample]) -> _Sample:
    parts, places, for_bins = zip(*pieces, strict=True)
    X, y, *_ = joined(parts)
    if isinstance(X, pd.DataFrame):
        # Text that is rare enough to be absent from the sample is still text.
        text = [name for name, dtype in X.dtypes.items() if pd.api.types.is_string_dtype(dtype)]
        if blank := [name for name in text if X[name].isna().to_numpy().all()]:
            X = X.astype(dict.fromkeys(blank, "category"))
    return _Sample(Part(X, y), np.concatenate(places), np.concatenate(for_bins))


def _draft(recipe: Recipe, plan: _core.RowPlan, sample: _Sample) -> _core.Coding:
    data = recipe.forest._training_rows(**sample.part._asdict()).data
    return _core.Coding.draft(plan, data, sample.places, sample.for_bins, recipe.threads)


def _revise(
    recipe: Recipe,
    plan: _core.RowPlan,
    sample: _Sample,
    draft: _core.Coding,
    findings: _core.Findings,
) -> _core.Coding:
    data = recipe.forest._training_rows(**sample.part._asdict()).data
    return draft.revise(plan, data, sample.for_bins, findings)


def _code(
    part: Part, index: int, rows: _core.LabelledRows, plan: _core.RowPlan, coding: _core.Coding
) -> _core.CodedPartition:
    source, features = source_of(part.X), coding.columns()
    names = [name for name, _, _ in features]
    if source.shape[1] != len(names) or source.names not in (None, names):
        raise ValueError(f"X has other columns than elsewhere, where they are {listing(names)}")
    return coding.code(index, _core.read_features(source, features), rows)


def _require_unchanged(partition: _core.CodedPartition, checksums: list[int]) -> None:
    """A partition that died with its worker is read and coded again."""
    if partition.checksum != checksums[partition.index]:
        _core.refuse_changed_rows()


# Growing


def _gather(
    partition: _core.CodedPartition, checksums: list[int], draws: _core.BatchDraws
) -> _core.GatheredRows:
    _require_unchanged(partition, checksums)
    return partition.gather(draws)


def _grow(
    plan: _core.RowPlan,
    coding: _core.Coding,
    first: int,
    pieces: list[_core.GatheredRows],
    threads: int,
) -> _core.TreeRange:
    return _core.grow_batch(plan, coding, first, pieces, threads, watch())


# Tallying


def _tally(
    partition: _core.CodedPartition,
    checksums: list[int],
    plan: _core.RowPlan,
    coding: _core.Coding,
    forest: _core.TreeRange,
    draws: list[_core.BatchDraws],
    threads: int,
) -> _core.TalliedPartition:
    _require_unchanged(partition, checksums)
    return partition.tally(plan, coding, forest, draws, threads, watch())


def _tally_new(
    part: Part,
    index: int,
    rows: _core.LabelledRows,
    plan: _core.RowPlan,
    model: RocForestClassifier,
) -> _core.TalliedPartition:
    trained = model._fitted()
    table = trained.table(part.X, model)
    return _core.TalliedPartition.of_new_rows(trained.model, table, rows, model._how()[0])


def _add_totals(tasks: Tasks, tallied: list[Future]) -> _core.VoteTotals:
    if not tallied:
        return _core.VoteTotals.add([])
    tasks.wait("scoring", tallied, len(tallied))
    add = partial(call, _core.VoteTotals, "add")
    totals: _core.VoteTotals = tasks.add_beside(methodcaller("totals"), tallied, add).result()
    return totals


def _ask(tasks: Tasks, tallied: list[Future], question: _core.BandQuestion) -> _core.BandAnswer:
    add = partial(call, question, "add_answers")
    answer: _core.BandAnswer = tasks.add_beside(partial(_answer, question), tallied, add).result()
    return answer


def _answer(question: _core.BandQuestion, partition: _core.TalliedPartition) -> _core.BandAnswer:
    return partition.answer(question)
