test_that("a formula and x with y give the same model", {
  expect_identical(scores(grow(features, table$fraud)), scores(model))
  expect_identical(model$features, names(features))
  expect_identical(scores(table |> grow(formula = fraud ~ .)), scores(model))
  expect_identical(nobs(model), 600L)
})

test_that("a matrix gives the model that its data frame does, with names or without", {
  numbers <- features[c("amount", "count")]
  expected <- scores(grow(numbers, table$fraud), numbers)
  expect_identical(scores(grow(as.matrix(numbers), table$fraud), numbers[2:1]), expected)
  unnamed <- unname(as.matrix(numbers))
  expect_identical(scores(grow(unnamed, table$fraud), unnamed), expected)
  expect_identical(scores(grow(fraud ~ amount + count, table), as.matrix(numbers)), expected)
})

test_that("the figures are those of the out-of-bag scores", {
  own <- predict(model, type = "score")
  facts <- summary(model)
  expect_equal(facts$auc, naive_auc(own, table$fraud == "yes"))
  expect_equal(facts$decision$far, mean(predict(model)[table$fraud == "no"] == "yes"))
  expect_lte(facts$decision$far, 0.1)
  expect_gt(facts$auc, 0.8)
})

test_that("set.seed fixes the model, and threads do not change it", {
  bytes <- function(seed, ...) {
    set.seed(seed)
    rocwood(fraud ~ ., table, trees = 60, ...)$core$bytes
  }
  expect_identical(bytes(1, threads = 1), bytes(1, threads = 3))
  expect_false(identical(bytes(1), bytes(2)))
})

test_that("a formula drops, transforms and remembers", {
  expect_identical(grow(fraud ~ . - age - shop, table)$features, names(features)[c(1:3, 5)])
  expect_identical(grow(fraud ~ amount * online, table)$features, c("amount", "online"))
  changed <- grow(I(fraud == "yes") ~ scale(amount) + poly(age, 2) + country, table)
  expect_length(changed$features, 4)
  expect_identical(scores(changed, new_rows[1:5, ]), scores(changed)[1:5])
  expected <- naive_auc(scores(changed), new_rows$fraud == "yes")
  expect_equal(rocwood_evaluate(changed, new_rows)$auc, expected)
  amount <- new_rows$amount
  expect_error(scores(changed, new_rows[-1]), "lacks 'amount'")
})

test_that("a formula takes names with spaces, and variables without a table", {
  spaced <- setNames(table[c("amount", "fraud")], c("in euros", "is fraud"))
  expect_identical(grow(`is fraud` ~ ., spaced)$features, "in euros")
  size <- table$amount
  bad <- table$fraud
  expect_identical(grow(bad ~ size)$oob_scores, grow(`is fraud` ~ ., spaced)$oob_scores)
})

test_that("a formula that cannot be used says why", {
  expect_error(grow(fraud ~ amuont, table), "'amuont'.*nearest is 'amount'")
  expect_error(grow(~amount, table), "on its left")
  expect_error(grow(fraud ~ 1, table), class = "rocwood_no_feature_left")
  expect_error(grow(fraud ~ amount + offset(count), table), "offset")
  expect_error(grow(fraud ~ ., cbind(table, table[1])), class = "rocwood_column_named_twice")
  expect_error(grow(table, fraud ~ .), "formula and then its data")
  expect_error(grow(features), "features x and the classes y")
})

test_that("the last class is positive, in labels of any type", {
  is_fraud <- table$fraud == "yes"
  for (y in list(is_fraud, as.integer(is_fraud), 2 * is_fraud - 1, as.character(table$fraud))) {
    fitted <- grow(features, y)
    expect_identical(scores(fitted), scores(model))
    expect_identical(levels(predict(fitted, new_rows)), levels(factor(y)))
  }
  three <- factor(table$fraud, c("no", "yes", "unused"))
  expect_identical(scores(grow(features, three)), scores(model))
})

