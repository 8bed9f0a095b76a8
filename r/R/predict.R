# Scores, and the classes, actions and probabilities that follow from them.

predict.rocwood <- function(object, newdata, type = "class", ..., nodata = NULL) {
  type <- one_of(type, c("class", "score", "prob", "response", "action", "mess"), "type")
  if (!missing(newdata) && inherits(newdata, "SpatRaster")) {
    return(terra::predict(newdata, object, type = type, nodata = nodata, ...))
  }
  nodata <- nodata_rule(nodata)
  given <- capture(...)
  options <- read_options(given, "running", "verbose")
  if (missing(newdata) || is.null(newdata)) return(as_type(object, out_of_bag(object, type), type))
  table <- as_table(newdata, "newdata")
  if (is_sparse(table) && !anyNA(table@x)) nodata <- "none"
  values <- run(
    if (type == "mess") "mess" else "score",
    model = object$core, features = new_features(object, table),
    nodata = nodata, options = options, progress = progress_of(given)
  )
  as_type(object, values, type)
}

as_type <- function(model, scores, type) {
  switch(type,
    score = scores,
    mess = scores,
    class = classes_for(model, scores),
    action = actions_for(model, scores),
    response = probabilities_for(model, scores),
    prob = {
      chance <- probabilities_for(model, scores)
      both <- matrix(c(1 - chance, chance), ncol = 2, dimnames = list(NULL, unname(model$classes)))
      both[, model$levels, drop = FALSE]
    }
  )
}

nodata_rule <- function(given) {
  if (!is.null(given)) return(one_of(given, c("all", "any", "none"), "nodata"))
  if (is_for_raster()) "any" else "all"
}

# terra and raster hand over their cells as a plain data frame, in which nodata is NA. Only the
# chain of callers tells it from a table with a few values missing.
is_for_raster <- function() {
  parents <- sys.parents()
  frame <- sys.nframe()
  while (parents[frame] > 0 && parents[frame] < frame) {
    frame <- parents[frame]
    if (environmentName(topenv(sys.frame(frame))) %in% c("terra", "raster")) return(TRUE)
  }
  FALSE
}

out_of_bag <- function(model, type) {
  if (type == "mess") fail("type = \"mess\" needs newdata")
  if (length(model$oob_scores) == 0) {
    fail("give newdata, since this model keeps no scores of its training rows")
  }
  stats::napredict(model$na.action, model$oob_scores)
}

actions_for <- function(model, scores) {
  places <- as.integer(run("actions", model = model$core, scores = scores))
  structure(places, levels = c("clear", "review", "flag"), class = "factor")
}

classes_for <- function(model, scores) {
  flagged <- as.integer(actions_for(model, scores)) == 3L
  places <- match(model$classes, model$levels)[flagged + 1L]
  structure(places, levels = model$levels, class = "factor")
}

probabilities_for <- function(model, scores) {
  if (is.na(run("probabilities", model = model$core, scores = 0))) {
    fail(
      "the model has no probabilities, because training scored no rows; use type = \"score\", or ",
      "train it without oob = FALSE"
    )
  }
  run("probabilities", model = model$core, scores = scores)
}
