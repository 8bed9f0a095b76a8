"""Writes a map as a GeoTIFF that appears whole or not at all."""

import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwood._layers import Layer, Stack, library


def check_target(path: Path, layers: list[Layer]) -> Path:
    """Where the path leads, if a map may go there."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write the map to {path}, which is not a plain file")
    for layer in layers:
        if any(Path(file).resolve() == target for file in layer.raster.files):
            raise ValueError(f"the map would replace {layer}; give another path")
    return target


def write_map(
    target: Path,
    stack: Stack,
    bands: dict[str, dict[str, str]],
    windows: Iterable[NDArray[np.float32]],
) -> None:
    """`bands` has each one's name and tags, and `windows` the cells in each of the stack's."""
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        draft, checksum = Path(folder, target.name), 0
        with library().open(draft, "w", **_profile(stack, len(bands))) as file:
            file.descriptions = tuple(bands)
            for band, tags in enumerate(bands.values(), 1):
                file.update_tags(band, **tags)
            for cells, window in zip(windows, stack.windows(), strict=True):
                cells[np.isnan(cells)] = file.nodata
                file.write(cells, window=window)
                checksum = zlib.crc32(cells.tobytes(), checksum)
        # GDAL writes much of a file as it closes it, and rasterio does not report a failure then.
        if _checksum_of(draft, stack) != checksum:
            raise OSError(f"cannot write all of {target}; is the disk full?")
        draft.replace(target)
    # A GIS would show the statistics and overviews of an earlier map. GDAL removes them too.
    for suffix in (".aux.xml", ".ovr"):
        Path(f"{target}{suffix}").unlink(missing_ok=True)


def _profile(stack: Stack, bands: int) -> dict[str, Any]:
    grid = stack.grid
    return {
        "driver": "GTiff",
        "width": grid.width,
        "height": grid.height,
        "crs": grid.crs,
        "transform": grid.transform,
        "count": bands,
        "dtype": "float32",
        "nodata": _nodata_for(stack, bands),
        "compress": "deflate",
        "bigtiff": "if_safer",
        "tiled": not stack.by_rows,
    }


def _nodata_for(stack: Stack, bands: int) -> float:
    """That of the layers, if they agree on one that lies well clear of the map's values."""
    own = {layer.raster.nodatavals[layer.band - 1] for layer in stack.layers} - {None}
    nodata = own.pop() if len(own) == 1 else np.nan
    is_clear = not 0 <= nodata <= 1 if bands == 1 else abs(nodata) >= 9999
    fits = abs(nodata) <= float(np.finfo(np.float32).max)
    return float(np.float32(nodata)) if is_clear and fits else np.nan


def _checksum_of(path: Path, stack: Stack) -> int | None:
    checksum = 0
    try:
        with library().open(path) as file:
            for window in stack.windows():
                checksum = zlib.crc32(file.read(window=window).tobytes(), checksum)
    except OSError:
        return None
    return checksum
