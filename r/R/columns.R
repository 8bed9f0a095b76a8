# R's tables and vectors as a source of the library's, whose rules say what they mean.

# A data frame of plain columns, a matrix of doubles or a dgCMatrix. `what` names it in an error.
as_table <- function(x, what) {
  if (is.data.frame(x)) return(frame_of(as.list(x), nrow(x)))
  if (identical(class(x), "list") && length(x) > 0) return(frame_of(x, NROW(x[[1]])))
  if (inherits(x, "sparseMatrix")) {
    return(Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), x))
  }
  if (inherits(x, "Matrix")) x <- as.matrix(x)
  if (!is.matrix(x)) {
    fail(what, " is of class ", quoted(class(x)[1]), "; give a data frame or a matrix")
  }
  if (is.double(x) && !is.object(x)) x else as_frame(x)
}

is_sparse <- function(table) inherits(table, "sparseMatrix")

as_frame <- function(table) {
  if (is.data.frame(table)) return(table)
  if (is_sparse(table)) {
    fail("a formula, subset or na.action would make a sparse matrix dense; give just x and y")
  }
  columns <- lapply(seq_len(ncol(table)), function(j) unname(table[, j]))
  frame_of(stats::setNames(columns, column_names(table)), nrow(table))
}

# A column that is itself a table, as from scale() or poly(), becomes its own columns.
frame_of <- function(columns, rows) {
  names <- if (is.null(names(columns))) character(length(columns)) else names(columns)
  for (j in which(vapply(columns, NROW, 0) != rows)) {
    subject <- if (nzchar(names[j])) quoted(names[j]) else paste("column", j)
    require_length(columns[[j]], rows, subject)
  }
  columns <- stats::setNames(columns, names)
  if (any(vapply(columns, function(column) length(dim(column)) == 2, TRUE))) {
    columns <- do.call(c, unname(Map(spread, columns, names)))
  }
  structure(columns, class = "data.frame", row.names = .set_row_names(rows))
}

spread <- function(column, name) {
  if (length(dim(column)) != 2) return(stats::setNames(list(column), name))
  parts <- lapply(seq_len(ncol(column)), function(j) column[, j, drop = TRUE])
  ends <- if (is.null(colnames(column))) seq_along(parts) else colnames(column)
  stats::setNames(parts, if (length(parts) == 1) name else paste(name, ends, sep = "."))
}

require_length <- function(values, rows, subject) {
  if (NROW(values) == rows) return()
  fail(
    subject, " has ", NROW(values), ngettext(NROW(values), " value", " values"), " for ", rows,
    " rows; give one for each row",
    code = "not_one_per_row"
  )
}

# All are empty if the table has none. Otherwise an empty one is named as the library would name it.
column_names <- function(table) {
  names <- colnames(table)
  blank <- is.na(names) | !nzchar(names)
  if (all(blank)) return(character(ncol(table)))
  replace(names, blank, paste0("x", which(blank) - 1))
}

source_of <- function(table) {
  names <- utf8(column_names(table))
  source <- list(names = names, rows = nrow(table))
  if (is_sparse(table)) {
    return(c(source, list(starts = table@p, places = table@i, values = table@x)))
  }
  if (is.matrix(table)) return(c(source, list(matrix = table)))
  c(source, describe = function(j, as_levels) describe(.subset2(table, j), names[j], as_levels))
}

# Either `numbers`, or distinct cells and each row's place among them.
describe <- function(column, name, as_levels) {
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  if (inherits(column, "difftime")) column <- as.double(column, units = "secs")
  require_values(column, name)
  if (any(as_levels, is.factor(column), is.character(column), is.logical(column))) {
    return(listed(column))
  }
  numbers <- as.double(column)
  if (inherits(column, "Date")) numbers <- numbers * 86400
  list(numbers = numbers, dates = inherits(column, c("Date", "POSIXct")))
}

require_values <- function(column, name) {
  if (typeof(column) %in% c("logical", "integer", "double", "character")) return()
  fail(
    if (nzchar(name)) paste("column", quoted(name)) else "a column", " is of type ", typeof(column),
    "; leave it out, or make it numbers, dates, text or a factor"
  )
}

# The order is a factor's own. Otherwise it is sorted, and the same in every locale.
listed <- function(column) {
  declared <- is.factor(column)
  # A double would round a long id, and would not spell a date.
  if (inherits(column, c("Date", "POSIXct", "integer64"))) column <- as.character(column)
  if (!declared) column <- as.vector(unclass(column))
  values <- if (declared) levels(column) else unique(column)
  places <- if (declared) as.integer(column) else match(column, values)
  if (is.character(values)) values <- utf8(values)
  kept <- unique(values[!is.na(values)])
  if (!declared) kept <- sort(kept, method = "radix")
  c(cells_of(kept), list(places = match(values, kept)[places], declared = declared))
}

# The library spells a number that has no text.
cells_of <- function(values) {
  if (is.character(values)) return(list(text = utf8(values)))
  text <- if (is.logical(values)) as.character(values) else character(length(values))
  list(text = text, values = as.double(values))
}

# In the C locale, enc2utf8() alone would turn the letters of a UTF-8 file into escapes.
utf8 <- function(text) {
  unmarked <- Encoding(text) == "unknown" & validUTF8(text)
  if (any(unmarked)) Encoding(text)[unmarked] <- "UTF-8"
  enc2utf8(text)
}
