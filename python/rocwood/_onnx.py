"""A model as an ONNX graph. docs/onnx.md describes its inputs and outputs."""

import os
from typing import TYPE_CHECKING, Literal

from rocwood import _core
from rocwood._base import BaseRocClassifier

if TYPE_CHECKING:
    from onnx import ModelProto


def to_onnx(
    model: BaseRocClassifier,
    path: str | os.PathLike[str] | None = None,
    *,
    inputs: Literal["auto", "matrix", "columns"] = "auto",
    dtype: Literal["float64", "float32"] = "float64",
) -> "ModelProto":
    """Convert a fitted model, so that onnxruntime gives its scores and decisions.

    Parameters
    ----------
    model : a fitted estimator of rocwood
    path : str or path-like, optional
        A file to write the result to as well.
    inputs : {"auto", "matrix", "columns"}, default="auto"
        "matrix" is one input, ``X``, with every feature. "columns" is one input of shape
        (n_samples, 1) for each feature that the model uses, under its name. "auto" is "matrix"
        unless a feature holds text.
    dtype : {"float64", "float32"}, default="float64"
        The type of numeric inputs. Comparisons are made in doubles either way. "float32" is refused
        if a float cannot hold a category's codes, or tell apart the values that the trees do.

    Returns
    -------
    onnx.ModelProto
        With the outputs ``label``, ``probabilities`` and ``score``, which are those of
        ``predict``, ``predict_proba`` and ``predict_score``. A model with both
        `max_far` and `max_miss` also has ``action``, which is that of ``predict_action``.
    """
    if not isinstance(model, BaseRocClassifier):
        raise ValueError(f"to_onnx takes a rocwood model, not a {type(model).__name__}")
    if inputs not in ("auto", "matrix", "columns"):
        raise ValueError(f"inputs must be 'auto', 'matrix' or 'columns', not {inputs!r}")
    if dtype not in ("float64", "float32"):
        raise ValueError(f"dtype must be 'float64' or 'float32', not {dtype!r}")
    try:
        from rocwood._onnx_graph import build_model
    except ImportError as error:
        raise ImportError("to_onnx needs the onnx package: pip install onnx") from error
    graph = build_model(model._fitted(), model._calibrates(), inputs, dtype)
    if path is not None:
        _core.write_file(path, graph.SerializeToString())
    return graph
