# Synthetic payments, with a column of every kind and missing cells in some.
payments <- function(rows = 600, seed = 1) {
  set.seed(seed)
  table <- data.frame(
    amount = round(rlnorm(rows), 2),
    count = sample(0:8, rows, TRUE),
    country = sample(c("de", "fr", "\u00d6sterreich", "US"), rows, TRUE),
    shop = factor(sample(c("toys", "fuel", "food"), rows, TRUE), c("toys", "none", "fuel", "food")),
    online = runif(rows) < 0.4,
    age = sample(300, rows, TRUE)
  )
  risk <- log(table$amount + 0.01) + 2 * (table$country == "fr") + table$online + rnorm(rows)
  table$fraud <- factor(ifelse(risk > 2, "yes", "no"))
  for (name in c("amount", "count", "country", "shop", "online")) {
    table[sample(rows, rows / 20), name] <- NA
  }
  table
}

table <- payments()
features <- table[names(table) != "fraud"]
new_rows <- payments(300, seed = 2)
dated <- function(rows) cbind(rows, day = as.Date("2024-01-01") + rows$age)

grow <- function(...) rocwood(..., trees = 60, seed = 0)
model <- grow(fraud ~ ., table, max_far = 0.1)

scores <- function(model, rows = new_rows, ...) predict(model, rows, type = "score", ...)

naive_auc <- function(scores, positive) {
  mean(sign(outer(scores[positive], scores[!positive], "-")) + 1) / 2
}

# The text that a chart draws.
drawn_text <- function(chart) {
  path <- tempfile()
  pdf(path, compress = FALSE, useKerning = FALSE)
  tryCatch(chart, finally = dev.off())
  lines <- grep("\\) Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\\\", "", sub("^[^(]*\\((.*)\\) Tj$", "\\1", lines))
}
