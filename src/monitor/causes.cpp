// Two faults of a feed that can be told from drift, since undoing them makes the rows fit again:
// other units, and swapped columns.
#include <algorithm>

#include "base/sort.hpp"
#include "monitor/judging.hpp"

namespace rocwood::monitoring {
namespace {

/// Prices drift by less, and a mile is 1.6 kilometres.
constexpr double kLeastFactor = 1.4;

/// Undoing a fault must leave no more than this share of the misfit.
constexpr double kMisfitLeft = 0.25;

/// Every pair of so many changed features is tried.
constexpr std::size_t kMostSuspects = 50;

constexpr double kLeastCorrelationGap = 0.2;

/// The median ratio of the new quantiles to those of training.
std::optional<double> factor_between(std::vector<double> cells, const FeatureBaseline& baseline) {
  std::erase_if(cells, [](double cell) { return std::isnan(cell); });
  const double present = 1 - baseline.shares.back();
  if (cells.empty() || present <= 0) return std::nullopt;
  sort_values(cells);
  std::vector<double> ratios;
  double below = 0;
  for (std::size_t bin = 0; bin < baseline.bins(); below += baseline.shares[bin++]) {
    const double rank =
        (below + baseline.shares[bin] / 2) / present * static_cast<double>(cells.size());
    const double ratio =
        cells[std::min(static_cast<std::size_t>(rank), cells.size() - 1)] / baseline.typical[bin];
    if (std::isfinite(ratio) && ratio > 0) ratios.push_back(ratio);
  }
  if (ratios.empty()) return std::nullopt;
  sort_values(ratios);
  return ratios[ratios.size() / 2];
}

bool is_mended(const Fit& before, const Fit& after) {
  return after.excess < kMisfitLeft * before.excess;
}

void raise(FeatureDrift& drift, Change change) {
  drift.status = Status::kAlarm;
  drift.change = change;
}

class CauseFinder {
 public:
  CauseFinder(const Watched& watched, const RowSample& sample, double bar,
              std::span<FeatureDrift> drifts)
      : watched_(watched), sample_(sample), bar_(bar), drifts_(drifts), fits_(drifts.size()) {
    for (std::size_t i = 0; i < drifts.size(); ++i) {
      if (!may_be_mended(i)) continue;
      fits_[i] = judge(i).fit_of(sample.cells(i));
      if (fits_[i].is_beyond_chance) suspects_.push_back(i);
    }
    std::ranges::stable_sort(suspects_, std::greater(), [&](auto i) { return fits_[i].excess; });
  }

  void find_swaps_by_distribution() {
    const std::size_t tried = std::min(suspects_.size(), kMostSuspects);
    for (std::size_t i = 0; i < tried; ++i) {
      const std::size_t one = suspects_[i];
      std::optional<std::size_t> best;
      double least = HUGE_VAL;
      for (std::size_t j = i + 1; j < tried && may_be_mended(one); ++j) {
        const std::size_t other = suspects_[j];
        if (!may_be_mended(other)) continue;
        const Fit here = fit_as(one, other);
        const Fit there = fit_as(other, one);
        if (here.is_beyond_chance || there.is_beyond_chance) continue;
        if (here.excess + there.excess >= least) continue;
        best = other;
        least = here.excess + there.excess;
      }
      if (best) mark_swapped(one, *best);
    }
  }

  void find_swaps_by_correlation() {
    const Baseline& baseline = watched_.baseline;
    std::vector<std::vector<std::int16_t>> ranks;
    ranks.reserve(baseline.correlated.size());
    for (const std::uint64_t i : baseline.correlated) {
      ranks.push_back(ranks_of(sample_.cells(i), baseline.features[i]));
    }
    const std::vector<std::int64_t> found = rank_correlations(ranks);
    for (std::size_t a = 0; a < ranks.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const std::size_t one = baseline.correlated[a];
        const std::size_t other = baseline.correlated[b];
        if (may_be_mended(one) && may_be_mended(other) && traded_correlations(found, a, b) &&
            !fit_as(one, other).is_beyond_chance && !fit_as(other, one).is_beyond_chance) {
          mark_swapped(one, other);
        }
      }
    }
  }

