// Which decision options make sense, whatever the data.
#include "stats/decision_options.hpp"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "rocwood/error.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

// These keep odds, and products of costs and rates, clear of overflow.
constexpr double kLeastPrevalence = 1e-15;
constexpr double kLargestCost = 1e100;

void require_range(bool in_range, std::string_view option, std::string_view range, double value) {
  if (in_range) return;
  throw OptionError(fmt::format("{} must be {}, not {}", option, range, number_text(value)));
}

void require_open_share(std::optional<double> value, std::string_view option) {
  if (!value) return;
  require_range(*value > 0 && *value < 1, option, "above 0 and below 1 (5% is 0.05)", *value);
}

void require_cost(std::optional<double> value, std::string_view option) {
  if (!value) return;
  require_range(*value > 0 && *value <= kLargestCost, option, "above 0 and at most 1e100", *value);
}

void require_ranges(const DecisionOptions& options) {
  require_open_share(options.max_far, "--max-far");
  require_open_share(options.max_miss, "--max-miss");
  require_open_share(options.holdout, "--holdout");
  require_open_share(options.prevalence, "--prevalence");
  require_cost(options.cost_miss, "--cost-miss");
  require_cost(options.cost_false_alarm, "--cost-false-alarm");
  require_range(options.confidence >= 0.5 && options.confidence < 1, "--confidence",
                "at least 0.5 and below 1 (95% is 0.95)", options.confidence);
  if (const auto prevalence = options.prevalence) {
    require_range(*prevalence >= kLeastPrevalence, "--prevalence", "at least 1e-15", *prevalence);
  }
  if (const auto threshold = options.threshold) {
    require_range(is_threshold(*threshold), "--threshold", "from 0 to 1, or -1 to flag every row",
                  *threshold);
  }
}

}  // namespace

void validate(const DecisionOptions& options, bool oob) {
  require_ranges(options);

  std::vector<std::string_view> rules;
  if (options.max_far) rules.emplace_back("--max-far");
  if (options.max_miss) rules.emplace_back("--max-miss");
  if (options.cost_miss || options.cost_false_alarm) {
    rules.emplace_back(options.cost_miss ? "--cost-miss" : "--cost-false-alarm");
  }
  if (options.threshold) rules.emplace_back("--threshold");
  if (rules.size() > 1) {
    throw OptionError(
        fmt::format("{} and {} both set the threshold; give only one", rules[0], rules[1]));
  }

  if (oob || options.holdout) return;
  const bool rule_needs_scores = !rules.empty() && !options.threshold;
  if (rule_needs_scores || options.prevalence) {
    throw OptionError(
        fmt::format("{} needs scores of the training rows; leave out --no-oob, or add --holdout",
                    rule_needs_scores ? rules[0] : "--prevalence"));
  }
}

}  // namespace rocwood
