\name{plot.rocwood}
\alias{plot.rocwood}
\alias{plot.rocwood_summary}
\title{Charts of a Model's Errors}
\description{Draws the ROC curve, or other charts of a model or a summary.}
\usage{
\method{plot}{rocwood}(x, which = "roc", ...)
\method{plot}{rocwood_summary}(x, which = "roc", ...)
}
\arguments{
  \item{x}{A model, or a summary such as that from \code{\link{rocwood_evaluate}}.}
  \item{which}{One or more of \code{"roc"}, \code{"precision_recall"}, \code{"scores"},
    \code{"gains"}, \code{"reliability"} and \code{"importances"}.}
  \item{...}{Graphical parameters, such as \code{main} or \code{log = "x"}.}
}
\details{
  An importance is the drop in strength when the feature is shuffled, for each class if the model
  was trained with \code{importance = TRUE}. A model without out-of-bag scores shows the share of the
  impurity or loss that splits removed.
}
\value{\code{x}, invisibly.}
\examples{
model <- rocwood(Species ~ ., iris, subset = Species != "setosa", seed = 1)
old <- par(mfrow = c(2, 2))
plot(model, c("roc", "scores", "reliability", "importances"))
par(old)
}
\keyword{hplot}
