\name{summary.rocwood}
\alias{summary.rocwood}
\alias{print.rocwood_result}
\alias{rocwood_report}
\title{A Model's Figures, as Text, as a List and as a Report}
\description{
  \code{summary} gives what a model catches and wrongly flags, on the training rows that its voting
  members never saw. \code{rocwood_report} writes one HTML file with charts and a threshold slider.
}
\usage{
\method{summary}{rocwood}(object, ...)
\method{print}{rocwood_result}(x, details = FALSE, ...)
rocwood_report(x, path)
}
\arguments{
  \item{object}{A model from \code{\link{rocwood}}.}
  \item{x}{A summary, or the result of \code{\link{rocwood_monitor}}. A report also takes a model.}
  \item{details}{Whether to print every figure but the curves, in place of one screen.}
  \item{path}{The file to write.}
  \item{...}{Not used.}
}
\value{
  A summary is a list of class \code{"rocwood_summary"}. It has the keys of the command line's JSON,
  which the manual's \file{docs/reference/json.md} describes. A list of records is a data frame, and
  a figure that is undefined is \code{NULL}, or \code{NA} in a data frame. These are the main ones:
  \item{auc, auc_interval}{The area under the ROC curve.}
  \item{decision}{The \code{threshold}, and at it \code{det}, \code{far}, \code{precision} and any
    \code{promise}.}
  \item{presence}{With \code{unlabeled = TRUE}, the continuous Boyce index \code{boyce}, and the
    10th-percentile presence threshold \code{p10_threshold}.}
  \item{tss}{From \code{\link{rocwood_evaluate}}, the true skill statistic.}
  \item{curves}{The points of every chart, such as \code{roc}.}
  \item{importances}{How much the model relies on each feature.}
  \item{notices}{The warnings, notes and advice, with their codes.}

  \code{rocwood_report} returns \code{path}, invisibly.
}
\examples{
model <- rocwood(Species ~ ., iris, subset = Species != "setosa", max_far = 0.1, seed = 1)
figures <- summary(model)
figures
figures$decision$det_interval
figures$importances
rocwood_report(model, tempfile(fileext = ".html"))
}
