// What a monitor found, in sentences and tables.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/account.hpp"
#include "report/figures.hpp"

namespace rocwood::report {
namespace {

constexpr std::size_t kChangesTold = 3;
constexpr std::size_t kDriftsListed = 10;

/// "a.", "a and b." or "a, b and c."
std::string joined_clauses(const std::vector<std::string>& clauses) {
  std::string words;
  for (std::size_t i = 0; i < clauses.size(); ++i) {
    words += (i == 0 ? "" : i + 1 == clauses.size() ? ", and " : ", ") + clauses[i];
  }
  return words + ".";
}

/// What gave the result its status.
std::vector<std::string> reasons_for_status(const Monitoring& found) {
  std::vector<std::string> reasons;
  std::size_t changed = 0;
  for (const FeatureDrift& drift : found.features) {
    if (drift.status != found.status || ++changed > kChangesTold) continue;
    reasons.push_back(quote(drift.feature) + " " + change_words(drift));
    if (!drift.period) continue;
    reasons.back() += " in " + period_words(found.periods.at(*drift.period), found.times_are_dates);
  }
  if (changed > kChangesTold) {
    reasons.push_back(counted(changed - kChangesTold, "more feature") + " changed");
  }
  if (found.alert_status == found.status && found.expected_alert_rate) {
    reasons.push_back(fmt::format("{} of the rows are flagged where {} were expected",
                                  percent(found.alert_rate.value),
                                  percent(*found.expected_alert_rate)));
  }
  if (found.score_status == found.status) reasons.emplace_back("the scores have moved");
  const auto period = std::ranges::find(found.periods, found.status, &MonitoredPeriod::status);
  if (reasons.empty() && period != found.periods.end()) {
    reasons.push_back(fmt::format("{} of the rows are flagged in {}",
                                  percent(period->alert_rate.value),
                                  period_words(*period, found.times_are_dates)));
  }
  return reasons;
}

std::string monitoring_finding(const Monitoring& found) {
  if (found.status == Status::kOk) {
    return fmt::format("OK: nothing in {} is clearly unlike training.", counted(found.rows, "row"));
  }
  return (found.status == Status::kAlarm ? "Alarm: " : "Watch: ") +
         joined_clauses(reasons_for_status(found));
}

std::string alert_words(const Monitoring& found) {
  const std::string seen =
      fmt::format("{} of {} are flagged ({})", percent(found.alert_rate.value),
                  counted(found.rows, "row"), percent_interval(found.alert_rate));
  if (!found.expected_alert_rate) return seen + ".";
  return fmt::format("{}, against {} in training: {}.", seen, percent(*found.expected_alert_rate),
                     name(found.alert_status));
}

std::string score_words(const Monitoring& found) {
  const std::string mean = "The mean is " + significant(found.mean_score);
  if (found.scores.empty()) return mean + ".";
  if (found.score_status == Status::kOk) return mean + ", and they are spread as in training: ok.";
  const ScoreShare& farthest =
      *std::ranges::max_element(found.scores, {}, [](const ScoreShare& at) {
        const double mean_share = (at.share + at.expected_share) / 2;
        return std::abs(at.share - at.expected_share) / std::sqrt(mean_share);
      });
  return fmt::format("{}, and {} are above {}, against {} in training: {}.", mean,
                     percent(farthest.share), significant(farthest.threshold),
                     percent(farthest.expected_share), name(found.score_status));
}

AccountTable drift_table(const Monitoring& found, bool all) {
  AccountTable table = {
      "Features, the worst first. The effect is how far the change moves the mean row's score. "
      "Novel values are out of training's range, or unseen levels.",
      {{"status", "effect", "PSI", "missing", "was", "novel", "change", "feature"}},
      false,
      "lrrrrrll"};
  for (const FeatureDrift& drift : found.features) {
    if (!all && table.rows.size() > kDriftsListed) {
      table.caption += fmt::format(" These are the first {} of {}.", kDriftsListed,
                                   with_commas(found.features.size()));
      break;
    }
    std::string change(drift.change == Change::kNone ? "" : name(drift.change));
    std::ranges::replace(change, '_', ' ');
    table.rows.push_back(
        {std::string(name(drift.status)), drift.effect ? fmt::format("{:.4f}", *drift.effect) : "",
         drift.psi ? fmt::format("{:.2f}", *drift.psi) : "", percent(drift.missing),
         percent(drift.expected_missing), percent(drift.out_of_range + drift.unseen_levels), change,
         drift.feature});
  }
  return table;
}

AccountTable monitored_period_table(const Monitoring& found) {
  AccountTable table = {"Each period against training.",
                        {{"period", "rows", "flagged", "mean score", "status", "changed"}},
                        false,
                        "lrrrll"};
  for (const MonitoredPeriod& period : found.periods) {
    table.rows.push_back({period_words(period, found.times_are_dates), with_commas(period.rows),
                          percent(period.alert_rate.value), significant(period.mean_score),
                          std::string(name(period.status)), quote_list(period.changed, 2)});
  }
  return table;
}

}  // namespace

std::string change_words(const FeatureDrift& drift) {
  // The shares are of all rows, and would understate what one period shows.
  const bool whole = !drift.period;
  switch (drift.change) {
    case Change::kNone:
      return "is as in training";
    case Change::kShifted:
      return "is distributed otherwise";
    case Change::kMissing:
      return whole ? fmt::format("is missing in {} of the rows (it was {})", percent(drift.missing),
                                 percent(drift.expected_missing))
                   : "has another share of missing values";
    case Change::kConstant:
      return "has one value";
    case Change::kOutOfRange:
      return "is out of training's range" +
             (whole ? " in " + percent(drift.out_of_range) + " of the rows" : "");
    case Change::kUnseenLevels:
      return "has unseen levels" +
             (whole ? " in " + percent(drift.unseen_levels) + " of the rows" : "");
    case Change::kScaled:
      return fmt::format("is about {} times what it was, as if in other units",
                         significant(drift.factor));
    case Change::kSwapped:
      return "seems swapped with " + quote(drift.swapped_with.value_or(""));
    case Change::kText:
      break;
  }
  return "holds text in place of numbers";
}

std::string period_words(const MonitoredPeriod& period, bool dates) {
  constexpr double kDay = 86400;
  const auto day_of = [](double time) { return kDay * std::floor(time / kDay); };
  // Hours matter only in a period that is no longer than one.
  const bool by_day = dates && period.to - period.from >= kDay / 24;
  const std::string from = time_text(by_day ? day_of(period.from) : period.from, dates);
  const std::string to = time_text(by_day ? day_of(period.to) : period.to, dates);
  return from == to || (dates && !by_day) ? from : from + " to " + to;
}

Account account_of(const Monitoring& monitoring, const Wording& wording, bool details) {
  Account account = {
      .finding = monitoring_finding(monitoring),
      .entries = {{"Alerts", alert_words(monitoring)}, {"Scores", score_words(monitoring)}},
      .tables = {},
      .method = {}};
  if (!monitoring.features.empty()) account.tables.push_back(drift_table(monitoring, details));
  if (!monitoring.periods.empty()) account.tables.push_back(monitored_period_table(monitoring));
  if (details) {
    account.method = {{"Threshold", flag_words(monitoring.threshold)},
                      {"Model", provenance_words(monitoring.provenance, wording)}};
  }
  return account;
}

}  // namespace rocwood::report
