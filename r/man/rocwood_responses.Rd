\name{rocwood_responses}
\alias{rocwood_responses}
\alias{plot.rocwood_responses}
\title{Response Curves}
\description{
  For each of some values of a feature, gives the mean score that the rows would have if they all had
  that value. This is also called partial dependence.
}
\usage{
rocwood_responses(model, newdata = NULL, features = NULL, top = 6, ...)
\method{plot}{rocwood_responses}(x, ...)
}
\arguments{
  \item{model}{A model from \code{\link{rocwood}}.}
  \item{newdata}{The rows to average over. Without them, the curves are those that training kept.}
  \item{features}{Their names, in place of those that the model relies on most. It needs
    \code{newdata}.}
  \item{top}{The most features, unless they are named.}
  \item{x}{Response curves.}
  \item{...}{\code{threads} and \code{verbose}, or for \code{plot} graphical parameters.}
}
\details{The marks below a plotted curve are the deciles of the feature.}
\value{
  A data frame of class \code{"rocwood_responses"}, with a row for each point. It has the
  \code{feature}, its value as a \code{number} or a \code{level}, the mean \code{score}, and the
  \code{share} of the rows that have that value or one near it. A point with neither a number nor a
  level is for a missing value. Where \code{is_date} is true, the number is seconds since 1970.
}
\seealso{\code{\link{rocwood_explain}}}
\examples{
model <- rocwood(I(mag >= 5) ~ ., quakes, seed = 1)
plot(rocwood_responses(model, quakes, c("stations", "depth")))
}
