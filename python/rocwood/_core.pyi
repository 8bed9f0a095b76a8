"""The extension module, built from python/binding. It is private to the package."""

import os
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, NoReturn, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from rocwood._sources import Source

_Path: TypeAlias = str | os.PathLike[str]
_Floats: TypeAlias = NDArray[np.float64]
_Flags: TypeAlias = NDArray[np.uint8]
_Rows: TypeAlias = Table | NDArray[Any]  # an array must pass is_matrix
_Progress: TypeAlias = Callable[[str, int, int], object] | None

version: str
vote_unit: float
logit_unit: float
largest_logit: float

def run_program(words: Sequence[bytes], formats: object, /) -> int: ...
def option_table() -> list[dict[str, Any]]: ...
def write_file(path: _Path, contents: bytes, /) -> None: ...

# Tables

class ColumnType(Enum):
    number = 0
    date = 1
    category = 2

_Cell: TypeAlias = str | tuple[str, ColumnType, float]
_Feature: TypeAlias = tuple[str, ColumnType, bool]  # its name, its type, and whether it is used

class Column: ...  # whatever reads it takes its cells away

class ArrowStream:
    names: list[str]
    rows: int
    def __init__(self, capsule: object, /) -> None: ...
    def column(self, position: int, wanted: ColumnType | None, /) -> Column: ...

class Table:
    rows: int

class Dataset:
    rows: int
    @staticmethod
    def of(table: Table, /) -> Dataset: ...
    def set_labels(self, labels: _Flags, classes: tuple[str, str], column: str, /) -> None: ...
    def read_role(self, role: str, name: str, column: Column, /) -> None: ...
    def constrain(self, increasing: list[str], decreasing: list[str], /) -> None: ...
    def set_front_end(self, text: str, /) -> None: ...

def numbers(type: ColumnType, one_column: Table | NDArray[Any], /) -> Column: ...
def listed(indexes: NDArray[np.int32], cells: list[_Cell], declared: bool, /) -> Column: ...
def borrow_matrix(floats: NDArray[Any], name: str = "", /) -> Table: ...
def is_matrix(array: NDArray[Any], width: int, /) -> bool: ...
def borrow_sparse(
    by_row: bool,
    shape: tuple[int, int],
    starts: NDArray[Any],
    indexes: NDArray[Any],
    values: NDArray[Any],
    fill: float,
    /,
) -> Table: ...
def read_dataset(source: Source, matrix: Table | None, categorical: list[str], /) -> Dataset: ...
def read_features(source: Source, like: Model | list[_Feature], /) -> Table: ...
def read_features_as_found(source: Source, like: Model, /) -> Table: ...
def read_labels(
    column: Column, positive: _Cell | None, trained: list[_Cell], /
) -> tuple[_Flags, bool, bool]: ...
def number_text(value: float, /) -> str: ...
def parse(text: str, type: ColumnType, /) -> float | None: ...

# Results

class Views:
    def text(self, details: bool, /) -> str: ...
    def json(self) -> str: ...
    def html(self) -> str: ...
    def warn(self) -> None: ...

class Contender:
    def __init__(
        self, name: str, model: Model | None, table: Table, threshold: float | None, /
    ) -> None: ...

def compare(
    a: Contender,
    b: Contender,
    data: Dataset,
    options: dict[str, Any],
    threads: int,
    progress: _Progress,
    /,
) -> Views: ...

_Compute: TypeAlias = Callable[[Dataset, dict[str, Any], int, _Progress], Views]
diagnose: _Compute
threshold: _Compute
study_split_dimension: _Compute
study_class_sampling: _Compute
study_one_sided_noise: _Compute

# Models

