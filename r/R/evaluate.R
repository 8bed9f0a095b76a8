# A trained model on new rows, and thresholds without training.

rocwood_evaluate <- function(model, newdata, y = NULL, ...) {
  require_model(model)
  given <- with_labels(capture(...), y)
  options <- read_options(given, "running", labelled_arguments())
  new_result(on_rows("evaluate", model, newdata, given, parent.frame(), options), "rocwood_summary")
}

rocwood_threshold <- function(x, ...) UseMethod("rocwood_threshold")

rocwood_threshold.rocwood <- function(x, newdata = NULL, y = NULL, ...) {
  given <- with_labels(capture(...), y)
  if (is.null(newdata)) {
    for (name in intersect(given$names, setdiff(labelled_arguments(), "verbose"))) {
      fail(name, " describes labelled rows, so it needs newdata")
    }
  }
  options <- read_options(given, "threshold", labelled_arguments())
  changed <- new_model(if (is.null(newdata)) {
    run("change_rule", model = x$core, options = options)
  } else {
    on_rows("change_rule", x, newdata, given, parent.frame(), options)
  })
  x[c("core", "threshold")] <- changed[c("core", "threshold")]
  # The call would train a model with the old rule.
  x$call <- NULL
  x
}

rocwood_threshold.default <- function(x, y, ...) {
  if (!is.numeric(x) || NCOL(x) != 1 || missing(y)) {
    fail("give a model, or else a vector of scores and their classes y")
  }
  given <- capture(...)
  options <- read_options(given, "threshold", labelled_arguments())
  rows <- table_rows(list(score = as.double(x)), y, given, parent.frame())
  views <- run(
    "threshold",
    features = source_of(rows$features),
    labels = label_source(rows$labels, given$value("positive")),
    roles = role_sources(rows$roles), options = options, progress = progress_of(given)
  )
  new_result(views, "rocwood_summary")
}

rocwood_monitor <- function(model, newdata, ...) {
  require_model(model)
  given <- capture(...)
  table <- as_table(newdata, "newdata")
  views <- run(
    "monitor",
    options = read_options(given, "monitor", c("time", "verbose")),
    model = model$core, features = new_features(model, table),
    roles = new_roles(model, given, table, parent.frame(), "time"), progress = progress_of(given)
  )
  new_result(views, "rocwood_monitoring")
}

labelled_arguments <- function() c("y", "positive", "verbose", role_names())

# Adds y to the captured arguments, so that it may name a column as a role does. But it is never a
# bare name, since a table with coordinates has a column y.
with_labels <- function(given, y) {
  if (is.null(y)) return(given)
  list(
    names = c(given$names, "y"),
    expressions = given$expressions,
    value = function(name) if (name == "y") y else given$value(name)
  )
}

on_rows <- function(routine, model, newdata, given, env, options) {
  table <- as_table(newdata, "newdata")
  run(
    routine,
    model = model$core, features = new_features(model, table),
    labels = new_labels(model, given, table, env), roles = new_roles(model, given, table, env),
    options = options, progress = progress_of(given)
  )
}
