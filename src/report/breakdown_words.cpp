// The errors in each segment and in each period.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/words.hpp"

namespace rocwood::report {
namespace {

void add_rate_cells(Cells& row, const std::optional<Estimate>& rate) {
  row.push_back(rate ? percent(rate->value) : "-");
  row.push_back(rate ? percent_interval(*rate) : "");
}

/// Adds the rate that the rule limits, if it is neither FAR nor DET. With no part, it adds the
/// head.
template <class Part>
void add_limited_rate(Cells& row, Rule rule, const Part* part) {
  if (rule != Rule::kMaxAlerts && rule != Rule::kMinPrecision) return;
  const bool alerts = rule == Rule::kMaxAlerts;
  std::string cell = alerts ? "Alerts" : "Precision";
  if (part != nullptr) {
    const std::optional<double>& rate = alerts ? part->alert_rate : part->precision;
    cell = rate ? percent(*rate) : "-";
  }
  row.insert(row.end() - 1, std::move(cell));
}

/// The error that the rule limits, or else false alarms.
double watched_error(const Segment& segment, Rule rule) {
  if (rule == Rule::kMaxAlerts) return segment.alert_rate.value_or(-1);
  if (rule == Rule::kMinPrecision) return 1 - segment.precision.value_or(2);
  if (rule == Rule::kMaxMiss) return segment.det ? 1 - segment.det->value : -1;
  return segment.far ? segment.far->value : -1;
}

}  // namespace

std::vector<Cells> segment_table(const Summary& summary, std::size_t most) {
  if (summary.segments.empty()) return {};
  std::vector<Segment> segments = summary.segments;
  std::ranges::stable_sort(segments, std::greater(), [&](const Segment& segment) {
    return std::pair(segment.over_limit, watched_error(segment, summary.decision.rule));
  });
  segments.resize(std::min(segments.size(), most));
  std::vector<Cells> rows = {{"Rows", "FAR", "interval", "DET", "interval", "Segment"}};
  add_limited_rate<Segment>(rows[0], summary.decision.rule, nullptr);
  for (const Segment& segment : segments) {
    Cells& row = rows.emplace_back(Cells{with_commas(segment.rows)});
    add_rate_cells(row, segment.far);
    add_rate_cells(row, segment.det);
    row.push_back(quote(segment.segment) + (segment.over_limit ? " (over the limit)" : ""));
    add_limited_rate(row, summary.decision.rule, &segment);
  }
  return rows;
}

std::string segment_words(const Summary& summary, std::size_t most) {
  const std::size_t all = summary.segments.size();
  if (all == 0) return {};
  return fmt::format(
      "{}, from the most {} down, with {} intervals:",
      all > most ? fmt::format("{} of {} segments", most, with_commas(all)) : "Each segment",
      summary.decision.rule == Rule::kMaxMiss     ? "misses"
      : summary.decision.rule == Rule::kMaxAlerts ? "alerts"
                                                  : "false alarms",
      given_percent(summary.confidence));
}

std::vector<Cells> backtest_table(const Summary& summary) {
  if (!summary.backtest) return {};
  const auto& [dates, periods] = *summary.backtest;
  // The day is enough, unless two periods begin on one.
  const auto day = [&dates = dates](double time) {
    const std::string text = time_text(time, dates);
    return text.substr(0, text.find('T'));
  };
  const bool by_day = std::ranges::adjacent_find(periods, {}, [&](const Period& period) {
                        return day(period.from);
                      }) == periods.end();
  const bool promised = summary.decision.promise.has_value();
  std::vector<Cells> rows = {{"From", "To", "Rows", "AUC", "DET", "FAR", promised ? "Limit" : ""}};
  add_limited_rate<Period>(rows[0], summary.decision.rule, nullptr);
  for (const Period& period : periods) {
    const auto rate = [](const auto& share) { return share ? percent(share->value) : "-"; };
    std::string limit;
    if (period.kept)
      limit = *period.kept                                   ? "kept"
              : summary.decision.rule == Rule::kMinPrecision ? "under"
                                                             : "over";
    rows.push_back({by_day ? day(period.from) : time_text(period.from, dates),
                    by_day ? day(period.to) : time_text(period.to, dates), with_commas(period.rows),
                    period.auc ? decimal(period.auc) : "-", rate(period.det), rate(period.far),
                    limit});
    add_limited_rate(rows.back(), summary.decision.rule, &period);
  }
  return rows;
}

std::string backtest_words(const Summary& summary) {
  if (!summary.backtest) return {};
  if (summary.source != ScoreSource::kForward) return "Each period, at the threshold:";
  return summary.positive.held_out > 0
             ? "Backtest: each held-out period, at the threshold:"
             : "Backtest: each period as a model of all earlier rows scores it, at the threshold:";
}

}  // namespace rocwood::report
