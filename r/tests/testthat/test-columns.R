test_that("each type of column has its meaning", {
  day <- dated(table)$day
  kinds <- data.frame(
    day,
    moment = as.POSIXct(day), wait = as.difftime(table$count, units = "mins"),
    size = ordered(table$shop), code = table$count, online = table$online
  )
  expect_warning(fitted <- grow(kinds, table$fraud, categorical = "code"), "'day' and 'moment'")
  expect_identical(
    summary(fitted)$schema$features$type,
    c("date", "date", "number", "category", "category", "number")
  )
  others <- transform(kinds, day = moment, wait = as.difftime(table$count * 60, units = "secs"))
  others$moment <- as.POSIXlt(kinds$moment)
  expect_identical(scores(fitted, others), scores(fitted, kinds))
})

test_that("levels are matched by their text, whatever their order, type or encoding", {
  changed <- transform(
    new_rows,
    shop = as.character(shop), count = as.double(count),
    country = factor(iconv(country, "UTF-8", "latin1"), rev(unique(country)))
  )
  expect_identical(scores(model, changed[7:1]), scores(model))
  unmarked <- new_rows
  Encoding(unmarked$country) <- "unknown"
  expect_identical(scores(model, unmarked), scores(model))
  expect_identical(scores(model, transform(new_rows, shop = addNA(shop))), scores(model))
})

test_that("a row's score does not depend on the other rows", {
  expect_identical(scores(model, new_rows[7, ]), scores(model)[7])
  expect_identical(scores(model, as.list(new_rows[7, ])), scores(model)[7])
  expect_identical(scores(model, new_rows[0, ]), numeric())
})

test_that("a column that the model does not need may be anything", {
  new_rows$shape <- as.list(seq_len(300))
  expect_identical(scores(model, new_rows), scores(model))
  expect_error(grow(fraud ~ ., new_rows), "column 'shape' is of type list")
})

test_that("names that read.csv changed still match", {
  spaced <- grow(list(`in euros` = table$amount, count = table$count), table$fraud)
  expect_identical(
    scores(spaced, data.frame(`in euros` = 1:3, count = 1)),
    scores(spaced, list(`in euros` = 1:3, count = rep(1, 3)))
  )
})

test_that("tables that cannot be used say why", {
  expect_error(scores(model, new_rows[-1]), class = "rocwood_table_lacks_columns")
  expect_error(scores(model, transform(new_rows, amount = "much")), "held numbers in training")
  expect_error(scores(model, 1:6), "give a data frame or a matrix")
  expect_error(scores(model, list()), "give a data frame or a matrix")
  expect_error(grow(features, table$fraud[-1]), "y has 599 values for 600 rows")
  expect_error(grow(features[0, ], table$fraud[0]), class = "rocwood_table_without_rows")
  expect_error(grow(features, table$count %in% 99), class = "rocwood_too_few_classes")
  expect_error(grow(Species ~ ., iris), class = "rocwood_too_many_classes")
})

test_that("an error counts rows from 1", {
  expect_error(grow(features, replace(table$fraud, 4, NA)), "^at index 4:")
})
