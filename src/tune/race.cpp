#include "tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/sort.hpp"
#include "rocwood/error.hpp"

namespace rocwood::tuning {
namespace {

constexpr std::size_t kFinalists = 10;
constexpr std::size_t kMostPooled = 4;
constexpr std::size_t kMostPooledBoosters = 3;
/// The first round grows one in so many of a finalist's trees, in at most this share of its budget.
constexpr std::size_t kFirstRoundDivisor = 3;
constexpr double kFirstRoundBudget = 0.6;

/// Shows the progress of one of a round's forests as that of the round.
Control within_round(Control control, std::string_view stage, std::size_t done, std::size_t total) {
  constexpr std::uint64_t kSteps = 100;
  if (!control.on_progress) return control;
  control.on_progress = [=, show = control.on_progress](const Progress& own) {
    const std::uint64_t steps = own.total > 0 ? kSteps * own.done / own.total : 0;
    show({stage, done * kSteps + steps, total * kSteps});
  };
  return control;
}

void add_votes(Runner& runner, const VoteMoments& more) {
  runner.scores.resize(more.scores.size());
  runner.votes.resize(more.scores.size());
  for (std::size_t row = 0; row < more.scores.size(); ++row) {
    const std::uint32_t before = runner.votes[row];
    const std::uint32_t added = more.counts[row];
    runner.votes[row] += added;
    if (before == 0) {
      runner.scores[row] = more.scores[row];
    } else if (added > 0) {
      runner.scores[row] += (more.scores[row] - runner.scores[row]) * added / (before + added);
    }
  }
}

void measure_merits(Runner& runner, const TrainingSet& set, const RaceRules& rules, Job& job) {
  runner.merits.resize(kFoldCount + 1);
  job.parallel_for(runner.merits.size(), [&](std::size_t fold, std::size_t /*worker*/) {
    job.check();
    runner.merits[fold] = merit_of(
        ScoredRows(runner.scores, set.rows.view(), choosing_rows(rules.folds, fold)), rules.goal);
  });
}

/// The trees themselves are not kept: the winners' are grown again, which costs less than holding
/// every candidate's.
void grow_runner(Runner& runner, std::size_t place, std::uint64_t trees, const TrainingSet& set,
                 const RaceRules& rules, const Control& control) {
  Job job(control);
  ForestRecipe recipe(set, runner.options);
  recipe.plan.first_tree = first_member_of(place) + runner.trees;
  recipe.plan.trees = trees - runner.trees;
  add_votes(runner, recipe.grow(job).second.moments());
  runner.trees = trees;
  measure_merits(runner, set, rules, job);
}

/// Puts the first so many of each ranking in order.
void rank_leaders(Race& race, std::size_t leaders) {
  for (std::size_t fold = 0; fold < race.rankings.size(); ++fold) {
    std::ranges::stable_sort(std::span(race.rankings[fold]).first(leaders), std::greater(),
                             [&](std::size_t place) { return race.runners[place].merits[fold]; });
  }
}

void rank_all(Race& race, std::size_t pooled) {
  std::vector<std::size_t> places(race.runners.size());
  std::iota(places.begin(), places.end(), 0);
  race.rankings.assign(kFoldCount + 1, places);
  race.pooled = std::min(pooled, places.size());
  rank_leaders(race, places.size());
}

/// The runners that lead in any ranking, the foremost first.
std::vector<std::size_t> all_leaders(const Race& race, std::size_t leaders) {
  std::vector<std::size_t> places;
  for (std::size_t rank = 0; rank < leaders; ++rank) {
    for (const std::vector<std::size_t>& ranking : race.rankings) {
      if (std::ranges::count(places, ranking[rank]) == 0) places.push_back(ranking[rank]);
    }
  }
  return places;
}

/// Nothing if the budget runs out first: boosters that were cut off would differ in length.
std::optional<Grown> grow_in_time(const TrainOptions& options, std::size_t place,
                                  const TrainingSet& set, const RaceRules& rules, Control control) {
  bool late = rules.has_used(1);
  if (late) return {};
  control.should_stop = [&, asked = control.should_stop] {
    return (asked && asked()) || (late = rules.has_used(1));
  };
  try {
    Job job(control);
    return grow_part(set, options, first_member_of(place), job);
  } catch (const Interrupted&) {
    if (!late) throw;
    return {};
  }
}

/// A few long steps and no trial, for when the budget allows no candidate.
TrainOptions quick_boosters(TrainOptions options) {
  options.boost.members = 5;
  options.boost.trees = 40;
  options.boost.patience = 0;
  options.boost.learning_rate = 0.2;
  return options;
}

}  // namespace

Race race_forests(const TrainingSet& set, std::span<const TrainOptions> candidates,
                  const RaceRules& rules, double budget, const Control& control) {
  const auto trees = static_cast<std::size_t>(candidates[0].forest.trees);
  const std::size_t pooled = std::clamp<std::size_t>(trees / kFewestTreesEach, 1, kMostPooled);
  const std::size_t final_trees = std::max(trees / pooled, kFewestTreesEach);
  const std::size_t first_trees = std::max(final_trees / kFirstRoundDivisor, kFewestTreesEach);

  Race race;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    race.cut_short = place > 0 && rules.has_used(budget * kFirstRoundBudget);
    if (race.cut_short) break;
    race.runners.push_back({candidates[place]});
    grow_runner(race.runners.back(), place, first_trees, set, rules,
                within_round(control, "trying forests", place, candidates.size()));
  }
  rank_all(race, pooled);
  if (final_trees == first_trees) return race;

