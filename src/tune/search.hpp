// The steps of tune(), in their order. docs/reference/algorithms.md explains the search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/limits.hpp"
#include "model/grow_forest.hpp"
#include "model/grown.hpp"
#include "rocwood/options.hpp"
#include "stats/roc.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood::tuning {

// Where on the ROC curve the user operates, and how well some scores do there.

/// Up to the limit; for costs, around the cheapest point of `baseline`; otherwise the whole curve.
RocEnd goal_of(const DecisionOptions& decision, const ScoredRows& baseline);

/// The mean of the areas over the goal and over twice and four times its width. Few rows lie in
/// the goal itself, and its area alone chooses worse. 0 unless both classes have scores.
double merit_of(const ScoredRows& rows, RocEnd goal);

// Keeps a choice from flattering the rows that made it. Settings are chosen once on all rows, for
// the model, and once without each fold. A row is then judged by the choice that it had no say in.

inline constexpr std::uint8_t kFoldCount = 10;

/// Marks the rows that choose for this fold: those of all others. For kFoldCount, that is all.
std::vector<std::uint8_t> choosing_rows(std::span<const std::uint8_t> folds, std::size_t fold);

/// Gives each row of the fold the score that has the same rank among `model` as the row has among
/// `chosen`. Settings differ in scale, and this puts a fold's own choice on that of the model.
void transfer_ranks(std::span<const double> chosen, std::span<const double> model,
                    std::span<const std::uint8_t> folds, std::size_t fold,
                    std::span<double> corrected);

// The settings that the search tries.

/// No two are the same. The first is `base` itself, and the likeliest winners follow, since a
/// budget cuts the list short. Only the table's shape and the classes' sizes go into them.
std::vector<TrainOptions> forest_candidates(const TrainingSet& set, const TrainOptions& base,
                                            const RowCounts& drawable);

/// The same for boosters, without `base` itself.
std::vector<TrainOptions> booster_candidates(const TrainingSet& set, const TrainOptions& base,
                                             const RowCounts& drawable);

// The search among the candidates of one method. Every forest grows a few trees, the better ones
// grow more, and the best are pooled. Boosters grow in full at once. Each fold runs a race of its
// own, on the same members.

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

/// A candidate that is still growing when the budget runs out is dropped. With `needs_one`, a quick
/// form of the first then takes its place.
Race race_boosters(const TrainingSet& set, std::span<const TrainOptions> candidates,
                   const RaceRules& rules, bool needs_one, const Control& control);

/// The mean out-of-bag scores of the runners that a fold chose.
std::vector<double> pooled_scores(const Race& race, std::size_t fold);

// The last choice of the search: what share of the score the best boosters get beside the best
// forests. Like the others, it is made without each fold and then on all of them.

struct Blend {
  Race forests = {};  ///< Either may have no runners.
  Race boosters = {};
  std::vector<double> shares = {};  ///< The boosters'.
};

/// `units` are the rows or groups of the smaller class. The fewer, the less their merit is trusted.
void choose_shares(Blend& blend, const TrainingSet& set, const RaceRules& rules, std::size_t units,
                   Job& job);

/// The out-of-bag scores of what a fold chose.
std::vector<double> chosen_scores(const Blend& blend, std::size_t fold);

/// Whether the fold chose the model that all rows did.
bool chose_the_model(const Blend& blend, std::size_t fold);

/// How to grow one part of the chosen model again.
struct ChosenPart {
  TrainOptions options;
  std::uint64_t first_member = 0;
  std::uint64_t member_weight = 1;
};

struct Winners {
  Grown grown;
  std::vector<TriedSetting> settings;  ///< By falling share, then by falling merit.
  TrainOptions best;                   ///< Of the first of those.
  std::vector<ChosenPart> chosen;
};

/// Takes the parts that the runners kept.
Winners grow_winners(Blend& blend, const TrainingSet& set, const TrainOptions& options, Job& job);

/// The same parts with the same weights, grown on other rows. Without `scoring` they have no votes.
Grown grow_again(std::span<const ChosenPart> chosen, const TrainingSet& set, bool scoring,
                 Job& job);

}  // namespace rocwood::tuning
