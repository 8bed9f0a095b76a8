# Training, and the model that it gives.

# A formula that is given by name need not come first, as in data |> rocwood(formula = y ~ .).
rocwood <- function(x, ...) UseMethod("rocwood", if ("formula" %in% ...names()) ~1 else x)

rocwood.formula <- function(formula, data = NULL, ...) {
  fit("train", match.call(), capture(...), parent.frame(), formula, data)
}

rocwood.default <- function(x, y, ...) {
  fit("train", match.call(), capture(...), parent.frame(), x, y)
}

rocwood_tune <- function(x, ...) UseMethod("rocwood_tune", if ("formula" %in% ...names()) ~1 else x)

rocwood_tune.formula <- function(formula, data = NULL, ...) {
  fit("tune", match.call(), capture(...), parent.frame(), formula, data)
}

rocwood_tune.default <- function(x, y, ...) {
  fit("tune", match.call(), capture(...), parent.frame(), x, y)
}

# The last two arguments are a formula and its data, or else x and y.
fit <- function(task, call, given, env, x, y) {
  if (missing(x) || missing(y) || inherits(y, "formula")) {
    fail("give a formula and then its data, or else the features x and the classes y")
  }
  own <- c("positive", "subset", "na.action", "verbose", role_names())
  options <- read_options(given, task, own)
  is_formula <- inherits(x, "formula")
  rows <- if (is_formula) formula_rows(x, y, given, env) else table_rows(x, y, given, env)
  rows <- chosen_rows(
    rows, value_in(given, "subset", if (is_formula) y else x, env), given$value("na.action")
  )
  trained <- run(
    task,
    features = source_of(rows$features),
    labels = label_source(rows$labels, given$value("positive")),
    roles = role_sources(rows$roles),
    places = as.integer(rows$places), options = options, progress = progress_of(given)
  )
  model <- new_model(trained$model)
  if (is.null(given$value("positive"))) {
    doubt_positive(model, trained, names(options))
  } else {
    model$levels <- in_order(model$levels, rows$labels[[1]])
  }
  call[[1]] <- as.name(if (task == "train") "rocwood" else "rocwood_tune")
  model$call <- call
  model$recipe <- rows$recipe
  model$na.action <- rows$omitted
  model$oob_scores <- replace(trained$oob_scores, is.na(trained$oob_scores), NA)
  model
}

new_model <- function(core) {
  facts <- from_json(core$json)
  schema <- facts$schema
  classes <- c(negative = facts$classes$negative$label, positive = facts$classes$positive$label)
  model <- list(
    classes = classes,
    levels = unname(classes),
    threshold = facts$decision$threshold,
    features = schema$features$name,
    dates = schema$features$name[schema$features$type == "date"],
    columns = Filter(length, schema[intersect(names(schema), c("label", role_names()))]),
    counts = c(negative = facts$classes$negative$rows, positive = facts$classes$positive$rows),
    # Reading an object that refers to the namespace loads it, so that a model from readRDS(), or
    # one on a cluster's worker, finds its methods.
    core = list(bytes = core$bytes, pointer = core$pointer, namespace = topenv())
  )
  structure(model, class = "rocwood")
}

# The two classes in the order of the labels' levels, or of their values.
in_order <- function(classes, labels) {
  cells <- describe(labels, "", as_levels = TRUE)
  places <- vapply(classes, function(class) {
    cell <- label_cell(class, labels)
    if (is.null(cell$values)) match(cell$text, cells$text) else match(cell$values, cells$values)
  }, 0L)
  classes[order(places)]
}

# By R's rule "ok" is positive beside "fraud", which would limit the wrong error.
doubt_positive <- function(model, trained, given) {
  table <- option_table("train")
  rules <- setdiff(table$name[table$group == "decision"], c("confidence", "holdout", "periods"))
  one_sided <- intersect(
    given, c(rules, "unlabeled", "asymmetry", "sample_positives", "sample_negatives")
  )
  is_commoner <- model$counts[["positive"]] > model$counts[["negative"]]
  if (length(one_sided) == 0 || trained$positive_is_usual) return()
  if (!trained$positive_is_negation && !is_commoner) return()
  doubt <- paste(quoted(model$classes[["negative"]]), "is the rarer")
  if (trained$positive_is_negation) doubt <- "it reads as a negation"
  warn(
    one_sided[1], " takes ", quoted(model$classes[["positive"]]), " as the positive class, ",
    "because it comes last, though ", doubt, ". Give positive to say which class to detect.",
    code = "doubtful_positive"
  )
}

require_model <- function(model) {
  if (inherits(model, "rocwood")) return()
  fail("the model is of class ", quoted(class(model)[1]), "; give one from rocwood()")
}

nobs.rocwood <- function(object, ...) sum(object$counts)

rocwood_save <- function(model, path) {
  require_model(model)
  if (length(model$recipe$features) > 0) {
    warn(
      "The file does not keep the formula, so a table for it needs the computed columns ",
      quoted(names(model$recipe$features)), ". saveRDS() keeps the formula.",
      code = "formula_not_saved"
    )
  }
  run("save", model = model$core, path = as_path(path))
  invisible(model)
}

rocwood_load <- function(path) new_model(run("load", path = as_path(path)))

as_path <- function(path) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) fail("path must be one file's name")
  utf8(path.expand(path))
}
