// The search among the candidates of one method. Every forest grows a few trees, the better ones
// grow more, and the best are pooled. Boosters grow in full at once. Each fold runs a race of its
// own (folds.hpp), on the same members.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/limits.hpp"
#include "model/grow_forest.hpp"
#include "stats/roc.hpp"

namespace rocwood::tuning {

/// With fewer trees to a setting, some rows would be in the bag of all of them.
inline constexpr std::size_t kFewestTreesEach = 25;

/// A candidate, and what its trees so far have shown.
struct Runner {
  TrainOptions options = {};
  std::uint64_t trees = 0;
  std::vector<double> scores = {};  ///< Out of bag.
  std::vector<std::uint32_t> votes = {};
  std::vector<double> merits = {};  ///< Without each fold and, last, on all of them.
  Grown kept = {};  ///< Its members, if it keeps them. Their scores have moved to `scores`.
};

/// Candidates number their members apart, so that no two draw the same samples.
constexpr std::uint64_t first_member_of(std::size_t runner) { return runner * limits::kTrees; }

struct Race {
  std::vector<Runner> runners;  ///< Those that were tried, in the order given.
  /// Places among `runners`, the best first: without each fold and, last, on all of them.
  std::vector<std::vector<std::size_t>> rankings;
  std::size_t pooled = 0;  ///< How many of a ranking make its choice.
  bool cut_short = false;

  [[nodiscard]] std::span<const std::size_t> choice(std::size_t fold) const {
    return std::span(rankings[fold]).first(pooled);
  }
};

struct RaceRules {
  RocEnd goal;
  std::span<const std::uint8_t> folds;
  std::function<bool(double share)> has_used;  ///< Whether this share of the budget is gone.
};

/// The first candidate is always tried. The race may use `budget`, a share of the whole.
Race race_forests(const TrainingSet& set, std::span<const TrainOptions> candidates,
                  const RaceRules& rules, double budget, const Control& control);

/// With `needs_one`, the first is tried even if the budget is gone.
Race race_boosters(const TrainingSet& set, std::span<const TrainOptions> candidates,
                   const RaceRules& rules, bool needs_one, const Control& control);

/// The mean out-of-bag scores of the runners that a fold chose.
std::vector<double> pooled_scores(const Race& race, std::size_t fold);

}  // namespace rocwood::tuning
