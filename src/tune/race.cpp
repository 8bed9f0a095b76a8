#include "tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/sort.hpp"

namespace rocwood::tuning {
namespace {

constexpr std::size_t kFinalists = 10;
constexpr std::size_t kMostPooled = 4;
/// The first round grows one in so many of a finalist's trees, in at most this share of its budget.
constexpr std::size_t kFirstRoundDivisor = 3;
constexpr double kFirstRoundBudget = 0.6;

struct Race {
  std::vector<Runner> runners;
  /// Places among `runners`, the best first: without each fold and, last, on all of them.
  std::vector<std::vector<std::size_t>> rankings;
  bool cut_short = false;
};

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

void measure_merits(Runner& runner, const TrainingSet& set, const SearchRules& rules, Job& job) {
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
                 const SearchRules& rules, const Control& control) {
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

void rank_all(Race& race) {
  std::vector<std::size_t> places(race.runners.size());
  std::iota(places.begin(), places.end(), 0);
  race.rankings.assign(kFoldCount + 1, places);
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

/// The best so many get equal shares, and grow the trees between them.
Choice pool_leaders(Race race, std::size_t pooled, std::size_t trees) {
  const std::size_t count = race.runners.size();
  pooled = std::min(pooled, count);
  Choice choice = {
      std::move(race.runners), {}, std::vector<std::optional<ChosenPart>>(count), race.cut_short};
  for (const std::vector<std::size_t>& ranking : race.rankings) {
    std::vector<double>& shares = choice.shares.emplace_back(count);
    for (const std::size_t place : std::span(ranking).first(pooled)) {
      shares[place] = 1 / static_cast<double>(pooled);
    }
  }
  for (std::size_t rank = 0; rank < pooled; ++rank) {
    const std::size_t place = race.rankings.back()[rank];
    TrainOptions options = choice.runners[place].options;
    options.forest.trees = static_cast<std::int64_t>((trees + pooled - 1 - rank) / pooled);
    choice.parts[place] = {options, first_member_of(place)};
  }
  return choice;
}

}  // namespace

Choice race_forests(const TrainingSet& set, std::span<const TrainOptions> candidates,
                    const SearchRules& rules, const Control& control) {
  const auto trees = static_cast<std::size_t>(candidates[0].forest.trees);
  const std::size_t pooled = std::clamp<std::size_t>(trees / kFewestTreesEach, 1, kMostPooled);
  const std::size_t final_trees = std::max(trees / pooled, kFewestTreesEach);
  const std::size_t first_trees = std::max(final_trees / kFirstRoundDivisor, kFewestTreesEach);

  Race race;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    race.cut_short = place > 0 && rules.has_used(kFirstRoundBudget);
    if (race.cut_short) break;
    race.runners.push_back({candidates[place]});
    grow_runner(race.runners.back(), place, first_trees, set, rules,
                within_round(control, "trying forests", place, candidates.size()));
  }
  rank_all(race);
  if (final_trees == first_trees) return pool_leaders(std::move(race), pooled, trees);

  const std::size_t leaders = std::min(kFinalists, race.runners.size());
  const std::vector<std::size_t> finalists = all_leaders(race, leaders);
  for (std::size_t i = 0; i < finalists.size(); ++i) {
    if (rules.has_used(1)) {
      race.cut_short = true;
      break;
    }
    grow_runner(race.runners[finalists[i]], finalists[i], final_trees, set, rules,
                within_round(control, "comparing the best", i, finalists.size()));
  }
  rank_leaders(race, leaders);
  return pool_leaders(std::move(race), pooled, trees);
}

Control within_round(Control control, std::string_view stage, std::size_t done, std::size_t total) {
  constexpr std::uint64_t kSteps = 100;
  if (!control.on_progress) return control;
  control.on_progress = [=, show = control.on_progress](const Progress& own) {
    const std::uint64_t steps = own.total > 0 ? kSteps * own.done / own.total : 0;
    show({stage, done * kSteps + steps, total * kSteps});
  };
  return control;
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
