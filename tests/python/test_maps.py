"""Maps from raster layers, and MESS."""

import resource

import numpy as np
import pandas as pd
import pytest
import rasterio
from program import ROOT

import rocwood
from rocwood import RocForestClassifier, _layers
from rocwood.maps import extract, mess, predict_raster

SHAPE = (70, 90)
GRID = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000)}
rng = np.random.default_rng(0)
CELLS = {
    "warmth": rng.normal(15, 3, SHAPE).astype(np.float32),
    "rain": rng.lognormal(6, 0.5, SHAPE).astype(np.float32),
    "soil": rng.choice([1, 2, 7], SHAPE).astype(np.int16),
}
TABLE = pd.DataFrame({name: cells.ravel() for name, cells in CELLS.items()})
SEA = np.add.outer(np.arange(70), np.arange(90)) < 40
TRAINED = TABLE[:1500]


@pytest.fixture(autouse=True)
def small_windows(monkeypatch):
    monkeypatch.setattr(_layers, "_TILE_SIDE", 16)
    monkeypatch.setattr(_layers, "_WINDOW_CELLS", 800)


@pytest.fixture(scope="module")
def model():
    y = TRAINED.warmth + 3 * (TRAINED.soil == 7) + np.random.default_rng(1).normal(size=1500) > 20
    forest = RocForestClassifier(20, unlabeled=True, categorical_features=["soil"], random_state=0)
    return forest.fit(TRAINED, y)


def write(path, *bands, names=None, **changes):
    height, width = bands[0].shape
    profile = GRID | {"nodata": -9999, "dtype": bands[0].dtype} | changes
    with rasterio.open(path, "w", "GTiff", width, height, len(bands), **profile) as file:
        file.write(np.stack(bands))
        if names:
            file.descriptions = names
    return path


def write_layers(folder, **changes):
    cells = CELLS | {"rain": np.where(SEA, np.float32(-9999), CELLS["rain"])}
    return {name: write(folder / f"{name}.tif", cells[name], **changes) for name in cells}


def read(path):
    with rasterio.open(path) as file:
        return file.read(masked=True)


@pytest.mark.parametrize("layout", [{}, {"tiled": True, "blockxsize": 16, "blockysize": 16}])
def test_a_map_has_the_models_scores_on_the_layers_grid_and_no_sea(model, tmp_path, layout):
    layers = write_layers(tmp_path, **layout)
    path = predict_raster(model, layers, tmp_path / "map.tif", mess=True, most_dissimilar=True)
    with rasterio.open(path) as file:
        assert (file.crs, file.transform, file.nodata) == (*GRID.values(), -9999)
        assert file.descriptions == ("score", "mess", "most_dissimilar")
        assert file.tags(3) == {"0": "warmth", "1": "rain", "2": "soil"}
    bands = read(path)
    assert (bands.mask == SEA).all()
    land = TABLE[~SEA.ravel()]
    np.testing.assert_array_equal(bands[0].compressed(), np.float32(model.predict_score(land)))
    np.testing.assert_array_equal(bands[1].compressed(), np.float32(mess(model, land)))
    outside = (land.rain > TRAINED.rain.max()).to_numpy()
    assert set(bands[2].compressed()[outside]) == {1}
    assert {each.name for each in tmp_path.iterdir()} == {f"{n}.tif" for n in (*CELLS, "map")}


def test_flags_probabilities_and_cells_with_gaps(model, tmp_path):
    layers, path = write_layers(tmp_path), tmp_path / "map.tif"
    land = TABLE[~SEA.ravel()]
    flags = read(predict_raster(model, layers, path, output="flag"))
    np.testing.assert_array_equal(flags.compressed(), model.predict(land))
    chances = read(predict_raster(model, layers, path, output="probability")).compressed()
    calibrated = model.with_rule(threshold=0.5).set_params(calibrate=True)
    np.testing.assert_array_equal(chances, np.float32(calibrated.predict_proba(land)[:, 1]))
    with pytest.warns(
        rocwood.RocwoodWarning, match=f"{SEA.sum()} missing values in 'rain'"
    ) as seen:
        scores = read(predict_raster(model, layers, path, allow_missing=True))
    assert len(seen) == 1
    gaps = TABLE.assign(rain=TABLE.rain.mask(SEA.ravel()))
    np.testing.assert_array_equal(scores.compressed(), np.float32(model.predict_score(gaps)))


def test_every_way_to_name_layers_gives_one_map(model, tmp_path):
    layers, path = write_layers(tmp_path), tmp_path / "map.tif"
    expected = read(predict_raster(model, layers, path))
    names = ("soil", "rain", "warmth")
    stack = write(
        tmp_path / "all.tif", *(np.float32(read(layers[n])[0].data) for n in names), names=names
    )
    with rasterio.open(stack) as dataset:
        ways = [stack, dataset, list(layers.values()), layers | {"rain": (stack, 2), "soil": stack}]
        for way in ways:
            np.testing.assert_array_equal(
                read(predict_raster(model, way, path)).data, expected.data
            )
    unnamed = RocForestClassifier(5, random_state=0).fit(TRAINED.to_numpy(), TRAINED.warmth > 15)
    scores = unnamed.predict_score(TABLE[~SEA.ravel()].to_numpy())
    found = read(predict_raster(unnamed, layers, path)).compressed()
    np.testing.assert_array_equal(found, np.float32(scores))