class Model:
    @staticmethod
    def load(path: _Path, /) -> Model: ...
    @staticmethod
    def from_bytes(model_file: bytes, source: str, /) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def save(self, path: _Path, /) -> None: ...
    def with_front_end(self, text: str, /) -> Model: ...
    def scores(self, rows: _Rows, threads: int, progress: _Progress, /) -> _Floats: ...
    def flags(self, rows: _Rows, threads: int, progress: _Progress, /) -> NDArray[np.intp]: ...
    def actions(self, rows: _Rows, threads: int, progress: _Progress, /) -> NDArray[np.intp]: ...
    def shares(
        self,
        rows: _Rows,
        threads: int,
        progress: _Progress,
        calibrated: bool,
        positive_first: bool,
        /,
    ) -> _Floats: ...
    def explain(
        self, rows: Table, background: Table | None, threads: int, progress: _Progress, /
    ) -> tuple[NDArray[np.uint32], _Floats, float, _Floats]: ...
    def reasons(
        self, rows: Table, most: int, background: Table | None, threads: int, progress: _Progress, /
    ) -> list[str]: ...
    def responses(
        self, rows: Table, features: list[str], top: int, threads: int, progress: _Progress, /
    ) -> list[dict[str, Any]]: ...
    @staticmethod
    def cells_of(rows: Table, /) -> list[tuple[str, NDArray[Any], list[str] | None]]: ...
    def evaluate(self, data: Dataset, threads: int, progress: _Progress, /) -> Views: ...
    def with_rule(
        self, data: Dataset | None, options: dict[str, Any], threads: int, progress: _Progress, /
    ) -> Model: ...
    def monitor(
        self, rows: Dataset, parameters: dict[str, Any], threads: int, progress: _Progress, /
    ) -> Views: ...
    def parameters(self) -> dict[str, Any]: ...
    def constraints(self) -> tuple[list[str], list[str]]: ...
    def features(self) -> list[_Feature]: ...
    def summary(self) -> Views: ...
    @property
    def threshold(self) -> float: ...
    @property
    def review_threshold(self) -> float | None: ...
    @property
    def width(self) -> int: ...
    @property
    def is_calibrated(self) -> bool: ...
    @property
    def has_names(self) -> bool: ...
    @property
    def has_codes(self) -> bool: ...
    @property
    def front_end(self) -> str: ...
    @property
    def classes(self) -> tuple[str, str]: ...

def tune(
    data: Dataset, options: dict[str, Any], threads: int, progress: _Progress, /
) -> tuple[Model, _Floats]: ...
def train(
    data: Dataset, options: dict[str, Any], threads: int, progress: _Progress, /
) -> tuple[Model, _Floats]: ...

# Training on many workers. src/distributed explains these. All but LabelledRows can be pickled.

def validate(options: dict[str, Any], partitioned: bool, /) -> None: ...

class TreeRange:
    @staticmethod
    def join(ranges: list[TreeRange], /) -> TreeRange: ...

class Tally:
    @staticmethod
    def add(in_order: list[Tally], /) -> Tally: ...

class ScoreChanges:
    @staticmethod
    def add(parts: list[ScoreChanges], /) -> ScoreChanges: ...

class WholeTable:
    @staticmethod
    def prepare(data: Dataset, options: dict[str, Any], threads: int, /) -> WholeTable: ...
    def checksum(self) -> int: ...
    def grow(
        self, first: int, count: int, threads: int, watch: _Progress, /
    ) -> tuple[TreeRange, Tally]: ...
    def permute(
        self, trees: TreeRange, tally: Tally, threads: int, watch: _Progress, /
    ) -> ScoreChanges: ...
    def finish(
        self, forest: list[TreeRange], tally: Tally, changes: ScoreChanges, threads: int, /
    ) -> tuple[Model, _Floats]: ...

class PartitionCount:
    @staticmethod
    def of(labels: NDArray[np.uint8], weights: _Floats | None, /) -> PartitionCount: ...
    def swapped(self) -> PartitionCount: ...
    @property
    def rows(self) -> int: ...

class LabelledRows: ...
class BatchDraws: ...
class GatheredRows: ...
class BandAnswer: ...

