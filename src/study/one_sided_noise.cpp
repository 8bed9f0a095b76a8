// The simulation of Elias, "Making Tree Ensembles More Robust To One Sided Noise".

#include <array>
#include <cmath>
#include <utility>

#include "base/catalogue/comparing.hpp"
#include "base/notices.hpp"
#include "study/trials.hpp"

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
    throw msg::noise_needs_rows(labelled, ratio, noise, taken, label, all);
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
  if (fewest_tested < kFewTestRows)
    result.facts.notices.push_back(msg::few_test_rows(fewest_tested));
  return designs;
}

}  // namespace
}  // namespace study

OneSidedNoiseStudy study_one_sided_noise(Dataset data, const OneSidedNoiseOptions& options,
                                         const Control& control) {
  validate(options);
  if (!data.groups.empty() || !data.weights.empty()) throw msg::noise_needs_plain_rows();
  Job job(control);
  const TrainingSet set = study::prepare_rows(std::move(data), options.forest, job);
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
  publish(result.facts);
  return result;
}

}  // namespace rocwood
