test_that("every type follows from the score", {
  found <- scores(model)
  expect_identical(predict(model, new_rows), factor(ifelse(found > model$threshold, "yes", "no")))
  chance <- predict(model, new_rows, type = "response")
  expect_identical(predict(model, new_rows, type = "prob"), cbind(no = 1 - chance, yes = chance))
  expect_false(is.unsorted(chance[order(found)]))
  expect_equal(mean(chance), mean(new_rows$fraud == "yes"), tolerance = 0.2)
})

test_that("two limits give three actions", {
  both <- rocwood_threshold(model, max_far = 0.05, max_miss = 0.1)
  cuts <- c(-Inf, summary(both)$decision$review$threshold, both$threshold, Inf)
  expect_identical(
    predict(both, new_rows, type = "action"), cut(scores(model), cuts, c("clear", "review", "flag"))
  )
})

test_that("nodata says which rows are NA", {
  new_rows[3, ] <- NA
  expect_identical(which(is.na(expect_silent(scores(model, new_rows)))), 3L)
  expect_identical(is.na(scores(model, new_rows, nodata = "any")), !complete.cases(new_rows))
  expect_false(anyNA(suppressWarnings(scores(model, new_rows, nodata = "none"))))
  expect_identical(scores(model, new_rows)[-3], scores(model)[-3])
  for (type in c("class", "action", "response", "prob")) {
    expect_true(all(is.na(predict(model, new_rows[3, ], type = type))))
  }
})

test_that("a model without scores of its own says what it lacks", {
  bare <- expect_silent(grow(fraud ~ ., table, oob = FALSE))
  expect_identical(scores(bare), scores(model))
  expect_error(predict(bare), "give newdata")
  expect_error(predict(bare, new_rows, type = "prob"), "no probabilities")
  expect_error(plot(bare), "nothing to draw")
  expect_output(print(bare), "a forest of 60 trees")
})

test_that("evaluation agrees with counting", {
  found <- rocwood_evaluate(model, new_rows)
  expect_equal(found$auc, naive_auc(scores(model), new_rows$fraud == "yes"))
  expect_equal(found$decision$det, mean(predict(model, new_rows)[new_rows$fraud == "yes"] == "yes"))
  expect_identical(rocwood_evaluate(model, new_rows[-7], new_rows$fraud)$auc, found$auc)
  y <- new_rows$fraud
  expect_identical(rocwood_evaluate(model, cbind(new_rows, y = rev(y)), y)$auc, found$auc)
  renamed <- cbind(new_rows[-7], bad = as.integer(new_rows$fraud == "yes"))
  expect_identical(rocwood_evaluate(model, renamed, "bad", positive = 1)$auc, found$auc)
  expect_error(rocwood_evaluate(model, renamed, "bad"), class = "rocwood_unknown_class")
  expect_error(rocwood_evaluate(model, renamed), "give y, or a column 'fraud'")
  expect_error(rocwood_evaluate(model, new_rows, positive = "no"), "wrong way round")
})

test_that("evaluation takes the roles of training, unless they are given", {
  cards <- grow(fraud ~ ., cbind(table, card = rep(1:200, 3)), groups = card)
  rows <- cbind(new_rows, card = rep(1:100, 3))
  expect_identical(rocwood_evaluate(cards, rows)$groups, 100L)
  expect_null(rocwood_evaluate(cards, rows, groups = NULL)$groups)
})

test_that("another rule keeps the scores", {
  strict <- rocwood_threshold(model, max_far = 0.02)
  expect_gt(strict$threshold, model$threshold)
  expect_identical(scores(strict), scores(model))
  expect_lte(mean(predict(strict)[table$fraud == "no"] == "yes"), 0.02)
  on_new <- rocwood_threshold(model, new_rows, max_miss = 0.2)
  expect_gte(mean(predict(on_new, new_rows)[new_rows$fraud == "yes"] == "yes"), 0.8)
  expect_error(rocwood_threshold(model, max_far = 0.1, groups = 1), "needs newdata")
})

test_that("any scores get a threshold, on their own scale", {
  negatives <- 10 * (1:200)
  found <- rocwood_threshold(c(negatives, 1500 + negatives), rep(0:1, each = 200), max_far = 0.1)
  allowed <- max(which(pbinom(0:199, 200, 0.1) <= 0.05)) - 1
  expect_equal(sum(negatives > found$decision$threshold), allowed)
})

test_that("monitoring names the feature that broke", {
  expect_identical(rocwood_monitor(model, new_rows)$status, "ok")
  found <- suppressWarnings(rocwood_monitor(model, transform(new_rows, amount = 100 * amount)))
  expect_identical(c(found$status, found$features$feature[1]), c("alarm", "amount"))
  expect_gt(nrow(rocwood_monitor(model, dated(new_rows), time = day)$periods), 1)
})
