"""The graph around the trees: inputs, levels, the threshold and the calibration."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from rocwood import _core
from rocwood._cells import spelling
from rocwood._onnx_float32 import check_cuts, float_keys
from rocwood._onnx_trees import TreeSum, digit_values, ensemble_attributes, level_codes, tree_sums
from rocwood._trained import ACTIONS, Trained

_ML = "ai.onnx.ml"
_OPSETS = [helper.make_opsetid("", 18), helper.make_opsetid(_ML, 4)]
_IR_VERSION = 9  # the first with those operators
_OUTPUTS = ("label", "probabilities", "score")


class _Graph:
    def __init__(self, reviews: bool = False) -> None:
        self.output_names = (*_OUTPUTS, "action") if reviews else _OUTPUTS
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[ValueInfoProto] = []
        self.outputs: list[ValueInfoProto] = []

    def input(self, name: str, dtype: Any, width: int) -> str:
        # A feature may bear any name, but a graph has each name once.
        while name in (*self.output_names, *(i.name for i in self.inputs)) or name.startswith("/"):
            name = "input_" + name
        self.inputs.append(_described(name, dtype, width))
        return name

    def output(self, name: str, value: str, dtype: Any, *width: int) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(_described(name, dtype, *width))

    def apply(self, operator: str, *operands: Any, **attributes: Any) -> str:
        """Add a node. An operand is the name of a value, or else a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in operands]
        result = f"/{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def model(self) -> ModelProto:
        return helper.make_model(
            helper.make_graph(self.nodes, "rocwood", self.inputs, self.outputs, self.constants),
            opset_imports=_OPSETS,
            ir_version=_IR_VERSION,
            producer_name="rocwood",
            producer_version=_core.version,
        )

    def _constant(self, value: Any) -> str:
        name = f"/constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _described(name: str, dtype: Any, *width: int) -> ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element, ["rows", *width])


def build_model(trained: Trained, calibrated: bool, inputs: str, dtype: str) -> ModelProto:
    model = trained.model
    graph = _Graph(model.review_threshold is not None)
    levels = {
        index: _level_keys(_core.feature_levels(model, index))
        for index, feature in enumerate(trained.features)
        if feature.used and feature.kind is _core.ColumnType.category
    }
    texts = [trained.features[index].name for index in levels if levels[index].dtype == object]
    if inputs == "matrix" and texts:
        raise ValueError(f"{texts[0]!r} holds text, which a matrix cannot; use inputs='columns'")
    by_part = [tree_sums(model, index, part) for index, part in enumerate(_core.parts(model))]
    if dtype == "float32":
        names = [feature.name for feature in trained.features]
        for index, keys in levels.items():
            levels[index] = keys if keys.dtype == object else float_keys(names[index], keys)
        check_cuts(names, [each for own in by_part for each in own])
    if inputs == "columns" or texts:
        table, columns = _read_columns(graph, trained, levels, dtype)
    else:
        table, columns = _read_matrix(graph, trained.width, levels, dtype)
    if derived := [_derived(graph, each, table, columns) for each in _core.derived(model)]:
        table = graph.apply("Concat", table, *derived, axis=1)
        columns = np.append(columns, columns.max() + 1 + np.arange(len(derived)))

    score = _score(graph, _core.parts(model), by_part, table, columns)
    labels = _label_values(trained.labels_by_flag)
    flag = graph.apply("Cast", graph.apply("Greater", score, model.threshold), to=TensorProto.INT64)
    graph.output("label", graph.apply("Gather", labels, flag), labels.dtype)
    share = graph.apply("Unsqueeze", _calibrated(graph, model, score) if calibrated else score, [1])
    pair = [graph.apply("Sub", 1.0, share), share][:: -1 if trained.positive_first else 1]
    graph.output("probabilities", graph.apply("Concat", *pair, axis=1), np.float64, 2)
    graph.output("score", score, np.float64)
    if model.review_threshold is not None:
        held = graph.apply("Greater", score, model.review_threshold)
        action = graph.apply("Add", flag, graph.apply("Cast", held, to=TensorProto.INT64))
        graph.output("action", graph.apply("Gather", ACTIONS, action), object)
    return graph.model()


