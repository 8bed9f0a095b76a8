test_that("R, Python and the command line train one model, and read each other's files", {
  local_folder()
  writeLines(run_python("examples/make_table.py", "payments", "--rows", "2000"), "payments.csv")
  payments <- read.csv("payments.csv")
  payments$shop[payments$shop == "fuel"] <- "Tankstelle \u00d6l"
  payments$shop[seq(5, 2000, by = 50)] <- NA
  payments$abroad <- payments$km_from_home > 40
  payments$opened <- as.Date("2024-01-01") - payments$account_days
  payments$fraud <- payments$fraud == "yes"
  payments$payment_id <- NULL
  names(payments)[names(payments) == "km_from_home"] <- "km from home"
  write.csv(payments, "payments.csv", row.names = FALSE, fileEncoding = "UTF-8")

  model <- suppressWarnings(rocwood(fraud ~ ., payments, max_far = 0.02, trees = 100, seed = 0))
  expected <- predict(model, payments, type = "score")
  rocwood_save(model, "r.rocwood")
  run_program(
    "train", "payments.csv", "--label", "fraud", "--max-far", "0.02", "--trees", "100",
    "-o", "program.rocwood"
  )
  run_python("-c", "
import pandas, rocwood
X = pandas.read_csv('payments.csv', parse_dates=['opened'], float_precision='round_trip')
y = X.pop('fraud')
model = rocwood.RocForestClassifier(n_estimators=100, max_far=0.02, random_state=0)
model.fit(X, y).save('python.rocwood')
rocwood.load('r.rocwood').predict_score(X).tofile('python.scores')
assert (rocwood.load('r.rocwood').predict(X) == model.predict(X)).all()
")
  expect_identical(readBin("python.scores", "double", 3000), expected)
  # R's own reader of numbers may be wrong in the last bit.
  scored <- run_program("predict", "r.rocwood", "payments.csv")
  scores <- read.csv(text = scored, colClasses = "character")$score
  expect_identical(jsonlite::fromJSON(sprintf("[%s]", toString(scores))), expected)

  for (path in c("program.rocwood", "python.rocwood")) {
    theirs <- rocwood_load(path)
    expect_identical(predict(theirs, payments, type = "score"), expected)
    as_read <- read.csv("payments.csv", encoding = "UTF-8")
    expect_identical(predict(theirs, as_read, type = "score"), expected)
    expect_identical(theirs$threshold, model$threshold)
    expect_identical(rocwood_evaluate(theirs, payments)$auc, rocwood_evaluate(model, payments)$auc)
  }
})

test_that("the package has the project's version", {
  expect_identical(run_program("--version"), paste("rocwood", packageVersion("rocwood")))
})
