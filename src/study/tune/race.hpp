// The search: every candidate grows a few trees, the better ones grow more, and the best are
// pooled. Each fold runs a race of its own (folds.hpp), on the same trees.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/limits.hpp"
#include "model/training_set.hpp"
#include "stats/roc.hpp"

namespace rocwood::tuning {

/// A candidate, and what its trees so far have shown.
struct Runner {
  ForestOptions forest = {};
  std::uint64_t trees = 0;
  std::vector<double> scores = {};  ///< Out of bag.
  std::vector<std::uint32_t> votes = {};
  std::vector<double> merits = {};  ///< Without each fold and, last, on all of them.
};

/// Candidates number their trees apart, so that no two draw the same samples.
constexpr std::uint64_t first_tree_of(std::size_t runner) { return runner * limits::kTrees; }

struct Race {
  std::vector<Runner> runners;  ///< Those that were tried, in the order given.
  /// Places among `runners`, the best first: without each fold and, last, on all of them.
  std::vector<std::vector<std::size_t>> rankings;
  std::size_t pooled = 0;  ///< How many of a ranking make its choice.
  bool cut_short = false;
};

struct RaceRules {
  TrainOptions options;  ///< Of the model to come.
  RocEnd goal;
  std::span<const std::uint8_t> folds;
  std::function<bool(double share)> has_used;  ///< Whether this share of the budget is gone.
};

/// The first candidate is always tried.
Race run_race(const TrainingSet& set, std::span<const ForestOptions> candidates,
              const RaceRules& rules, const Control& control);

/// The mean out-of-bag scores of the runners that a fold chose.
std::vector<double> chosen_scores(const Race& race, std::size_t fold);

}  // namespace rocwood::tuning
