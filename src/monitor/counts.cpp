#include "monitor/counts.hpp"

#include <algorithm>
#include <chrono>

namespace rocwood::monitoring {
namespace {

/// Stretches are kept so much finer than the periods that weeks can still be made of days, and
/// twos and fives of tenths.
constexpr std::int64_t kStretchesPerPeriod = 12;

constexpr int kFinestPower = -6;
constexpr double kSecondsPerHour = 3600;
constexpr double kSecondsPerDay = 86400;
/// 1970 began on a Thursday, and a week begins on a Monday.
constexpr std::int64_t kDaysSinceMonday = 3;
/// The calendar's years end at 32,767.
constexpr double kFarthestDay = 1e7;
/// Doubles count stretches exactly up to here.
constexpr double kFarthestStretch = 1e15;

std::int64_t floored(double value) {
  return static_cast<std::int64_t>(
      std::clamp(std::floor(value), -kFarthestStretch, kFarthestStretch));
}

std::int64_t floor_quotient(std::int64_t value, std::int64_t by) {
  return value / by - (value % by < 0 ? 1 : 0);
}

std::int64_t month_of(double time) {
  const std::chrono::days day(
      floored(std::clamp(time / kSecondsPerDay, -kFarthestDay, kFarthestDay)));
  const std::chrono::year_month_day date{std::chrono::sys_days(day)};
  return 12 * static_cast<int>(date.year()) + static_cast<int>(unsigned{date.month()}) - 1;
}

}  // namespace

FeatureCounts& FeatureCounts::operator+=(const FeatureCounts& other) {
  for (std::size_t bin = 0; bin < bins.size(); ++bin) bins[bin] += other.bins[bin];
  novel += other.novel;
  text += other.text;
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  return *this;
}

Counts& Counts::operator+=(const Counts& other) {
  rows += other.rows;
  alerts += other.alerts;
  score_sum += other.score_sum;
  for (std::size_t i = 0; i < above.size(); ++i) above[i] += other.above[i];
  for (std::size_t i = 0; i < features.size(); ++i) features[i] += other.features[i];
  first_time = std::min(first_time, other.first_time);
  last_time = std::max(last_time, other.last_time);
  return *this;
}

PeriodCounts::PeriodCounts(Counts none, bool dates, std::int64_t most_periods)
    : none_(std::move(none)),
      most_periods_(most_periods),
      length_(dates ? Length{Length::kHours, 1} : Length{Length::kNumber, 1, kFinestPower}) {}

std::int64_t PeriodCounts::stretch_of(double time, Length length) {
  std::int64_t units = 0;
  if (length.unit == Length::kHours) units = floored(time / kSecondsPerHour);
  if (length.unit == Length::kDays) units = floored(time / kSecondsPerDay) + kDaysSinceMonday;
  if (length.unit == Length::kMonths) units = month_of(time);
  if (length.unit == Length::kNumber) {
    const double scale = std::pow(10.0, std::abs(length.power));
    // 0.29 times 100 falls just short of 29.
    units = floored(length.power < 0 ? std::nextafter(time * scale, HUGE_VAL) : time / scale);
  }
  return floor_quotient(units, length.count);
}

PeriodCounts::Length PeriodCounts::longer(Length length, bool nested) {
  const auto [unit, count, power] = length;
  if (unit == Length::kHours) return {Length::kDays, 1};
  if (unit == Length::kDays) {
    return count == 1 && !nested ? Length{unit, 7} : Length{Length::kMonths, 1};
  }
  if (unit == Length::kMonths) return {unit, count == 1 ? 3 : count == 3 ? 12 : 2 * count};
  if (nested || count == 5) return {unit, 1, power + 1};
  return {unit, count == 1 ? 2 : 5, power};
}

PeriodCounts::Length PeriodCounts::shortest_for(std::int64_t most, bool nested) const {
  const auto is_too_short = [&](Length length) {
    const std::int64_t first = stretch_of(first_, length);
    const std::int64_t last = stretch_of(last_, length);
    return last - first >= most || std::max(last, -first) >= floored(kFarthestStretch / 10);
  };
  Length length = length_;
  while (is_too_short(length)) length = longer(length, nested);
  return length;
}

std::map<std::int64_t, Counts> PeriodCounts::joined(Length length) const {
  std::map<std::int64_t, Counts> longer_ones;
  for (const auto& [stretch, counts] : stretches_) {
    longer_ones.try_emplace(stretch_of(counts.first_time, length), none_).first->second += counts;
  }
  return longer_ones;
}

std::vector<Counts*> PeriodCounts::of(std::span<const double> times) {
  for (const double time : times) {
    first_ = std::min(first_, time);
    last_ = std::max(last_, time);
  }
  if (const Length needed = shortest_for(kStretchesPerPeriod * most_periods_, true);
      needed != length_) {
    length_ = needed;
    stretches_ = joined(length_);
  }
  std::vector<Counts*> by_row;
  by_row.reserve(times.size());
  for (const double time : times) {
    Counts& counts = stretches_.try_emplace(stretch_of(time, length_), none_).first->second;
    counts.first_time = std::min(counts.first_time, time);
    counts.last_time = std::max(counts.last_time, time);
    by_row.push_back(&counts);
  }
  return by_row;
}

std::vector<Counts> PeriodCounts::periods() const {
  std::vector<Counts> all;
  for (auto& [period, counts] : joined(shortest_for(most_periods_, false))) {
    all.push_back(std::move(counts));
  }
  return all;
}

}  // namespace rocwood::monitoring
