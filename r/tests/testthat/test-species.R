set.seed(5)
sites <- data.frame(x = runif(900, 0, 100), y = runif(900, 0, 100), rain = runif(900))
sites$warmth <- sites$y / 10 + rnorm(900)
sites$recorded <- runif(900) < 0.5 * sites$rain^2
climate <- sites[c("rain", "warmth")]

map_species <- function(...) rocwood(..., unlabeled = TRUE, block_size = 20, trees = 100, seed = 0)
species <- map_species(recorded ~ ., sites, coordinates = c(x, y))

test_that("coordinates make blocks, however they are given", {
  expect_identical(species$features, names(climate))
  expect_identical(summary(species)$groups, 25L)
  for (fitted in list(
    map_species(recorded ~ ., sites, coordinates = ~ x + y),
    map_species(recorded ~ ., sites, coordinates = c("x", "y")),
    map_species(climate, sites$recorded, coordinates = cbind(sites$x, sites$y)),
    map_species(climate, sites$recorded, coordinates = sites[1:2])
  )) {
    expect_identical(fitted$oob_scores, species$oob_scores)
  }
  expect_error(map_species(recorded ~ ., sites, coordinates = x), "has 1 column; give 2")
})

test_that("the field's figures agree with counting", {
  own <- predict(species, type = "score")[sites$recorded]
  missed <- mean(own <= summary(species)$presence$p10_threshold)
  expect_true(missed <= 0.1 && missed > 0.1 - 1 / length(own))
  survey <- transform(sites, rain = rev(rain), recorded = rev(recorded))
  flagged <- predict(species, survey) == "TRUE"
  expect_equal(
    rocwood_evaluate(species, survey)$tss,
    mean(flagged[survey$recorded]) - mean(flagged[!survey$recorded])
  )
})

test_that("MESS is the distance beyond training's range, in percent of that range", {
  beyond <- data.frame(rain = c(max(sites$rain) + diff(range(sites$rain)) / 4, NA), warmth = 5)
  found <- predict(species, beyond, type = "mess", nodata = "any")
  expect_equal(found, c(-25, NA), tolerance = 1e-5)
  expect_error(predict(species, type = "mess"), "needs newdata")
})

test_that("a forest that is asked for by name has no additive members", {
  expect_output(print(species), "a forest of 100 trees, [0-9]+ additive members")
  plain <- map_species(recorded ~ ., sites, coordinates = c(x, y), method = "forest")
  expect_null(summary(plain)$additive)
})
