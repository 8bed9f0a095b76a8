"""Trees as the attributes of ONNX's TreeEnsembleRegressor.

Version 3 of that operator compares doubles but gives out floats. So each leaf's value, a whole
number of units, is cut into digits whose sums over all trees are exact in a float, and the graph
joins them. Each sum of trees has one output for each digit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import numpy_helper

from rocwood import _core

_FLOAT_BITS = 24
_VALUE_BITS = 23
_LEAF, _ABOVE, _EQUAL = range(3)
_MODES = np.array([b"LEAF", b"BRANCH_GT", b"BRANCH_EQ"], object)

# A protobuf message holds 2 GiB, and a node with its vote takes up to about this many bytes.
_MOST_NODES = 2**31 // 60

# onnxruntime recurses once for each node on a path as it loads, and 12,000 overflow 8 MB.
_LONGEST_PATH = 8_000

# The most levels that are tested one after another.
_LONGEST_CHAIN = 16


@dataclass
class TreeSum:
    offset: float
    unit: float
    trees: list["_core._Tree"]


def tree_sums(model: _core.Model, index: int, part: _core.Part) -> list[TreeSum]:
    """One for each member of the part, or one for them all if only their total counts."""
    members = [_core.member(model, index, member) for member in range(part.members)]
    if part.is_logistic:
        return [TreeSum(offset, _core.logit_unit, trees) for offset, trees in members]
    together = [tree for _, trees in members for tree in trees]
    return [TreeSum(sum(offset for offset, _ in members), _core.vote_unit, together)]


def level_codes(levels: NDArray[Any]) -> NDArray[np.float64]:
    """What stands for each level among the operator's inputs.

    onnxruntime tries to merge tests for small positive codes, which can take exponential time.
    """
    return np.asarray(-1 - levels, np.float64)


def digit_values(sums: list[TreeSum]) -> NDArray[np.int64]:
    """How many units each of a sum's outputs counts in."""
    bits = _FLOAT_BITS - max(len(each.trees) for each in sums).bit_length()
    return 1 << np.arange(0, _VALUE_BITS, bits)


def ensemble_attributes(sums: list[TreeSum], columns: NDArray[np.int64]) -> dict[str, Any]:
    """`columns` gives each feature's column in the input."""
    trees, size = [], 0
    in_units = [(tree, each.unit) for each in sums for tree in each.trees]
    for number, (tree, unit) in enumerate(in_units):
        trees.append(_tree_nodes(tree, unit, number, columns))
        size += len(trees[-1]["id"])
        if size > _MOST_NODES:
            raise ValueError(
                f"the model takes more than {_MOST_NODES:,} ONNX nodes, which is all that a file "
                "holds; train with fewer trees or a larger min_samples_leaf"
            )
    nodes = {key: np.concatenate([tree[key] for tree in trees]) for key in trees[0]}

    values = digit_values(sums)
    leaves = np.flatnonzero(nodes["mode"] == _LEAF)
    units = nodes["units"][leaves, None]
    digits = np.abs(units) // values
    digits[:, :-1] %= values[1:] // values[:-1]
    digits *= np.sign(units)
    needed = digits != 0
    needed[0, 0] = True  # the operator refuses an empty list
    leaf, digit = np.nonzero(needed)
    sum_of_tree = np.repeat(np.arange(len(sums)), [len(each.trees) for each in sums])
    target = sum_of_tree[nodes["tree"][leaves[leaf]]] * len(values) + digit
    return {
        "n_targets": len(sums) * len(values),
        "nodes_treeids": nodes["tree"].tolist(),
        "nodes_nodeids": nodes["id"].tolist(),
        "nodes_modes": _MODES[nodes["mode"]].tolist(),
        "nodes_featureids": nodes["column"].tolist(),
        "nodes_values_as_tensor": numpy_helper.from_array(nodes["value"]),
        "nodes_truenodeids": nodes["true"].tolist(),
        "nodes_falsenodeids": nodes["false"].tolist(),
        "nodes_missing_value_tracks_true": nodes["missing"].tolist(),
        "target_treeids": nodes["tree"][leaves[leaf]].tolist(),
        "target_nodeids": nodes["id"][leaves[leaf]].tolist(),
        "target_ids": target.tolist(),
        "target_weights_as_tensor": numpy_helper.from_array(digits[needed].astype(np.float64)),
    }


