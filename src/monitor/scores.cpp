// Whether as many rows score above a threshold as did in training.
//
// Training's scores came from a part of the members, so they scatter around those in use. A share
// that a threshold within that scatter would have given is no finding.
#include <algorithm>

#include "monitor/judging.hpp"

namespace rocwood::monitoring {
namespace {

// Limits on the factor by which the odds of a row's being above the threshold changed.
constexpr double kOddsToWatch = 1.5;
constexpr double kOddsToAlarm = 2;

constexpr std::array kWatchedShares = {0.9,  0.75, 0.5,  0.35,  0.2,   0.1,
                                       0.05, 0.02, 0.01, 0.005, 0.002, 0.001};

/// The variance that the choice of members adds to a score s, over s (1 - s).
double vote_noise_of(const Diagnostics& diagnostics, double prevalence) {
  double noise = 0;
  double most = 0;
  for (const auto& [margins, share] : {std::pair(diagnostics.negative, 1 - prevalence),
                                       std::pair(diagnostics.positive, prevalence)}) {
    if (!margins.correlation_debiased || !margins.strength || !margins.variance) continue;
    if (margins.correlation.value_or(0) <= 0) continue;
    noise += share * *margins.variance * (1 - *margins.correlation_debiased / *margins.correlation);
    most += share * (1 - *margins.strength * *margins.strength - *margins.variance);
  }
  return most > 0 ? std::clamp(noise / most, 0.0, 1.0) : 0;
}

double mean_design_effect(const Baseline& baseline) {
  double sum = 0;
  double count = 0;
  for (const FeatureBaseline& feature : baseline.features) {
    sum += feature.is_known() ? feature.design_effect : 0;
    count += feature.is_known() ? 1 : 0;
  }
  return count > 0 ? sum / count : 1;
}

}  // namespace

ExpectedScores::ExpectedScores(const ModelState& model)
    : roc_(model.summary.curves.roc),
      design_effect_(mean_design_effect(*model.baseline)),
      votes_are_smooth_(!model.summary.forest) {
  if (roc_.empty()) return;
  const Summary& summary = model.summary;
  prevalence_ = roc_.front().precision.value_or(0);  // with every row flagged
  // Classes that were weighted to a prevalence are worth fewer rows, and so are weighted rows.
  rows_ =
      1 / (prevalence_ * prevalence_ / static_cast<double>(summary.positive.scored) +
           (1 - prevalence_) * (1 - prevalence_) / static_cast<double>(summary.negative.scored));
  if (model.baseline->rows > 0) rows_ = std::min(rows_, model.baseline->rows);
  vote_noise_ = vote_noise_of(summary.diagnostics, prevalence_);
}

double ExpectedScores::share_at(const RocPoint& point) const {
  return prevalence_ * point.det + (1 - prevalence_) * point.far;
}

double ExpectedScores::share_above(double threshold) const {
  const auto next = std::ranges::upper_bound(roc_, threshold, {}, &RocPoint::threshold);
  return next == roc_.begin() ? 1 : share_at(*(next - 1));
}

std::vector<double> ExpectedScores::thresholds() const {
  std::vector<double> chosen;
  for (const double share : kWatchedShares) {
    const auto point = std::ranges::find_if(roc_, [&](auto& at) { return share_at(at) <= share; });
    if (point == roc_.end() || share_at(*point) == 0) break;
    if (chosen.empty() || chosen.back() < point->threshold) chosen.push_back(point->threshold);
  }
  return chosen;
}

// Two standard errors. A tree's vote adds a step, where boosters scatter on the log odds.
double ExpectedScores::scatter_at(double score) const {
  constexpr double kUsualSpread = 0.1;  // s (1 - s) of the rows that show the noise
  const double spread = std::max(score * (1 - score), 0.0);
  return votes_are_smooth_ ? 2 * std::sqrt(vote_noise_ / kUsualSpread) * spread
                           : 2 * std::sqrt(vote_noise_ * spread) + vote_noise_;
}

Status ExpectedScores::judge(double threshold, std::uint64_t above, std::uint64_t rows,
                             double bar) const {
  if (roc_.empty()) return Status::kOk;
  const double scatter = scatter_at(threshold);
  const auto beyond = std::ranges::lower_bound(roc_, threshold + scatter, {}, &RocPoint::threshold);
  const double least = beyond == roc_.end() ? 0 : share_at(*beyond);
  const double share = static_cast<double>(above) / static_cast<double>(rows);
  const double nearest = std::min(std::max(share, least), share_above(threshold - scatter));
  const ShareTest test = {rows_ / design_effect_, static_cast<double>(rows) / design_effect_, bar};
  if (!test.is_beyond_chance(nearest, share)) return Status::kOk;

  const double expected = share_above(threshold);
  const double one = share * (1 - expected);
  const double other = expected * (1 - share);
  const auto reaches = [&](double odds) {
    return std::max(one, other) >= odds * std::min(one, other);
  };
  if (reaches(kOddsToAlarm)) return Status::kAlarm;
  return reaches(kOddsToWatch) ? Status::kWatch : Status::kOk;
}

}  // namespace rocwood::monitoring