class RowPlan:
    @staticmethod
    def for_training(
        counts: list[PartitionCount],
        weighted: bool,
        classes: tuple[str, str],
        options: dict[str, Any],
        /,
    ) -> RowPlan: ...
    @staticmethod
    def for_scoring(counts: list[PartitionCount], weighted: bool, /) -> RowPlan: ...
    def label(
        self, partition: int, labels: NDArray[np.uint8], weights: _Floats | None, /
    ) -> LabelledRows: ...
    def sample(
        self, partition: int, rows: LabelledRows, columns: int, /
    ) -> tuple[int, NDArray[np.uint32], NDArray[np.uint8]]: ...  # its first row, places, for_bins
    def trees_per_batch(self, coding: Coding, /) -> int: ...
    def draw(self, first: int, count: int, /) -> BatchDraws: ...
    @property
    def scores_rows(self) -> bool: ...

class Findings:
    def require_settled(self) -> None: ...

class Coding:
    @staticmethod
    def draft(
        plan: RowPlan,
        sample: Dataset,
        places: NDArray[np.uint32],
        for_bins: NDArray[np.uint8],
        threads: int,
        /,
    ) -> Coding: ...
    def columns(self) -> list[_Feature]: ...
    def code(self, partition: int, table: Table, rows: LabelledRows, /) -> CodedPartition: ...
    def add_findings(self, parts: list[Findings], /) -> Findings: ...
    def revise(
        self, plan: RowPlan, sample: Dataset, for_bins: NDArray[np.uint8], findings: Findings, /
    ) -> Coding: ...
    @property
    def changed_codes(self) -> bool: ...

class CodedPartition:
    def findings(self) -> Findings: ...
    def gather(self, draws: BatchDraws, /) -> GatheredRows: ...
    def tally(
        self,
        plan: RowPlan,
        coding: Coding,
        forest: TreeRange,
        draws: list[BatchDraws],
        threads: int,
        watch: _Progress,
        /,
    ) -> TalliedPartition: ...
    @property
    def checksum(self) -> int: ...
    @property
    def index(self) -> int: ...

class VoteTotals:
    @staticmethod
    def add(parts: list[VoteTotals], /) -> VoteTotals: ...

class BandQuestion:
    def add_answers(self, parts: list[BandAnswer], /) -> BandAnswer: ...

class TalliedPartition:
    @staticmethod
    def of_new_rows(
        model: Model, table: Table, rows: LabelledRows, threads: int, /
    ) -> TalliedPartition: ...
    def totals(self) -> VoteTotals: ...
    def answer(self, question: BandQuestion, /) -> BandAnswer: ...

_Ask: TypeAlias = Callable[[BandQuestion], BandAnswer]

def refuse_changed_rows() -> NoReturn: ...
def grow_batch(
    plan: RowPlan,
    coding: Coding,
    first: int,
    pieces: list[GatheredRows],
    threads: int,
    watch: _Progress,
    /,
) -> TreeRange: ...
def finish_partitioned(
    plan: RowPlan, coding: Coding, forest: TreeRange, totals: VoteTotals, ask: _Ask, /
) -> Model: ...
def evaluate_partitioned(
    model: Model, plan: RowPlan, totals: VoteTotals, ask: _Ask, /
) -> Views: ...

# Parts, for export. include/rocwood/parts.hpp explains them.

class Part:
    is_logistic: bool
    member_weight: int
    members: int

class CalibrationPoint:
    score: float
    probability: float

class _Derived(TypedDict):
    """rocwood/parts.hpp explains it."""

    kind: str
    operands: list[int]
    divides: bool
    key: list[tuple[int, int, list[float]]]  # a feature, its number of values, and its edges
    keys: NDArray[np.int64]
    statistics: NDArray[np.float32]  # for each key, and then for any other

class _Tree(TypedDict):
    """One entry for each node, but for `levels`."""

    left: NDArray[np.int64]
    right: NDArray[np.int64]
    feature: NDArray[np.int64]
    cut: _Floats
    missing_right: NDArray[np.int64]
    value: _Floats
    level_counts: NDArray[np.int64]  # how many of `levels` are this node's
    levels: NDArray[np.int64]  # those that go right

def parts(model: Model, /) -> list[Part]: ...
def member(model: Model, part: int, index: int, /) -> tuple[float, list[_Tree]]: ...
def feature_levels(model: Model, feature: int, /) -> list[str]: ...
def derived(model: Model, /) -> list[_Derived]: ...
def calibration(model: Model, /) -> list[CalibrationPoint]: ...
