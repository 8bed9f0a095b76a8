// The simulation of Elias, "Making Tree Ensembles More Robust To One Sided Noise".
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "rocwood/error.hpp"
#include "study/noisy_trial.hpp"
#include "study/over_trials.hpp"
#include "study/setup.hpp"

namespace rocwood {
namespace study {
namespace {

/// Of each class. More would cost time, and add nothing beside the spread between trials.
constexpr std::uint64_t kMostTestRows = 10'000;
constexpr std::uint64_t kFewTestRows = 20;

enum Arm { kBootstrapArm, kPerClassArm, kArms };

std::array<ForestOptions, kArms> arms_of(const ForestOptions& given) {
  std::array<ForestOptions, kArms> arms = {given, given};
  arms[kPerClassArm].sampling = Sampling::kPerClass;
  ForestOptions& bootstrap = arms[kBootstrapArm];
  bootstrap.sampling = Sampling::kBootstrap;
  bootstrap.sample_positives = bootstrap.sample_negatives = std::nullopt;
  bootstrap.replace = false;
  return arms;
}

NoisyDesign design_for(std::uint64_t labelled, double ratio, double noise,
                       const StudyFacts& facts) {
  const auto unlabeled =
      static_cast<std::uint64_t>(std::llround(ratio * static_cast<double>(labelled)));
  const auto hidden =
      static_cast<std::uint64_t>(std::llround(noise * static_cast<double>(unlabeled)));
  const std::uint64_t negatives = unlabeled - hidden;
  const auto rows_left = [&](std::uint64_t taken, std::uint64_t all, const std::string& label) {
    if (taken < all) return all - taken;
    throw DataError(fmt::format(
        "--positives {} with ratio {} and noise {} takes {} of class {}, which has {}, and some "
        "must remain to test on; lower --positives, --ratios or --noise",
        labelled, ratio, noise, counted(taken, "row"), quote(label), with_commas(all)));
  };
  return {labelled, hidden, negatives,
          std::min({rows_left(labelled + hidden, facts.positives, facts.classes.positive),
                    rows_left(negatives, facts.negatives, facts.classes.negative), kMostTestRows})};
}

using TrialOutcomes = std::array<NoisyOutcome, kArms>;

std::vector<double> over_arm(std::span<const TrialOutcomes> trials, Arm arm,
                             double NoisyOutcome::*figure) {
  std::vector<double> values;
  for (const TrialOutcomes& trial : trials) values.push_back(trial[arm].*figure);
  return values;
}

SamplerResult sum_up_arm(std::span<const TrialOutcomes> trials, Arm arm, double confidence) {
  return {mean_estimate(over_arm(trials, arm, &NoisyOutcome::error), confidence, 0, 1),
          mean_estimate(over_arm(trials, arm, &NoisyOutcome::auc), confidence, 0, 1),
          trials.front()[arm].expected_noise,
          mean_of(over_arm(trials, arm, &NoisyOutcome::observed_noise))};
}

Estimate paired_difference(std::span<const TrialOutcomes> trials, double NoisyOutcome::*figure,
                           double confidence) {
  std::vector<double> differences;
  for (const TrialOutcomes& trial : trials) {
    differences.push_back(trial[kPerClassArm].*figure - trial[kBootstrapArm].*figure);
  }
  return mean_estimate(differences, confidence, -1, 1);
}

void sum_up_cell(std::span<const TrialOutcomes> trials, double confidence, NoiseCell& cell) {
  cell.bootstrap = sum_up_arm(trials, kBootstrapArm, confidence);
  cell.per_class = sum_up_arm(trials, kPerClassArm, confidence);
  cell.error_difference = paired_difference(trials, &NoisyOutcome::error, confidence);
  cell.auc_difference = paired_difference(trials, &NoisyOutcome::auc, confidence);
}

/// Lists the cells, and gives their designs.
std::vector<NoisyDesign> plan_cells(const OneSidedNoiseOptions& options,
                                    OneSidedNoiseStudy& result) {
  std::vector<NoisyDesign> designs;
  std::uint64_t fewest_tested = kMostTestRows;
  for (const double ratio : ascending_once(options.ratios)) {
    for (const double noise : ascending_once(options.noise)) {
      const NoisyDesign design = design_for(options.positives, ratio, noise, result.facts);
      designs.push_back(design);
      result.cells.push_back(
          {ratio, noise, design.hidden + design.negatives, design.hidden, 2 * design.tested});
      fewest_tested = std::min(fewest_tested, design.tested);
    }
  }
  if (fewest_tested < kFewTestRows) {
    result.facts.warnings.push_back(
        fmt::format("Some forests are tested on only {} of each class. A lower --positives would "
                    "leave more.",
                    counted(fewest_tested, "row")));
  }
  return designs;
}

void require_some_listed(std::string_view option, const std::vector<double>& values) {
  if (values.empty()) throw OptionError(fmt::format("{} is empty; give one value or more", option));
  require_short_list(option, values.size());
}

}  // namespace
}  // namespace study

void validate(const OneSidedNoiseOptions& options) {
  for (const ForestOptions& arm : study::arms_of(options.forest)) {
    validate(TrainOptions{.forest = arm, .decision = {.confidence = options.confidence}});
  }
  study::require_trials(options.trials, 2);
  if (options.positives < 2 || std::cmp_greater(options.positives, limits::kRows)) {
    throw OptionError(fmt::format(
        "--positives is {}; give the number of labelled positives to train on, from 2 to {}",
        options.positives == 0 ? "missing or 0" : std::to_string(options.positives),
        with_commas(limits::kRows)));
  }
  study::require_some_listed("--ratios", options.ratios);
  for (const double ratio : options.ratios) {
    const double unlabeled = ratio * static_cast<double>(options.positives);
    if (unlabeled >= 2 && unlabeled <= static_cast<double>(limits::kRows)) continue;
    throw OptionError(fmt::format(
        "--ratios has {}; give ratios that, times --positives, make 2 to {} unlabeled rows", ratio,
        with_commas(limits::kRows)));
  }
  study::require_some_listed("--noise", options.noise);
  for (const double noise : options.noise) {
    if (noise >= 0 && noise < 1) continue;
    throw OptionError(fmt::format("--noise has {}; give shares from 0 to below 1", noise));
  }
}

OneSidedNoiseStudy study_one_sided_noise(Dataset data, const OneSidedNoiseOptions& options,
                                         const Control& control) {
  validate(options);
  if (!data.groups.empty() || !data.weights.empty()) {
    throw DataError(
        "the noise study draws single rows of equal weight; leave out --groups and --weights");
  }
  Job job(control);
  const TrainingSet set = prepare_training_set(std::move(data), {.forest = options.forest}, job);
  OneSidedNoiseStudy result = {
      .facts = study::facts_of(set, options.forest, options.trials, options.seed),
      .positives = static_cast<std::uint64_t>(options.positives),
      .confidence = options.confidence};
  const std::vector<study::NoisyDesign> designs = study::plan_cells(options, result);
  const auto arms = study::arms_of(options.forest);

  // Every cell runs its first trial early, so that a sample size too large for one is soon refused.
  const std::size_t cells = designs.size();
  std::vector outcomes(cells, std::vector<study::TrialOutcomes>(options.trials));
  job.begin("growing forests", cells * options.trials * arms.size());
  job.parallel_for(cells * options.trials, [&](std::size_t task, std::size_t /*worker*/) {
    const study::NoisyDesign& design = designs[task % cells];
    const std::uint64_t seed = study::trial_seed(options.seed, task / cells);
    const study::NoisyRows rows = study::draw_noisy_rows(set.rows.labels, design, seed);
    Job alone = job.nested();
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      outcomes[task % cells][task / cells][arm] =
          study::grow_on_noisy_rows(set, design, rows, arms[arm], seed, alone);
      job.advance();
    }
  });
  for (std::size_t cell = 0; cell < cells; ++cell) {
    study::sum_up_cell(outcomes[cell], options.confidence, result.cells[cell]);
  }
  return result;
}

}  // namespace rocwood
