# The arguments in `...`, which are the library's options and the roles of columns.

option_table <- local({
  table <- NULL
  function(tasks) {
    if (is.null(table)) table <<- do.call(rbind, lapply(run("option_table"), list2DF))
    table[table$task %in% tasks, ]
  }
})

# The options of training that name some of the features.
feature_lists <- c("categorical", "increasing", "decreasing")

# The roles that give each row a value, such as its group.
role_names <- function() {
  setdiff(option_table("columns")$name, c("label", "positive", feature_lists))
}

# The arguments are not evaluated yet, since some may name columns.
capture <- function(...) {
  expressions <- as.list(substitute(list(...)))[-1]
  if (length(expressions) > sum(nzchar(names(expressions)))) {
    fail("every option needs its name, as in max_far = 0.01")
  }
  twice <- names(expressions)[duplicated(names(expressions))]
  if (length(twice) > 0) fail(twice[1], " is given twice")
  list(
    names = names(expressions),
    expressions = expressions,
    value = function(name) if (name %in% names(expressions)) ...elt(match(name, names(expressions)))
  )
}

# The options of `task` that are given, as the binding takes them. The caller reads the `others`.
read_options <- function(given, task, others = character()) {
  table <- option_table(c(task, "running"))
  trains <- task %in% c("train", "tune")
  columns <- option_table("columns")
  if (trains) table <- rbind(table, columns[columns$name %in% feature_lists, ])
  known <- c(table$name, others)
  for (name in setdiff(given$names, known)) {
    fail("there is no option ", quoted(name), " here", nearest(name, known), code = "bad_option")
  }
  values <- sapply(intersect(given$names, table$name), given$value, simplify = FALSE)
  values <- Filter(Negate(is.null), values)
  if (trains && is.null(values$seed)) values$seed <- sample.int(.Machine$integer.max, 1)
  if (task == "train") values <- with_plain_forest(values)
  options <- Map(function(name, value) {
    option_value(value, table[match(name, table$name), ])
  }, names(values), values)
  if (task == "train") require_method(names(options), options$method$values, table)
  options
}

# As on the command line, a forest that is asked for by name gets no other members unasked.
with_plain_forest <- function(values) {
  is_asked <- identical(values$method, "forest") && isTRUE(values$unlabeled)
  if (is_asked) utils::modifyList(list(additive_share = 0), values) else values
}

require_method <- function(names, method, table) {
  if (is.null(method)) method <- "forest"
  # The library refuses a method that there is not.
  if (!method %in% table$group[table$of_method]) return()
  for (name in setdiff(names, table$name[!table$of_method | table$group == method])) {
    methods <- paste0("\"", table$group[table$name == name], "\"", collapse = " or ")
    fail(name, " is an option of method = ", methods, ", not \"", method, "\"", code = "bad_option")
  }
}

# The library checks the range of a value, and whether it may be a number or a word.
option_value <- function(value, option) {
  if (is.factor(value)) value <- as.character(value)
  require_plain(value, option)
  if (option$is_share && grepl("^[0-9]*[.]?[0-9]+%$", value)) {
    return(list(values = as.numeric(sub("%", "e-2", value)), shares = TRUE))
  }
  if (option$is_share && option$is_count && identical(value, 1)) {
    warn(
      option$name, " = 1 was taken as a count. Write 1L for one, or \"100%\" for all.",
      code = "count_or_share"
    )
  }
  if (option$is_list) value <- as.character(value)
  values <- switch(mode(value), numeric = as.double(value), character = utf8(value), value)
  list(values = values, shares = FALSE)
}

require_plain <- function(value, option) {
  is_plain <- if (option$is_switch) is.logical(value) else is.numeric(value) || is.character(value)
  if (is_plain && !anyNA(value) && (option$is_list || length(value) == 1)) return()
  wanted <- if (option$is_list) "names" else "one number or word"
  if (option$is_switch) wanted <- "TRUE or FALSE"
  refuse(option$name, value, wanted)
}

refuse <- function(name, value, wanted) {
  shown <- strtrim(deparse(value, nlines = 1), 40)
  fail(name, " is ", shown, "; give ", wanted, code = "bad_option")
}

# As match.arg(), but its error names the argument.
one_of <- function(value, choices, name) {
  place <- if (is.character(value) && length(value) == 1) pmatch(value, choices) else NA
  if (!is.na(place)) return(choices[place])
  refuse(name, value, paste("one of", quoted(choices)))
}

progress_of <- function(given) {
  verbose <- given$value("verbose")
  if (is.null(verbose)) return(NULL)
  require_plain(verbose, list(name = "verbose", is_switch = TRUE, is_list = FALSE))
  if (verbose) progress_messages()
}