def _level_keys(levels: list[str]) -> NDArray[Any]:
    """Doubles if the levels are numeric codes, and otherwise text."""
    numbers = [_core.parse(level, _core.ColumnType.number) for level in levels]
    texts = [None if number is None else _core.number_text(number) for number in numbers]
    return np.array(numbers, np.float64) if texts == levels else np.array(levels, object)


def _place(graph: _Graph, value: str, keys: NDArray[Any]) -> str:
    """Its place among the keys, or else their number."""
    if keys.dtype == object:
        key_list: dict[str, Any] = {"keys_strings": keys.tolist()}
    else:
        key_list = {"keys_tensor": numpy_helper.from_array(keys)}
    places = list(range(len(keys)))
    return graph.apply(
        "LabelEncoder", value, domain=_ML, values_int64s=places, default_int64=len(keys), **key_list
    )


def _coded(graph: _Graph, column: str, keys: NDArray[Any]) -> str:
    """A missing cell follows the levels, and an unseen level follows that."""
    codes = level_codes(np.arange(len(keys) + 2))
    if keys.dtype != object:
        keys = np.append(keys, np.nan)
    elif "" in keys:
        codes = np.delete(codes, len(keys))
    else:
        keys = np.append(keys, np.array([""], object))
    return graph.apply("Gather", codes, _place(graph, column, keys))


def _digit(graph: _Graph, cell: str, values: int, edges: list[float]) -> str:
    """A column's part in a key."""
    if not edges:
        return graph.apply("Cast", graph.apply("Sub", -1.0, cell), to=TensorProto.INT64)
    above = graph.apply("Cast", graph.apply("Greater", cell, edges), to=TensorProto.INT64)
    below = graph.apply("ReduceSum", above, [1])
    return graph.apply("Where", graph.apply("IsNaN", cell), values, below)


def _derived(
    graph: _Graph, feature: "_core._Derived", table: str, columns: NDArray[np.int64]
) -> str:
    def cell(index: int) -> str:
        return graph.apply("Gather", table, [columns[index]], axis=1)

    terms = [cell(index) for index in feature["operands"]]
    if len(terms) == 2:
        terms = [graph.apply("Div" if feature["divides"] else "Sub", *terms)]
    if feature["key"]:
        key: Any = 0
        for index, values, edges in feature["key"]:
            digit = _digit(graph, cell(index), values, edges)
            key = graph.apply("Add", graph.apply("Mul", key, values + 2), digit)
        found = graph.apply("Gather", feature["statistics"], _place(graph, key, feature["keys"]))
        terms.append(graph.apply("Cast", found, to=TensorProto.DOUBLE))
    if len(terms) == 1:
        return terms[0]
    return graph.apply("Div" if feature["kind"] == "over_median" else "Sub", *terms)


def _doubles(graph: _Graph, name: str, dtype: str, width: int) -> str:
    return graph.apply("Cast", graph.input(name, dtype, width), to=TensorProto.DOUBLE)


def _read_matrix(
    graph: _Graph, width: int, levels: dict[int, NDArray[Any]], dtype: str
) -> tuple[str, NDArray[np.int64]]:
    """The trees' input, and each feature's column in it. Coded levels follow the matrix."""
    matrix = _doubles(graph, "X", dtype, width)
    coded = [
        _coded(graph, graph.apply("Gather", matrix, [index], axis=1), keys)
        for index, keys in levels.items()
    ]
    columns = np.arange(width)
    columns[list(levels)] = width + np.arange(len(levels))
    return graph.apply("Concat", matrix, *coded, axis=1) if coded else matrix, columns


