"""Libraries that only predict. They run the trees that scikit-learn grew."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import sklearn.ensemble
import tl2cgen
import treelite
from workloads import Matrix


def onnx_scorer(forest: Any, threads: int) -> Callable[[Matrix], Any]:
    """One float32 TreeEnsembleRegressor whose leaves hold their share of positives."""
    trees = [estimator.tree_ for estimator in forest.estimators_]

    def joined(of: Callable[[Any], Any]) -> Any:
        return np.concatenate([of(tree) for tree in trees])

    tree_ids = np.repeat(np.arange(len(trees)), [tree.node_count for tree in trees])
    node_ids = joined(lambda tree: np.arange(tree.node_count))
    leaves = joined(lambda tree: tree.children_left < 0)
    node = onnx.helper.make_node(
        "TreeEnsembleRegressor",
        ["rows"],
        ["scores"],
        domain="ai.onnx.ml",
        n_targets=1,
        aggregate_function="AVERAGE",
    )
    for name, field, values in [
        ("nodes_treeids", "ints", tree_ids),
        ("nodes_nodeids", "ints", node_ids),
        ("nodes_featureids", "ints", joined(lambda tree: tree.feature).clip(0)),
        ("nodes_values", "floats", joined(lambda tree: tree.threshold)),
        ("nodes_modes", "strings", np.where(leaves, b"LEAF", b"BRANCH_LEQ")),
        ("nodes_truenodeids", "ints", joined(lambda tree: tree.children_left).clip(0)),
        ("nodes_falsenodeids", "ints", joined(lambda tree: tree.children_right).clip(0)),
        ("target_treeids", "ints", tree_ids[leaves]),
        ("target_nodeids", "ints", node_ids[leaves]),
        ("target_ids", "ints", np.zeros(leaves.sum(), int)),
        ("target_weights", "floats", joined(lambda tree: tree.value[:, 0, 1])[leaves]),
    ]:
        attribute = node.attribute.add(name=name, type=field.upper())
        getattr(attribute, field).extend(values.tolist())
    rows, scores = (
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, width])
        for name, width in [("rows", forest.n_features_in_), ("scores", 1)]
    )
    model = onnx.helper.make_model(
        onnx.helper.make_graph([node], "forest", [rows], [scores]),
        opset_imports=[onnx.helper.make_opsetid("ai.onnx.ml", 3), onnx.helper.make_opsetid("", 17)],
        ir_version=8,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda table: session.run(None, {"rows": table})[0][:, 0]


def compiled_scorer(forest: Any, threads: int) -> Callable[[Matrix], Any]:
    plain = sklearn.ensemble.RandomForestClassifier()  # treelite knows no subclass
    plain.__dict__.update(forest.__dict__)
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "forest.so"
        model = treelite.sklearn.import_model(plain)
        tl2cgen.export_lib(model, "gcc", library, params={"parallel_comp": 16})
        predictor = tl2cgen.Predictor(library, nthread=threads)
    return lambda table: predictor.predict(tl2cgen.DMatrix(table))[:, 0, 1]
