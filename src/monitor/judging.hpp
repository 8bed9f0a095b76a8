// From counts to findings. A difference counts only if it is beyond chance, which keeps few rows
// from raising a false alarm, and large, which keeps many rows from doing so.
#pragma once

#include <span>
#include <vector>

#include "model/state.hpp"
#include "monitor/counts.hpp"
#include "monitor/sample.hpp"
#include "rocwood/monitor.hpp"

namespace rocwood::monitoring {

/// Compares a share of training rows with one of new rows.
struct ShareTest {
  double trained_rows;  ///< As many as would be independent.
  double new_rows;
  double bar;  ///< From bar_for().

  [[nodiscard]] bool is_beyond_chance(double expected, double share) const;
};

/// The log-likelihood ratio that chance is unlikely to reach in any of so many tests.
double bar_for(double tests);

/// The same for all that judge_feature() tests, in so many features and sets of rows.
double feature_bar(const Baseline& baseline, std::size_t sets_of_rows);

/// How the values that are not missing are distributed, against training.
struct Fit {
  double psi = 0;
  double excess = 0;  ///< The PSI less what chance gives on average.
  bool is_beyond_chance = false;
};

/// One feature of a model, and what is needed to judge it.
struct Judge {
  const Feature& feature;
  const FeatureBaseline& baseline;
  double trained_rows;
  double bar;

  Judge(const Watched& watched, std::size_t index, double evidence_bar)
      : feature(watched.schema.features[index]),
        baseline(watched.baseline.features[index]),
        trained_rows(watched.baseline.rows),
        bar(evidence_bar) {}

  [[nodiscard]] Fit fit_of(const FeatureCounts& counts) const;
  [[nodiscard]] Fit fit_of(std::span<const double> cells) const;

  /// All but the effect, and the changes that explain_changes() finds.
  [[nodiscard]] FeatureDrift drift_of(const FeatureCounts& counts) const;
};

/// `drifts` has one for each watched feature. Names other units and swapped columns, and
/// raises an alarm for them.
void explain_changes(const Watched& watched, const RowSample& sample, double bar,
                     std::span<FeatureDrift> drifts);

void measure_effects(const Model& model, const Watched& watched, const RowSample& sample,
                     const Counts& counts, std::span<FeatureDrift> drifts, const Control& control);

/// The scores that new rows should have, from the summary's ROC curve.
class ExpectedScores {
 public:
  explicit ExpectedScores(const ModelState& model);

  [[nodiscard]] bool are_known() const { return !roc_.empty(); }
  [[nodiscard]] double share_above(double threshold) const;

  /// Thresholds that between them show the whole distribution, rising.
  [[nodiscard]] std::vector<double> thresholds() const;

  /// By how much so many rows above the threshold differ from the expected share.
  [[nodiscard]] Status judge(double threshold, std::uint64_t above, std::uint64_t rows,
                             double bar) const;

  [[nodiscard]] double design_effect() const { return design_effect_; }

 private:
  [[nodiscard]] double share_at(const RocPoint& point) const;
  [[nodiscard]] double scatter_at(double score) const;

  std::span<const RocPoint> roc_;
  double prevalence_ = 0;
  double rows_ = 0;
  double design_effect_ = 1;
  double vote_noise_ = 0;
  bool votes_are_smooth_ = false;
};

}  // namespace rocwood::monitoring
