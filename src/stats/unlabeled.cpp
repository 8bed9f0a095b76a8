#include "stats/figures.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/catalogue/advice.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kLikelyPositives = 20;

/// How far a share of so many units may be from the truth, at any threshold, nine times in ten.
double share_margin(double units) {
  constexpr double kLogOf40 = 3.6888794541139363;
  return std::sqrt(kLogOf40 / (2 * units));
}

/// A figure of the true negatives, from that of the unlabeled rows and that of the positives.
/// None if all of its interval lies outside [0, 1], where clipping would make it look certain.
std::optional<Estimate> without_hidden(const Estimate& unlabeled, const Estimate& positives,
                                       double hidden) {
  const auto unmix = [hidden](double mixed, double part) {
    return std::clamp((mixed - hidden * part) / (1 - hidden), 0.0, 1.0);
  };
  const Estimate corrected = {unmix(unlabeled.value, positives.value),
                              unmix(unlabeled.low, positives.high),
                              unmix(unlabeled.high, positives.low)};
  if (corrected.high == 0 || corrected.low == 1) return std::nullopt;
  return corrected;
}

/// The unlabeled rows' share of what one tree draws. The noise is this times the hidden share:
/// r / n by the bootstrap, and r / (2 n0) with equal draws (Elias).
double bootstrap_unlabeled_share(const Summary& summary) {
  const auto unlabeled = static_cast<double>(summary.negative.rows - summary.negative.held_out);
  const auto positives = static_cast<double>(summary.positive.rows - summary.positive.held_out);
  return unlabeled / (unlabeled + positives);
}

double drawn_unlabeled_share(const Summary& summary) {
  const ForestFacts& forest = *summary.forest;
  if (forest.sampling != Sampling::kPerClass) return bootstrap_unlabeled_share(summary);
  return static_cast<double>(forest.sample_negatives) /
         static_cast<double>(forest.sample_negatives + forest.sample_positives);
}

Notice reason_for_sampling(const Summary& summary, bool tuned) {
  if (summary.positive.rows >= summary.negative.rows) return msg::sampling_cannot_help();
  if (!summary.forest)
    return summary.boost ? msg::boosters_do_not_sample() : msg::members_could_sample();
  const double bootstrap = bootstrap_unlabeled_share(summary);
  const double drawn = drawn_unlabeled_share(summary);
  const auto rounded = [](double share) { return std::round(100 * share) / 100; };
  if (drawn < bootstrap) return msg::sampling_helps(rounded(drawn), rounded(bootstrap));
  return tuned ? msg::sampling_chosen(rounded(drawn)) : msg::sampling_would_help(rounded(drawn));
}

}  // namespace

std::vector<LikelyPositive> highest_unlabeled(const ScoredRows& rows) {
  const RankedClass sorted = rows.sorted()[0];
  if (sorted.empty()) return {};
  const std::size_t count = std::min<std::size_t>(kLikelyPositives, sorted.size());
  const double lowest = sorted[sorted.size() - count];
  std::size_t tied_places = count - count_flagged(sorted, lowest);
  std::vector<LikelyPositive> highest;
  rows.for_each([&](std::size_t row, int label, double score) {
    if (label != 0 || score < lowest || score == 0) return;
    if (score == lowest) {
      if (tied_places == 0) return;
      --tied_places;
    }
    highest.push_back({row, score});
  });
  add_likely_positives(highest, {});
  return highest;
}

void add_likely_positives(std::vector<LikelyPositive>& highest,
                          std::span<const LikelyPositive> more) {
  highest.insert(highest.end(), more.begin(), more.end());
  std::ranges::sort(highest, {}, [](const auto& one) { return std::pair(-one.score, one.row); });
  highest.resize(std::min(highest.size(), kLikelyPositives));
}

// Above any threshold, the unlabeled share over the positives' share is at least the hidden share.
// Take the threshold where that ratio is lowest once sampling error is added.
double hidden_share(const ScoredRows& rows) {
  constexpr double kMarginFactor = 1.01;
  const double margin = kMarginFactor * (share_margin(rows.effective_units(0)) +
                                         share_margin(rows.effective_units(1)));
  double least_bound = HUGE_VAL;
  double estimate = 1;
  std::array<double, 2> above = {};
  for (const RocStep& step : rows.steps()) {
    above = {above[0] + step[0], above[1] + step[1]};
    if (step[1] == 0) continue;
    const double unlabeled = above[0] / rows.sorted()[0].weight();
    const double positives = above[1] / rows.sorted()[1].weight();
    if ((unlabeled + margin) / positives < least_bound) {
      least_bound = (unlabeled + margin) / positives;
      estimate = unlabeled / positives;
    }
  }
  return std::min(estimate, 1.0);
}

void explain_sampling(Summary& summary, bool tuned) {
  const Notice reason = reason_for_sampling(summary, tuned);
  summary.notices.push_back(summary.forest && summary.boost ? msg::of_the_forest(reason) : reason);
  summary.unlabeled = {
      .assumptions =
          "The labelled positives are a random sample of all positives, which records seldom are, "
          "and only positives get the highest scores. If not, the corrected figures are too good.",
      .sampling_reason = sentence(summary.notices.back())};
}

void estimate_hidden_positives(const ScoredRows& rows, Summary& summary) {
  Unlabeled& result = *summary.unlabeled;
  const double hidden = hidden_share(rows);
  result.hidden_share = hidden;
  result.likely_positives = highest_unlabeled(rows);
  if (summary.forest) {
    result.noise_bootstrap = hidden * bootstrap_unlabeled_share(summary);
    result.noise_per_tree = hidden * drawn_unlabeled_share(summary);
  }
  if (hidden == 1) return;
  constexpr Estimate kPositivesAgainstPositives = {0.5, 0.5, 0.5};
  result.corrected_auc = without_hidden(*summary.auc, kPositivesAgainstPositives, hidden);
  correct_far(summary);
}

void correct_far(Summary& summary) {
  const Decision& decision = summary.decision;
  Unlabeled& result = *summary.unlabeled;
  if (!decision.far || !decision.det || result.hidden_share.value_or(1) >= 1) return;
  result.corrected_far = without_hidden(*decision.far, *decision.det, *result.hidden_share);
}

}  // namespace rocwood