  const std::size_t leaders = std::min(kFinalists, race.runners.size());
  const std::vector<std::size_t> finalists = all_leaders(race, leaders);
  for (std::size_t i = 0; i < finalists.size(); ++i) {
    if (rules.has_used(budget)) {
      race.cut_short = true;
      break;
    }
    grow_runner(race.runners[finalists[i]], finalists[i], final_trees, set, rules,
                within_round(control, "comparing the best", i, finalists.size()));
  }
  rank_leaders(race, leaders);
  return race;
}

Race race_boosters(const TrainingSet& set, std::span<const TrainOptions> candidates,
                   const RaceRules& rules, bool needs_one, const Control& control) {
  Race race;
  for (std::size_t place = 0; place < candidates.size() && !race.cut_short; ++place) {
    const Control round = within_round(control, "trying boosters", place, candidates.size());
    std::optional<Grown> grown = grow_in_time(candidates[place], place, set, rules, round);
    race.cut_short = !grown;
    if (!grown && (place > 0 || !needs_one)) break;
    Job job(round);
    Runner& runner = race.runners.emplace_back(
        Runner{grown ? candidates[place] : quick_boosters(candidates[place])});
    runner.kept =
        grown ? std::move(*grown) : grow_part(set, runner.options, first_member_of(place), job);
    runner.trees = runner.kept.boost->trees;
    runner.scores = std::move(runner.kept.votes.scores);
    measure_merits(runner, set, rules, job);
  }
  rank_all(race, kMostPooledBoosters);
  return race;
}

std::vector<double> pooled_scores(const Race& race, std::size_t fold) {
  std::vector<double> scores(race.runners[0].scores.size());
  for (const std::size_t place : race.choice(fold)) {
    const std::vector<double>& own = race.runners[place].scores;
    for (std::size_t row = 0; row < scores.size(); ++row) scores[row] += own[row];
  }
  for (double& score : scores) score /= static_cast<double>(race.pooled);
  return scores;
}

std::vector<std::uint8_t> choosing_rows(std::span<const std::uint8_t> folds, std::size_t fold) {
  std::vector<std::uint8_t> marks(folds.size());
  for (std::size_t row = 0; row < folds.size(); ++row) {
    marks[row] = folds[row] != fold && folds[row] != kNoFold ? 1 : 0;
  }
  return marks;
}

void transfer_ranks(std::span<const double> chosen, std::span<const double> model,
                    std::span<const std::uint8_t> folds, std::size_t fold,
                    std::span<double> corrected) {
  const auto has_both = [&](std::size_t row) { return !std::isnan(chosen[row] + model[row]); };
  std::vector<double> from;
  std::vector<double> to;
  for (std::size_t row = 0; row < folds.size(); ++row) {
    if (!has_both(row)) continue;
    from.push_back(chosen[row]);
    to.push_back(model[row]);
  }
  sort_values(from);
  sort_values(to);
  for (std::size_t row = 0; row < folds.size(); ++row) {
    if (folds[row] != fold || !has_both(row)) continue;
    // A tie spans many ranks, and the model's own score settles which.
    const auto [first, last] = std::equal_range(from.begin(), from.end(), chosen[row]);
    corrected[row] = std::clamp(model[row], to[first - from.begin()], to[last - from.begin() - 1]);
  }
}

}  // namespace rocwood::tuning
