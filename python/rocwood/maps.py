"""From raster layers to a map. It needs the extra ``rocwood[maps]``."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rocwood import _core, _layers
from rocwood._base import BaseRocClassifier
from rocwood._layers import Layer, Stack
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
        The file to write. It appears whole or not at all, and its bands hold 32-bit floats.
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

    with _layers.opened(layers) as given:
        stack = Stack(_layers_for(trained, given))
        scored = 0
        with _new_map(Path(path), given, stack, bands) as written:
            if most_dissimilar:
                names = {str(place): each.name for place, each in enumerate(trained.features)}
                written.update_tags(len(bands), **names)
            for window in stack.windows():
                values = stack.read(window)
                absent = np.isnan(values)
                known = ~(absent.all(axis=0) if allow_missing else absent.any(axis=0))
                cells = np.full((len(bands), known.size), np.nan, np.float32)
                if known.any():
                    with np.errstate(over="ignore"):
                        cells[:, known] = figures_of(_table(trained, stack, values[:, known].T))
                    scored += int(known.sum())
                cells[np.isnan(cells)] = written.nodata
                written.write(cells.reshape(-1, window.height, window.width), window=window)
                if progress is not None:
                    progress("mapping", window.row_off + window.height, stack.grid.height)
            if scored == 0:
                raise ValueError("no cell has a value in every layer; check the layers' nodata")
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


def _nodata_for(stack: Stack, bands: list[str]) -> float:
    """That of the layers, if they agree on one that no cell of the map could have."""
    own = {layer.raster.nodatavals[layer.band - 1] for layer in stack.layers} - {None}
    nodata = own.pop() if len(own) == 1 else np.nan
    is_clear = nodata < 0 or nodata > 1 if len(bands) == 1 else abs(nodata) >= 9999
    fits = abs(nodata) <= float(np.finfo(np.float32).max)
    return float(np.float32(nodata)) if is_clear and fits else np.nan


@contextmanager
def _new_map(path: Path, given: list[Layer], stack: Stack, bands: list[str]) -> Iterator[Any]:
    """An open GeoTIFF, which takes its place only if the block ends well."""
    target, grid = path.resolve(), stack.grid
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write the map to {path}, which is not a plain file")
    for layer in given:
        if any(Path(file).resolve() == target for file in layer.raster.files):
            raise ValueError(f"the map would replace {layer}; give another path")
    tiles = {"tiled": True, "blockxsize": 256, "blockysize": 256}
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with _layers.library().open(
            draft,
            "w",
            driver="GTiff",
            width=grid.width,
            height=grid.height,
            crs=grid.crs,
            transform=grid.transform,
            count=len(bands),
            dtype="float32",
            nodata=_nodata_for(stack, bands),
            compress="deflate",
            bigtiff="if_safer",
            **({} if stack.by_rows else tiles),
        ) as written:
            written.descriptions = tuple(bands)
            yield written
        draft.replace(target)
    # A GIS would show the statistics and overviews of an earlier map. GDAL removes them too.
    for suffix in (".aux.xml", ".ovr"):
        Path(f"{target}{suffix}").unlink(missing_ok=True)
