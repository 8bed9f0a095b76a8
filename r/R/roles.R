# The arguments that give each row a value, such as its group, and the classes.

# An argument may be a column's bare name or an expression in columns, as in lm(), and otherwise is
# an ordinary value.
value_in <- function(given, name, table, env) {
  expression <- given$expressions[[name]]
  columns <- columns_in(expression, table)
  if (length(columns) == 0) return(given$value(name))
  eval(expression, columns_named(table, columns), env)
}

# As all.vars(), but without what follows a $ or stands in a formula.
columns_in <- function(expression, table) {
  if (is.name(expression)) return(intersect(as.character(expression), colnames(table)))
  if (!is.call(expression)) return(character())
  parts <- as.list(expression)[-1]
  parts <- switch(deparse1(expression[[1]]), `$` = , `@` = parts[1], `~` = list(), parts)
  unique(unlist(lapply(parts, columns_in, table)))
}

columns_named <- function(table, names) {
  if (is.data.frame(table)) table[names] else as_frame(as.matrix(table[, names, drop = FALSE]))
}

# The names of the columns that an argument is, as in patient, "patient", ~patient or c(x, y).
names_in <- function(given, name, table, env) {
  expression <- given$expressions[[name]]
  joins <- is.call(expression) && deparse1(expression[[1]]) %in% c("c", "cbind")
  parts <- if (joins) as.list(expression)[-1] else list(expression)
  if (all(vapply(parts, is.name, TRUE)) && all(all.vars(expression) %in% colnames(table))) {
    return(list(names = all.vars(expression)))
  }
  value <- value_in(given, name, table, env)
  if (inherits(value, "formula")) return(list(names = formula_names(value, name)))
  is_names <- is.character(value) && length(value) %in% 1:2 &&
    (length(value) != nrow(table) || all(value %in% colnames(table)))
  if (is_names) list(names = value) else list(values = value)
}

formula_names <- function(formula, role) {
  if (length(formula) != 2 || length(setdiff(all.names(formula), c("~", "+", all.vars(formula))))) {
    fail("a formula for ", role, " may only name columns, as in ~ x + y")
  }
  all.vars(formula)
}

# The columns of one role as a data frame, or NULL. Values that are no column have no name.
role_of <- function(given, name, table, env) {
  if (!name %in% given$names) return(NULL)
  found <- names_in(given, name, table, env)
  for (absent in setdiff(found$names, colnames(table))) {
    fail(
      name, " is ", quoted(absent), ", but there is no such column",
      nearest(absent, colnames(table)),
      code = "no_such_column"
    )
  }
  if (!is.null(found$names)) return(require_width(columns_named(table, found$names), name))
  if (!is.null(found$values)) require_width(unnamed_columns(found$values, nrow(table), name), name)
}

unnamed_columns <- function(values, rows, what) {
  require_length(values, rows, what)
  columns <- frame_of(list(values), rows)
  stats::setNames(columns, character(ncol(columns)))
}

require_width <- function(columns, role) {
  width <- if (role == "coordinates") 2 else 1
  if (ncol(columns) == width) return(columns)
  noun <- ngettext(ncol(columns), " column", " columns")
  fail(role, " has ", ncol(columns), noun, "; give ", width)
}

roles_of <- function(given, table, env, names = role_names()) {
  roles <- sapply(names, function(name) role_of(given, name, table, env), simplify = FALSE)
  Filter(Negate(is.null), roles)
}

# The columns that their roles keep from being features, as time = as.Date(day) keeps day.
taken_by <- function(roles, given, table) {
  taken <- unlist(lapply(setdiff(names(roles), c("segments", "amounts")), function(name) {
    c(names(roles[[name]]), columns_in(given$expressions[[name]], table))
  }))
  taken[nzchar(taken)]
}

role_sources <- function(roles) {
  unname(Map(function(name, columns) {
    list(flag = chartr("_", "-", name), columns = source_of(columns))
  }, names(roles), roles))
}

label_source <- function(labels, positive) {
  if (!is.null(positive) && (!is.atomic(positive) || length(positive) != 1 || is.na(positive))) {
    refuse("positive", positive, "one of the two classes")
  }
  if (!is.null(positive)) positive <- label_cell(positive, labels[[1]])
  list(column = source_of(labels), positive = positive)
}

# A class in the type that the labels have, so that "1" finds 1, and Python's True finds TRUE.
label_cell <- function(label, labels) {
  if (is.factor(label)) label <- as.character(label)
  is_number <- (is.numeric(labels) || is.logical(labels)) && !inherits(labels, "integer64")
  if (!is_number) return(cells_of(as.character(label)))
  number <- suppressWarnings(as.numeric(label))
  if (is.na(number)) number <- as.numeric(as.logical(label))
  if (is.na(number)) return(cells_of(label))
  cells_of(if (is.logical(labels) && number %in% 0:1) number == 1 else number)
}
