\name{rocwood_threshold}
\alias{rocwood_threshold}
\alias{rocwood_threshold.rocwood}
\alias{rocwood_threshold.default}
\title{Set a Threshold Without Training}
\description{Gives a model another rule, or finds the threshold for any other tool's scores.}
\usage{
rocwood_threshold(x, ...)
\method{rocwood_threshold}{rocwood}(x, newdata = NULL, y = NULL, ...)
\method{rocwood_threshold}{default}(x, y, ...)
}
\arguments{
  \item{x}{A model, or a vector of scores on any scale on which positives score higher.}
  \item{newdata}{Labelled rows that took no part in training. Without them, the threshold comes from
    the model's out-of-bag scores.}
  \item{y}{The classes. For \code{newdata}, the default is the response of training.}
  \item{...}{A rule such as \code{max_far = 0.01} and its other
    \link[=rocwood-options]{options}. With labelled rows, also \code{positive} and the roles of
    \code{\link{rocwood}}.}
}
\value{
  For a model, a copy with the same scores and the new rule. For scores, a
  \link[=summary.rocwood]{summary} whose \code{decision$threshold} is on their scale.
}
\examples{
model <- rocwood(I(mag >= 5) ~ ., quakes, seed = 1)
rocwood_threshold(model, max_miss = 0.05)

rocwood_threshold(quakes$stations, quakes$mag >= 5, max_far = 0.05)$decision$threshold
}
