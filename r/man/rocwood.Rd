\name{rocwood}
\alias{rocwood}
\alias{rocwood.formula}
\alias{rocwood.default}
\alias{rocwood_tune}
\alias{rocwood_tune.formula}
\alias{rocwood_tune.default}
\alias{print.rocwood}
\alias{nobs.rocwood}
\title{Train a Model and Set Its Threshold}
\description{
  \code{rocwood} grows a random forest, boosted trees or an additive model. \code{rocwood_tune}
  searches for the blend of those that does best at your limit, and corrects its figures for having
  made that choice.
}
\usage{
rocwood(x, ...)
\method{rocwood}{formula}(formula, data = NULL, ...)
\method{rocwood}{default}(x, y, ...)

rocwood_tune(x, ...)
\method{rocwood_tune}{formula}(formula, data = NULL, ...)
\method{rocwood_tune}{default}(x, y, ...)
}
\arguments{
  \item{formula}{The classes on the left and the features on the right. Every variable of every
    term is a feature, so \code{a * b} is the same as \code{a + b}.}
  \item{data}{A data frame.}
  \item{x}{The features, as a data frame, a matrix, or a sparse matrix from \pkg{Matrix}, which stays
    sparse. With thousands of columns this is much quicker than a formula.}
  \item{y}{The two classes, as a factor, text, numbers or logical values.}
  \item{...}{Named arguments: a rule such as \code{max_far = 0.01}, any other of the
    \link[=rocwood-options]{options}, and those of the next two sections.}
}
\section{Further arguments}{
  \describe{
    \item{\code{positive}}{The class to detect. As in \code{\link{glm}}, the default is the last
      level, or the value that sorts last. Capital letters sort first, in every locale.}
    \item{\code{categorical}}{The names of numeric columns that hold codes.}
    \item{\code{increasing}, \code{decreasing}}{The names of features that the score may only rise
      with, or only fall with.}
    \item{\code{subset}}{The rows to use, as in \code{\link{lm}}.}
    \item{\code{na.action}}{A function such as \code{\link{na.omit}}. By default every row is kept,
      since the model learns what a missing feature means, and a missing class is an error.}
    \item{\code{verbose}}{Whether to give messages of progress.}
  }
}
\section{Roles}{
  These give each row a value. Each may be a column, as in \code{groups = patient},
  \code{"patient"} or \code{~patient}, or an expression in columns, or a vector. A column that a
  role uses is left out of \code{x} and of a formula's dot, unless this list says otherwise.
  \describe{
    \item{\code{groups}}{Ties together the rows of one patient, customer or place.}
    \item{\code{coordinates}}{Where each row lies, as in \code{c(x, y)}, \code{~ x + y} or a matrix
      of two columns. The figures then come from square blocks that the voting members never saw.}
    \item{\code{time}}{When each row arose, as dates or numbers, for a backtest on later rows.}
    \item{\code{weights}}{Row weights, which shape the trees only.}
    \item{\code{sampling_weights}}{How many rows of the population each row stands for.}
    \item{\code{segments}}{Gives the error rates for each value. It is still a feature.}
    \item{\code{amounts}}{The money at stake, to give the share caught. It is still a feature.}
  }
}
\section{Columns}{
  Factors and text are categories, whose levels are matched by their text. An ordered factor is a
  category too, so use \code{as.integer} to keep its order. Logical values are 0 and 1. Dates and
  times are seconds since 1970, and a \code{difftime} is seconds. \code{NA}, \code{NaN} and empty
  text are missing.
}
\value{
  An object of class \code{"rocwood"}, which \code{\link{saveRDS}} can save. Its \code{classes} are
  the \code{negative} and the \code{positive} one, and it has its \code{threshold}, the names of its
  \code{features}, and its \code{call}. Its other elements are private.
}
\seealso{
  \code{\link{predict.rocwood}}, \code{\link{summary.rocwood}}, \code{\link{plot.rocwood}},
  \code{\link{rocwood_evaluate}}, \code{\link{rocwood_threshold}}, \code{\link{rocwood_explain}},
  \code{\link{rocwood_save}}
}
\examples{
set.seed(1)
model <- rocwood(case ~ age + parity + induced + spontaneous, infert,
                 groups = stratum, max_far = 0.2)
model

flowers <- iris[iris$Species != "setosa", ]
rocwood(flowers[1:4], flowers$Species, method = "boost", positive = "versicolor", cost_miss = 3)

rocwood_tune(Species ~ ., flowers, max_miss = 0.1, method = "forest")
}
\keyword{classif}
\keyword{tree}
