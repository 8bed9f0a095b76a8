#include "members/boost/booster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace rocwood {
namespace {

/// The ranking goes on improving after the loss has turned, for about so many trees, unless those
/// would make more than so many full steps.
constexpr double kTreesPastBest = 20;
constexpr double kMostStepsPastBest = 2;
/// A trial takes steps at least this long, and so needs fewer trees than a slow booster does.
constexpr double kLeastTrialRate = 0.1;
/// With fewer features to a tree, it could hardly see them act together.
constexpr std::size_t kFewestFeaturesOfShare = 4;
/// A trial whose best came past this share of the limit might have gone on.
constexpr double kNearLimit = 0.9;

/// A booster as it grows, with the logits that it gives its rows so far.
class Descent {
 public:
  /// The spans and the rules must outlive it. The stopping rows have no say in the trees.
  Descent(const CodedTable& table, std::span<const Draw> fitted, std::span<const Draw> stopping,
          const BoosterRules& rules, Random random)
      : stopping_(stopping),
        loss_(fitted, rules.weights, rules.options.asymmetry),
        logits_(table, loss_.prior(), *rules.steps.kernels),
        sampler_(table.rows(), fitted, loss_, rules.options, *rules.steps.kernels),
        grower_(table, rules.steps),
        random_(random) {
    logits_.follow(fitted);
    logits_.follow(stopping);
  }

  StepTree add_tree(Job& job) {
    StepTree grown = grower_.grow(sampler_.draw(logits_, random_, job), random_, job);
    logits_.take_steps(grown.tree, job);
    return grown;
  }

  [[nodiscard]] std::int64_t prior() const { return loss_.prior(); }
  [[nodiscard]] double stopping_loss() const { return loss_.over(stopping_, logits_.data()); }

  [[nodiscard]] std::vector<Derivatives> derivatives(std::span<const Draw> draws) const {
    std::vector<Derivatives> rows;
    rows.reserve(draws.size());
    for (const Draw draw : draws) rows.push_back(loss_.derivatives(draw, logits_.data()[draw.row]));
    return rows;
  }

 private:
  std::span<const Draw> stopping_;
  BoostLoss loss_;
  RowLogits logits_;
  GradientSampler sampler_;
  StepGrower grower_;
  Random random_;
};

GrowthSums sum_growth(std::span<const StepTree> trees, std::size_t features) {
  GrowthSums sums;
  std::vector<double> gains(features);
  for (const StepTree& tree : trees) {
    sums.leaves += tree.gains.size() + 1;
    sums.deepest_levels += tree.depth;
    for (const auto [feature, gain] : tree.gains) gains[feature] += gain;
  }
  sums.impurity_falls = shares_of_gain(gains);
  return sums;
}

/// The trial goes as far in fewer, longer steps.
BoosterRules trial_rules(BoosterRules rules) {
  const double rate = std::max(rules.options.learning_rate, kLeastTrialRate);
  const double trees =
      static_cast<double>(rules.options.trees) * rules.options.learning_rate / rate;
  rules.options.trees = std::max<std::int64_t>(std::llround(trees), 1);
  rules.options.learning_rate = rules.steps.learning_rate = rate;
  return rules;
}

}  // namespace

std::array<std::vector<Draw>, 2> BoosterRows::for_trial() const {
  std::array<std::vector<Draw>, 2> sides;
  for (const Draw draw : draws) sides[stopping.empty() ? 0 : stopping[draw.row]].push_back(draw);
  return sides;
}

std::vector<std::uint64_t> shares_of_gain(std::span<const double> gains) {
  const double all = std::accumulate(gains.begin(), gains.end(), 0.0);
  std::vector<std::uint64_t> shares;
  for (const double gain : gains) shares.push_back(all > 0 ? std::llround(gain / all * 0x1p40) : 0);
  return shares;
}

StepOptions resolve_step_options(const BoostOptions& options, std::size_t features) {
  StepOptions steps = {.max_features = features_to_draw(options.max_features, features),
                       .max_leaves = static_cast<std::size_t>(options.max_leaves),
                       .learning_rate = options.learning_rate,
                       .splitter = options.splitter};
  if (const double* share = std::get_if<double>(&options.max_features)) {
    steps.max_features = std::max(steps.max_features, std::min(kFewestFeaturesOfShare, features));
    steps.feature_share = *share;
  }
  if (options.max_depth) steps.max_depth = *options.max_depth;
  return steps;
}

std::optional<std::int64_t> best_of_trial(const CodedTable& table, const BoosterRows& rows,
                                          const BoosterRules& rules, Random random, Job& job) {
  if (rows.stopping.empty()) return {};
  const auto [fitted, stopping] = rows.for_trial();
  if (stopping.empty()) return {};
  Descent descent(table, fitted, stopping, rules, random);
  double least_loss = HUGE_VAL;
  std::int64_t best = 0;
  std::int64_t trees = 0;
  while (trees < rules.options.trees && trees - best < rules.options.patience) {
    descent.add_tree(job);
    ++trees;
    if (const double loss = descent.stopping_loss(); loss < least_loss) {
      least_loss = loss;
      best = trees;
    }
  }
  return best;
}

GrownBooster grow_booster(const CodedTable& table, const BoosterRows& rows,
                          const BoosterRules& rules, Random random, Job& job) {
  bool unfinished = false;
  std::int64_t count = rules.options.trees;
  const BoosterRules quick = trial_rules(rules);
  if (const auto trial = best_of_trial(table, rows, quick, random, job)) {
    const auto best = static_cast<double>(*trial);
    const double rate = rules.options.learning_rate;
    const double past = std::min(kTreesPastBest, kMostStepsPastBest / rate);
    const double per_fold =
        (best * (quick.options.learning_rate / rate) + past) / (kStoppingFolds - 1);
    unfinished = best > kNearLimit * static_cast<double>(quick.options.trees);
    count =
        static_cast<std::int64_t>(std::min(static_cast<double>(count), per_fold * kStoppingFolds));
  }

  Descent descent(table, rows.draws, {}, rules, random);
  std::vector<StepTree> trees(count);
  for (StepTree& tree : trees) tree = descent.add_tree(job);
  GrownBooster grown = {{static_cast<std::uint32_t>(kNoStep + descent.prior())},
                        sum_growth(trees, table.features().size())};
  grown.sums.unfinished = unfinished ? 1 : 0;
  for (StepTree& tree : trees) grown.booster.trees.push_back(std::move(tree.tree));
  return grown;
}

PilotFit fit_pilot(const CodedTable& table, std::span<const std::uint32_t> features,
                   std::span<const Draw> draws, std::span<const double> weights, Random random,
                   Job& job) {
  const BoostOptions options = {.trees = 20,
                                .learning_rate = 0.25,
                                .subsample = 0.6,
                                .max_features = 0.5,
                                .max_leaves = 8,
                                .min_leaf = 10,
                                .l2 = 5};
  BoosterRules rules = {
      options, resolve_step_options(options, std::max<std::size_t>(features.size(), 1)), weights};
  rules.steps.features = features;
  Descent descent(table, draws, {}, rules, random);
  std::vector<double> gains(table.features().size());
  for (std::int64_t tree = 0; tree < options.trees && !features.empty(); ++tree) {
    for (const auto [feature, gain] : descent.add_tree(job).gains) gains[feature] += gain;
  }
  return {descent.derivatives(draws), std::move(gains)};
}

}  // namespace rocwood
