// What every kind of member is grown from, and what its growing reports.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rocwood/options.hpp"
#include "rocwood/table.hpp"
#include "stats/rows.hpp"

namespace rocwood {

struct TrainingRows : RowFacts {
  std::span<const double> weights = {};  ///< None, or above 0 unless the row is left out.
  ClassLabels classes = {};
};

/// At least one. Throws DataError if the table has fewer than a count asks for.
std::size_t features_to_draw(const MaxFeatures& asked, std::size_t features);

/// Sums over members. They are whole numbers, so the order of the members does not matter.
struct GrowthSums {
  std::uint64_t leaves = 0;
  std::uint64_t draws = 0;       ///< Of a forest's trees.
  std::uint64_t tied_draws = 0;  ///< Those in leaves of both classes that no feature tells apart.
  std::uint64_t deepest_levels = 0;  ///< Each tree's greatest depth.
  std::uint64_t unfinished = 0;    ///< Boosters that were still improving near the limit on trees.
  std::uint64_t random_trees = 0;  ///< Those of a forest that drew their cuts at random.
  /// Per feature, as a share of the root's, times 2^40.
  std::vector<std::uint64_t> impurity_falls = {};

  GrowthSums& operator+=(const GrowthSums& other);
};

}  // namespace rocwood
