// Numbers and names as every view spells them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/names.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace rocwood::report {

inline constexpr std::string_view kUndefined = "undefined";

/// "62.1%". It has as many decimals as keep it from passing for 0% or 100%.
std::string percent(double share);

/// "1%", "0.25%", "99.9%": a share that the user gave, so not rounded.
std::string given_percent(double share);

/// "0.912", or kUndefined. Like percent(), it is "1.000" only for 1.
std::string decimal(std::optional<double> value);

/// Three significant digits, for figures of any size; or kUndefined.
std::string significant(std::optional<double> value);

inline bool has_interval(const Estimate& estimate) {
  return estimate.low != 0 || estimate.high != 1;
}

/// "58.0% to 66.0%" and "0.901 to 0.923", or "no interval".
std::string percent_interval(const Estimate& estimate);
std::string decimal_interval(const Estimate& estimate);
/// The same for a true skill statistic, which runs from -1.
std::string tss_interval(const Estimate& estimate);

/// "2024-03-01" or "2024-03-01T12:30:00" for the seconds of a date, and otherwise the number.
std::string time_text(double time, bool date);

/// "number", "date" or "category".
const char* type_name(const Schema& schema, const Feature& feature);

}  // namespace rocwood::report
