library(testthat)
library(rocwood)

test_check("rocwood")
