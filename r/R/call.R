# Calls into the library, and its notices as R's conditions.

# `routine` is the name of one in src/module.cpp, which takes the other arguments by name.
run <- function(routine, ...) {
  arguments <- list(..., width = max(getOption("width"), 80L))
  result <- .Call(routine, arguments, PACKAGE = "rocwood")
  for (notice in result$conditions) {
    if (notice$is_error) fail(notice$message, code = notice$code)
    # This one says only what was asked for, and the summary keeps it.
    if (notice$code != "no_scores") warn(notice$message, code = notice$code)
  }
  result$value
}

condition <- function(kind, message, code) {
  structure(
    list(message = message, call = NULL, code = code),
    class = c(paste0("rocwood_", c(code, kind)), kind, "condition")
  )
}

fail <- function(..., code = "text") stop(condition("error", paste0(...), code))

warn <- function(..., code = "text") warning(condition("warning", paste0(...), code))

quoted <- function(names, most = 12) {
  shown <- paste(encodeString(utils::head(names, most), quote = "'"), collapse = ", ")
  if (length(names) > most) paste(shown, "and", length(names) - most, "more") else shown
}

# A clause that names the nearest of `known`, if one is near.
nearest <- function(name, known) {
  distances <- utils::adist(name, known, ignore.case = TRUE)
  if (!any(distances <= 2)) "" else paste0("; the nearest is ", quoted(known[which.min(distances)]))
}

# Gives a message for each new stage that it hears of, and then once a second.
progress_messages <- function() {
  clock <- function() proc.time()[["elapsed"]]
  start <- told <- clock()
  last <- ""
  function(stage, done, total) {
    if (stage == last && clock() - told < 1) return()
    last <<- stage
    told <<- clock()
    share <- if (total > 0) sprintf(" %.0f%%", 100 * done / total) else ""
    message(sprintf("[rocwood %5.1f s] %s%s", told - start, stage, share))
  }
}
