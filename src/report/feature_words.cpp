// What the features do, in words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/importance.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"

namespace rocwood {
namespace report {

constexpr std::size_t kFeaturesNamed = 4;

std::vector<Importance> by_importance(const std::vector<Importance>& features, std::size_t most) {
  std::vector<Importance> leading;
  for (const std::size_t place : most_important(features, most)) leading.push_back(features[place]);
  return leading;
}

bool was_permuted(const Importance& feature) {
  return feature.positive_strength_drop || feature.negative_strength_drop;
}

std::string small_figure(std::optional<double> value, double largest, bool with_sign) {
  if (!value) return std::string(kUndefined);
  constexpr double kLeastShown = 1e-12;
  const double leading = std::floor(std::log10(std::max(std::abs(largest), kLeastShown)));
  const int decimals = largest == 0 ? 3 : std::max(3, 1 - static_cast<int>(leading));
  std::string digits = fmt::format("{:.{}f}", std::abs(*value), decimals);
  if (digits.find_first_not_of("0.") == std::string::npos) return digits;
  return (*value < 0 ? "-" : with_sign ? "+" : "") + digits;
}

std::string reliance_words(const Summary& summary) {
  if (summary.importances.empty()) return {};
  const bool permuted = permutation_of(summary.importances[0]).has_value();
  std::string words;
  for (const std::size_t place : relied_on(summary.importances, kFeaturesNamed)) {
    const Importance& feature = summary.importances[place];
    const std::optional<double> drop = permutation_of(feature);
    words +=
        fmt::format("{}{} ({})", words.empty() ? "" : ", ", quote(feature.feature),
                    permuted ? small_figure(drop, drop.value_or(0)) : percent(feature.impurity));
  }
  if (words.empty())
    return permuted ? "No feature stands out from noise in a sample of the rows." : "";
  return words + (permuted ? "." : ", by their splits in training.");
}

std::string driver_words(const ErrorDrivers& drivers) {
  std::string words;
  for (std::size_t i = 0; i < std::min(kFeaturesNamed, drivers.features.size()); ++i) {
    const Driver& driver = drivers.features[i];
    const double gap = driver.in_errors - driver.in_correct.value_or(0);
    words += fmt::format("{}{} ({})", i > 0 ? ", " : "", quote(driver.feature),
                         small_figure(gap, gap, true));
  }
  return words;
}

}  // namespace report

std::string to_text(const Reason& reason, const Schema& schema) {
  const Feature& feature = schema.features.at(reason.feature);
  std::string value = " is missing";
  if (reason.level) value = " = " + *reason.level;
  if (reason.number) {
    const bool is_date = std::string_view(report::type_name(schema, feature)) == "date";
    value = " = " + report::time_text(*reason.number, is_date);
  }
  return fmt::format("{}{} ({})", feature.name, value,
                     report::small_figure(reason.contribution, reason.contribution, true));
}

}  // namespace rocwood
