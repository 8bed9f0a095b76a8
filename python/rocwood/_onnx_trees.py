"""Trees as the attributes of ONNX's TreeEnsembleRegressor.

Version 3 of that operator compares doubles but gives out floats. So each vote, a whole number, is
cut into digits whose sums over all trees are exact in a float, and the graph joins the sums.
The forest has one output for each digit, and so has each booster after it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import numpy_helper

from rocwood import _core

_FLOAT_BITS = 24
_LEAF, _ABOVE, _EQUAL = range(3)
_MODES = np.array([b"LEAF", b"BRANCH_GT", b"BRANCH_EQ"], object)

# A protobuf message holds 2 GiB, and a node with its vote takes up to about this many bytes.
_MOST_NODES = 2**31 // 60


def level_codes(levels: NDArray[Any]) -> NDArray[np.float64]:
    """What stands for each level among the operator's inputs. NaN stands for any other.

    onnxruntime tries to merge tests for small positive codes, which can take exponential time.
    """
    return np.asarray(-1 - levels, np.float64)


def digit_values(trees: int) -> NDArray[np.int64]:
    """What each of the operator's outputs counts in."""
    bits = _FLOAT_BITS - trees.bit_length()
    return 1 << np.arange(0, _core.full_vote.bit_length(), bits)


def ensemble_attributes(
    model: _core.Model, counts: list[int], columns: NDArray[np.int64]
) -> dict[str, Any]:
    """`counts` gives each part's trees, and `columns` each feature's column in the input."""
    places = [(part, index) for part, count in enumerate(counts) for index in range(count)]
    trees, size = [], 0
    for number, place in enumerate(places):
        trees.append(_tree_nodes(_core.plain_tree(model, *place), number, columns))
        size += len(trees[-1]["id"])
        if size > _MOST_NODES:
            raise ValueError(
                f"the model takes more than {_MOST_NODES:,} ONNX nodes, which is all that a file "
                "holds; train with fewer trees or a larger min_samples_leaf"
            )
    nodes = {key: np.concatenate([tree[key] for tree in trees]) for key in trees[0]}

    values = digit_values(max(counts))
    leaves = np.flatnonzero(nodes["mode"] == _LEAF)
    digits = nodes["vote"][leaves, None] // values
    digits[:, :-1] %= values[1:] // values[:-1]
    needed = digits > 0
    needed[0, 0] = True  # the operator refuses an empty list
    leaf, digit = np.nonzero(needed)
    parts = np.repeat(np.arange(len(counts)), counts)
    target = parts[nodes["tree"][leaves[leaf]]] * len(values) + digit
    return {
        "n_targets": len(counts) * len(values),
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
    tree: "_core._PlainTree", index: int, columns: NDArray[np.int64]
) -> dict[str, NDArray[Any]]:
    """A split on a category becomes a chain of tests, one for each level that goes right."""
    lengths = np.maximum(tree["level_counts"], 1)
    ends = np.cumsum(lengths)
    starts = np.append(0, ends)
    origin = np.repeat(np.arange(len(lengths)), lengths)
    ids = np.arange(len(origin))

    feature, left = tree["feature"][origin], tree["left"][origin]
    is_leaf, in_chain = feature < 0, tree["level_counts"][origin] > 0
    value = np.where(is_leaf, 0, tree["edge"][origin])
    value[in_chain] = level_codes(tree["levels"])
    otherwise = np.where(ids + 1 < ends[origin], ids + 1, starts[left])
    return {
        "tree": np.full(len(ids), index),
        "id": ids,
        "mode": np.select([is_leaf, in_chain], [_LEAF, _EQUAL], _ABOVE),
        "column": np.where(is_leaf, 0, columns[feature]),
        "value": value,
        "true": np.where(is_leaf, 0, starts[left + 1]),
        "false": np.where(is_leaf, 0, otherwise),
        "missing": tree["missing_right"][origin],
        "vote": tree["vote"][origin],
    }
