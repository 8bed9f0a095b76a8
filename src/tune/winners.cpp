// From a choice among the runners to the model's parts, and the account of them.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "members/boost/booster.hpp"
#include "model/forward.hpp"
#include "stats/bounds.hpp"
#include "tune/search.hpp"

namespace rocwood::tuning {
namespace {

TriedSetting describe_runner(const TrainingSet& set, const Runner& runner) {
  const TrainOptions& options = runner.options;
  TriedSetting setting = {
      .method = options.method, .merit = runner.merits.back(), .search_trees = runner.trees};
  if (options.method == Method::kAdditive) {
    setting.max_features = set.features;
    return setting;
  }
  if (options.method == Method::kBoost) {
    setting.max_features = resolve_step_options(options.boost, set.features).max_features;
    setting.min_leaf = options.boost.min_leaf;
    setting.max_leaves = options.boost.max_leaves;
    setting.learning_rate = options.boost.learning_rate;
    setting.asymmetry = options.boost.asymmetry;
    setting.splitter = options.boost.splitter;
    setting.subsample = options.boost.subsample;
    return setting;
  }
  const ForestRecipe recipe(set, options);
  setting.max_features = recipe.plan.tree.split.max_features;
  setting.min_leaf = options.forest.min_leaf;
  setting.criterion = options.forest.criterion;
  const TreeOptions& tree = recipe.plan.tree;
  setting.splitter = tree.mixes_splitters ? Splitter::kAuto : tree.split.splitter;
  setting.sampling = recipe.sampling;
  if (recipe.sampling == Sampling::kPerClass) {
    setting.sample_negatives = recipe.sampler.sample_sizes()[0];
    setting.sample_positives = recipe.sampler.sample_sizes()[1];
  }
  return setting;
}

Method method_of(const Grown& part) {
  if (part.forest) return Method::kForest;
  return part.boost ? Method::kBoost : Method::kAdditive;
}

/// The margins of the kinds' blend if their scores were perfectly correlated within the class.
/// Their standard deviations would then average, as those of their members do anyway.
Margins if_alike(std::span<const KindVotes> kinds, Margins KindVotes::*of_class) {
  double strength = 0;
  double of_scores = 0;
  double debiased = 0;
  double of_members = 0;
  for (const KindVotes& kind : kinds) {
    const Margins& own = kind.*of_class;
    if (!own.correlation_debiased || own.correlation.value_or(0) <= 0) return {};
    const double member = std::sqrt(*own.variance / *own.correlation);
    strength += kind.share * *own.strength;
    of_scores += kind.share * std::sqrt(*own.variance);
    debiased += kind.share * member * std::sqrt(*own.correlation_debiased);
    of_members += kind.share * member;
  }
  return {.strength = strength,
          .variance = of_scores * of_scores,
          .correlation = of_scores * of_scores / (of_members * of_members),
          .correlation_debiased = debiased * debiased / (of_members * of_members)};
}

std::optional<Mixing> measure_mixing(std::span<const Grown> parts, const RowFacts& rows) {
  const auto measure = [&](std::span<const VotingPart> voting) {
    const VoteMoments votes = pool_votes(voting);
    return diagnostics_of(votes, rows.labels, ScoredRows(votes.scores, rows).sorted());
  };
  double whole = 0;
  for (const Grown& part : parts) whole += static_cast<double>(part.parts[0].weight());
  Mixing mixing;
  std::vector<VotingPart> all;
  for (const Method method : {Method::kForest, Method::kBoost, Method::kAdditive}) {
    const std::size_t first = all.size();
    double weight = 0;
    for (const Grown& part : parts) {
      if (method_of(part) != method) continue;
      all.push_back({&part.votes, part.parts[0].member_weight});
      weight += static_cast<double>(part.parts[0].weight());
    }
    if (weight == whole) return std::nullopt;
    if (weight == 0) continue;
    const Diagnostics own = measure(std::span(all).subspan(first));
    mixing.kinds.push_back({method, weight / whole, own.positive, own.negative});
  }
  const Diagnostics blend = measure(all);
  mixing.positive = blend.positive;
  mixing.negative = blend.negative;
  mixing.alike_positive = if_alike(mixing.kinds, &KindVotes::positive);
  mixing.alike_negative = if_alike(mixing.kinds, &KindVotes::negative);
  return mixing;
}

}  // namespace

Winners grow_winners(Choice& choice, const TrainingSet& set, Job& job) {
  std::vector<Runner>& runners = choice.runners;
  std::vector<TriedSetting> settings;
  double whole = 0;
  for (std::size_t place = 0; place < runners.size(); ++place) {
    TriedSetting& setting = settings.emplace_back(describe_runner(set, runners[place]));
    const std::optional<ChosenPart>& chosen = choice.parts[place];
    if (!chosen) continue;
    Grown& grown = runners[place].kept;
    if (grown.parts.empty()) grown = grow_part(set, chosen->options, chosen->first_member, job);
    Part& part = grown.parts[0];
    part.member_weight = chosen->member_weight;
    for (const Member& member : part.members()) setting.trees += member.trees.size();
    whole += setting.share = static_cast<double>(part.weight());
  }

  std::vector<std::size_t> order(runners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t place) {
    return std::pair(settings[place].share, settings[place].merit);
  });
  Winners winners = {{}, {}, runners[order[0]].options, {}, {}};
  std::vector<Grown> parts;
  for (const std::size_t place : order) {
    winners.settings.emplace_back(settings[place]).share /= whole;
    if (!choice.parts[place]) continue;
    winners.chosen.push_back(*choice.parts[place]);
    parts.push_back(std::move(runners[place].kept));
  }
  winners.mixing = measure_mixing(parts, set.rows.view());
  winners.grown = pool_parts(std::move(parts));
  return winners;
}

Grown grow_again(std::span<const ChosenPart> chosen, const TrainingSet& set, bool scoring,
                 Job& job) {
  std::vector<Grown> parts;
  for (const ChosenPart& part : chosen) {
    Grown& grown = parts.emplace_back(grow_part(
        set, scoring ? part.options : without_scoring(part.options), part.first_member, job));
    if (grown.parts.size() == 1) grown.parts[0].member_weight = part.member_weight;
    if (!scoring) grown.votes = {};
  }
  return pool_parts(std::move(parts));
}

}  // namespace rocwood::tuning
