# Rows for a trained model.

# The table with the model's names for its columns, and with any that the formula computes.
new_features <- function(model, table) {
  if (length(model$recipe$features) > 0) {
    table <- as_frame(table)
    absent <- setdiff(model$recipe$columns, names(table))
    if (length(absent) > 0) {
      fail(
        "the table lacks ", quoted(absent), ", which the formula needs",
        code = "table_lacks_columns"
      )
    }
    computed <- lapply(model$recipe$features, eval, table, model$recipe$env)
    table <- frame_of(c(as.list(table)[!names(table) %in% names(computed)], computed), nrow(table))
  }
  source <- source_of(table)
  # read.csv() changes a name such as "km from home", which the command line keeps.
  absent <- setdiff(model$features, source$names)
  renamed <- match(source$names, make.names(absent))
  renamed[source$names %in% model$features] <- NA
  source$names[!is.na(renamed)] <- absent[renamed[!is.na(renamed)]]
  source
}

# As on the command line, a role defaults to the column that had it in training.
new_roles <- function(model, given, table, env, names = role_names()) {
  roles <- roles_of(given, table, env, names)
  for (name in setdiff(intersect(names, names(model$columns)), given$names)) {
    columns <- model$columns[[name]]
    if (all(columns %in% colnames(table))) roles[[name]] <- columns_named(table, columns)
  }
  role_sources(roles)
}

new_labels <- function(model, given, table, env) {
  labels <- role_of(given, "y", table, env)
  response <- model$recipe$response
  if (is.null(response) && !is.null(model$columns$label)) response <- as.name(model$columns$label)
  if (is.null(labels)) {
    if (is.null(response) || !any(all.vars(response) %in% colnames(table))) {
      column <- if (!is.null(response)) paste(", or a column", quoted(all.vars(response)))
      fail("the rows have no classes; give y", column, code = "table_lacks_columns")
    }
    used <- columns_named(table, intersect(all.vars(response), colnames(table)))
    labels <- response_in(list(response = response, env = model$recipe$env), used)
  }
  trained <- lapply(unname(model$classes), label_cell, labels[[1]])
  c(label_source(labels, given$value("positive")), list(trained = trained))
}