@pytest.mark.parametrize("nodata", [0, None, -1.7e308])
def test_nodata_that_a_map_cannot_keep_becomes_nan(tmp_path, nodata):
    forest = RocForestClassifier(5, random_state=0).fit(TRAINED[["rain"]], TRAINED.rain > 400)
    cells = np.where(SEA, np.nan if nodata is None else nodata, CELLS["rain"].astype(float))
    layer = write(tmp_path / "rain.tif", cells, nodata=nodata)
    scores = read(predict_raster(forest, layer, tmp_path / "map.tif"))[0]
    assert (scores.mask == SEA).all()
    assert scores.min() == 0


@pytest.mark.parametrize(
    ("rows", "changes", "message"),
    [
        (70, {"crs": "EPSG:4326"}, "its projection is EPSG:4326, not EPSG:32633"),
        (60, {}, "it has 60 rows and 90 columns, not 70 and 90"),
        (70, {"transform": rasterio.Affine(30, 0, 500_015, 0, -30, 4e6)}, "it has a corner at"),
        (70, {"transform": rasterio.Affine(30.1, 0, 500_000, 0, -30, 4e6)}, "it has a corner at"),
    ],
)
def test_layers_that_do_not_line_up_are_refused(model, tmp_path, rows, changes, message):
    layers = write_layers(tmp_path)
    write(layers["rain"], CELLS["rain"][:rows], **changes)
    with pytest.raises(ValueError, match=f"'rain' .*rain.tif.* line up .*: {message}"):
        predict_raster(model, layers, tmp_path / "map.tif")


def test_a_failure_leaves_every_file_as_it_was(model, tmp_path):
    layers, path = write_layers(tmp_path), tmp_path / "map.tif"
    empty = write(tmp_path / "empty.tif", np.full(SHAPE, -9999, np.int16))
    path.write_text("an earlier map")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    for given, target, message in [
        ([layers["rain"]], path, "needs the layers 'warmth', 'soil', but those given are 'rain'"),
        (layers | {"rain": (empty, 2)}, path, "a band from 1 to 1"),
        ([*layers.values(), layers["soil"]], path, "two layers are named 'soil'"),
        (layers | {"rain": empty}, path, "no cell has a value in every layer"),
        (layers, layers["rain"], "would replace layer 'rain'"),
        (layers, tmp_path, "not a plain file"),
    ]:
        with pytest.raises(ValueError, match=message):
            predict_raster(model, given, target)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_full_disk_leaves_no_map(model, tmp_path):
    layers = write_layers(tmp_path, tiled=True, blockxsize=16, blockysize=16)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"[Ww]rite"):
            predict_raster(model, layers, tmp_path / "map.tif")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert set(tmp_path.iterdir()) == set(layers.values())


@pytest.mark.parametrize("layout", [{}, {"tiled": True, "blockxsize": 16, "blockysize": 16}])
def test_extract_agrees_with_rasterio_and_applies_a_scale(tmp_path, layout):
    layers = write_layers(tmp_path, **layout)
    with rasterio.open(layers["rain"], "r+") as file:
        file.scales, file.offsets = [0.5], [10]
        places = np.random.default_rng(0).uniform(
            [499_900, 3_997_800], [502_800, 4_000_100], (300, 2)
        )
        stored = np.ma.concatenate(list(file.sample(places, masked=True))).astype(float)
    np.testing.assert_array_equal(extract(layers, places)["rain"], stored.filled(np.nan) / 2 + 10)
    with pytest.raises(ValueError, match="no place lies on the layers"):
        extract(layers, places[:, ::-1])


def plain_mess(reference, values):
    below = 100 * (reference[:, None] < values).mean(axis=0)
    low, high = reference.min(), reference.max()
    beyond = 100 * np.minimum(values - low, high - values) / (high - low)
    return np.where((below == 0) | (below == 100), beyond, 2 * np.minimum(below, 100 - below))


def test_mess_is_exact_outside_the_range_and_near_inside(model):
    new = TABLE.astype(float).assign(warmth=TABLE.warmth * 2.0 - 15)
    each = [
        plain_mess(TRAINED[n].to_numpy(float), new[n].to_numpy(float)) for n in ("warmth", "rain")
    ]
    expected, found = np.minimum(*each), mess(model, new)
    outside = expected < 0
    assert 0.05 < outside.mean() < 0.5
    np.testing.assert_allclose(found[outside], expected[outside])
    assert (found[~outside] >= 0).all()
    assert np.abs(found - expected).mean() < 2
    assert np.abs(found - expected).max() < 12.5
    gaps = pd.DataFrame({"warmth": [np.nan, np.nan], "rain": [np.nan, np.inf], "soil": 1})
    np.testing.assert_array_equal(mess(model, gaps), [np.nan, -np.inf])


def test_mess_refuses_a_model_without_histograms():
    old = rocwood.load(ROOT / "tests/fixtures/format-1.rocwood")
    with pytest.raises(ValueError, match="train it again"):
        mess(old, pd.read_csv(ROOT / "tests/fixtures/format-1.csv"))
