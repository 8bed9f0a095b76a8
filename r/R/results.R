# A result is a list with the keys of the library's JSON, and keeps its text and its HTML.

from_json <- function(json) jsonlite::parse_json(json, simplifyVector = TRUE)

new_result <- function(views, class) {
  structure(
    from_json(views$json),
    views = list2env(views[c("text", "details", "html")], parent = topenv()),
    class = c(class, "rocwood_result")
  )
}

summary.rocwood <- function(object, ...) {
  new_result(run("summary", model = object$core), "rocwood_summary")
}

print.rocwood_result <- function(x, details = FALSE, ...) {
  cat(attr(x, "views")[[if (details) "details" else "text"]])
  invisible(x)
}

print.rocwood <- function(x, ...) {
  facts <- summary(x)
  count <- function(number) format(number, big.mark = ",", scientific = FALSE)
  percent <- function(share) sprintf("%.3g%%", 100 * share)
  members <- c(
    sprintf("a forest of %s trees", count(facts$forest$trees)),
    sprintf("%s boosters", count(facts$boost$members)),
    sprintf("%s additive members", count(facts$additive$members))
  )[!vapply(facts[c("forest", "boost", "additive")], is.null, TRUE)]
  lines <- c(
    Call = if (!is.null(x$call)) toString(deparse1(x$call, nlines = 1), getOption("width") - 20),
    Detects = paste(quoted(x$classes[["positive"]]), "against", quoted(x$classes[["negative"]])),
    Rows = paste0(count(facts$rows), ", with ", count(facts$features), " features"),
    Threshold = format(x$threshold, digits = 4),
    `Detected (DET)` = percent(facts$decision$det),
    `False alarms (FAR)` = percent(facts$decision$far),
    `Ranking (AUC)` = sprintf("%.3f", facts$auc)
  )
  cat("A rocwood model: ", paste(members, collapse = ", "), "\n", sep = "")
  cat(paste(format(names(lines)), lines, sep = "  "), sep = "\n")
  invisible(x)
}

rocwood_report <- function(x, path) {
  result <- if (inherits(x, "rocwood")) summary(x) else x
  if (!inherits(result, "rocwood_result")) {
    fail("x is of class ", quoted(class(x)[1]), "; give a model, or a result such as its summary")
  }
  run("save_text", path = as_path(path), text = attr(result, "views")$html)
  invisible(path)
}
