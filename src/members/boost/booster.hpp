// Grows one booster: tree after tree, each a step down the loss that those before it left.
//
// A *trial* finds how many trees suit the rows: it grows on most of them until its loss on the
// others stops falling. The booster then grows on all, and gets somewhat more trees.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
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

  /// The draws that the trial fits, and those that stop it.
  [[nodiscard]] std::array<std::vector<Draw>, 2> for_trial() const;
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

/// Each feature's share of the gains, as GrowthSums holds it.
std::vector<std::uint64_t> shares_of_gain(std::span<const double> gains);

/// After how many trees the trial had its least loss, if there is one.
std::optional<std::int64_t> best_of_trial(const CodedTable& table, const BoosterRows& rows,
                                          const BoosterRules& rules, Random random, Job& job);

GrownBooster grow_booster(const CodedTable& table, const BoosterRows& rows,
                          const BoosterRules& rules, Random random, Job& job);

/// What a short booster of fixed settings finds in some rows.
struct PilotFit {
  using Row = Derivatives;
  std::vector<Row> rows;      ///< Those that it leaves, in the order of the draws.
  std::vector<double> gains;  ///< By feature.
};

PilotFit fit_pilot(const CodedTable& table, std::span<const std::uint32_t> features,
                   std::span<const Draw> draws, std::span<const double> weights, Random random,
                   Job& job);

// Grows many boosters in parallel.
//
// The rows are dealt into five folds, by group if there are groups. Five boosters leave out one
// fold each, and the next five get a new deal. A booster reads only its own rows, even to choose
// its number of trees. Its bag depends on nothing but the rows, the seed and its place, so
// boosters of several settings can share derived features.

inline constexpr std::size_t kBoosterFolds = 5;

struct BagPlan {
  std::uint64_t seed = 0;
  bool leaves_out_folds = true;
  bool has_trial = true;
};

struct BoostPlan {
  BoostOptions options = {};
  StepOptions steps = {};
  std::uint64_t first_member = 0;  ///< Numbers the random draws of its trees.
  std::uint64_t seed = 0;
  bool leaves_out_folds = true;
  /// For each booster, the features that it splits on. With none, each has the whole table.
  std::span<const std::vector<std::uint32_t>> features = {};

  [[nodiscard]] BagPlan bags() const { return {seed, leaves_out_folds, options.patience > 0}; }
};

/// The rows of the member at this place. `in_bag` gets those that it may not vote on.
BoosterRows rows_of_member(const TrainingRows& rows, const BagPlan& plan, std::uint64_t place,
                           RowBits in_bag);

struct GrownBoosters {
  Boosters boosters;
  GrowthSums sums;
  std::vector<std::uint64_t> in_bag;  ///< Each booster's RowBits, one after another.
};

/// Calls grow(place, rows, job) for so many members, and advances the job by a step for each.
using GrowMember = std::function<GrownBooster(std::size_t, const BoosterRows&, Job&)>;
GrownBoosters grow_by_folds(const TrainingRows& rows, const BagPlan& plan, std::size_t members,
                            const GrowMember& grow, Job& job);

GrownBoosters grow_boosters(const CodedTable& table, const TrainingRows& rows,
                            const BoostPlan& plan, Job& job);

}  // namespace rocwood
