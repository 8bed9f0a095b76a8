test_that("SHAP values add up to the score, and find the features that matter", {
  found <- rocwood_explain(model, new_rows)
  expect_identical(found$scores, scores(model))
  expect_equal(rowSums(found$values) + found$base_value, found$scores, tolerance = 1e-5)
  leading <- names(sort(-colMeans(abs(found$values))))[1:3]
  expect_setequal(leading, c("amount", "country", "online"))
  expect_true(all(found$values[new_rows$country %in% "fr", "country"] > 0))
  expect_identical(rocwood_explain(model, new_rows[4, ])$values[1, ], found$values[4, ])
  expect_identical(nrow(rocwood_explain(model, new_rows[0, ])$values), 0L)
  expect_output(print(found), "SHAP values of 300 rows")
})

test_that("a background moves the base value to its mean score", {
  frauds <- new_rows[new_rows$fraud == "yes", ]
  found <- rocwood_explain(model, new_rows[1:20, ], frauds)
  expect_equal(found$base_value, mean(scores(model, frauds)), tolerance = 0.01)
  expect_equal(rowSums(found$values) + found$base_value, found$scores, tolerance = 1e-5)
})

test_that("reasons are the largest SHAP values, with the row's cells", {
  values <- rocwood_explain(model, new_rows)$values
  reasons <- rocwood_reasons(model, new_rows, n = 2)
  expect_equal(tabulate(reasons$row, 300), pmin(rowSums(values > 0), 2))
  first <- reasons[reasons$rank == 1, ]
  expect_identical(first$feature, colnames(values)[max.col(values, "first")[first$row]])
  expect_equal(first$contribution, apply(values, 1, max)[first$row])
  amounts <- reasons[reasons$feature == "amount", ]
  expect_identical(amounts$number, new_rows$amount[amounts$row])
  countries <- reasons[reasons$feature == "country", ]
  expect_identical(countries$level, new_rows$country[countries$row])
  expect_match(countries$text[countries$level %in% "fr"], "country.*fr")
  expect_identical(nrow(rocwood_reasons(model, new_rows[0, ])), 0L)
  expect_error(rocwood_reasons(model, new_rows, n = 0), "n is 0; give a whole number")
})

test_that("a response is the mean score of the rows with that value", {
  rows <- new_rows[1:100, ]
  curves <- rocwood_responses(model, rows, c("country", "amount"))
  expect_identical(unique(curves$feature), c("country", "amount"))
  for (point in c(1, 2, nrow(curves) - 5)) {
    changed <- rows
    changed[[curves$feature[point]]] <- if (point < 3) curves$level[point] else curves$number[point]
    expect_equal(curves$score[point], mean(scores(model, changed)), tolerance = 1e-4)
  }
  expect_length(unique(rocwood_responses(model, top = 2)$feature), 2)
  expect_error(rocwood_responses(model, rows, "amuont"), "'amuont'")
  expect_error(rocwood_responses(model, features = "amount"), "needs newdata")
})

test_that("explanations and responses are drawn", {
  found <- rocwood_explain(model, new_rows)
  expect_true("country" %in% drawn_text(plot(found)))
  expect_match(drawn_text(plot(found, row = 2)), sprintf("to %.3g$", found$scores[2]), all = FALSE)
  expect_error(plot(found, row = 301), "at most 300")
  text <- drawn_text(plot(rocwood_responses(model, new_rows, names(features))))
  expect_identical(setdiff(c(names(features), "fr", "(missing)", "If missing"), text), character())
})
