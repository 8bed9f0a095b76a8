\name{rocwood_explain}
\alias{rocwood_explain}
\alias{rocwood_reasons}
\alias{print.rocwood_explanation}
\alias{plot.rocwood_explanation}
\title{Why a Row Has Its Score}
\description{
  \code{rocwood_explain} gives SHAP values, which share out the difference between a row's score and
  the base value among its features. \code{rocwood_reasons} gives only the few features that raised
  each score most, and takes far less memory for a wide table.
}
\usage{
rocwood_explain(model, newdata, background = NULL, ...)
rocwood_reasons(model, newdata, n = 3, background = NULL, ...)
\method{plot}{rocwood_explanation}(x, row = NULL, ...)
}
\arguments{
  \item{model}{A model from \code{\link{rocwood}}.}
  \item{newdata}{The rows to explain, as a data frame or a matrix.}
  \item{background}{Rows to compare them with, in place of those of training.}
  \item{n}{The most reasons for one row.}
  \item{x}{An explanation.}
  \item{row}{The one row to draw. Without it, the chart has each feature's mean absolute value.}
  \item{...}{\code{threads} and \code{verbose}, or for \code{plot} graphical parameters.}
}
\value{
  \code{rocwood_explain} gives a list of class \code{"rocwood_explanation"}:
  \item{values}{A matrix with a column for each feature that the model's trees use. Any other
    feature contributes nothing.}
  \item{base_value}{The score when no feature is known.}
  \item{scores}{Each is the base value plus the sum of the row's values.}

  \code{rocwood_reasons} gives a data frame with the \code{row}, the \code{rank}, the \code{feature},
  its value as a \code{number} or a \code{level}, its \code{contribution}, and the reason as
  \code{text}. A date's number is seconds since 1970. A row has fewer than \code{n} reasons if fewer features raised its score.
}
\seealso{\code{\link{rocwood_responses}}}
\examples{
model <- rocwood(I(mag >= 5) ~ ., quakes, seed = 1)
found <- rocwood_explain(model, quakes[1:50, ])
found
plot(found, row = 3)
rocwood_reasons(model, quakes[1:3, ], n = 2)
}
