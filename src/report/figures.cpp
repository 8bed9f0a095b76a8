#include "report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/text.hpp"

namespace rocwood::report {
namespace {

constexpr int kMostDecimals = 9;
constexpr const char* kNoInterval = "no interval";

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
  if (!has_interval(estimate)) return kNoInterval;
  return percent(estimate.low) + " to " + percent(estimate.high);
}

std::string decimal_interval(const Estimate& estimate) {
  if (!has_interval(estimate)) return kNoInterval;
  return decimal(estimate.low) + " to " + decimal(estimate.high);
}

std::string tss_interval(const Estimate& estimate) {
  return decimal_interval(estimate.low == -1 && estimate.high == 1 ? Estimate{0, 0, 1} : estimate);
}

std::string time_text(double time, bool date) {
  using namespace std::chrono;
  constexpr double kLatestDate = 253402300799;  // the end of the year 9999
  if (!date || !(std::abs(time) <= kLatestDate)) return number_text(time);
  const sys_seconds moment{seconds(static_cast<std::int64_t>(std::floor(time)))};
  const year_month_day day(floor<days>(moment));
  const std::int64_t rest = (moment - floor<days>(moment)).count();
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                  static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
  if (rest == 0) return text;
  return fmt::format("{}T{:02}:{:02}:{:02}", text, rest / 3600, rest / 60 % 60, rest % 60);
}

const char* type_name(const Schema& schema, const Feature& feature) {
  if (feature.categorical) return "category";
  return std::ranges::count(schema.conventions.date_columns, feature.name) > 0 ? "date" : "number";
}

}  // namespace rocwood::report
