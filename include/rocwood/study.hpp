// The experiments of the two papers, on any data. docs/reference/statistics.md has the definitions.
// Each bins the data once and grows its forests in parallel. The result does not depend on the
// number of threads. Trials differ only in their random draws, so an interval or a p-value over
// trials is about these rows, not about new ones.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/control.hpp"
#include "rocwood/options.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace ROCWOOD_API rocwood {

/// What every study was run on.
struct StudyFacts {
  std::uint64_t rows = 0;
  std::uint64_t features = 0;
  std::uint64_t positives = 0;
  std::uint64_t negatives = 0;
  ClassLabels classes = {};
  std::uint64_t trials = 0;
  std::uint64_t trees = 0;  ///< In each forest.
  Voting voting = Voting::kHard;
  std::uint64_t seed = 0;
  std::vector<std::string> notes = {};
  std::vector<std::string> warnings = {};
  std::vector<Notice> notices = {};  ///< The notes and warnings as values.
};

// ---- Forests that differ in one setting, compared out of bag ----

/// How well one setting does in one region. Higher is better in both.
struct RegionMerit {
  Region region = Region::kII;
  /// I: E_MISS / E_FAR. II: the area under the ROC lower bound. III: E_FAR / E_MISS.
  std::optional<double> by_bound = {};
  /// Mean DET (in III, mean 1 - FAR) over the stretch that RegionFinding gives.
  std::optional<double> in_fact = {};
};

struct MeanRocPoint {
  double threshold = 0;
  double far = 0;
  double det = 0;
};

/// One setting over all trials.
struct SettingResult {
  double auc = 0;                        ///< The median.
  Diagnostics diagnostics = {};          ///< Each figure is its own median.
  std::vector<RegionMerit> merits = {};  ///< I, II and III.
  std::vector<MeanRocPoint> roc = {};    ///< By rising threshold, the mean rates.
  /// As in Curves, from the median diagnostics.
  std::vector<CurvePoint> roc_lower_bound = {};
  std::vector<CurvePoint> region_i = {};
  std::vector<CurvePoint> region_iii = {};
};

/// Which setting a region favours. It has no favourites if its stretch has no length.
struct RegionFinding {
  Region region = Region::kII;
  /// The stretch on which all settings are compared: of FAR, or in region III of the miss rate.
  double from = 0;
  double to = 0;
  std::optional<std::uint64_t> best_by_bound = {};  ///< An index into the study's settings.
  std::optional<std::uint64_t> best_in_fact = {};
  std::optional<double> agreement = {};  ///< The correlation of the two merits over the settings.
  /// Pairs of settings whose debiased correlations differ as the paper's table 2 advises, and
  /// those among them in which the advised one does better.
  std::uint64_t guideline_pairs = 0;
  std::uint64_t guideline_held = 0;
};

// ---- Split dimension: section 3 of Prenger et al. (2010) ----

struct SplitDimensionOptions {
  std::vector<std::int64_t> dimensions = {};  ///< None: 1 to 15, or to the number of features.
  std::int64_t trials = 101;
  ForestOptions forest = {.voting = Voting::kHard};  ///< The study sets max_features.
  std::uint64_t seed = 0;
};

/// How closely the bounds follow the error rates from one dimension to another, from -1 to 1.
struct Similarity {
  std::optional<double> median = {};
  std::optional<double> p_value = {};  ///< Of a one-sided sign test against 0.
  std::vector<std::optional<double>> trials = {};
};

struct DimensionResult {
  std::uint64_t max_features = 0;
  SettingResult result = {};
};

struct SplitDimensionStudy {
  StudyFacts facts = {};
  Similarity similarity = {};
  std::vector<DimensionResult> dimensions = {};  ///< Ascending.
  std::vector<RegionFinding> regions = {};       ///< I, II and III.
};

// ---- Class sampling: that paper's closing question ----

struct ClassSamplingOptions {
  /// Rows per tree, as counts or shares of the class. Every pair is tried.
  /// None: 10%, 20%, 40% and 70% of the class.
  std::vector<Amount> sample_positives = {};
  std::vector<Amount> sample_negatives = {};
  std::int64_t trials = 21;
  ForestOptions forest = {.voting = Voting::kHard};  ///< The study sets the sampling and sizes.
  std::uint64_t seed = 0;
};

struct SamplingCell {
  std::uint64_t sample_positives = 0;
  std::uint64_t sample_negatives = 0;
  SettingResult result = {};
};

/// The change from a class's smallest sample to its largest, averaged over the other class's
/// sizes. Correlations are debiased, since a larger sample leaves a row fewer votes.
struct SamplingEffect {
  std::optional<double> positive_strength = {};
  std::optional<double> negative_strength = {};
  std::optional<double> positive_correlation = {};
  std::optional<double> negative_correlation = {};
};

struct ClassSamplingStudy {
  StudyFacts facts = {};
  std::vector<SamplingCell> cells = {};  ///< By rising positives, then by rising negatives.
  SamplingEffect more_positives = {};
  SamplingEffect more_negatives = {};
  std::vector<RegionFinding> regions = {};  ///< I, II and III.
};

// ---- One-sided noise: the simulation of Elias ----

struct OneSidedNoiseOptions {
  std::int64_t positives = 0;           ///< Labelled positives in each training set. Required.
  std::vector<double> ratios = {1, 2};  ///< Unlabeled rows for each of them.
  std::vector<double> noise = {0, 0.1, 0.2, 0.3, 0.4};  ///< The share of those that is positive.
  std::int64_t trials = 20;
  double confidence = 0.95;
  /// The study sets the sampling. Sample sizes and `replace` are for its per-class forests.
  ForestOptions forest = {.voting = Voting::kHard};
  std::uint64_t seed = 0;
};

/// Means over the trials.
struct SamplerResult {
  Estimate error = {};  ///< At a threshold of 0.5, on equally many test rows of each class.
  Estimate auc = {};
  double expected_noise = 0;  ///< The share of a tree's draws that is mislabelled.
  double observed_noise = 0;
};

struct NoiseCell {
  double ratio = 0;
  double noise = 0;
  std::uint64_t unlabeled = 0;
  std::uint64_t hidden = 0;     ///< The positives among the unlabeled rows.
  std::uint64_t test_rows = 0;  ///< Of both classes together.
  SamplerResult bootstrap = {};
  SamplerResult per_class = {};
  Estimate error_difference = {};  ///< Per class less bootstrap, on the same rows.
  Estimate auc_difference = {};
};

struct OneSidedNoiseStudy {
  StudyFacts facts = {};
  std::uint64_t positives = 0;  ///< The labelled ones.
  double confidence = 0.95;
  std::vector<NoiseCell> cells = {};  ///< By rising ratio, then by rising noise.
};

/// Each throws OptionError for options that no data could satisfy. A study begins with this.
void validate(const SplitDimensionOptions& options);
void validate(const ClassSamplingOptions& options);
void validate(const OneSidedNoiseOptions& options);

SplitDimensionStudy study_split_dimension(Dataset data, const SplitDimensionOptions& options = {},
                                          const Control& control = {});

ClassSamplingStudy study_class_sampling(Dataset data, const ClassSamplingOptions& options = {},
                                        const Control& control = {});

/// The labels of `data` are the truth, of which the study hides some. It takes no groups or
/// weights.
OneSidedNoiseStudy study_one_sided_noise(Dataset data, const OneSidedNoiseOptions& options,
                                         const Control& control = {});

}  // namespace rocwood
