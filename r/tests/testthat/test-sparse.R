skip_if_not_installed("Matrix", "1.5")

set.seed(4)
words <- Matrix::rsparsematrix(500, 200, 0.03, rand.x = function(n) rpois(n, 1) + 1)
colnames(words) <- paste0("word", 1:200)
spam <- Matrix::rowSums(words[, 1:8]) + rnorm(500, sd = 0.3) > 0.7

test_that("a sparse matrix in any form gives the model that its dense copy does", {
  words[7, 3] <- NA
  dense <- grow(as.matrix(words), spam)
  expected <- scores(dense, as.matrix(words))
  for (form in c("CsparseMatrix", "RsparseMatrix", "TsparseMatrix", "unpackedMatrix")) {
    expect_identical(scores(grow(as(words, form), spam), as(words, form)), expected)
  }
  expect_identical(scores(dense, words[, 200:1]), expected)
  expect_identical(which(is.na(scores(dense, words, nodata = "any"))), 7L)
  expect_identical(scores(dense, words > 0), scores(dense, as.matrix(words > 0)))
  expect_identical(rocwood_reasons(dense, words), rocwood_reasons(dense, as.matrix(words)))
})

test_that("what would make it dense is refused", {
  expect_error(grow(words, spam, subset = 1:100), "would make a sparse matrix dense")
  expect_error(grow(word1 ~ ., words), "would make a sparse matrix dense")
})
