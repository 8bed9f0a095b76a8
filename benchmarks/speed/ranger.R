# Times ranger on the arrays in a folder. Writes the scores there, and prints seconds to fit and to
# predict, the bytes that fitting added to the peak memory, and the model's bytes.
suppressMessages(library(ranger))
arguments <- commandArgs(trailingOnly = TRUE)
path <- function(name) file.path(arguments[1], name)
numbers <- setNames(as.list(as.integer(arguments[-1])),
                    c("features", "trees", "mtry", "threads", "class_sample"))

floats <- function(name) readBin(path(name), "double", file.size(path(name)) / 4, size = 4)
table <- function(name) {
  matrix(floats(name), ncol = numbers$features, byrow = TRUE,
         dimnames = list(NULL, paste0("x", seq_len(numbers$features))))
}
memory <- function(field) {
  1024 * as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
}

train <- table("train")
test <- table("test")
labels <- factor(floats("labels"))
per_class <- numbers$class_sample > 0
invisible(gc())
cat("5", file = "/proc/self/clear_refs")
before <- memory("VmRSS")
fit <- system.time(forest <- ranger(
  x = train, y = labels, num.trees = numbers$trees, mtry = numbers$mtry, min.node.size = 1,
  probability = TRUE, oob.error = FALSE, replace = !per_class, verbose = FALSE, seed = 1,
  sample.fraction = if (per_class) rep(numbers$class_sample / nrow(train), 2) else 1,
  num.threads = numbers$threads))
peak <- memory("VmHWM") - before
scoring <- system.time(scores <- predict(forest, test, num.threads = numbers$threads, verbose = FALSE))
writeBin(scores$predictions[, "1"], path("scores"))
cat(fit["elapsed"], scoring["elapsed"], peak, length(serialize(forest, NULL)))
