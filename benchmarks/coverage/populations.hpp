// Synthetic populations, from which any number of fresh rows can be drawn.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/random.hpp"
#include "rocwood/table.hpp"

namespace rocwood::coverage {

/// Six normal features, of which three are shifted in positive rows.
struct Population {
  std::string_view name;
  std::size_t units = 0;  ///< Rows in a training set or, if `grouped`, groups.
  double positive_share = 0;
  double separation = 1;  ///< Scales the shifts.
  bool coarse = false;    ///< Only the signs of the shifted features are seen: 8 kinds of row.
  bool grouped = false;   ///< Groups of 2 to 6 rows share 90% of the variance, and mostly a class.
  /// In a coarse population the default cuts through the far side of a tie, which is the hard case.
  double limit = 0.125;
};

Dataset draw_training_set(const Population& population, Random& random);

/// Independent rows of one class: each is from a group of its own.
Table draw_test_rows(const Population& population, int label, std::size_t rows, Random& random);

}  // namespace rocwood::coverage
