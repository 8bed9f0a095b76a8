# The report's main charts, in base graphics.

# Told apart with any kind of colour vision.
class_colours <- c(positive = "#d55e00", negative = "#0072b2")

plot.rocwood <- function(x, which = "roc", ...) {
  plot(summary(x), which, ...)
  invisible(x)
}

plot.rocwood_summary <- function(x, which = "roc", ...) {
  charts <- list(
    roc = plot_roc, precision_recall = plot_precision_recall, scores = plot_scores,
    gains = plot_gains, reliability = plot_reliability, importances = plot_importances
  )
  for (name in lapply(which, one_of, names(charts), "which")) charts[[name]](x, list(...))
  invisible(x)
}

# Opens a chart. The user's graphical parameters take the place of its own.
draw <- function(user, ..., with = graphics::plot) {
  do.call(with, utils::modifyList(list(..., las = 1), user))
}

guide <- function(...) graphics::abline(..., col = "grey50", lty = "dotted")

require_scored <- function(points) {
  if (NROW(points) == 0) fail("there is nothing to draw without scored rows of both classes")
  points
}

threshold_name <- function(summary) sprintf("Threshold %.3g", summary$decision$threshold)

plot_roc <- function(summary, user) {
  roc <- require_scored(summary$curves$roc)
  if (any(grepl("x", user$log))) roc <- roc[roc$far > 0, ]
  colour <- class_colours[["negative"]]
  draw(
    user, roc$far, roc$det,
    type = "l", col = colour, lwd = 2, ylim = c(0, 1),
    xlab = "False alarm rate (FAR)", ylab = "Detection rate (DET)"
  )
  guide(0, 1, untf = TRUE)
  bound <- summary$curves$roc_lower_bound
  if (NROW(bound) > 0) graphics::lines(bound$far, bound$det, col = colour, lty = "dashed")
  graphics::points(summary$decision$far, summary$decision$det, col = colour, pch = 19)
  shown <- c(TRUE, NROW(bound) > 0, TRUE)
  graphics::legend(
    "bottomright",
    c(sprintf("ROC curve (AUC %.3f)", summary$auc), "Lower bound", threshold_name(summary))[shown],
    col = colour, lty = c(1, 2, NA)[shown], pch = c(NA, NA, 19)[shown], bty = "n"
  )
}

plot_precision_recall <- function(summary, user) {
  roc <- require_scored(summary$curves$roc)
  colour <- class_colours[["negative"]]
  draw(
    user, roc$det, roc$precision,
    type = "l", col = colour, lwd = 2, ylim = c(0, 1), xlab = "Recall (DET)", ylab = "Precision"
  )
  guide(h = roc$precision[1])
  if (!is.null(summary$decision$precision)) {
    graphics::points(summary$decision$det, summary$decision$precision, col = colour, pch = 19)
    graphics::legend("topright", threshold_name(summary), col = colour, pch = 19, bty = "n")
  }
}

plot_scores <- function(summary, user) {
  require_scored(summary$curves$roc)
  counts <- summary$curves[paste0(names(class_colours), "_histogram")]
  shares <- lapply(counts, function(bins) bins / sum(bins))
  span <- if (is.null(summary$score_range)) c(0, 1) else unlist(summary$score_range)
  edges <- seq(span[1], span[2], length.out = length(counts[[1]]) + 1)
  draw(
    user, span, c(0, max(unlist(shares))),
    type = "n", xlab = "Score", ylab = "Share of the class"
  )
  fills <- paste0(class_colours, "80")
  for (i in 1:2) {
    graphics::rect(edges[-length(edges)], 0, edges[-1], shares[[i]], col = fills[i], border = NA)
  }
  guide(v = c(summary$decision$threshold, summary$decision$review$threshold))
  labels <- c(summary$classes$positive$label, summary$classes$negative$label)
  graphics::legend("topright", labels, fill = fills, border = NA, bty = "n")
}

plot_gains <- function(summary, user) {
  gains <- require_scored(summary$gains)
  draw(
    user, c(0, gains$share), c(0, gains$det),
    type = "o", pch = 20, col = class_colours[["positive"]], ylim = c(0, 1),
    xlab = "Rows flagged, from the highest score", ylab = "Share of the positives caught"
  )
  guide(0, 1)
}

plot_reliability <- function(summary, user) {
  bins <- require_scored(summary$reliability$bins)
  draw(
    user, bins$mean_score, bins$positive_share,
    type = "o", pch = 19, col = class_colours[["negative"]], xlim = c(0, 1), ylim = c(0, 1),
    xlab = "Mean score or probability", ylab = "Share of positives"
  )
  graphics::lines(
    bins$mean_probability, bins$positive_share,
    type = "o", pch = 15, col = class_colours[["positive"]]
  )
  guide(0, 1)
  fitted <- if (summary$reliability$in_sample) " (fitted to these rows)"
  graphics::legend(
    "topleft", c("Score", paste0("Probability", fitted)),
    col = rev(class_colours), pch = c(19, 15), lty = 1, bty = "n"
  )
}

plot_importances <- function(summary, user) {
  features <- summary$importances
  if (NROW(features) == 0) fail("only a model's own summary has importances")
  by_class <- any(!is.na(features$positive_strength_drop))
  permuted <- any(!is.na(features$permutation))
  keys <- if (permuted) "permutation" else "impurity"
  if (by_class) keys <- c("negative_strength_drop", "positive_strength_drop")
  values <- t(as.matrix(features[keys]))
  colnames(values) <- features$feature
  colours <- rev(class_colours)[seq_along(keys)]
  draw_bars(
    user, values, colours,
    if (permuted) "Drop in strength when permuted" else "Share of impurity or loss removed"
  )
  if (by_class) {
    labels <- c(summary$classes$positive$label, summary$classes$negative$label)
    graphics::legend("bottomright", labels, fill = class_colours, border = NA, bty = "n")
  }
}

# The twenty largest columns of `values`, as bars with the largest on top. Several rows have a
# colour each, and otherwise each bar may.
draw_bars <- function(user, values, colours, title) {
  shown <- rev(utils::head(order(-colSums(abs(values), na.rm = TRUE)), 20))
  names <- strtrim(colnames(values)[shown], 30)
  if (nrow(values) == 1) colours <- rep_len(colours, ncol(values))[shown]
  margins <- graphics::par("mai")
  old <- graphics::par(mai = replace(margins, 2, max(graphics::strwidth(names, "inches")) + 0.4))
  on.exit(graphics::par(old))
  draw(
    user, values[, shown, drop = FALSE],
    names.arg = names, beside = TRUE, horiz = TRUE, col = colours, border = NA, xlab = title,
    with = graphics::barplot
  )
}
