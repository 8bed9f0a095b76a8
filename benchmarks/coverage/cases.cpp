#include "cases.hpp"

#include <fmt/format.h>

#include "rocwood/tune.hpp"

namespace rocwood::coverage {
namespace {

constexpr Population kSmooth = {.name = "smooth", .units = 600, .positive_share = 0.3};
constexpr Population kTies = {.name = "ties", .units = 600, .positive_share = 0.3, .coarse = true};
constexpr Population kLargeTies = {
    .name = "large-ties", .units = 10'000, .positive_share = 0.3, .coarse = true};
constexpr Population kGroups = {
    .name = "groups", .units = 200, .positive_share = 0.4, .grouped = true};

/// A wide limit lies among the many low scores of the common class, which are skewed.
constexpr Population kRare = {.name = "rare", .units = 800, .positive_share = 0.05, .limit = 0.3};

/// Most negatives get no vote at all, so the limit lies at a score of 0.
constexpr Population kEasy = {
    .name = "easy", .units = 600, .positive_share = 0.1, .separation = 3, .limit = 0.3};

constexpr std::int64_t kFewTrees = 100;

Model fit_plainly(Dataset data, const TrainOptions& options) {
  return train(std::move(data), options, {.threads = 1}).model;
}

Model fit_tuned(Dataset data, const TrainOptions& options) {
  const TuneOptions tuning = {
      .decision = options.decision, .trees = options.forest.trees, .seed = options.seed};
  return tune(std::move(data), tuning, {.threads = 1}).model;
}

Model fit_ignoring_groups(Dataset data, const TrainOptions& options) {
  data.groups.clear();
  return fit_plainly(std::move(data), options);
}

void add_both_limits(std::vector<Case>& cases, const Case& base) {
  for (const bool far : {true, false}) {
    Case& added = cases.emplace_back(base);
    DecisionOptions& decision = added.options.decision;
    (far ? decision.max_far : decision.max_miss) = base.population.limit;
    decision.confidence = kConfidence;
    added.name = fmt::format("{}/{}/{}/{}", base.population.name, base.name,
                             decision.holdout ? "holdout" : "oob", far ? "far" : "miss");
  }
}

}  // namespace

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const Sampling sampling : {Sampling::kBootstrap, Sampling::kPerClass}) {
    const std::string sampler = sampling == Sampling::kBootstrap ? "bootstrap" : "per-class";
    TrainOptions options = {.forest = {.trees = kFewTrees, .sampling = sampling}};
    for (const Population& population : {kSmooth, kTies, kLargeTies, kGroups}) {
      options.decision.holdout = 0.5;
      add_both_limits(cases, {sampler, population, options, fit_plainly});
      options.decision.holdout.reset();
      add_both_limits(cases, {sampler, population, options, fit_plainly});
    }
    add_both_limits(cases, {sampler, kRare, options, fit_plainly});
    // Few trees make out-of-bag scores noisy, which errs on the safe side. The default has less of
    // that margin.
    options.forest.trees = ForestOptions{}.trees;
    add_both_limits(cases, {sampler + "-500", kSmooth, options, fit_plainly});
    add_both_limits(cases, {sampler + "-500", kEasy, options, fit_plainly});
  }
  for (const Population& population : {kSmooth, kTies, kLargeTies, kGroups, kRare}) {
    add_both_limits(cases, {"boost", population, {.method = Method::kBoost}, fit_plainly});
  }
  for (const Population& population : {kSmooth, kTies}) {
    const TrainOptions options = {.method = Method::kBoost, .decision = {.holdout = 0.5}};
    add_both_limits(cases, {"boost", population, options, fit_plainly});
  }
  for (const double asymmetry : {0.125, 8.0}) {
    const TrainOptions options = {.method = Method::kBoost, .boost = {.asymmetry = asymmetry}};
    add_both_limits(cases, {fmt::format("boost-{}", asymmetry), kSmooth, options, fit_plainly});
  }
  const TrainOptions plain = {.forest = {.trees = kFewTrees}};
  for (const Population& population : {kTies, kGroups, kRare}) {
    add_both_limits(cases, {"tune", population, plain, fit_tuned});
  }
  add_both_limits(cases, {"tune-500", kSmooth, {}, fit_tuned});
  TrainOptions held = plain;
  held.decision.holdout = 0.5;
  add_both_limits(cases, {"tune", kTies, held, fit_tuned});
  add_both_limits(cases, {"undeclared", kGroups, plain, fit_ignoring_groups, true});
  return cases;
}

}  // namespace rocwood::coverage
