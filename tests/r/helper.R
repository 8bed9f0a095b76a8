# These tests need the checkout: the program that ROCWOOD_PROGRAM names, the Python package beside
# it, and the manual. The tests that travel with the package are in r/tests.
root <- normalizePath(file.path("..", ".."))
program <- withr::with_dir(root, normalizePath(Sys.getenv("ROCWOOD_PROGRAM"), mustWork = TRUE))

output_of <- function(command, ..., env = character()) {
  errors <- tempfile()
  lines <- suppressWarnings(system2(command, shQuote(c(...)), TRUE, errors, env = env))
  if (!is.null(attr(lines, "status"))) stop(paste(readLines(errors), collapse = "\n"))
  lines
}

run_program <- function(...) output_of(program, ...)

run_python <- function(...) {
  package <- file.path(dirname(program), "python")
  python <- Sys.getenv("ROCWOOD_PYTHON", file.path(root, ".venv", "bin", "python"))
  output_of(python, ..., env = paste0("PYTHONPATH=", shQuote(package)))
}

# An empty folder but for examples/, until the caller ends.
local_folder <- function(env = parent.frame()) {
  withr::local_dir(withr::local_tempdir(.local_envir = env), .local_envir = env)
  file.symlink(file.path(root, "examples"), "examples")
}
