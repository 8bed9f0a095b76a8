// What a map needs besides scores: where its cells are unlike the rows of training.
#pragma once

#include <cstdint>
#include <vector>

#include "rocwood/model.hpp"

namespace ROCWOOD_API rocwood {

/// The multivariate environmental similarity surface (Elith, Kearney and Phillips 2010).
struct Mess {
  /// Per row, the least similarity of any numeric feature. It is 100 at training's median and 0 at
  /// the ends of training's range. Beyond them it is minus the distance, in percent of that range.
  /// NaN for a row without a number.
  std::vector<double> similarities;
  /// Per row, the place in the schema of the feature that is least similar, or -1 beside NaN.
  std::vector<std::int32_t> features;
};

/// Values below 0 are exact, and the others are interpolated in the model's histograms of its
/// training rows. Throws DataError as Model::score() does, and for a model that has no histograms
/// of numbers, such as one of format 1.
Mess mess(const Model& model, const Table& table, const Control& control = {});

}  // namespace rocwood
