// What a Monitor keeps of the rows that pass: counts for all of them, and for each period.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "model/baseline.hpp"

namespace rocwood::monitoring {

struct FeatureCounts {
  std::array<std::uint64_t, kBaselineBins + 1> bins = {};  ///< As bins_of() numbers them.
  std::uint64_t novel = 0;                                 ///< Out of range, or unseen.
  std::uint64_t text = 0;                                  ///< They count as missing too.
  double low = HUGE_VAL;                                   ///< The least cell, and the most.
  double high = -HUGE_VAL;

  FeatureCounts& operator+=(const FeatureCounts& other);
};

/// Adds each cell to the counts that of(row) gives.
template <class Of>
void count_cells(std::span<const double> cells, const Feature& feature,
                 const FeatureBaseline& baseline, const Of& of) {
  const std::vector<std::uint32_t> bins = bins_of(cells, baseline, feature.categorical);
  const auto unseen = static_cast<double>(feature.levels.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    FeatureCounts& counts = of(row);
    const double cell = cells[row];
    ++counts.bins[bins[row]];
    counts.novel += (feature.categorical ? cell == unseen : baseline.is_out_of_range(cell)) ? 1 : 0;
    counts.low = std::min(counts.low, cell);  // which keeps its first argument against NaN
    counts.high = std::max(counts.high, cell);
  }
}

struct Counts {
  std::uint64_t rows = 0;
  std::uint64_t alerts = 0;
  std::uint64_t score_sum = 0;       ///< In kScoreUnit, so that the order of adding cannot matter.
  std::vector<std::uint64_t> above;  ///< For each threshold that is watched.
  std::vector<FeatureCounts> features;
  double first_time = HUGE_VAL;
  double last_time = -HUGE_VAL;

  static constexpr double kScoreUnit = 0x1p-24;

  Counts& operator+=(const Counts& other);
};

/// Counts by stretch of time. The stretches lengthen as the times spread, and each is a whole
/// number of the shorter ones, so the order of the rows does not matter.
class PeriodCounts {
 public:
  PeriodCounts(Counts none, bool dates, std::int64_t most_periods);

  /// The counts of each row's stretch. They last until the next call.
  std::vector<Counts*> of(std::span<const double> times);

  /// The periods that have rows, in order.
  [[nodiscard]] std::vector<Counts> periods() const;

 private:
  /// A stretch's length: so many hours, days or months, or for numbers so many times 10^power.
  struct Length {
    enum Unit { kNumber, kHours, kDays, kMonths };
    Unit unit;
    std::int64_t count;
    int power = 0;

    bool operator==(const Length&) const = default;
  };

  static std::int64_t stretch_of(double time, Length length);
  /// With `nested`, the next that is a whole number of `length`, and else any that is rounder.
  static Length longer(Length length, bool nested);
  [[nodiscard]] Length shortest_for(std::int64_t most, bool nested) const;
  [[nodiscard]] std::map<std::int64_t, Counts> joined(Length length) const;

  Counts none_;
  std::int64_t most_periods_;
  Length length_;
  double first_ = HUGE_VAL;
  double last_ = -HUGE_VAL;
  std::map<std::int64_t, Counts> stretches_;
};

}  // namespace rocwood::monitoring