test_that("positive names the class, and the levels keep their order", {
  reversed <- factor(table$fraud, c("yes", "no"))
  fitted <- grow(features, reversed, positive = "yes", max_far = 0.1)
  expect_identical(predict(fitted, new_rows), factor(predict(model, new_rows), c("yes", "no")))
  expect_identical(colnames(predict(fitted, new_rows, type = "prob")), c("yes", "no"))
  zero <- grow(features, as.integer(table$fraud == "no"), positive = "0")
  expect_identical(scores(zero), scores(model))
  expect_identical(zero$levels, c("0", "1"))
  expect_warning(grow(features, reversed, max_far = 0.5), class = "rocwood_doubtful_positive")
  expect_error(grow(features, reversed, positive = "ja"), "positive is 'ja'")
})

test_that("subset and na.action choose rows as in lm", {
  chosen <- which(table$online)
  expect_identical(
    scores(grow(fraud ~ . - online, table, subset = online)),
    scores(grow(fraud ~ . - online, table[chosen, ]))
  )
  complete <- grow(fraud ~ ., table, na.action = na.exclude)
  expect_identical(nobs(complete), sum(complete.cases(table)))
  expect_identical(unname(is.na(predict(complete))), !complete.cases(table))
  expect_error(grow(fraud ~ ., table, na.action = na.fail), "missing values")
  expect_error(grow(fraud ~ ., table, subset = 1:700), "subset must be")
  later <- suppressWarnings(grow(fraud ~ ., table, subset = 301:600, unlabeled = TRUE))
  expect_true(all(summary(later)$unlabeled$likely_positives$row > 300))
})

test_that("a role is a bare name, a name, a formula or a vector", {
  cards <- cbind(table, card = rep(1:200, 3))
  expected <- grow(fraud ~ ., cards, groups = card)
  expect_identical(summary(expected)$groups, 200L)
  expect_identical(expected$features, names(features))
  for (fitted in list(
    grow(fraud ~ ., cards, groups = "card"), grow(fraud ~ . - card, cards, groups = ~card),
    grow(fraud ~ ., table, groups = cards$card), grow(cards[-7], cards$fraud, groups = card),
    grow(fraud ~ ., cards, groups = factor(card)), grow(fraud ~ ., table, groups = cards[, "card"])
  )) {
    expect_identical(scores(fitted), scores(expected))
  }
  expect_identical(
    scores(grow(fraud ~ ., table, weights = 1 + (fraud == "yes"))),
    scores(grow(features, table$fraud, weights = as.integer(table$fraud)))
  )
  expect_identical(grow(fraud ~ ., table, weights = sqrt(cards$age))$features, names(features))
  expect_error(grow(fraud ~ ., cards, groups = "cart"), "nearest is 'card'")
  expect_error(grow(fraud ~ ., cards, groups = 1:5), "groups has 5 values for 600 rows")
  expect_error(grow(fraud ~ ., cards, groups = ~ card + age), "groups has 2 columns")
})

test_that("time is no feature, and segments stay one", {
  fitted <- grow(fraud ~ ., dated(table), time = day, segments = shop, periods = 3)
  expect_identical(fitted$features, names(features))
  expect_match(summary(fitted)$backtest$periods$from, "^2024-")
  expect_setequal(summary(fitted)$segments$segment, c("toys", "fuel", "food", "(missing)"))
})

test_that("each method trains, tuning chooses, and update trains again", {
  boosted <- rocwood(fraud ~ ., table, method = "boost", members = 15, seed = 0)
  expect_identical(summary(boosted)$boost$members, 15L)
  expect_identical(summary(update(boosted, members = 10))$boost$members, 10L)
  expect_gt(summary(rocwood(fraud ~ ., table, method = "additive", seed = 0))$auc, 0.8)
  tuned <- rocwood_tune(fraud ~ ., table, max_far = 0.1, method = "forest", trees = 100, seed = 0)
  expect_equal(sum(summary(tuned)$tuning$settings$share), 1)
  expect_identical(tuned$call[[1]], quote(rocwood_tune))
})

test_that("a constraint makes the score monotone", {
  sweep <- transform(new_rows[rep(1, 300), ], age = 1:300)
  falling <- rocwood(fraud ~ ., table, method = "boost", decreasing = "age", seed = 0)
  expect_false(is.unsorted(-scores(falling, sweep)))
  expect_true(is.unsorted(-scores(update(falling, decreasing = NULL), sweep)))
  expect_error(update(falling, decreasing = "aeg"), "decreasing is 'aeg'")
})
