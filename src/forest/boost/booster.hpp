// Grows one booster: tree after tree, each a step down the loss that those before it left.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "base/random.hpp"
#include "forest/boost/step_grower.hpp"
#include "forest/members.hpp"
#include "forest/tree_grower.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

/// Throws OptionError for options that no data could satisfy.
void validate(const BoostOptions& options);

/// The options for a table with this many features. Throws DataError if they are too few.
StepOptions resolve_step_options(const BoostOptions& options, std::size_t features);

/// All the rows that a booster reads.
struct BoosterRows {
  std::vector<Draw> fitted;    ///< Not empty.
  std::vector<Draw> stopping;  ///< Their loss says how many trees to keep. With none, all are kept.
  std::span<const double> weights = {};  ///< By row, or none.
};

struct GrownBooster {
  Booster booster;
  GrowthSums sums;          ///< Its impurity falls are shares of all that its splits gained.
  bool unfinished = false;  ///< Whether the limit on trees came before the end of its patience.
};

GrownBooster grow_booster(const CodedTable& table, const BoosterRows& rows,
                          const BoostOptions& options, const StepOptions& steps, Random random,
                          Job& job);

}  // namespace rocwood
