skip_if_not_installed("terra")
terra::terraOptions(progress = 0)

set.seed(3)
grid <- terra::rast(nrows = 30, ncols = 40, xmin = 0, xmax = 40, ymin = 0, ymax = 30)
soil <- terra::setValues(grid, sample(c(10, 20, 30), 1200, TRUE))
levels(soil) <- data.frame(id = c(10, 20, 30), soil = c("sand", "clay", "peat"))
layers <- c(terra::setValues(grid, runif(1200)), terra::setValues(grid, runif(1200)), soil)
names(layers) <- c("rain", "height", "soil")
# The sea has no rain or soil, but as in many elevation models it does have a height. It covers the
# middle row, on which terra first tries a model.
sea <- 401:800
layers$rain[sea] <- NA
cells <- terra::as.data.frame(layers, na.rm = FALSE)
land <- cells[-sea, ]
habitat <- grow(land, land$rain + (land$soil == "peat") + rnorm(800, sd = 0.3) > 1)

test_that("a map has the scores of its cells, and nodata in any layer stays NA", {
  map <- expect_silent(terra::predict(layers, habitat, type = "score"))
  expect_true(terra::compareGeom(map, layers))
  expect_identical(which(is.na(terra::values(map))), sea)
  expect_equal(terra::values(map)[-sea], scores(habitat, land))
  wrapped <- terra::predict(layers, habitat, fun = function(...) predict(..., type = "score"))
  expect_identical(terra::values(wrapped), terra::values(map))
  expect_identical(terra::values(scores(habitat, layers)), terra::values(map))
})

test_that("classes and probabilities make maps too, block by block", {
  map <- terra::predict(layers[[3:1]], habitat, wopt = list(steps = 6))
  expected <- rep(NA, 1200)
  expected[-sea] <- as.character(predict(habitat, land))
  expect_identical(as.character(terra::as.data.frame(map, na.rm = FALSE)[[1]]), expected)
  both <- terra::values(terra::predict(layers, habitat, type = "prob"))
  expect_equal(both[-sea, 2], predict(habitat, land, type = "response"))
})

test_that("gaps can be filled on request", {
  map <- suppressWarnings(terra::predict(layers, habitat, type = "score", nodata = "all"))
  expect_false(anyNA(terra::values(map)))
})
