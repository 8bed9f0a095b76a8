// The errors at the threshold, segment by segment and period by period.
#include <algorithm>
#include <cmath>

#include "base/catalogue/rows.hpp"
#include "stats/figures.hpp"
#include "stats/promise.hpp"

namespace rocwood {
namespace {

/// Fills in what a Segment and a Period share.
template <class Part>
void measure_part(const ScoredRows& rows, const Decision& decision, const PartRules& rules,
                  Part& part) {
  const double threshold = decision.threshold;
  part.rows = rows.rows(0) + rows.rows(1);
  part.positives = rows.rows(1);
  part.far = part.det = std::nullopt;
  part.alert_rate = part.precision = std::nullopt;
  if (part.rows == 0) return;
  if (rows.rows(0) > 0) part.far = rules.intervals.flagged(rows, 0, threshold);
  if (rows.rows(1) > 0) part.det = rules.intervals.flagged(rows, 1, threshold);
  part.alert_rate = alert_rate(rows, threshold, rules.odds_shift);
  if (*part.alert_rate == 0) return;
  const double negatives = rows.sorted()[0].weight();
  const double wrong = part.far ? part.far->value * negatives : 0;
  const double right =
      part.det ? part.det->value * rows.sorted()[1].weight() * rules.odds_shift : 0;
  part.precision = right / (right + wrong);
}

std::size_t count_tests(std::size_t parts, const Decision& decision) {
  return parts * (decision.review ? 2 : 1);
}

void check_segments(std::span<const ScoredRows> parts, Measure measure, Promise& promise,
                    double threshold, const PartRules& rules, Summary& summary) {
  const auto gravity = [&](const PromiseCheck& check) {
    return std::pair(check.verdict,
                     measure == Measure::kPrecision ? -check.rate.value : check.rate.value);
  };
  std::vector<std::pair<PromiseCheck, std::string>> over;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto check = check_promise(parts[i], measure, promise, threshold, rules.odds_shift,
                                     count_tests(parts.size(), summary.decision));
    if (!check) continue;
    // A promise about every segment is as good as the worst of them.
    if (promise.every_segment && promise.check) {
      promise.check = std::ranges::max(*promise.check, *check, {}, gravity);
    }
    if (check->verdict != Verdict::kBroken) continue;
    summary.segments[i].over_limit = true;
    over.emplace_back(*check, summary.segments[i].segment);
  }
  if (over.empty()) return;

  std::ranges::stable_sort(over, std::greater(), [&](auto& each) { return gravity(each.first); });
  std::vector<std::string> names;
  names.reserve(over.size());
  for (auto& [check, name] : over) names.push_back(std::move(name));
  summary.notices.push_back(
      msg::segments_over_limit(names, words_for(measure), measure == Measure::kPrecision,
                               over[0].first.rate.value, promise.limit, promise.every_segment));
}

}  // namespace

void measure_segments(std::span<const ScoredRows> parts, const PartRules& rules, Summary& summary) {
  for (std::size_t i = 0; i < parts.size(); ++i) {
    measure_part(parts[i], summary.decision, rules, summary.segments[i]);
    summary.segments[i].over_limit = false;
  }
  for_each_promise(summary.decision, [&](Measure measure, Promise& promise, double threshold) {
    check_segments(parts, measure, promise, threshold, rules, summary);
  });
}

void measure_periods(std::span<const ScoredRows> parts, const PartRules& rules, Summary& summary) {
  const Decision& decision = summary.decision;
  std::uint64_t over = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Period& period = summary.backtest->periods[i];
    measure_part(parts[i], decision, rules, period);
    std::optional<Verdict> worst;
    for_each_promise(decision, [&](Measure measure, const Promise& promise, double threshold) {
      const auto check = check_promise(parts[i], measure, promise, threshold, rules.odds_shift,
                                       count_tests(parts.size(), decision));
      if (check) worst = std::max(worst.value_or(Verdict::kKept), check->verdict);
    });
    period.kept = worst ? std::optional(worst == Verdict::kKept) : std::nullopt;
    over += worst == Verdict::kBroken ? 1 : 0;
  }
  if (over > 0) summary.notices.push_back(msg::periods_over_limit(over, parts.size()));
}

void measure_parts(const ScoredRows& rows, const IntervalRules& intervals, Summary& summary) {
  const IntervalRules of_these = intervals.about(IntervalRules::kTheseRows);
  const PartRules rules = {of_these, rows.odds_shift(summary.decision.prevalence)};
  const SegmentSlices segments(rows);
  for (const std::string& name : segments.names) summary.segments.push_back({name});
  measure_segments(scored_slices(segments.slices), rules, summary);

  const RowFacts& facts = rows.facts();
  if (facts.periods.empty()) return;
  Backtest& backtest = summary.backtest.emplace(Backtest{facts.times_are_dates});
  const std::vector<Slice> slices = period_slices(rows);
  const std::vector<ScoredRows> parts = scored_slices(slices);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    const auto [first, last] = std::ranges::minmax(
        slices[i].rows, {}, [&](std::uint32_t row) { return facts.times[row]; });
    Period& period = backtest.periods.emplace_back(Period{facts.times[first], facts.times[last]});
    if (parts[i].has_both_classes()) period.auc = roc_area(parts[i].sorted());
  }
  measure_periods(parts, rules, summary);
}

}  // namespace rocwood
