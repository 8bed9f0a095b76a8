"""From raster layers to a map. It needs the extra ``rocwood[maps]``."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocwood import _core, _layers
from rocwood._base import BaseRocClassifier
from rocwood._layers import Layer, Stack
from rocwood._map_file import check_target, write_map
from rocwood._sources import Source
from rocwood._trained import Trained

__all__ = ["extract", "mess", "predict_raster"]


def predict_raster(
    model: BaseRocClassifier,
    layers: Any,
    path: str | os.PathLike[str],
    *,
    output: Literal["score", "probability", "flag"] = "score",
    mess: bool = False,
    most_dissimilar: bool = False,
    allow_missing: bool = False,
) -> Path:
    """Score every cell of some raster layers, and write a GeoTIFF on their grid.

    It works window by window, so its memory does not grow with the map. A cell that is nodata in
    any layer that the model uses is nodata in the map.

    Parameters
    ----------
    model : a fitted estimator of rocwood
    layers : dict, path or list of paths
        A dict gives each feature a path, or a pair of a path and a band. Otherwise a band is named
        by its description, or else by its file. An open rasterio dataset may stand for a path. A
        model without column names takes the layers in their order. The layers must have the same
        projection and grid, and a band's scale and offset are applied.
    path : str or path-like
        The file to write. It appears whole or not at all, and its bands hold 32-bit floats. It
        has the layers' nodata value, or NaN if that could pass for a value of the map.
    output : {"score", "probability", "flag"}, default="score"
        What the first band holds. A flag is 1 where the score is above `threshold_`, and else 0.
    mess : bool, default=False
        Whether to add a band of `mess`, which is below 0 outside the range of training.
    most_dissimilar : bool, default=False
        Whether to add a band with the position, from 0, of the feature that sets the cell's MESS.
        The band's tags name the features.
    allow_missing : bool, default=False
        Whether to score a cell that has some of the layers but not all.

    Returns
    -------
    pathlib.Path
        The file that was written.
    """
    trained = _trained(model)
    if output not in ("score", "probability", "flag"):
        raise ValueError(f"output must be 'score', 'probability' or 'flag', not {output!r}")
    if output == "probability" and not trained.model.is_calibrated:
        raise ValueError("training left no scores to calibrate on; use output='score'")
    bands = [output, *["mess"] * bool(mess), *["most_dissimilar"] * bool(most_dissimilar)]
    threads, progress = model._how()
    scorer = _core.Model.WindowScorer(trained.model)

    def figures_of(table: _core.Table) -> list[NDArray[Any]]:
        scores = scorer.scores(table, threads, output == "probability")
        found: dict[str, NDArray[Any]] = {
            output: scores > trained.model.threshold if output == "flag" else scores
        }
        if len(bands) > 1:
            found["mess"], features = trained.model.mess(table, threads)
            found["most_dissimilar"] = np.where(features < 0, np.nan, features)
        return [found[band] for band in bands]

    def score_windows(stack: Stack) -> Iterator[NDArray[np.float32]]:
        any_known = False
        for window in stack.windows():
            values = stack.read(window)
            absent = np.isnan(values)
            known = ~(absent.all(axis=0) if allow_missing else absent.any(axis=0))
            cells = np.full((len(bands), known.size), np.nan, np.float32)
            if known.any():
                any_known = True
                with np.errstate(over="ignore"):
                    cells[:, known] = figures_of(_table(trained, stack, values[:, known].T))
            yield cells.reshape(-1, window.height, window.width)
            if progress is not None:
                progress("mapping", window.row_off + window.height, stack.grid.height)
        if not any_known:
            raise ValueError("no cell has a value in every layer; check the layers' nodata")

    features = {str(place): each.name for place, each in enumerate(trained.features)}
    tags = {band: features if band == "most_dissimilar" else {} for band in bands}
    with _layers.opened(layers) as given:
        stack = Stack(_layers_for(trained, given))
        write_map(check_target(Path(path), given), stack, tags, score_windows(stack))
    scorer.warn()
    return Path(path)


def extract(layers: Any, coordinates: ArrayLike) -> dict[str, NDArray[np.float64]]:
    """Give each layer's values at some places, as `predict_raster` will read them.

    Parameters
    ----------
    layers : dict, path or list of paths
        As for `predict_raster`.
    coordinates : array or table of shape (n_samples, 2)
        The x and y of each place, in the layers' projection.

    Returns
    -------
    dict of ndarray of shape (n_samples,)
        By the layers' names, for ``pandas.DataFrame``. Nodata and places off the grid are NaN.
    """
    places = np.asarray(coordinates, np.float64)
    if places.ndim != 2 or places.shape[1] != 2:
        raise ValueError(f"coordinates has the shape {places.shape}; give an x and a y in each row")
    with _layers.opened(layers) as given:
        stack = Stack(_layers.by_name(given, [layer.name for layer in given]))
        grid = stack.grid
        with np.errstate(invalid="ignore"):
            rows, columns = _layers.cells_at(grid, *places.T)
        inside = (rows >= 0) & (rows < grid.height) & (columns >= 0) & (columns < grid.width)
        if len(places) > 0 and not inside.any():
            raise ValueError(
                f"no place lies on the layers, which cover {grid.bounds} in {grid.crs}; give x and "
                "then y, in that projection"
            )
        chosen = np.flatnonzero(inside)
        rows, columns = rows[chosen].astype(np.int64), columns[chosen].astype(np.int64)
        windows = rows // stack.window_height * grid.width + columns // stack.window_width
        order = np.argsort(windows)
        values = np.full((len(given), len(places)), np.nan)
        for some in np.split(order, np.flatnonzero(np.diff(windows[order])) + 1):
            if some.size > 0:
                window = stack.window_at(int(rows[some[0]]), int(columns[some[0]]))
                at = (rows[some] - window.row_off) * window.width + columns[some] - window.col_off
                values[:, chosen[some]] = stack.read(window)[:, at]
        return {layer.name: row for layer, row in zip(given, values, strict=True)}


def mess(model: BaseRocClassifier, X: Any) -> NDArray[np.float64]:
    """Give each row's multivariate environmental similarity to the training rows (MESS).

    It is that of the least similar numeric feature: 100 at the median of training, 0 at the ends of
    its range, and beyond them minus the distance in percent of that range.

    Parameters
    ----------
    model : a fitted estimator of rocwood
    X : array or table
        As for `predict`.

    Returns
    -------
    ndarray of shape (n_samples,)
        NaN for a row without a number.
    """
    trained = _trained(model)
    return trained.model.mess(trained.table(X, model), model._how()[0])[0]


def _trained(model: Any) -> Trained:
    if not isinstance(model, BaseRocClassifier):
        raise TypeError(
            f"model must be a fitted estimator of rocwood, not a {type(model).__name__}; "
            "rocwood.load reads a model file"
        )
    return model._fitted()


def _layers_for(trained: Trained, given: list[Layer]) -> list[Layer]:
    if trained.model.has_names:
        return _layers.by_name(given, [each.name for each in trained.features if each.used])
    if len(given) != trained.width:
        raise ValueError(
            f"the model has {trained.width} features without names, so it needs as many layers in "
            f"their order, not {len(given)}"
        )
    return given


def _table(trained: Trained, stack: Stack, cells: NDArray[np.float64]) -> _core.Table:
    source = Source(cells)
    source.names = [layer.name for layer in stack.layers] if trained.model.has_names else None
    return _core.read_features(source, trained.model)
