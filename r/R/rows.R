# From a formula or a table to the rows that are trained on.

table_rows <- function(x, y, given, env) {
  table <- as_table(x, "x")
  roles <- roles_of(given, table, env)
  taken <- column_names(table) %in% taken_by(roles, given, table)
  list(
    features = if (any(taken)) without_columns(table, taken) else table,
    labels = require_width(unnamed_columns(y, nrow(table), "y"), "y"),
    roles = roles
  )
}

without_columns <- function(table, dropped) {
  if (!is.data.frame(table)) return(table[, !dropped, drop = FALSE])
  frame_of(as.list(table)[!dropped], nrow(table))
}

formula_rows <- function(formula, data, given, env) {
  if (length(formula) != 3) fail("the formula needs the classes on its left, as in disease ~ .")
  if (is.null(data)) data <- variables_of(formula)
  if (!is.data.frame(data)) data <- as_frame(as_table(data, "data"))
  data <- structure(as.list(data), class = "data.frame", row.names = .set_row_names(nrow(data)))
  roles <- roles_of(given, data, env)
  recipe <- recipe_of(formula, data, setdiff(taken_by(roles, given, data), all.vars(formula)))
  values <- lapply(recipe$features, evaluate_in, data, recipe$env)
  # This keeps what a transformation learned from these rows, such as the centre in scale().
  recipe$features <- Map(stats::makepredictcall, values, recipe$features)
  rows <- list(
    features = frame_of(values, nrow(data)), labels = response_in(recipe, data), roles = roles
  )
  recipe$features <- Filter(is.call, recipe$features)
  recipe$columns <- intersect(unlist(lapply(recipe$features, all.vars)), names(data))
  # The formula's environment may hold the whole table, and saveRDS() would write it.
  if (length(recipe$features) > 0 || is.call(recipe$response)) rows$recipe <- recipe
  rows
}

variables_of <- function(formula) {
  if ("." %in% all.vars(formula)) fail("a formula with a dot needs data")
  values <- mget(all.vars(formula), environment(formula), inherits = TRUE)
  rows <- NROW(eval(formula[[2]], environment(formula)))
  Filter(function(value) NROW(value) == rows, values)
}

# Trees find interactions by themselves, so every variable of every term is a feature.
recipe_of <- function(formula, data, taken) {
  for (twice in names(data)[duplicated(names(data))]) {
    fail("more than one column is named ", quoted(twice), code = "column_named_twice")
  }
  terms <- stats::terms(formula, data = data[!names(data) %in% taken])
  if (!is.null(attr(terms, "offset"))) fail("a formula for rocwood cannot have an offset")
  variables <- as.list(attr(terms, "variables"))[-1]
  names(variables) <- vapply(variables, name_of, "")
  factors <- attr(terms, "factors")
  used <- if (length(factors) > 0) setdiff(which(rowSums(factors) > 0), 1)
  if (length(used) == 0) fail("the formula leaves no feature", code = "no_feature_left")
  list(response = formula[[2]], features = variables[used], env = environment(formula))
}

name_of <- function(expression) {
  if (is.name(expression)) as.character(expression) else deparse1(expression)
}

evaluate_in <- function(expression, data, env) {
  for (name in if (is.name(expression)) setdiff(as.character(expression), names(data))) {
    value <- get0(name, env)
    if (is.null(value) || is.function(value)) {
      fail(
        "the formula has ", quoted(name), ", but there is no such column",
        nearest(name, names(data)),
        code = "no_such_column"
      )
    }
  }
  eval(expression, data, env)
}

response_in <- function(recipe, data) {
  values <- list(evaluate_in(recipe$response, data, recipe$env))
  labels <- frame_of(stats::setNames(values, name_of(recipe$response)), nrow(data))
  require_width(labels, "the response")
}

# Applies subset and na.action to the features, the labels and the roles together.
chosen_rows <- function(rows, chosen, na_action) {
  if (is.null(chosen) && is.null(na_action)) return(rows)
  parts <- c(list(as_frame(rows$features), rows$labels), unname(rows$roles))
  frame <- frame_of(do.call(c, lapply(parts, as.list)), nrow(rows$labels))
  names(frame) <- seq_along(frame)
  if (!is.null(chosen)) frame <- frame[subset_places(chosen, nrow(frame)), , drop = FALSE]
  if (!is.null(na_action)) frame <- match.fun(na_action)(frame)
  part <- rep(seq_along(parts), lengths(parts))
  parts <- Map(function(old, columns) {
    frame_of(stats::setNames(columns, names(old)), nrow(frame))
  }, parts, split(as.list(frame), part))
  rows[c("features", "labels")] <- parts[1:2]
  rows$roles[] <- parts[-(1:2)]
  # A row that is chosen twice is named as 7.1 is.
  rows$places <- as.integer(as.numeric(row.names(frame)))
  rows$omitted <- stats::na.action(frame)
  rows
}

subset_places <- function(chosen, rows) {
  if (is.logical(chosen)) {
    require_length(chosen, rows, "subset")
    return(which(chosen))
  }
  places <- if (is.numeric(chosen)) seq_len(rows)[chosen] else NA
  if (anyNA(places)) fail("subset must be TRUE or FALSE for each row, or the numbers of rows")
  places
}
