"""Partitions to fit, and ways to compare the models."""

import dask
import dask.dataframe as dd
import pytest
from dask import delayed
from forests import forest

from rocwood.dask import DaskRocForestClassifier


def spread(way, **parameters):
    return DaskRocForestClassifier(**forest(**parameters).get_params(), spread=way)


def file_of(model):
    return model._fitted().model.to_bytes()


def frame_of(parts):
    """A Dask DataFrame of these partitions, each with its own columns and types."""
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed(list(map(delayed, parts)), parts[0].iloc[:0], verify_meta=False)


def cut(frame, *ends):
    """A Dask DataFrame whose partitions end at these rows."""
    edges = [0, *ends, len(frame)]
    parts = [frame.iloc[edges[i] : edges[i + 1]] for i in range(len(edges) - 1)]
    return dd.from_delayed(list(map(delayed, parts)), frame.iloc[:0], verify_meta=False)


def features(frame):
    return frame.drop(columns=["fraud", "weight", "customer"])


def figures(summary):
    """Every figure but those that say how the rows were held, or need them in one process."""
    found = summary.to_dict()
    of_all_rows = ("date_features", "dated_rows", "ordered_rows")
    others = [
        notice
        for notice in found["notices"]
        if notice["severity"] != "note" and notice["code"] not in of_all_rows
    ]
    if promise := found["decision"]["promise"]:
        promise["doubts"] = None
    found["responses"] = None
    for importance in found["importances"]:
        importance["permutation"] = None
    return {**found, "notes": None, "warnings": None, "notices": others, "provenance": None}


def assert_close(found, expected, where=""):
    if isinstance(expected, dict | list):
        assert len(found) == len(expected), where
        for key in expected if isinstance(expected, dict) else range(len(expected)):
            assert_close(found[key], expected[key], f"{where}/{key}")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12), where
    else:
        assert found == expected, where