def _read_columns(
    graph: _Graph, trained: Trained, levels: dict[int, NDArray[Any]], dtype: str
) -> tuple[str, NDArray[np.int64]]:
    inputs = []
    for index, feature in enumerate(trained.features):
        if not feature.used:
            continue
        keys = levels.get(index)
        if keys is not None and keys.dtype == object:
            column = graph.input(feature.name, object, 1)
        else:
            column = _doubles(graph, feature.name, dtype, 1)
        inputs.append(column if keys is None else _coded(graph, column, keys))
    columns = np.cumsum([feature.used for feature in trained.features]) - 1
    return graph.apply("Concat", *inputs, axis=1), columns


def _score(
    graph: _Graph,
    parts: list[_core.Part],
    by_part: list[list[TreeSum]],
    table: str,
    columns: NDArray[np.int64],
) -> str:
    sums = [each for own in by_part for each in own]
    values = np.outer([each.unit for each in sums], digit_values(sums))
    attributes = ensemble_attributes(sums, columns)
    digits = graph.apply("TreeEnsembleRegressor", table, domain=_ML, **attributes)
    digits = graph.apply("Cast", digits, to=TensorProto.DOUBLE)
    digits = graph.apply("Reshape", digits, [0, *values.shape])
    outputs = graph.apply("ReduceSum", graph.apply("Mul", digits, values), [2], keepdims=0)
    outputs = graph.apply("Add", outputs, [each.offset for each in sums])
    weighted, end = [], 0
    for part, own in zip(parts, by_part, strict=True):
        end += len(own)
        votes = graph.apply("Slice", outputs, [end - len(own)], [end], [1])
        if part.is_logistic:
            votes = _logistic_votes(graph, votes, part.members)
        weighted.append(graph.apply("Mul", votes, float(part.member_weight)))
    total = graph.apply("ReduceSum", graph.apply("Concat", *weighted, axis=1), [1], keepdims=0)
    return graph.apply("Div", total, float(sum(p.member_weight * p.members for p in parts)))


def _logistic_votes(graph: _Graph, logits: str, members: int) -> str:
    """Their sum. No logit comes near a tie in the rounding, so Exp's last bits do not matter."""
    logits = graph.apply("Clip", logits, -_core.largest_logit, _core.largest_logit)
    mean = graph.apply("Div", graph.apply("ReduceSum", logits, [1]), members * _core.logit_unit)
    odds_against = graph.apply(
        "Exp", graph.apply("Mul", graph.apply("Floor", mean), -_core.logit_unit)
    )
    units = graph.apply("Div", 1 / _core.vote_unit, graph.apply("Add", odds_against, 1.0))
    return graph.apply("Mul", graph.apply("Round", units), members * _core.vote_unit)


def _calibrated(graph: _Graph, model: _core.Model, score: str) -> str:
    """Calibration::probability, step for step, so that it rounds alike."""
    knots, shares = np.array([(at.score, at.probability) for at in _core.calibration(model)]).T
    passed = graph.apply("GreaterOrEqual", graph.apply("Unsqueeze", score, [1]), knots)
    passed = graph.apply("Cast", passed, to=TensorProto.INT64)
    piece = graph.apply("ReduceSum", passed, [1], keepdims=0)
    # One more knot at each end makes the curve level beyond them.
    knots, shares = np.r_[-1.0, knots, 2.0], np.r_[shares[0], shares, shares[-1]]
    start, width, low, rise, high = (
        graph.apply("Gather", values, piece)
        for values in (knots[:-1], np.diff(knots), shares[:-1], np.diff(shares), shares[1:])
    )
    along = graph.apply("Div", graph.apply("Sub", score, start), width)
    return graph.apply("Min", graph.apply("Add", low, graph.apply("Mul", rise, along)), high)


def _label_values(labels: NDArray[Any]) -> NDArray[Any]:
    values = np.array(labels.tolist())
    if labels.dtype.kind not in "mM" and values.dtype.kind in "biuf":
        return values
    return np.array([spelling(label) for label in labels], object)
