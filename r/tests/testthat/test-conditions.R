test_that("notices are conditions with codes, and name R's arguments", {
  problem <- tryCatch(grow(fraud ~ ., table, max_far = 0.1, threshold = 0.3), error = identity)
  expect_s3_class(problem, c("rocwood_two_rules", "rocwood_error", "error", "condition"), TRUE)
  expect_identical(problem$code, "two_rules")
  expect_match(conditionMessage(problem), "max_far and threshold")
  expect_error(grow(fraud ~ ., table, replace = TRUE), "add sampling = \"per-class\"")
  expect_error(grow(fraud ~ ., table, oob = FALSE, max_far = 0.1), "leave out oob = FALSE")
  expect_warning(scores(model, transform(new_rows, shop = "x")), class = "rocwood_unfamiliar_cells")
  expect_false(any(grepl("--[a-z]", capture.output(print(summary(model), details = TRUE)))))
})

test_that("advice and warnings name R's functions", {
  expect_output(print(summary(model), details = TRUE), "rocwood_tune()", fixed = TRUE)
  far_out <- transform(new_rows, age = age + 1000)
  expect_warning(scores(model, far_out), "; rocwood_monitor() compares", fixed = TRUE)
})

test_that("a wrong option is refused by name", {
  refusal <- function(...) {
    conditionMessage(expect_error(rocwood(fraud ~ ., table, ...), class = "rocwood_error"))
  }
  expect_match(refusal(max.far = 0.1), "no option 'max.far'.*nearest is 'max_far'")
  expect_match(refusal(max_far = 5), "max_far is 5; give a share")
  expect_match(refusal(trees = 2.5), "trees is 2.5; give a whole number")
  expect_match(refusal(trees = 1e300), "trees is 1e")
  expect_match(refusal(trees = c(1, 2)), "trees is c\\(1, 2\\)")
  expect_match(refusal(trees = NA), "trees is NA")
  expect_match(refusal(seed = -1), "seed is -1")
  expect_match(refusal(threads = -1), "threads is -1")
  expect_match(refusal(unlabeled = "yes"), "give TRUE or FALSE")
  expect_match(refusal(method = "svm"), "method is 'svm'")
  expect_match(refusal(learning_rate = 0.1), "option of method = \"boost\", not \"forest\"")
  expect_match(refusal(0.1), "needs its name")
  expect_match(refusal(trees = 1, trees = 2), "given twice")
  expect_error(predict(model, new.data = new_rows), "no option 'new.data'")
})

test_that("a share may be a percentage, and a bare 1 is doubted", {
  drawn <- function(...) summary(grow(fraud ~ ., table, ...))$forest$max_features
  expect_identical(expect_silent(drawn(max_features = 1L)), 1L)
  expect_identical(drawn(max_features = "100%"), 6L)
  expect_identical(drawn(max_features = "none"), 6L)
  expect_identical(drawn(max_features = 0.5), 3L)
  expect_warning(drawn(max_features = 1), class = "rocwood_count_or_share")
  expect_identical(grow(fraud ~ ., table, max_far = "10%")$core$bytes, model$core$bytes)
})

# Without the interrupt, this would take many minutes.
endless <- function(...) {
  rocwood(
    matrix(runif(2e5), ncol = 10), rep(0:1, 1e4),
    method = "boost", trees = 50000, patience = 0, max_derived = 0, threads = 2, ...
  )
}

test_that("an interrupt ends training, and the session goes on", {
  interrupt <- function(progress) {
    if (!grepl("growing", conditionMessage(progress))) invokeRestart("muffleMessage")
    system(sprintf("(sleep 0.2; kill -INT %d)", Sys.getpid()), wait = FALSE)
    invokeRestart("muffleMessage")
  }
  ended <- tryCatch(
    withCallingHandlers(endless(verbose = TRUE), message = interrupt),
    interrupt = class
  )
  expect_identical(ended, c("interrupt", "condition"))
  expect_identical(grow(fraud ~ ., table, max_far = 0.1)$core$bytes, model$core$bytes)
})

test_that("a handler may leave from a message of progress", {
  expect_match(tryCatch(endless(verbose = TRUE), message = conditionMessage), "^.rocwood")
})
