# Charts of SHAP values and of response curves.

plot.rocwood_explanation <- function(x, row = NULL, ...) {
  if (length(x$values) == 0) fail("there is nothing to draw without rows and features")
  if (is.null(row) && nrow(x$values) == 1) row <- 1
  if (is.null(row)) {
    sizes <- t(colMeans(abs(x$values)))
    draw_bars(list(...), sizes, class_colours[["negative"]], "Mean size of the contribution")
    return(invisible(x))
  }
  if (as_count(row, "row") > nrow(x$values)) refuse("row", row, paste("at most", nrow(x$values)))
  values <- x$values[row, , drop = FALSE]
  title <- sprintf("Contribution, from the base value %.3g to %.3g", x$base_value, x$scores[row])
  colours <- ifelse(values > 0, class_colours[["positive"]], class_colours[["negative"]])
  draw_bars(list(...), values, colours, title)
  invisible(x)
}

plot.rocwood_responses <- function(x, ...) {
  if (nrow(x) == 0) fail("no feature stands out; give newdata, and the features to draw")
  curves <- split(x, factor(x$feature, unique(x$feature)))
  # A layout that the user has set up stays.
  if (length(curves) > 1 && all(graphics::par("mfrow") == 1)) {
    columns <- min(length(curves), 3)
    old <- graphics::par(mfrow = c(min(ceiling(length(curves) / columns), 3), columns))
    on.exit(graphics::par(old))
  }
  for (curve in curves) {
    draw_curve <- if (sum(!is.na(curve$number)) > 2) draw_numbers else draw_levels
    frame <- list(xlab = curve$feature[1], ylab = "Mean score", ylim = c(0, 1.1 * max(x$score)))
    draw_curve(curve, utils::modifyList(frame, list(...)))
  }
  invisible(x)
}

draw_numbers <- function(curve, user) {
  known <- curve[!is.na(curve$number), ]
  places <- if (curve$is_date[1]) .POSIXct(known$number, "UTC") else known$number
  draw(user, places, known$score, type = "l", lwd = 2, col = class_colours[["negative"]])
  # The marks below the curve are the rows' deciles.
  graphics::rug(places[findInterval(1:9 / 10 * sum(known$share), cumsum(known$share)) + 1])
  if (nrow(known) == nrow(curve)) return()
  colour <- class_colours[["positive"]]
  graphics::abline(h = curve$score[nrow(curve)], col = colour, lty = "dashed")
  graphics::legend("topleft", "If missing", col = colour, lty = "dashed", bty = "n")
}

draw_levels <- function(curve, user) {
  names <- ifelse(is.na(curve$level), sprintf("%g", curve$number), strtrim(curve$level, 15))
  names[is.na(curve$level) & is.na(curve$number)] <- "(missing)"
  # R would leave out the names that do not fit side by side.
  if (length(names) * max(graphics::strwidth(names, "inches")) > 0.7 * graphics::par("pin")[1]) {
    user <- utils::modifyList(list(main = user$xlab, las = 2), user[names(user) != "xlab"])
  }
  draw(
    user, curve$score,
    names.arg = names, col = class_colours[["negative"]], border = NA, with = graphics::barplot
  )
}
