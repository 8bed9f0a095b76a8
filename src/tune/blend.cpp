#include <algorithm>
#include <cmath>
#include <utility>

#include "rocwood/error.hpp"
#include "tune/search.hpp"

namespace rocwood::tuning {
namespace {

/// Nothing if the budget runs out first: boosters that were cut off would differ in length.
std::optional<Grown> grow_in_time(const ChosenPart& part, const TrainingSet& set,
                                  const SearchRules& rules, Control control) {
  bool late = rules.has_used(1);
  if (late) return {};
  control.should_stop = [&, asked = control.should_stop] {
    return (asked && asked()) || (late = rules.has_used(1));
  };
  try {
    Job job(control);
    return grow_part(set, part.options, part.first_member, job);
  } catch (const Interrupted&) {
    if (!late) throw;
    return {};
  }
}

/// For when the budget allows no candidate. Boosters take a few long steps, and have no trial.
TrainOptions quick_form(TrainOptions options) {
  if (options.method != Method::kBoost) return options;
  options.boost.members = 5;
  options.boost.trees = 40;
  options.boost.patience = 0;
  options.boost.learning_rate = 0.2;
  return options;
}

std::vector<ChosenPart> divide_trees(std::span<const TrainOptions> candidates) {
  const std::int64_t forests =
      std::ranges::count(candidates, Method::kForest, &TrainOptions::method);
  std::int64_t later = forests;
  std::vector<ChosenPart> parts;
  for (const TrainOptions& options : candidates) {
    parts.push_back({options, first_member_of(parts.size())});
    if (options.method != Method::kForest) continue;
    parts.back().options.forest.trees = (options.forest.trees + --later) / forests;
  }
  return parts;
}

/// Gives each member a whole weight, so that its part has nearly its share.
void settle_weights(Choice& choice) {
  for (std::size_t place = 0; place < choice.runners.size(); ++place) {
    const double share = choice.shares.back()[place];
    const auto members = static_cast<double>(choice.runners[place].kept.parts[0].size());
    if (share == 0) {
      choice.parts[place].reset();
    } else if (share < 1) {
      choice.parts[place]->member_weight =
          std::max(1LL, std::llround(share * limits::kTrees / members));
    }
  }
}

}  // namespace

Choice blend_all(const TrainingSet& set, std::span<const TrainOptions> candidates,
                 const SearchRules& rules, const Control& control) {
  const TrainingRows rows = set.rows.view();
  const std::vector<std::uint8_t> choosing = choosing_rows(rules.folds, kFoldCount);
  Choice choice;
  const auto enter = [&](const TrainOptions& options, const ChosenPart& part, Grown grown) {
    Runner& runner = choice.runners.emplace_back(Runner{options, 0, grown.votes.scores});
    for (const Member& member : grown.parts[0].members()) runner.trees += member.trees.size();
    runner.merits = {merit_of(ScoredRows(runner.scores, rows, choosing), rules.goal)};
    runner.kept = std::move(grown);
    choice.parts.emplace_back(part);
  };
  const std::vector<ChosenPart> parts = divide_trees(candidates);
  for (std::size_t place = 0; place < parts.size() && !choice.cut_short; ++place) {
    const Control round = within_round(control, "trying settings", place, parts.size());
    std::optional<Grown> grown = grow_in_time(parts[place], set, rules, round);
    choice.cut_short = !grown;
    if (grown) enter(candidates[place], parts[place], std::move(*grown));
  }

  Job job(control);
  // A forest that is left alone gets all the trees.
  if (choice.runners.empty() ||
      (choice.cut_short && choice.runners.size() == 1 && candidates[0].method == Method::kForest)) {
    const TrainOptions options = quick_form(candidates[0]);
    choice = {.runners = {}, .shares = {}, .parts = {}, .cut_short = true};
    enter(options, {options}, grow_part(set, options, 0, job));
  }
  choice.shares.resize(kFoldCount + 1);
  job.parallel_for(choice.shares.size(), [&](std::size_t fold, std::size_t /*worker*/) {
    Job own = job.nested();
    choice.shares[fold] =
        fit_shares(choice.runners, rows, choosing_rows(rules.folds, fold), rules.goal, own);
  });
  settle_weights(choice);
  return choice;
}

std::vector<double> mixed_scores(std::span<const Runner> runners, std::span<const double> shares) {
  std::vector<double> scores(runners[0].scores.size());
  for (std::size_t place = 0; place < runners.size(); ++place) {
    if (shares[place] == 0) continue;
    const std::vector<double>& own = runners[place].scores;
    for (std::size_t row = 0; row < scores.size(); ++row) scores[row] += shares[place] * own[row];
  }
  return scores;
}

}  // namespace rocwood::tuning
