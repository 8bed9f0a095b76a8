\name{rocwood_evaluate}
\alias{rocwood_evaluate}
\alias{rocwood_monitor}
\title{A Model on New Rows}
\description{
  \code{rocwood_evaluate} measures a model on labelled rows, and checks its promise.
  \code{rocwood_monitor} needs no labels. It compares the rows with those of training, and names the
  features that changed.
}
\usage{
rocwood_evaluate(model, newdata, y = NULL, ...)
rocwood_monitor(model, newdata, ...)
}
\arguments{
  \item{model}{A model from \code{\link{rocwood}}.}
  \item{newdata}{A data frame or a matrix of rows that took no part in training.}
  \item{y}{Their classes, as a vector or a column's name. The default is the response of training.}
  \item{...}{\code{threads}, \code{verbose}, and the roles of \code{\link{rocwood}}, each of which
    defaults to its column in training if \code{newdata} has that. \code{positive} says how these
    rows spell the class that the model detects. The only role in monitoring is \code{time}, for
    which \code{periods} gives the most periods to show.}
}
\value{
  \code{rocwood_evaluate} gives a \link[=summary.rocwood]{summary}. \code{rocwood_monitor} gives a
  list of class \code{"rocwood_monitoring"}. Its \code{status} is \code{"ok"}, \code{"watch"} or
  \code{"alarm"}, and its \code{features} are a data frame with the worst first.
}
\examples{
odd <- seq(1, nrow(quakes), by = 2)
model <- rocwood(I(mag >= 5) ~ ., quakes[odd, ], max_far = 0.05, seed = 1)
rocwood_evaluate(model, quakes[-odd, ])

in_metres <- transform(quakes[-odd, ], depth = 1000 * depth)
rocwood_monitor(model, in_metres)
}
