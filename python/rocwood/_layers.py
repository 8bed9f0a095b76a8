"""Raster layers on one grid, read window by window through rasterio."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocwood._sources import listing

_TILE_SIDE = 512
_WINDOW_CELLS = _TILE_SIDE**2
# GDAL would otherwise keep what it has read, up to a twentieth of the machine's memory.
_CACHE_BYTES = 64 << 20
# Programs round a grid's origin and cell size differently. This is in cells.
_MOST_SHIFT = 0.01


class Layer(NamedTuple):
    name: str
    raster: Any
    band: int

    def __str__(self) -> str:
        return f"layer {self.name!r} ({self.raster.name})"

    def read(self, window: Any) -> NDArray[np.float64]:
        """The cells row by row, in their true units, with NaN for nodata."""
        stored = self.raster.read(self.band, window=window, masked=True)
        scale, offset = self.raster.scales[self.band - 1], self.raster.offsets[self.band - 1]
        return np.ravel(stored.astype(np.float64).filled(np.nan) * scale + offset)


class Stack:
    """Layers that line up."""

    def __init__(self, layers: list[Layer]) -> None:
        for layer in layers[1:]:
            if (difference := _difference(layer.raster, layers[0].raster)) is not None:
                raise ValueError(
                    f"{layer} does not line up with {layers[0]}: {difference}. Resample them to "
                    "one grid, as with rasterio.vrt.WarpedVRT or gdalwarp"
                )
        self.layers = layers
        self.grid = layers[0].raster
        # A file that is stored in whole rows would be decoded again for each tile across it.
        self.by_rows = any(
            each.raster.block_shapes[each.band - 1][1] >= self.grid.width for each in layers
        )
        self.window_width = min(self.grid.width, _WINDOW_CELLS if self.by_rows else _TILE_SIDE)
        self.window_height = _WINDOW_CELLS // self.window_width if self.by_rows else _TILE_SIDE

    def window_at(self, row: int, column: int) -> Any:
        """The window that holds a cell."""
        top, left = row - row % self.window_height, column - column % self.window_width
        width = min(self.window_width, self.grid.width - left)
        height = min(self.window_height, self.grid.height - top)
        return library().windows.Window(left, top, width, height)

    def windows(self) -> Iterator[Any]:
        for top in range(0, self.grid.height, self.window_height):
            for left in range(0, self.grid.width, self.window_width):
                yield self.window_at(top, left)

    def read(self, window: Any) -> NDArray[np.float64]:
        """A row for each layer."""
        return np.stack([layer.read(window) for layer in self.layers])


def library() -> Any:
    try:
        import rasterio
    except ImportError as error:
        raise ImportError("rocwood.maps needs rasterio: pip install rasterio") from error
    return rasterio


@contextmanager
def opened(given: Any) -> Iterator[list[Layer]]:
    """All the layers that the user gave, in their order."""
    rasterio = library()
    with rasterio.Env(GDAL_CACHEMAX=_CACHE_BYTES), ExitStack() as files:

        def raster_of(source: Any) -> Any:
            if isinstance(source, str | os.PathLike):
                return files.enter_context(rasterio.open(source))
            if not hasattr(source, "block_shapes"):
                raise TypeError(
                    f"a layer must be a path or a rasterio dataset, not {type(source).__name__}"
                )
            return source

        if isinstance(given, Mapping):
            pairs = {
                name: each if isinstance(each, tuple) else (each, None)
                for name, each in given.items()
            }
            layers = [_one_band(name, raster_of(at), band) for name, (at, band) in pairs.items()]
        else:
            sources = given if isinstance(given, list | tuple) else [given]
            layers = [layer for source in sources for layer in _all_bands(raster_of(source))]
        if not layers:
            raise ValueError("no layer was given")
        yield layers


def by_name(layers: list[Layer], names: Sequence[str]) -> list[Layer]:
    found = {name: [layer for layer in layers if layer.name == name] for name in names}
    if absent := [name for name in names if not found[name]]:
        raise ValueError(
            f"the model needs the layers {listing(absent)}, but those given are "
            f"{listing([layer.name for layer in layers], 20)}. Name them as in "
            f"{{{absent[0]!r}: path}} or {{{absent[0]!r}: (path, band)}}"
        )
    for name, alike in found.items():
        if len(alike) > 1:
            raise ValueError(
                f"two layers are named {name!r}, in {alike[0].raster.name} and "
                f"{alike[1].raster.name}; choose one, as in {{{name!r}: (path, band)}}"
            )
    return [alike[0] for alike in found.values()]


def _one_band(name: Any, raster: Any, band: Any) -> Layer:
    if band is None and raster.count == 1:
        band = 1
    elif band is None and raster.descriptions.count(name) == 1:
        band = raster.descriptions.index(name) + 1
    if band not in raster.indexes:
        raise ValueError(
            f"layer {name!r} is to come from {raster.name}, which has {raster.count} band(s); give "
            f"(path, band) with a band from 1 to {raster.count}"
        )
    return Layer(str(name), raster, int(band))


def _all_bands(raster: Any) -> list[Layer]:
    stem = Path(raster.name).stem
    return [
        Layer(name or (stem if raster.count == 1 else f"{stem}_{band}"), raster, band)
        for band, name in enumerate(raster.descriptions, 1)
    ]


def _difference(raster: Any, grid: Any) -> str | None:
    if raster.crs != grid.crs:
        return f"its projection is {raster.crs or 'none'}, not {grid.crs or 'none'}"
    if raster.shape != grid.shape:
        return "it has {} rows and {} columns, not {} and {}".format(*raster.shape, *grid.shape)
    for corner in ((0, 0), (grid.width, 0), (0, grid.height)):
        place = _apply(raster.transform, *corner)
        if math.dist(_apply(~grid.transform, *place), corner) > _MOST_SHIFT:
            return f"it has a corner at {place}, not at {_apply(grid.transform, *corner)}"
    return None


def cells_at(grid: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """The rows and columns, as whole floats, which may lie off the grid or be NaN."""
    columns, rows = _apply(~grid.transform, x, y)
    return np.floor(rows), np.floor(columns)


def _apply(transform: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """The affine package's operator for this differs between its versions."""
    a, b, c, d, e, f = transform[:6]
    return a * x + b * y + c, d * x + e * y + f