  void find_other_units() {
    for (const std::size_t i : suspects_) {
      if (!may_be_mended(i)) continue;
      std::vector<double> cells = sample_.cells(i);
      const std::optional<double> factor = factor_between(cells, judge(i).baseline);
      if (!factor || std::max(*factor, 1 / *factor) < kLeastFactor) continue;
      for (double& cell : cells) cell /= *factor;
      if (!is_mended(fits_[i], judge(i).fit_of(cells))) continue;
      raise(drifts_[i], Change::kScaled);
      drifts_[i].factor = factor;
    }
  }

 private:
  [[nodiscard]] Judge judge(std::size_t feature) const { return {watched_, feature, bar_}; }

  [[nodiscard]] bool may_be_mended(std::size_t i) const {
    const Feature& feature = watched_.schema.features[i];
    const Change change = drifts_[i].change;
    return !feature.categorical && drifts_[i].psi && change != Change::kSwapped &&
           change != Change::kConstant && change != Change::kText;
  }

  [[nodiscard]] Fit fit_as(std::size_t column, std::size_t feature) const {
    return judge(feature).fit_of(sample_.cells(column));
  }

  /// Whether two of the correlated features now go with the others as each other did in training.
  [[nodiscard]] bool traded_correlations(std::span<const std::int64_t> found, std::size_t a,
                                         std::size_t b) const {
    const Baseline& baseline = watched_.baseline;
    const auto at = [](std::span<const std::int64_t> all, std::size_t i, std::size_t j) {
      const auto [low, high] = std::minmax(i, j);
      return static_cast<double>(all[high * (high - 1) / 2 + low]) / 100;
    };
    const auto effect = [&](std::size_t i) {
      return baseline.features[baseline.correlated[i]].design_effect;
    };
    const double variance =
        std::max(effect(a), effect(b)) * (1 / static_cast<double>(sample_.rows()) +
                                          1 / std::min(baseline.rows, double{kCorrelatedRows}));
    const std::size_t count = baseline.correlated.size();
    const double bar = bar_for(static_cast<double>(count * count * count));
    const auto squares = [](double x, double y) { return x * x + y * y; };
    double misfit = 0;
    double misfit_if_swapped = 0;
    bool is_beyond_chance = false;
    for (std::size_t third = 0; third < count; ++third) {
      if (third == a || third == b) continue;
      const double was_a = at(baseline.correlations, a, third);
      const double was_b = at(baseline.correlations, b, third);
      const double as_is = squares(at(found, a, third) - was_a, at(found, b, third) - was_b);
      const double swapped = squares(at(found, a, third) - was_b, at(found, b, third) - was_a);
      is_beyond_chance |=
          std::abs(was_a - was_b) >= kLeastCorrelationGap && as_is - swapped > 2 * variance * bar;
      misfit += as_is;
      misfit_if_swapped += swapped;
    }
    return is_beyond_chance && misfit_if_swapped < misfit / 2;
  }

  void mark_swapped(std::size_t one, std::size_t other) {
    for (const auto& [own, partner] : {std::pair(one, other), std::pair(other, one)}) {
      raise(drifts_[own], Change::kSwapped);
      drifts_[own].swapped_with = drifts_[partner].feature;
    }
  }

  const Watched& watched_;
  const RowSample& sample_;
  double bar_;
  std::span<FeatureDrift> drifts_;
  std::vector<Fit> fits_;
  std::vector<std::size_t> suspects_;  // the worst fit first
};

}  // namespace

void explain_changes(const Watched& watched, const RowSample& sample, double bar,
                     std::span<FeatureDrift> drifts) {
  CauseFinder finder(watched, sample, bar, drifts);
  finder.find_swaps_by_distribution();
  finder.find_swaps_by_correlation();
  finder.find_other_units();
}

}  // namespace rocwood::monitoring
