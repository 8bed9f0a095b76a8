// The steps of tune(), in their order. docs/reference/algorithms.md explains the search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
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

/// The settings of a blend, which are few and err in different ways, or only those of one method.
/// The first forest is `base` itself.
std::vector<TrainOptions> blend_candidates(const TrainingSet& set, const TrainOptions& base,
                                           std::optional<Method> only);

// The two searches. In a *race*, every forest grows a few trees, the better ones grow more, and the
// best are pooled. For a *blend*, every setting grows in full and gets a share of the score. Each
// fold makes its own choice among the same members.

/// With fewer trees to a setting, some rows would be in the bag of all of them.
inline constexpr std::size_t kFewestTreesEach = 25;

/// A candidate, and what its trees so far have shown.
struct Runner {
  TrainOptions options = {};
  std::uint64_t trees = 0;
  std::vector<double> scores = {};  ///< Out of bag.
  std::vector<std::uint32_t> votes = {};
  std::vector<double> merits = {};  ///< In a race, without each fold. Last, on all of them.
  Grown kept = {};                  ///< Its members, if it keeps them.
};

/// Candidates number their members apart, so that no two draw the same samples.
constexpr std::uint64_t first_member_of(std::size_t runner) { return runner * limits::kTrees; }

/// How to grow one part of the chosen model again.
struct ChosenPart {
  TrainOptions options;
  std::uint64_t first_member = 0;
  std::uint64_t member_weight = 1;
};

struct Choice {
  std::vector<Runner> runners;  ///< Those that were tried, in the order given.
  /// Each runner's share of the score: without each fold and, last, on all of them.
  std::vector<std::vector<double>> shares;
  std::vector<std::optional<ChosenPart>> parts;  ///< For each runner that is in the model.
  bool cut_short = false;
};

struct SearchRules {
  RocEnd goal;
  std::span<const std::uint8_t> folds;
  std::function<bool(double share)> has_used;  ///< Whether this share of the budget is gone.
};

/// The first candidate is always tried.
Choice race_forests(const TrainingSet& set, std::span<const TrainOptions> candidates,
                    const SearchRules& rules, const Control& control);

/// The forests divide their trees among them. A candidate that is still growing when the budget
/// runs out is dropped, but for the first: if that is of boosters, a quick form takes its place.
Choice blend_all(const TrainingSet& set, std::span<const TrainOptions> candidates,
                 const SearchRules& rules, const Control& control);

/// The shares that give the marked rows the least log loss, in which those near the goal count
/// most. They are drawn towards equal shares, the more so the fewer the rows.
std::vector<double> fit_shares(std::span<const Runner> runners, const TrainingRows& rows,
                               std::span<const std::uint8_t> choosing, RocEnd goal, Job& job);

// Steps of both searches.

/// Shows the progress of one of a round's candidates as that of the round.
Control within_round(Control control, std::string_view stage, std::size_t done, std::size_t total);

/// The mean of the runners' out-of-bag scores, by these shares.
std::vector<double> mixed_scores(std::span<const Runner> runners, std::span<const double> shares);

struct Winners {
  Grown grown;
  std::vector<TriedSetting> settings;  ///< By falling share, then by falling merit.
  TrainOptions best;                   ///< Of the first of those.
  std::vector<ChosenPart> chosen;
  std::optional<Mixing> mixing;
};

/// Takes the parts that the runners kept, and grows the others.
Winners grow_winners(Choice& choice, const TrainingSet& set, Job& job);

/// The same parts with the same weights, grown on other rows. Without `scoring` they have no votes.
Grown grow_again(std::span<const ChosenPart> chosen, const TrainingSet& set, bool scoring,
                 Job& job);

}  // namespace rocwood::tuning
