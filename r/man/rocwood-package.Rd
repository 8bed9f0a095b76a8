\name{rocwood-package}
\alias{rocwood-package}
\alias{rocwood-conditions}
\docType{package}
\title{Forests and Boosted Trees for Two Classes Whose Errors Cost Different Amounts}
\description{
  You state a limit, such as \dQuote{flag at most 1\% of honest payments}, or the costs of the two
  errors. \code{\link{rocwood}} trains a model, sets its threshold, and says what the model will
  catch and how sure that is.
}
\section{Terms}{
  The \emph{positive} class is the one to detect. A row's \emph{score} runs from 0 to 1, and the row
  is \emph{flagged} when its score is above the threshold. \emph{DET} is the share of positives that
  is flagged, and \emph{FAR}, the false alarm rate, is the share of negatives.
}
\section{Conditions}{
  An error has the class \code{"rocwood_error"}, and a warning has \code{"rocwood_warning"}. Each
  also has a \code{code}, which keeps its meaning in every version, and the class
  \code{paste0("rocwood_", code)}. The wording may change, so a program should test the class.

  An interrupt ends any long call, and leaves the session as it was.
}
\examples{
tryCatch(rocwood(Species ~ ., iris), rocwood_too_many_classes = conditionMessage)
}
\keyword{package}
