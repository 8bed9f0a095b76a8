// Synthetic populations, from which any number of fresh rows can be drawn.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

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

  std::size_t copies = 1;  ///< How often a training set has each positive row.

  // With any of these, the rows have times, in 16 periods. Each moves the shifted features.
  double scatter = 0;  ///< The standard deviation of a move that lasts for one period.
  double wander = 0;   ///< That of a move that stays.
  double trend = 0;    ///< A move in every period.

  /// The sampling weights of the rows whose first feature lies on the other class's side, and so
  /// near the threshold, and of the other rows. A row is sampled with the inverse chance.
  double near_weight = 1;
  double far_weight = 1;

  double segment_gap = 0;  ///< There are three equal segments, moved so far apart.

  bool as_levels = false;  ///< Every other feature is seen as a category of about 120 levels.

  /// Above 0, groups are not declared. Each is a square patch of this side in a land of side 100,
  /// and its rows have coordinates. So the blocks have a side of about 10, and cut some patches.
  double patch = 0;
};

struct Drawn {
  Dataset data;
  /// Those of new rows. The limit must hold under each, and the figures describe their mixture.
  std::vector<double> moves = {0};
};

/// Their share in the population.
double positive_rows(const Population& population);

Drawn draw_training_set(const Population& population, Random& random);

/// Independent rows of one class: each is from a group of its own. They take the moves in turn.
Table draw_test_rows(const Population& population, int label, std::size_t rows,
                     std::span<const double> moves, Random& random);

}  // namespace rocwood::coverage
