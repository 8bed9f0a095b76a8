// What flagging the highest scores gains, in rows and in money.
#include <algorithm>
#include <cmath>

#include "base/catalogue/rules.hpp"
#include "stats/figures.hpp"

namespace rocwood {
namespace {

constexpr std::array kGainShares = {0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3,
                                    0.4,   0.5,   0.6,  0.7,  0.8,  0.9, 1.0};

/// The lowest score that no more than this share of all rows is above.
double score_with_share(const ScoredRows& rows, double share, double odds_shift) {
  double lowest = HUGE_VAL;
  for (const RankedClass& sorted : rows.sorted()) {
    const auto entries = sorted.entries();
    const auto found = std::ranges::partition_point(
        entries, [&](double score) { return alert_rate(rows, score, odds_shift) > share; });
    if (found != entries.end()) lowest = std::min(lowest, *found);
  }
  return lowest;
}

}  // namespace

AmountRows::AmountRows(const ScoredRows& rows)
    : labels_(rows.facts().labels.size(), kLeftOut), weights_(labels_.size()) {
  double largest = 0;
  rows.for_each([&](std::size_t row, int label, double /*score*/) {
    const double amount = rows.facts().amounts[row];
    missing_ += label == 1 && std::isnan(amount) ? 1 : 0;
    if (label == 0 || !(amount * rows.weight(row) > 0)) return;
    labels_[row] = 1;
    total_ += amount;
    largest = std::max(largest, weights_[row] = amount * rows.weight(row));
  });
  for (double& weight : weights_) weight /= largest > 0 ? largest : 1;
  rows_ = rows.recast(labels_, weights_);
}

void AmountRows::describe(Summary& summary) const {
  summary.decision.amounts = Amounts{.total = total_};
  if (missing_ > 0) summary.notices.push_back(msg::missing_amounts(missing_));
}

double alert_rate(const ScoredRows& rows, double threshold, double odds_shift) {
  double flagged = 0;
  double all = 0;
  for (const int label : {0, 1}) {
    const RankedClass sorted = rows.sorted()[label];
    if (sorted.empty()) continue;
    const double factor = label == 1 ? odds_shift : 1;
    const std::size_t clear =
        std::ranges::upper_bound(sorted.entries(), threshold) - sorted.entries().begin();
    flagged += factor * (sorted.weight() - sorted.weight_before(clear));
    all += factor * sorted.weight();
  }
  return flagged / all;
}

std::vector<Gain> gains_of(const ScoredRows& rows, const ScoredRows* amounts,
                           std::optional<double> prevalence) {
  std::vector<Gain> gains;
  if (!rows.has_both_classes()) return gains;
  constexpr double kFewestRows = 10;
  const double shift = rows.odds_shift(prevalence);
  for (const double share : kGainShares) {
    if (share < 1 && share * static_cast<double>(rows.rows(0) + rows.rows(1)) < kFewestRows)
      continue;
    // Rows that tie at the last score are flagged in part.
    const double score = score_with_share(rows, share, shift);
    const double below = std::nextafter(score, -HUGE_VAL);
    const double above = alert_rate(rows, score, shift);
    const double tied = alert_rate(rows, below, shift) - above;
    const double part = tied > 0 ? std::min((share - above) / tied, 1.0) : 0;
    const auto caught = [&](const ScoredRows& of) {
      return std::lerp(share_flagged(of.sorted()[1], score), share_flagged(of.sorted()[1], below),
                       part);
    };
    const double det = caught(rows);
    gains.push_back(
        {share, det, std::min(det * rows.prevalence(prevalence) / share, 1.0), det / share});
    if (amounts != nullptr && amounts->rows(1) > 0) gains.back().amount = caught(*amounts);
  }
  return gains;
}

}  // namespace rocwood
