in_new_session <- function(code) {
  rscript <- file.path(R.home("bin"), "Rscript")
  system2(rscript, c("-e", shQuote(code)), stdout = TRUE, env = "R_TESTS=")
}

test_that("a model from readRDS works in a session that has not loaded the package", {
  path <- tempfile()
  saveRDS(list(model = model, rows = new_rows, result = rocwood_evaluate(model, new_rows)), path)
  shown <- in_new_session(sprintf(
    "x <- readRDS('%1$s'); saveRDS(predict(x$model, x$rows, type = 'score'), '%1$s'); x$result",
    path
  ))
  expect_identical(readRDS(path), scores(model))
  expect_match(shown, "^Ranking", all = FALSE)
})

test_that("a model does not carry the table around", {
  make <- function(ballast) rocwood(fraud ~ ., table, trees = 60, seed = 0)
  expect_lt(length(serialize(make(runif(1e6)), NULL)), 2 * length(model$core$bytes))
})

test_that("a model file keeps the scores, the rule and the summary", {
  path <- tempfile()
  rocwood_save(model, path)
  loaded <- rocwood_load(path)
  expect_identical(scores(loaded), scores(model))
  expect_identical(predict(loaded, new_rows), predict(model, new_rows))
  expect_identical(capture.output(summary(loaded)), capture.output(summary(model)))
  expect_identical(rocwood_evaluate(loaded, new_rows)$auc, rocwood_evaluate(model, new_rows)$auc)
  expect_warning(rocwood_save(grow(fraud ~ log1p(amount), table), path), "'log1p\\(amount\\)'")
})

test_that("a missing or damaged model is refused", {
  path <- tempfile()
  expect_error(rocwood_load(path), basename(path), class = "rocwood_error")
  expect_error(rocwood_save(model, file.path(path, "model")), class = "rocwood_error")
  expect_error(rocwood_save(path, model), "give one from rocwood")
  writeBin(head(model$core$bytes, -100), path)
  expect_error(rocwood_load(path), class = "rocwood_error")
  damaged <- unserialize(serialize(model, NULL))
  damaged$core$bytes[5000] <- xor(damaged$core$bytes[5000], as.raw(1))
  expect_error(scores(damaged), class = "rocwood_error")
  damaged$core$pointer <- NULL
  expect_error(scores(damaged), "altered")
})
