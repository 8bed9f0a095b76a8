# Why a row has its score, and how the score follows a feature.

rocwood_explain <- function(model, newdata, background = NULL, ...) {
  found <- explained("explain", model, newdata, background, capture(...))
  rows <- length(found$scores)
  used <- found$features + 1
  values <- matrix(found$values, rows, length(used), byrow = TRUE)
  colnames(values) <- model$features[used]
  explanation <- list(values = values, base_value = found$base_value, scores = found$scores)
  structure(explanation, class = "rocwood_explanation")
}

rocwood_reasons <- function(model, newdata, n = 3, background = NULL, ...) {
  found <- explained("reasons", model, newdata, background, capture(...), most = as_count(n, "n"))
  data.frame(
    row = rep(seq_along(found$counts), found$counts),
    rank = sequence(found$counts),
    feature = model$features[found$features + 1],
    found[c("number", "level", "contribution", "text")]
  )
}

explained <- function(routine, model, newdata, background, given, ...) {
  require_model(model)
  if (!is.null(background)) background <- new_features(model, as_table(background, "background"))
  run(
    routine,
    model = model$core, features = new_features(model, as_table(newdata, "newdata")),
    background = background, options = read_options(given, "running", "verbose"),
    progress = progress_of(given), ...
  )
}

rocwood_responses <- function(model, newdata = NULL, features = NULL, top = 6, ...) {
  require_model(model)
  given <- capture(...)
  top <- as_count(top, "top")
  if (!is.null(features)) {
    if (is.null(newdata)) fail("features needs newdata, the rows to take their curves from")
    require_plain(features, list(name = "features", is_switch = FALSE, is_list = TRUE))
  }
  curves <- list2DF(run(
    "responses",
    model = model$core, chosen = utf8(as.character(features)), top = top,
    features = if (!is.null(newdata)) new_features(model, as_table(newdata, "newdata")),
    options = read_options(given, "running", "verbose"), progress = progress_of(given)
  ))
  if (is.null(newdata)) curves <- curves[match(curves$feature, unique(curves$feature)) <= top, ]
  curves$is_date <- curves$feature %in% model$dates
  structure(curves, class = c("rocwood_responses", "data.frame"))
}

as_count <- function(value, name) {
  if (!is.numeric(value) || !isTRUE(value >= 1 & value == round(value))) {
    refuse(name, value, "a whole number from 1 up")
  }
  as.integer(min(value, .Machine$integer.max))
}

print.rocwood_explanation <- function(x, ...) {
  rows <- length(x$scores)
  cat(
    "SHAP values of ", rows, ngettext(rows, " row", " rows"), ". A row's values add up to its ",
    "score less the base value, ", format(x$base_value, digits = 3), ".\n",
    sep = ""
  )
  shown <- utils::head(order(-colSums(abs(x$values))), 8)
  print(round(utils::head(cbind(x$values[, shown, drop = FALSE], `(score)` = x$scores)), 3))
  invisible(x)
}
