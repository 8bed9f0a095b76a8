\name{rocwood_save}
\alias{rocwood_save}
\alias{rocwood_load}
\title{Model Files for the Command Line and Python}
\description{
  These write and read the file that the \command{rocwood} program and the Python package use. The
  same rows get the same scores in all three.
}
\usage{
rocwood_save(model, path)
rocwood_load(path)
}
\arguments{
  \item{model}{A model from \code{\link{rocwood}}.}
  \item{path}{The file, which is replaced whole or not at all.}
}
\details{
  The file holds no code, and so no formula. A term such as \code{log(rain)} becomes a column of
  that name, which every table then needs, and saving warns of this. The file also lacks the
  out-of-bag score of each row, and a loaded model has the negative class as its first level.
  \code{\link{saveRDS}} keeps all of these.
}
\value{\code{rocwood_load} gives the model, and \code{rocwood_save} gives it invisibly.}
\examples{
model <- rocwood(Species ~ ., iris, subset = Species != "setosa", seed = 1)
path <- tempfile(fileext = ".rocwood")
rocwood_save(model, path)
predict(rocwood_load(path), iris[c(51, 150), ])
}
