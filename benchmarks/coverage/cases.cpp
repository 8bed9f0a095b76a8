#include "cases.hpp"

#include <fmt/format.h>

#include <utility>

#include "rocwood/threshold.hpp"
#include "rocwood/tune.hpp"

namespace rocwood::coverage {
namespace {

constexpr Population kSmooth = {.name = "smooth", .units = 600, .positive_share = 0.3};
constexpr Population kTies = {.name = "ties", .units = 600, .positive_share = 0.3, .coarse = true};
constexpr Population kLargeTies = {
    .name = "large-ties", .units = 10'000, .positive_share = 0.3, .coarse = true};
constexpr Population kLarge = {.name = "large", .units = 10'000, .positive_share = 0.3};
constexpr Population kGroups = {
    .name = "groups", .units = 200, .positive_share = 0.4, .grouped = true};

/// Boosters derive features from these, which must not flatter the rows that they score.
constexpr Population kLevels = {
    .name = "levels", .units = 600, .positive_share = 0.3, .as_levels = true};

/// A wide limit lies among the many low scores of the common class, which are skewed.
constexpr Population kRare = {.name = "rare", .units = 800, .positive_share = 0.05, .limit = 0.3};

/// Most negatives get no vote at all, so the limit lies at a score of 0.
constexpr Population kEasy = {
    .name = "easy", .units = 600, .positive_share = 0.1, .separation = 3, .limit = 0.3};

constexpr Population kCopies = {
    .name = "copies", .units = 800, .positive_share = 0.15, .copies = 5};
constexpr Population kScatter = {
    .name = "drift-scatter", .units = 2400, .positive_share = 0.4, .scatter = 0.1};
constexpr Population kWander = {
    .name = "drift-wander", .units = 2400, .positive_share = 0.4, .wander = 0.1};
constexpr Population kTrend = {
    .name = "drift-trend", .units = 2400, .positive_share = 0.4, .trend = 0.05};
constexpr Population kHeavyNear = {
    .name = "sampled-near", .units = 1200, .positive_share = 0.4, .near_weight = 5};
constexpr Population kHeavyFar = {
    .name = "sampled-far", .units = 1200, .positive_share = 0.4, .far_weight = 5};
constexpr Population kSegments = {
    .name = "segments", .units = 1500, .positive_share = 0.4, .segment_gap = 0.15};

constexpr Population kPatches = {
    .name = "patches", .units = 400, .positive_share = 0.15, .grouped = true, .patch = 1};
constexpr Population kWidePatches = {
    .name = "wide-patch", .units = 400, .positive_share = 0.15, .grouped = true, .patch = 10};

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
  data.coordinates = {};
  return fit_plainly(std::move(data), options);
}

/// Heeds neither copies, times nor sampling weights.
Model fit_as_plain_rows(Dataset data, TrainOptions options) {
  data.times.clear();
  data.sampling_weights.clear();
  options.copies = Copies::kApart;
  return fit_plainly(std::move(data), options);
}

void add_both_limits(std::vector<Case>& cases, const Case& base) {
  for (const bool far : {true, false}) {
    Case& added = cases.emplace_back(base);
    DecisionOptions& decision = added.options.decision;
    (far ? decision.max_far : decision.max_miss) = base.population.limit;
    decision.confidence = kConfidence;
    decision.every_segment = base.population.segment_gap > 0 && !base.misuse;
    added.name = fmt::format("{}/{}/{}/{}", base.population.name, base.name,
                             decision.holdout ? "holdout" : "oob", far ? "far" : "miss");
  }
}

void add_dependent_rows(std::vector<Case>& cases) {
  const TrainOptions forest = {.forest = {.trees = kFewTrees}};
  TrainOptions held = forest;
  held.decision.holdout = 0.5;
  for (const Population& population :
       {kCopies, kScatter, kWander, kTrend, kHeavyNear, kHeavyFar, kSegments}) {
    add_both_limits(cases, {"bootstrap", population, forest, fit_plainly});
    add_both_limits(cases, {"bootstrap", population, held, fit_plainly});
    add_both_limits(cases, {"boost", population, {.method = Method::kBoost}, fit_plainly});
    add_both_limits(cases, {"tune", population, forest, fit_tuned});
  }
  for (const Population& population : {kCopies, kWander, kHeavyNear, kSegments}) {
    add_both_limits(cases, {"undeclared", population, forest, fit_as_plain_rows, true});
    // Copies of the positives leave a limit on false alarms alone.
    if (population.copies > 1) cases.erase(cases.end() - 2);
  }
}

/// The defaults for unlabeled rows, and spatial blocks.
void add_species(std::vector<Case>& cases) {
  TrainOptions options = {.forest = {.trees = kFewTrees}, .unlabeled = true};
  for (const Population& population : {kRare, kTies, kGroups, kPatches}) {
    add_both_limits(cases, {"unlabeled", population, options, fit_plainly});
  }
  add_both_limits(cases, {"unlabeled-500", kSmooth, {.unlabeled = true}, fit_plainly});
  // Without blocks, or with blocks no wider than a patch, the positives' scores are flattered.
  for (const Case& misused : {Case{"undeclared", kPatches, options, fit_ignoring_groups, true},
                              Case{"unlabeled", kWidePatches, options, fit_plainly, true}}) {
    add_both_limits(cases, misused);
    cases.erase(cases.end() - 2);
  }
  options.unlabeled = false;
  add_both_limits(cases, {"bootstrap", kPatches, options, fit_plainly});
}

/// Trains without a rule, and then gives the saved model one.
Model fit_before_rule(Dataset data, TrainOptions options) {
  const DecisionOptions rule =
      std::exchange(options.decision, {.holdout = options.decision.holdout});
  return with_rule(fit_plainly(std::move(data), options), {.max_far = rule.max_far,
                                                           .max_miss = rule.max_miss,
                                                           .max_alerts = rule.max_alerts,
                                                           .min_precision = rule.min_precision,
                                                           .every_segment = rule.every_segment});
}

/// A limit on alerts, one on precision, and both limits on errors.
void add_other_rules(std::vector<Case>& cases, const Case& base) {
  const Population& population = base.population;
  const auto add = [&](const char* name, DecisionOptions rule) {
    Case& added = cases.emplace_back(base);
    rule.holdout = base.options.decision.holdout;
    rule.every_segment = population.segment_gap > 0;
    added.options.decision = rule;
    added.name = fmt::format("{}/{}/{}/{}", population.name, base.name,
                             rule.holdout ? "holdout" : "oob", name);
  };
  // In a coarse population, the limits lie just short of what a whole number of ties would give.
  add("alerts", {.max_alerts = population.coarse ? 0.11 : population.limit});
  const bool is_rare = population.positive_share < 0.2;
  if (population.segment_gap == 0) {
    add("precision", {.min_precision = is_rare ? 0.15 : population.coarse ? 0.62 : 0.7});
  }
  add("review", {.max_far = kSmooth.limit, .max_miss = population.limit});
}

void add_other_rules(std::vector<Case>& cases) {
  const TrainOptions forest = {.forest = {.trees = kFewTrees}};
  TrainOptions held = forest;
  held.decision.holdout = 0.5;
  for (const Population& population :
       {kSmooth, kTies, kLargeTies, kGroups, kRare, kWander, kHeavyNear, kSegments}) {
    add_other_rules(cases, {"bootstrap", population, forest, fit_plainly});
  }
  add_other_rules(cases, {"bootstrap", kSmooth, held, fit_plainly});
  add_other_rules(cases, {"bootstrap-500", kSmooth, {}, fit_plainly});
  add_other_rules(cases, {"boost", kSmooth, {.method = Method::kBoost}, fit_plainly});
  add_other_rules(cases, {"tune", kSmooth, forest, fit_tuned});
  add_other_rules(cases, {"later", kTies, forest, fit_before_rule});
  add_both_limits(cases, {"later", kTies, forest, fit_before_rule});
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
    add_both_limits(cases, {sampler, kLarge, options, fit_plainly});
    // Few trees make out-of-bag scores noisy, which errs on the safe side. The default has less of
    // that margin.
    options.forest.trees = ForestOptions{}.trees;
    add_both_limits(cases, {sampler + "-500", kSmooth, options, fit_plainly});
    add_both_limits(cases, {sampler + "-500", kEasy, options, fit_plainly});
  }
  for (const Population& population : {kSmooth, kTies, kLargeTies, kGroups, kRare, kLevels}) {
    add_both_limits(cases, {"boost", population, {.method = Method::kBoost}, fit_plainly});
    add_both_limits(cases, {"additive", population, {.method = Method::kAdditive}, fit_plainly});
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
  for (const Population& population : {kTies, kGroups, kRare, kLevels}) {
    add_both_limits(cases, {"tune", population, plain, fit_tuned});
  }
  add_both_limits(cases, {"tune-500", kSmooth, {}, fit_tuned});
  TrainOptions held = plain;
  held.decision.holdout = 0.5;
  add_both_limits(cases, {"tune", kTies, held, fit_tuned});
  add_both_limits(cases, {"undeclared", kGroups, plain, fit_ignoring_groups, true});
  add_dependent_rows(cases);
  add_species(cases);
  add_other_rules(cases);
  return cases;
}

}  // namespace rocwood::coverage
