#include "rocwood/tune.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "model/grown_forest.hpp"
#include "rocwood/error.hpp"
#include "stats/bounds.hpp"
#include "stats/paired.hpp"
#include "study/tune/candidates.hpp"
#include "study/tune/folds.hpp"
#include "study/tune/goal.hpp"
#include "study/tune/race.hpp"

namespace rocwood {
namespace tuning {
namespace {

/// So many leave one of each class out of every bag, and some outside every fold.
constexpr std::uint64_t kFewestUnits = 3;

/// What `train` would do with the same options.
TrainOptions untuned_options(const TuneOptions& options) {
  return {.forest = {.trees = options.trees,
                     .max_depth = options.max_depth,
                     .max_bins = options.max_bins,
                     .voting = options.voting},
          .decision = options.decision,
          .unlabeled = options.unlabeled,
          .importance = options.importance,
          .seed = options.seed};
}

void require_rows_to_choose(const RowFacts& rows, const RowCounts& counts) {
  for (const int label : {0, 1}) {
    if (counts.units[label] >= kFewestUnits) continue;
    throw DataError(fmt::format(
        "tuning needs {} {}s of each class{}, but the {} class has {}; add data, or train without "
        "tuning",
        kFewestUnits, unit_name(rows), rows.held_out.empty() ? "" : " outside the holdout",
        class_name(label), counts.units[label]));
  }
}

std::function<bool(double)> start_clock(std::optional<double> budget) {
  using Clock = std::chrono::steady_clock;
  return [budget, start = Clock::now()](double share) {
    return budget && std::chrono::duration<double>(Clock::now() - start).count() >= share * *budget;
  };
}

/// The model's trees for the runner of this rank.
std::uint64_t trees_at_rank(const Race& race, std::size_t rank, std::uint64_t trees) {
  return rank < race.pooled ? (trees + race.pooled - 1 - rank) / race.pooled : 0;
}

GrownForest grow_winners(const TrainingSet& set, const Race& race, const TrainOptions& options,
                         Job& job) {
  std::vector<GrownForest> parts;
  for (std::size_t rank = 0; rank < race.pooled; ++rank) {
    const std::size_t place = race.rankings.back()[rank];
    TrainOptions own = options;
    own.forest = race.runners[place].forest;
    own.forest.trees = static_cast<std::int64_t>(trees_at_rank(race, rank, options.forest.trees));
    parts.push_back(grow_forest(set, own, first_tree_of(place), job));
  }
  return pool_forests(std::move(parts), 1);
}

/// Held-out rows chose nothing, and keep their scores. So does a fold that chose as all rows did.
std::vector<double> corrected_scores(const Race& race, std::span<const std::uint8_t> folds,
                                     const std::vector<double>& scores, Job& job) {
  std::vector<double> corrected = scores;
  const auto choice = [&](std::size_t fold) {
    return std::span(race.rankings[fold]).first(race.pooled);
  };
  job.parallel_for(kFoldCount, [&](std::size_t fold, std::size_t /*worker*/) {
    job.check();
    if (std::ranges::is_permutation(choice(fold), choice(kFoldCount))) return;
    transfer_ranks(chosen_scores(race, fold), scores, folds, fold, corrected);
  });
  return corrected;
}

std::vector<TriedSetting> describe_settings(const TrainingSet& set, const Race& race,
                                            TrainOptions options) {
  const std::uint64_t trees = options.forest.trees;
  std::vector<TriedSetting> settings;
  for (const std::size_t place : race.rankings.back()) {
    const Runner& runner = race.runners[place];
    options.forest = runner.forest;
    const ForestRecipe recipe(set, options);
    const bool per_class = recipe.sampling == Sampling::kPerClass;
    settings.push_back({.max_features = recipe.plan.tree.split.max_features,
                        .min_leaf = static_cast<std::uint64_t>(runner.forest.min_leaf),
                        .criterion = runner.forest.criterion,
                        .splitter = runner.forest.splitter,
                        .sampling = recipe.sampling,
                        .sample_positives = per_class ? recipe.sampler.sample_sizes()[1] : 0,
                        .sample_negatives = per_class ? recipe.sampler.sample_sizes()[0] : 0,
                        .merit = runner.merits.back(),
                        .search_trees = runner.trees,
                        .trees = trees_at_rank(race, settings.size(), trees)});
  }
  return settings;
}

Tuning compare_with_default(const VoteMoments& untuned, std::span<const double> scores,
                            const RowFacts& rows, const RaceRules& rules, Job& job) {
  const Diagnostics diagnostics =
      diagnostics_of(untuned, rows.labels, sort_scores(untuned.scores, rows.labels));
  Tuning tuning = {.low_miss = rules.goal.side == RocEnd::kLowMiss,
                   .width = rules.goal.width,
                   .default_positive = diagnostics.positive,
                   .default_negative = diagnostics.negative};
  PairedOptions how = {.confidence = rules.options.decision.confidence, .seed = rules.options.seed};
  how.stretches.push_back({rules.goal.side, 0, rules.goal.width});
  for (const PairedEstimate& area :
       paired_bootstrap(untuned.scores, scores, rows, how, job).areas) {
    tuning.default_area = area.a;
    tuning.area = area.b;
    tuning.gain = area.difference;
  }
  return tuning;
}

}  // namespace
}  // namespace tuning

void validate(const TuneOptions& options) {
  validate(tuning::untuned_options(options));
  if (options.budget && !(*options.budget > 0 && std::isfinite(*options.budget))) {
    throw OptionError(fmt::format("--budget is {}; give a number of seconds above 0",
                                  number_text(*options.budget)));
  }
}

Training tune(Dataset data, const TuneOptions& options, const Control& control) {
  using namespace tuning;
  validate(options);
  Job job(control);
  TrainOptions training = untuned_options(options);
  TrainingSet set = prepare_training_set(std::move(data), training, job);
  const TrainingRows rows = set.rows.view();
  const std::vector<std::uint8_t> folds =
      deal_folds(rows, kFoldCount, Random(options.seed, Purpose::kFolds));
  const std::vector<std::uint8_t> choosing = choosing_rows(folds, kFoldCount);
  const RowCounts counts = count_rows(rows, choosing);
  require_rows_to_choose(rows, counts);

  TrainOptions plain = training;
  plain.importance = false;
  const VoteMoments untuned = grow_forest(set, plain, 0, job).votes;
  const RocEnd goal = goal_of(options.decision, sort_scores(untuned.scores, rows.labels, choosing));
  const RaceRules rules = {training, goal, folds, start_clock(options.budget)};
  const Race race = run_race(set, candidates_for(set, training.forest, counts), rules, control);

  GrownForest forest = grow_winners(set, race, training, job);
  forest.votes.scores = corrected_scores(race, folds, forest.votes.scores, job);
  Tuning story = compare_with_default(untuned, forest.votes.scores, rows, rules, job);
  story.settings = describe_settings(set, race, training);
  story.cut_short = race.cut_short;
  if (race.cut_short) {
    set.warnings.emplace_back(
        "--budget ended the search early, so another run may choose other settings.");
  }
  training.forest = race.runners[race.rankings.back()[0]].forest;
  return make_model(set, training, std::move(forest), std::move(story), job);
}

}  // namespace rocwood
