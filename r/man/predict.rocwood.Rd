\name{predict.rocwood}
\alias{predict.rocwood}
\title{Classes, Scores, Probabilities and Maps}
\description{Scores new rows, or gives the out-of-bag predictions for the training rows.}
\usage{
\method{predict}{rocwood}(object, newdata, type = "class", ..., nodata = NULL)
}
\arguments{
  \item{object}{A model from \code{\link{rocwood}}.}
  \item{newdata}{A data frame, a dense or sparse matrix, or a \code{SpatRaster}. Columns are found by
    name if both it and the training table have names, and otherwise by position. Without it, each training row is scored by the
    members that never saw it.}
  \item{type}{One of those under \sQuote{Value}.}
  \item{...}{\code{threads} and \code{verbose}, as in training. For a raster, also the
    arguments of \code{terra::predict}, such as \code{filename}.}
  \item{nodata}{A row is \code{NA} if \code{"all"} of the features that the model uses are missing,
    or if \code{"any"} is. With \code{"none"}, every row is scored, as on the command line. The
    default is \code{"any"} for the cells of a raster, and otherwise \code{"all"}.}
}
\details{
  \code{terra::predict} takes the model as it is. The raster's layers must be named as the features
  are, and a cell with nodata in any of them stays \code{NA}. terra scores a trial row and then
  block after block, so a warning speaks of one such part, and not of the whole map.
}
\value{
  \describe{
    \item{\code{"class"}}{A factor, which is the positive class where the score is above the
      model's threshold.}
    \item{\code{"score"}}{The vote for the positive class, from 0 to 1.}
    \item{\code{"prob"}}{A matrix of calibrated probabilities, with a column for each class.}
    \item{\code{"response"}}{The calibrated probability of the positive class, as a vector.}
    \item{\code{"action"}}{A factor of \code{clear}, \code{review} and \code{flag}. Only a model with
      both \code{max_far} and \code{max_miss} asks for review.}
    \item{\code{"mess"}}{The multivariate environmental similarity. It is 100 at the median of
      training in every numeric feature, and below 0 if one of them lies outside training's range.}
  }
}
\examples{
model <- rocwood(I(Species == "virginica") ~ Petal.Length + Petal.Width, iris, seed = 1)
table(predicted = predict(model), iris$Species)
predict(model, data.frame(Petal.Length = c(1.5, 5, 6), Petal.Width = 1.7), type = "prob")

if (requireNamespace("terra", quietly = TRUE)) {
  grid <- terra::rast(nrows = 50, ncols = 50, extent = c(1, 7, 0.1, 2.5))
  layers <- c(terra::init(grid, "x"), terra::init(grid, "y"))
  names(layers) <- model$features
  terra::plot(terra::predict(layers, model, type = "score"))
}
}
