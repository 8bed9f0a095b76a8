#include "report/html/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace rocwood::report::html {
namespace {

constexpr double kMostSteps = 6;
constexpr double kDaySeconds = 86'400;
constexpr double kRoundingSlack = 1e-6;  // of a step
constexpr double kLeastRange = 1e-6;     // of the values' size, so that ticks can tell them apart
constexpr double kFarthestEnd = 1e300;   // so that the length of an axis is finite

/// 1, 2 or 5 times a power of ten.
double round_step(double range, Unit unit) {
  const double least = std::max(range / kMostSteps, unit == Unit::kCount ? 1.0 : 0.0);
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least * (1 - kRoundingSlack)) return multiple * power;
  }
  return 10 * power;
}

/// With as many decimals as `step` has.
std::string tick_label(double value, double step, Unit unit) {
  if (unit == Unit::kCount && value >= 0) return with_commas(std::llround(value));
  const double scale = unit == Unit::kPercent ? 100 : 1;
  const double decimals = std::ceil(-std::log10(step * scale) - kRoundingSlack);
  return fmt::format("{:.{}f}{}", value * scale, static_cast<int>(std::max(decimals, 0.0)),
                     unit == Unit::kPercent ? "%" : "");
}

std::vector<Tick> log_ticks(const Axis& axis) {
  const double decades = std::log10(axis.to / axis.from);
  const int stride = decades > kMostSteps - 1 + kRoundingSlack ? 2 : 1;
  std::vector<Tick> ticks;
  for (int down = 0; down <= decades + kRoundingSlack; down += stride) {
    const double value = axis.to / std::pow(10.0, down);
    ticks.push_back({value, tick_label(value, value, axis.unit)});
  }
  return ticks;
}

/// A date is long, so there are only three, and none at an end of the axis.
std::vector<Tick> date_ticks(const Axis& axis) {
  std::vector<Tick> ticks;
  for (const double place : {0.15, 0.5, 0.85}) {
    const double day = std::round(std::lerp(axis.from, axis.to, place) / kDaySeconds) * kDaySeconds;
    if (ticks.empty() || ticks.back().value != day) ticks.push_back({day, time_text(day, true)});
  }
  return ticks;
}

}  // namespace

Axis share_axis(std::string title) { return {std::move(title), Unit::kPercent, 0, 1}; }

Axis log_share_axis(std::string title, double least) {
  const double from = std::pow(10.0, std::floor(std::log10(std::clamp(least, 1e-10, 0.1))));
  return {std::move(title) + ", log scale", Unit::kPercent, from, 1, true};
}

Axis date_axis(std::string title, double least, double most) {
  return {std::move(title), Unit::kDate, std::floor(least / kDaySeconds) * kDaySeconds,
          (std::floor(most / kDaySeconds) + 1) * kDaySeconds};
}

Axis covering(Axis axis, double least, double most) {
  least = std::fmin(std::fmax(least, -kFarthestEnd), kFarthestEnd);
  most = std::fmin(std::fmax(most, least), kFarthestEnd);
  const double size = std::max(std::abs(least), std::abs(most));
  if (!(most - least > kLeastRange * std::max(size, 1.0))) {
    const double room = std::max(size, 1.0) / 10;
    const bool is_share = axis.unit == Unit::kPercent;
    least = least >= 0 ? std::max(least - room, 0.0) : least - room;
    most = is_share && most <= 1 ? std::min(most + room, 1.0) : most + room;
  }
  const double step = round_step(most - least, axis.unit);
  axis.from = std::floor(least / step + kRoundingSlack) * step;
  axis.to = std::ceil(most / step - kRoundingSlack) * step;
  return axis;
}

double place_on(const Axis& axis, double value) {
  if (!(value > axis.from)) return 0;
  if (value >= axis.to) return 1;
  if (axis.logarithmic) return std::log(value / axis.from) / std::log(axis.to / axis.from);
  return (value - axis.from) / (axis.to - axis.from);
}

std::vector<Tick> ticks_of(const Axis& axis) {
  if (axis.logarithmic) return log_ticks(axis);
  if (axis.unit == Unit::kDate) return date_ticks(axis);
  // covering() may have added most of two steps to the range that it chose its step for.
  const double step = round_step((axis.to - axis.from) * kMostSteps / (kMostSteps + 1), axis.unit);
  std::vector<Tick> ticks;
  const long long last = std::llround(std::floor(axis.to / step + kRoundingSlack));
  for (auto i = std::llround(std::ceil(axis.from / step - kRoundingSlack)); i <= last; ++i) {
    const double value = static_cast<double>(i) * step;
    ticks.push_back({value, tick_label(value, step, axis.unit)});
  }
  return ticks;
}

}  // namespace rocwood::report::html
