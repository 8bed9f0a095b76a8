// Grows one booster: tree after tree, each a step down the loss that those before it left.
//
// A *trial* finds how many trees suit the rows: it grows on most of them until its loss on the
// others stops falling. The booster then grows on all, and gets somewhat more trees.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "base/random.hpp"
#include "members/boost/step_grower.hpp"
#include "members/growth.hpp"
#include "members/part.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

/// The options for a table with this many features. Throws DataError if they are too few.
StepOptions resolve_step_options(const BoostOptions& options, std::size_t features);

/// One of so many folds of a booster's rows stops its trial.
inline constexpr std::int64_t kStoppingFolds = 5;

struct BoosterRows {
  std::vector<Draw> draws;  ///< All that the booster reads, ascending.
  /// By row, 1 for those that stop its trial. Without any it has none, and grows all its trees.
  std::vector<std::uint8_t> stopping = {};
};

struct BoosterRules {
  BoostOptions options;
  StepOptions steps;
  std::span<const double> weights = {};  ///< By row, or none.
};

struct GrownBooster {
  Booster booster;
  GrowthSums sums;  ///< Its impurity falls are shares of all that its splits gained.
};

/// After how many trees the trial had its least loss, if there is one.
std::optional<std::int64_t> best_of_trial(const CodedTable& table, const BoosterRows& rows,
                                          const BoosterRules& rules, Random random, Job& job);

GrownBooster grow_booster(const CodedTable& table, const BoosterRows& rows,
                          const BoosterRules& rules, Random random, Job& job);

// Grows many boosters in parallel.
//
// The rows are dealt into five folds, by group if there are groups. Five boosters leave out one
// fold each, and the next five get a new deal. A booster reads only its own rows, even to choose
// its number of trees. It depends on nothing but the data, the seed and its number.

inline constexpr std::size_t kBoosterFolds = 5;

struct BoostPlan {
  BoostOptions options = {};
  StepOptions steps = {};
  std::uint64_t first_member = 0;
  std::uint64_t seed = 0;
  bool leaves_out_folds = true;
};

/// The rows of the booster with this number. `in_bag` gets those that it may not vote on.
BoosterRows rows_of_booster(const TrainingRows& rows, const BoostPlan& plan, std::uint64_t number,
                            RowBits in_bag);

struct GrownBoosters {
  Boosters boosters;
  GrowthSums sums;
  std::vector<std::uint64_t> in_bag;  ///< Each booster's RowBits, one after another.
};

GrownBoosters grow_boosters(const CodedTable& table, const TrainingRows& rows,
                            const BoostPlan& plan, Job& job);

}  // namespace rocwood
