// Whether one feature's counts are like those of training.
#include <algorithm>
#include <numeric>

#include "monitor/judging.hpp"

namespace rocwood::monitoring {
namespace {

constexpr double kChanceOfFalseFinding = 0.05;

// The usual limits on the population stability index.
constexpr double kPsiToWatch = 0.1;
constexpr double kPsiToAlarm = 0.25;
/// Added to both shares in the index, which is otherwise infinite for an empty bin.
constexpr double kLeastPsiShare = 0.001;

// Limits on a change in the share of cells that are missing, unseen or out of range.
constexpr double kShareToWatch = 0.05;
constexpr double kShareToAlarm = 0.2;

double divergence(double share, double from) {
  const auto term = [](double a, double b) { return a > 0 && b > 0 ? a * std::log(a / b) : 0; };
  return term(share, from) + term(1 - share, 1 - from);
}

Status status_of(double size, double to_watch, double to_alarm) {
  if (size >= to_alarm) return Status::kAlarm;
  return size >= to_watch ? Status::kWatch : Status::kOk;
}

double rows_with_values(const FeatureCounts& counts, const FeatureBaseline& baseline) {
  return std::accumulate(counts.bins.begin(), counts.bins.begin() + baseline.bins(), 0.0);
}

double expected_in(const FeatureBaseline& baseline, std::size_t bin) {
  const double present = 1 - baseline.shares.back();
  return present > 0 ? std::min(baseline.shares[bin] / present, 1.0) : 0;
}

ShareTest test_of_values(const Judge& judge, double rows) {
  const FeatureBaseline& baseline = judge.baseline;
  return {judge.trained_rows * (1 - baseline.shares.back()) / baseline.design_effect,
          rows / baseline.design_effect, judge.bar};
}

Status judge_missing(const Judge& judge, double rows, double share) {
  const double expected = judge.baseline.shares.back();
  // However alike a group's values are, that says nothing of gaps where training had none.
  const double effect = expected > 0 ? judge.baseline.design_effect : 1;
  const ShareTest test = {judge.trained_rows / effect, rows / effect, judge.bar};
  if (!test.is_beyond_chance(expected, share)) return Status::kOk;
  if (share == 1) return Status::kAlarm;
  return status_of(std::abs(share - expected), kShareToWatch, kShareToAlarm);
}

Status judge_constant(const Judge& judge, const FeatureCounts& counts, double present) {
  const bool are_unseen = judge.feature.categorical && counts.novel > 0;
  if (counts.low != counts.high || are_unseen) return Status::kOk;
  const std::size_t bin = bins_of({&counts.low, 1}, judge.baseline, judge.feature.categorical)[0];
  return test_of_values(judge, present).is_beyond_chance(expected_in(judge.baseline, bin), 1)
             ? Status::kAlarm
             : Status::kOk;
}

Status judge_novel(const Judge& judge, const FeatureCounts& counts, double present) {
  const double expected = judge.baseline.novel;
  const double share = present > 0 ? static_cast<double>(counts.novel) / present : 0;
  return test_of_values(judge, present).is_beyond_chance(expected, share)
             ? status_of(share - expected, kShareToWatch, kShareToAlarm)
             : Status::kOk;
}

std::vector<FeatureBin> listed_bins(const Judge& judge, const FeatureCounts& counts,
                                    double present) {
  const FeatureBaseline& baseline = judge.baseline;
  std::vector<FeatureBin> bins(baseline.bins());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    bins[bin].share = present > 0 ? static_cast<double>(counts.bins[bin]) / present : 0;
    bins[bin].expected_share = expected_in(baseline, bin);
    if (bin == baseline.cuts.size()) break;
    if (judge.feature.categorical) {
      bins[bin].level = judge.feature.levels[static_cast<std::size_t>(baseline.cuts[bin])];
    } else {
      bins[bin].up_to = baseline.cuts[bin];
    }
  }
  return bins;
}

}  // namespace

// The likelihood ratio of a table of two by two. Chance takes it past the bar, in one direction,
// with a probability of at most about exp(-bar), even where counts are small.
bool ShareTest::is_beyond_chance(double expected, double share) const {
  if (trained_rows <= 0 || new_rows <= 0) return false;
  const double pooled = (trained_rows * expected + new_rows * share) / (trained_rows + new_rows);
  return trained_rows * divergence(expected, pooled) + new_rows * divergence(share, pooled) > bar;
}

double bar_for(double tests) { return std::log(2 * std::max(tests, 1.0) / kChanceOfFalseFinding); }

double feature_bar(const Baseline& baseline, std::size_t sets_of_rows) {
  double tests = 0;
  for (const FeatureBaseline& feature : baseline.features) {
    if (feature.is_known()) tests += static_cast<double>(2 * feature.bins());
  }
  return bar_for(tests * static_cast<double>(sets_of_rows));
}

Fit Judge::fit_of(const FeatureCounts& counts) const {
  const double present = rows_with_values(counts, baseline);
  const ShareTest test = test_of_values(*this, present);
  if (test.new_rows <= 0 || test.trained_rows <= 0) return {};
  const double least = std::max(kLeastPsiShare, 0.5 / std::min(present, trained_rows));
  Fit fit;
  double below = 0;
  double expected_below = 0;
  for (std::size_t bin = 0; bin < baseline.bins(); ++bin) {
    const double share = static_cast<double>(counts.bins[bin]) / present;
    const double expected = expected_in(baseline, bin);
    fit.psi += (share - expected) * std::log((share + least) / (expected + least));
    fit.is_beyond_chance |= test.is_beyond_chance(expected, share) ||
                            (!feature.categorical && test.is_beyond_chance(expected_below, below));
    below += share;
    expected_below += expected;
  }
  const auto freedom = static_cast<double>(baseline.cuts.size());
  fit.excess = fit.psi - freedom * (1 / test.new_rows + 1 / test.trained_rows);
  return fit;
}

Fit Judge::fit_of(std::span<const double> cells) const {
  FeatureCounts counts;
  count_cells(
      cells, feature, baseline, [&](std::size_t /*row*/) -> auto& { return counts; });
  return fit_of(counts);
}

FeatureDrift Judge::drift_of(const FeatureCounts& counts) const {
  const double present = rows_with_values(counts, baseline);
  const double rows = present + static_cast<double>(counts.bins[baseline.bins()]);
  const Fit fit = fit_of(counts);
  FeatureDrift drift = {.feature = feature.name,
                        .psi = present > 0 ? std::optional(fit.psi) : std::nullopt,
                        .missing = (rows - present) / rows,
                        .expected_missing = baseline.shares.back(),
                        .bins = listed_bins(*this, counts, present)};
  (feature.categorical ? drift.unseen_levels : drift.out_of_range) =
      static_cast<double>(counts.novel) / rows;

  // Of changes with one status, the first says the most.
  const auto consider = [&](Change change, Status status) {
    if (status <= drift.status) return;
    drift.status = status;
    drift.change = change;
  };
  consider(Change::kText, counts.text > 0 ? Status::kAlarm : Status::kOk);
  consider(Change::kMissing, judge_missing(*this, rows, drift.missing));
  consider(Change::kConstant, judge_constant(*this, counts, present));
  consider(feature.categorical ? Change::kUnseenLevels : Change::kOutOfRange,
           judge_novel(*this, counts, present));
  if (fit.is_beyond_chance) {
    consider(Change::kShifted, status_of(fit.excess, kPsiToWatch, kPsiToAlarm));
  }
  return drift;
}

}  // namespace rocwood::monitoring
