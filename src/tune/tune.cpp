#include "rocwood/tune.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/catalogue/training.hpp"
#include "model/forward.hpp"
#include "model/grown.hpp"
#include "stats/bounds.hpp"
#include "stats/paired.hpp"
#include "tune/search.hpp"

namespace rocwood {
namespace tuning {
namespace {

/// So many leave one of each class out of every bag, and some outside every fold.
constexpr std::uint64_t kFewestUnits = 3;

/// Otherwise it races forests. Boosters have no exact splits.
bool blends(const TuneOptions& options) {
  if (options.method) return options.method != Method::kForest;
  return options.max_bins >= 2 && options.max_bins <= kByteCodes;
}

/// What `train` would do with the same options, by any method.
TrainOptions untuned_options(const TuneOptions& options) {
  return {.forest = {.trees = options.trees,
                     .max_depth = options.max_depth,
                     .max_bins = options.max_bins,
                     .voting = options.voting},
          .boost = {.max_depth = options.max_depth,
                    .max_bins = blends(options) ? options.max_bins : kByteCodes,
                    .max_derived = options.max_derived},
          .decision = options.decision,
          .unlabeled = options.unlabeled,
          .importance = options.importance,
          .seed = options.seed,
          .copies = options.copies};
}

void require_rows_to_choose(const RowFacts& rows, const RowCounts& counts) {
  for (const int label : {0, 1}) {
    if (counts.units[label] >= kFewestUnits) continue;
    throw msg::too_few_to_tune(kFewestUnits, !rows.groups.empty(), !rows.held_out.empty(),
                               class_name(label), counts.units[label]);
  }
}

std::function<bool(double)> start_clock(std::optional<double> budget) {
  using Clock = std::chrono::steady_clock;
  return [budget, start = Clock::now()](double share) {
    return budget && std::chrono::duration<double>(Clock::now() - start).count() >= share * *budget;
  };
}

/// Held-out rows chose nothing, and keep their scores. So does a fold that chose as all rows did.
std::vector<double> corrected_scores(const Choice& choice, std::span<const std::uint8_t> folds,
                                     const std::vector<double>& scores, Job& job) {
  std::vector<double> corrected = scores;
  job.parallel_for(kFoldCount, [&](std::size_t fold, std::size_t /*worker*/) {
    job.check();
    if (choice.shares[fold] == choice.shares.back()) return;
    transfer_ranks(mixed_scores(choice.runners, choice.shares[fold]), scores, folds, fold,
                   corrected);
  });
  return corrected;
}

Tuning compare_with_default(const VoteMoments& untuned, std::span<const double> scores,
                            const RowFacts& rows, RocEnd goal, const TuneOptions& options,
                            Job& job) {
  const Diagnostics diagnostics =
      diagnostics_of(untuned, rows.labels, ScoredRows(untuned.scores, rows).sorted());
  Tuning tuning = {.end = goal.side == RocEnd::kLowMiss ? CurveEnd::kLowMiss : CurveEnd::kLowFar,
                   .width = goal.width,
                   .default_positive = diagnostics.positive,
                   .default_negative = diagnostics.negative};
  PairedOptions how = {.confidence = options.decision.confidence, .seed = options.seed};
  how.ranges.push_back({goal.side, 0, goal.width});
  for (const PairedEstimate& area :
       paired_bootstrap(untuned.scores, scores, rows, how, job).areas) {
    tuning.default_area = area.a;
    tuning.area = area.b;
    tuning.gain = area.difference;
  }
  return tuning;
}

/// What the search found on one set of rows.
struct Found {
  Winners winners;  ///< Its scores are corrected for the choice.
  VoteMoments untuned;
  RocEnd goal;
  bool cut_short = false;
};

Found search(const TrainingSet& set, const TuneOptions& options, const Control& control, Job& job) {
  const TrainingRows rows = set.rows.view();
  const std::vector<std::uint8_t> folds =
      deal_folds(rows, kFoldCount, Random(options.seed, Purpose::kFolds));
  const std::vector<std::uint8_t> choosing = choosing_rows(folds, kFoldCount);
  const RowCounts counts = count_rows(rows, choosing);
  require_rows_to_choose(rows, counts);

  const TrainOptions training = untuned_options(options);
  TrainOptions plain = training;
  plain.importance = false;
  VoteMoments untuned = grow_forest(set, plain, 0, job).votes;
  const RocEnd goal = goal_of(options.decision, ScoredRows(untuned.scores, rows, choosing));
  const SearchRules rules = {goal, folds, start_clock(options.budget)};
  Choice choice =
      blends(options)
          ? blend_all(set, blend_candidates(set, training, options.method), rules, control)
          : race_forests(set, forest_candidates(set, training, counts), rules, control);

  Winners winners = grow_winners(choice, set, job);
  std::vector<double>& scores = winners.grown.votes.scores;
  scores = corrected_scores(choice, folds, scores, job);
  return {std::move(winners), std::move(untuned), goal, choice.cut_short};
}

/// The search sees none of the periods, so their forward scores need no correction.
Found search_before_periods(const Timeline& timeline, const TrainingSet& set,
                            const TuneOptions& options, const Control& control, Job& job) {
  Found found = search(timeline.before(0, job), options, control, job);
  const auto forward = [&](std::span<const ChosenPart> chosen, VoteMoments whole) {
    const auto grow = [&](const TrainingSet& earlier, Job& own) {
      return grow_again(chosen, earlier, false, own);
    };
    return timeline.forward_votes(grow, std::move(whole), job);
  };
  Grown& grown = found.winners.grown = grow_again(found.winners.chosen, set, true, job);
  grown.votes = forward(found.winners.chosen, std::move(grown.votes));

  ChosenPart plain = {untuned_options(options)};
  plain.options.importance = false;
  found.untuned = forward({&plain, 1}, grow_again({&plain, 1}, set, true, job).votes);
  return found;
}

}  // namespace
}  // namespace tuning

Training tune(Dataset data, const TuneOptions& options, const Control& control) {
  using namespace tuning;
  validate(options);
  Job job(control);
  TrainOptions training = untuned_options(options);
  // A set that was prepared for boosters serves members of every kind.
  if (blends(options)) training.method = options.method.value_or(Method::kBoost);
  const Dataset timed = data.times.empty() ? Dataset() : data;
  TrainingSet set = prepare_training_set(std::move(data), training, job);
  Found found = timed.times.empty() ? search(set, options, control, job)
                                    : search_before_periods(Timeline(timed, set, training), set,
                                                            options, control, job);
  Winners& winners = found.winners;
  Tuning story = compare_with_default(found.untuned, winners.grown.votes.scores, set.rows.view(),
                                      found.goal, options, job);
  story.settings = std::move(winners.settings);
  story.mixing = std::move(winners.mixing);
  story.cut_short = found.cut_short;
  if (story.cut_short) set.notices.push_back(msg::budget_ran_out());
  if (!options.method && !blends(options)) {
    set.notices.push_back(msg::tuned_only_forests(kByteCodes));
  }
  return make_model(set, winners.best, std::move(winners.grown), std::move(story), job);
}

}  // namespace rocwood
