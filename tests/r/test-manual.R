# Runs code as a user's script would, and fails on any warning.
expect_runs <- function(code) {
  withr::local_pdf(NULL)
  script <- new.env(parent = globalenv())
  run <- function() utils::capture.output(source(exprs = code, local = script, print.eval = TRUE))
  testthat::expect_warning(run(), NA)
  invisible(script)
}

blocks_of <- function(page) {
  text <- paste(readLines(page, encoding = "UTF-8"), collapse = "\n")
  regmatches(text, gregexpr("(?s)(?<=\n```r\n).*?(?=\n```)", text, perl = TRUE))[[1]]
}

pages <- c(file.path(root, "README.md"), Sys.glob(file.path(root, "docs", "*.md")))
for (page in Filter(function(page) length(blocks_of(page)) > 0, pages)) {
  test_that(paste("the examples of", basename(page), "run without warnings"), {
    local_folder()
    expect_runs(parse(text = blocks_of(page), encoding = "UTF-8"))
  })
}

test_that("the manual has examples in R", {
  expect_gt(length(blocks_of(file.path(root, "docs", "r.md"))), 0)
})

help_pages <- tools::Rd_db("rocwood")
for (name in setdiff(names(help_pages), "rocwood-options.Rd")) {
  test_that(paste("the examples of", name, "run without warnings"), {
    path <- withr::local_tempfile()
    tools::Rd2ex(help_pages[[name]], path)
    expect_runs(parse(path))
  })
}

test_that("the help pages agree with the code, as R CMD check requires", {
  for (check in list(tools::undoc, tools::codoc, tools::checkDocFiles, tools::checkS3methods)) {
    expect_identical(format(check("rocwood")), character())
  }
})

test_that("the help names every role", {
  text <- paste(as.character(help_pages[["rocwood.Rd"]]), collapse = "")
  for (role in rocwood:::role_names()) {
    expect_match(text, sprintf("\\item{\\code{%s}}", role), fixed = TRUE)
  }
})
