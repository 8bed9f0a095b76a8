# Writes a synthetic island into the working folder, to try species distribution modelling on.
# Nothing in it is real.
#
#   today.tif, warmer.tif  temperature, rain and soil on a grid of 1 km, with nodata at sea
#   records.csv            where people recorded each of twelve frogs, mostly near the one town
#   survey.csv             random sites, with the true presence of the mist frog

set.seed(1)
grid <- terra::rast(
  xmin = 400e3, xmax = 560e3, ymin = 5000e3, ymax = 5120e3, resolution = 1000, crs = "EPSG:32758"
)
places <- terra::xyFromCell(grid, seq_len(terra::ncell(grid)))
east <- (places[, "x"] - 400e3) / 1000
north <- (places[, "y"] - 5000e3) / 1000

bump <- function(x, y, width) exp(-((east - x)^2 + (north - y)^2) / (2 * width^2))

# Smooth noise with a deviation of about 1, whose waves are so many kilometres long.
waves <- function(length) {
  rowSums(replicate(12, {
    angle <- runif(1, 0, 2 * pi)
    along <- east * cos(angle) + north * sin(angle)
    sin(2 * pi * (along / (length * runif(1, 0.5, 1.5)) + runif(1)))
  })) / sqrt(6)
}

height <- 1500 * bump(52, 68, 22) + 1150 * bump(108, 58, 22) + 70 * waves(30) - 250
height[height < 0 | pmin(east, 160 - east, north, 120 - north) < 2] <- NA
temperature <- 21 - 0.0065 * height - 0.015 * north + 0.15 * waves(15)
rain <- 1300 + 0.45 * height - 5 * (east - 80) + 190 * waves(55)
soil <- replace(cut(waves(25), c(-Inf, -0.5, 0.5, Inf), labels = FALSE), is.na(height), NA)

write_climate <- function(path, temperature, rain) {
  soils <- terra::setValues(grid, soil)
  levels(soils) <- data.frame(id = 1:3, soil = c("sand", "loam", "peat"))
  layers <- c(terra::setValues(grid, temperature), terra::setValues(grid, rain), soils)
  names(layers) <- c("temperature", "rain", "soil")
  terra::writeRaster(layers, path, overwrite = TRUE, datatype = "FLT4S")
}
write_climate("today.tif", temperature, rain)
write_climate("warmer.tif", temperature + 2.5, 0.9 * rain)

niche <- function(best_temperature, best_rain) {
  exp(-((temperature - best_temperature) / 2.6)^2 - ((rain - best_rain) / 650)^2)
}
others <- expand.grid(temperature = c(12, 15, 18, 21), rain = c(900, 1500, 2100))[-10, ]
mist_frog <- niche(15, 1900) * c(0.6, 1, 1)[soil]
chances <- c(list(mist_frog), Map(niche, others$temperature, others$rain))
names(chances) <- c("mist frog", paste("frog", 2:12))

land <- which(!is.na(height))
effort <- 0.02 + bump(122, 42, 20)
records <- do.call(rbind, lapply(names(chances), function(species) {
  seen <- land[runif(length(land)) < 0.4 * (chances[[species]] * effort)[land]]
  data.frame(species = rep(species, length(seen)), places[seen, , drop = FALSE])
}))
utils::write.csv(records[sample(nrow(records)), ], "records.csv", row.names = FALSE)

sites <- sample(land, 1000)
survey <- data.frame(places[sites, ], present = runif(1000) < mist_frog[sites])
utils::write.csv(survey, "survey.csv", row.names = FALSE)
