#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace rocwood::report {
namespace {

constexpr int kMostDecimals = 9;

/// The decimals that show `digits` significant digits of a small gap, and at least `least`.
int decimals_for(double gap, int digits, int least) {
  if (!(gap > 0) || !std::isfinite(gap)) return least;
  const int leading_zeros = -static_cast<int>(std::floor(std::log10(gap))) - 1;
  return std::clamp(leading_zeros + digits, least, kMostDecimals);
}

}  // namespace

std::string percent(double share) {
  const double value = 100 * share;
  if (share == 0 || share == 1) return fmt::format("{:.0f}%", value);
  const int decimals = std::max(decimals_for(value, 2, 1), decimals_for(100 - value, 1, 1));
  return fmt::format("{:.{}f}%", value, decimals);
}

std::string given_percent(double share) { return fmt::format("{:.12g}%", 100 * share); }

std::string decimal(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return std::string(kUndefined);
  return fmt::format("{:.{}f}", *value, decimals_for(1 - *value, 1, 3));
}

std::string significant(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return std::string(kUndefined);
  if (*value >= 999.5 && *value < 1e15) return with_commas(std::llround(*value));
  return fmt::format("{:.3g}", *value);
}

std::string percent_interval(const Estimate& estimate) {
  return percent(estimate.low) + " to " + percent(estimate.high);
}

std::string decimal_interval(const Estimate& estimate) {
  return decimal(estimate.low) + " to " + decimal(estimate.high);
}

const char* type_name(const Schema& schema, const Feature& feature) {
  if (feature.categorical) return "category";
  return std::ranges::count(schema.conventions.date_columns, feature.name) > 0 ? "date" : "number";
}

}  // namespace rocwood::report
