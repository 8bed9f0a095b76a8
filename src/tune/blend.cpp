#include "tune/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "members/boost/booster.hpp"
#include "model/forward.hpp"

namespace rocwood::tuning {
namespace {

/// The first does best on most tables. Another must beat it by more than chance would: by kDoubt
/// times their distance, over the root of the smaller class's size.
constexpr std::array kShares = {0.75, 1.0, 0.5, 0.25, 0.0};
constexpr double kDoubt = 0.6;

std::vector<double> mix_scores(std::vector<double> forests, std::span<const double> boosters,
                               double share) {
  for (std::size_t row = 0; row < forests.size(); ++row) {
    forests[row] += share * (boosters[row] - forests[row]);
  }
  return forests;
}

TriedSetting describe_runner(const TrainingSet& set, const Runner& runner) {
  const TrainOptions& options = runner.options;
  TriedSetting setting = {
      .method = options.method, .merit = runner.merits.back(), .search_trees = runner.trees};
  if (options.method == Method::kBoost) {
    setting.max_features = resolve_step_options(options.boost, set.features).max_features;
    setting.min_leaf = options.boost.min_leaf;
    setting.max_leaves = options.boost.max_leaves;
    setting.learning_rate = options.boost.learning_rate;
    setting.asymmetry = options.boost.asymmetry;
    setting.subsample = options.boost.subsample;
    return setting;
  }
  const ForestRecipe recipe(set, options);
  setting.max_features = recipe.plan.tree.split.max_features;
  setting.min_leaf = options.forest.min_leaf;
  setting.criterion = options.forest.criterion;
  setting.splitter = options.forest.splitter;
  setting.sampling = recipe.sampling;
  if (recipe.sampling == Sampling::kPerClass) {
    setting.sample_negatives = recipe.sampler.sample_sizes()[0];
    setting.sample_positives = recipe.sampler.sample_sizes()[1];
  }
  return setting;
}

/// A runner on its way into the model, or not.
struct Entry {
  const Runner* runner;
  std::uint64_t trees = 0;
  std::uint64_t weight = 0;  ///< Of its part.
};

/// The chosen runners grow so many trees between them.
void enter_by_growing(const Race& race, std::uint64_t trees, const TrainingSet& set,
                      std::vector<Entry>& entries, std::vector<Grown>& parts,
                      std::vector<ChosenPart>& chosen, Job& job) {
  for (std::size_t rank = 0; rank < race.runners.size(); ++rank) {
    const std::size_t place = race.rankings.back()[rank];
    const std::uint64_t own =
        rank < race.pooled ? (trees + race.pooled - 1 - rank) / race.pooled : 0;
    entries.push_back({&race.runners[place], own, own});
    if (own == 0) continue;
    TrainOptions growing = race.runners[place].options;
    growing.forest.trees = static_cast<std::int64_t>(own);
    parts.push_back(grow_part(set, growing, first_member_of(place), job));
    chosen.push_back({growing, first_member_of(place)});
  }
}

/// The chosen runners give up the parts that they kept. Those get their share beside parts of the
/// weight `others`, as nearly as a whole weight for each member can give it.
void enter_as_kept(Race& race, double share, std::uint64_t others, std::vector<Entry>& entries,
                   std::vector<Grown>& parts, std::vector<ChosenPart>& chosen) {
  for (std::size_t rank = 0; rank < race.runners.size(); ++rank) {
    Runner& runner = race.runners[race.rankings.back()[rank]];
    Entry& entry = entries.emplace_back(Entry{&runner});
    if (share == 0 || rank >= race.pooled) continue;
    Part& part = runner.kept.parts[0];
    const auto members = static_cast<double>(race.pooled * part.size());
    const double weight =
        share == 1 ? 1 : share / (1 - share) * static_cast<double>(others) / members;
    part.member_weight = std::max(1LL, std::llround(weight));
    entry = {&runner, runner.trees, part.weight()};
    chosen.push_back(
        {runner.options, first_member_of(race.rankings.back()[rank]), part.member_weight});
    parts.emplace_back(std::move(runner.kept)).votes.scores = runner.scores;
  }
}

}  // namespace

void choose_shares(Blend& blend, const TrainingSet& set, const RaceRules& rules, std::size_t units,
                   Job& job) {
  blend.shares.assign(kFoldCount + 1, blend.boosters.runners.empty() ? 0 : 1);
  if (blend.forests.runners.empty() || blend.boosters.runners.empty()) return;
  const bool can_mix =
      std::cmp_greater_equal(blend.forests.runners[0].options.forest.trees, kFewestTreesEach);
  const double doubt = kDoubt / std::sqrt(static_cast<double>(units));
  job.parallel_for(blend.shares.size(), [&](std::size_t fold, std::size_t /*worker*/) {
    const std::vector<double> forests = pooled_scores(blend.forests, fold);
    const std::vector<double> boosters = pooled_scores(blend.boosters, fold);
    const std::vector<std::uint8_t> choosing = choosing_rows(rules.folds, fold);
    double best = -HUGE_VAL;
    for (const double share : kShares) {
      if (!can_mix && share > 0 && share < 1) continue;
      job.check();
      const std::vector<double> mixed = mix_scores(forests, boosters, share);
      const double merit = merit_of(ScoredRows(mixed, set.rows.view(), choosing), rules.goal) -
                           doubt * std::abs(share - kShares[0]);
      if (merit <= best) continue;
      best = merit;
      blend.shares[fold] = share;
    }
  });
}

std::vector<double> chosen_scores(const Blend& blend, std::size_t fold) {
  const double share = blend.shares[fold];
  if (share == 0) return pooled_scores(blend.forests, fold);
  if (share == 1) return pooled_scores(blend.boosters, fold);
  return mix_scores(pooled_scores(blend.forests, fold), pooled_scores(blend.boosters, fold), share);
}

bool chose_the_model(const Blend& blend, std::size_t fold) {
  const auto agrees = [fold](const Race& race) {
    return std::ranges::is_permutation(race.choice(fold), race.choice(kFoldCount));
  };
  const double share = blend.shares[fold];
  return share == blend.shares.back() && (share == 1 || agrees(blend.forests)) &&
         (share == 0 || agrees(blend.boosters));
}

Winners grow_winners(Blend& blend, const TrainingSet& set, const TrainOptions& options, Job& job) {
  const double share = blend.shares.back();
  const auto trees = static_cast<std::uint64_t>(share < 1 ? options.forest.trees : 0);
  std::vector<Grown> parts;
  std::vector<Entry> entries;
  std::vector<ChosenPart> chosen;
  enter_by_growing(blend.forests, trees, set, entries, parts, chosen, job);
  enter_as_kept(blend.boosters, share, trees, entries, parts, chosen);

  std::ranges::stable_sort(entries, std::greater(), [](const Entry& entry) {
    return std::pair(entry.weight, entry.runner->merits.back());
  });
  Winners winners = {
      pool_parts(std::move(parts)), {}, entries[0].runner->options, std::move(chosen)};
  const auto whole = static_cast<double>(weight_of(winners.grown.parts));
  for (const Entry& entry : entries) {
    TriedSetting& setting = winners.settings.emplace_back(describe_runner(set, *entry.runner));
    setting.trees = entry.trees;
    setting.share = static_cast<double>(entry.weight) / whole;
  }
  return winners;
}

Grown grow_again(std::span<const ChosenPart> chosen, const TrainingSet& set, bool scoring,
                 Job& job) {
  std::vector<Grown> parts;
  for (const ChosenPart& part : chosen) {
    Grown& grown = parts.emplace_back(grow_part(
        set, scoring ? part.options : without_scoring(part.options), part.first_member, job));
    grown.parts[0].member_weight = part.member_weight;
    if (!scoring) grown.votes = {};
  }
  return pool_parts(std::move(parts));
}

}  // namespace rocwood::tuning
