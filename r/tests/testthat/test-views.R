test_that("a model and its summary print their figures", {
  auc <- sprintf("Ranking \\(AUC\\) +%.3f", summary(model)$auc)
  expect_output(print(model), auc)
  expect_output(print(model), "'yes' against 'no'")
  expect_output(print(summary(model)), auc)
  expect_gt(
    length(capture.output(print(summary(model), details = TRUE))),
    length(capture.output(summary(model)))
  )
})

test_that("every chart is drawn, and takes graphical parameters", {
  expect_true(sprintf("ROC curve (AUC %.3f)", summary(model)$auc) %in% drawn_text(plot(model)))
  marks <- c(
    roc = "Lower bound", precision_recall = "Precision", scores = "yes", reliability = "Score",
    gains = "Share of the positives caught", importances = "country"
  )
  for (chart in names(marks)) {
    text <- drawn_text(plot(model, chart, main = "Mine", xlab = "Across"))
    expect_identical(setdiff(c(marks[[chart]], "Mine", "Across"), text), character())
  }
  expect_silent(drawn_text(plot(rocwood_evaluate(model, new_rows), log = "x")))
  permuted <- grow(fraud ~ ., table, importance = TRUE)
  expect_true("Drop in strength when permuted" %in% drawn_text(plot(permuted, "importances")))
})

test_that("a report is one page", {
  path <- rocwood_report(model, tempfile(fileext = ".html"))
  expect_match(readLines(path), sprintf("%.3f", summary(model)$auc), fixed = TRUE, all = FALSE)
  expect_error(rocwood_report(table, path), "give a model")
})