def _tree_nodes(
    tree: "_core._Tree", unit: float, index: int, columns: NDArray[np.int64]
) -> dict[str, NDArray[Any]]:
    """A split on a category becomes a chain of tests, one for each level that goes right.

    One with too many levels for that has several chains, and a binary search to choose among them.
    """
    counts = tree["level_counts"]
    halvings = np.ceil(np.log2(np.maximum(counts / _LONGEST_CHAIN, 1))).astype(np.int64)
    lengths = np.maximum(counts, 1) + np.where(halvings > 0, 3 * 2**halvings - 1, 0)
    if lengths.sum() > _LONGEST_PATH:
        _require_short_paths(tree, np.clip(counts, 1, _LONGEST_CHAIN + 1) + halvings)
    ends = np.cumsum(lengths)
    starts = np.append(0, ends)
    origin = np.repeat(np.arange(len(lengths)), lengths)
    ids = np.arange(len(origin))

    left = tree["left"][origin]
    is_leaf, in_chain = left == 0, ids - starts[origin] < counts[origin]
    value = tree["cut"][origin]
    value[in_chain] = level_codes(tree["levels"])
    otherwise = np.where(ids + 1 < ends[origin], ids + 1, starts[left])
    nodes: dict[str, NDArray[Any]] = {
        "tree": np.full(len(ids), index),
        "id": ids,
        "mode": np.select([is_leaf, in_chain], [_LEAF, _EQUAL], _ABOVE),
        "column": np.where(is_leaf, 0, columns[tree["feature"][origin]]),
        "value": value,
        "true": starts[tree["right"][origin]],
        "false": np.where(is_leaf, 0, otherwise),
        "missing": tree["missing_right"][origin],
        "units": (tree["value"][origin] / unit).astype(np.int64),
    }
    for split in np.flatnonzero(halvings):
        own = {key: array[starts[split] : ends[split]] for key, array in nodes.items()}
        _search_levels(own, counts[split], 2 ** halvings[split])
    return nodes


def _search_levels(nodes: dict[str, NDArray[Any]], levels: int, chains: int) -> None:
    """Rewrite one split: a heap of searches, the tests, and a jump and a leaf for each chain.

    onnxruntime lets nodes share only the child for "true". So a chain ends in a jump to the left
    child, which is a test that always holds, and whose other child is a leaf that no row reaches.
    """
    codes, left = np.sort(nodes["value"][:levels]), nodes["false"][-1]
    search, tests, jumps, leaves = np.split(
        np.arange(len(nodes["id"])), np.cumsum([chains - 1, levels, chains])
    )
    bounds = np.arange(chains + 1) * levels // chains
    ids, heap = nodes["id"], np.r_[search, tests[bounds[:-1]]]
    row = 2 ** np.log2(search + 1).astype(np.int64)  # how many searches are as deep
    middle = (2 * (search + 1 - row) + 1) * chains // (2 * row)

    nodes["mode"][:] = np.repeat(
        [_ABOVE, _EQUAL, _ABOVE, _LEAF], [chains - 1, levels, chains, chains]
    )
    nodes["value"][:] = np.r_[codes[bounds[middle] - 1], codes, np.repeat([-np.inf, 0], chains)]
    nodes["false"][search], nodes["true"][search] = ids[heap[1::2]], ids[heap[2::2]]
    nodes["false"][tests[bounds[1:] - 1]] = ids[jumps]
    nodes["true"][jumps], nodes["false"][jumps], nodes["missing"][jumps] = left, ids[leaves], 1
    for key in ("true", "false", "units"):
        nodes[key][leaves] = 0


def _require_short_paths(tree: "_core._Tree", steps: NDArray[np.int64]) -> None:
    """`steps` is the most ONNX nodes that a row passes in each of the tree's own."""
    reached, passed = np.zeros(1, np.int64), np.zeros(1, np.int64)
    while len(reached) > 0:
        passed = passed + steps[reached]
        if passed.max() > _LONGEST_PATH:
            raise ValueError(
                f"a tree has a path of more than {_LONGEST_PATH:,} ONNX nodes, which onnxruntime "
                "may crash on; train with max_depth or a larger min_samples_leaf"
            )
        splits = tree["left"][reached] != 0
        reached = np.r_[tree["left"][reached[splits]], tree["right"][reached[splits]]]
        passed = np.tile(passed[splits], 2)
