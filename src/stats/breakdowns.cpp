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
Part measure_part(const ScoredRows& rows, const Summary& summary, const IntervalRules& rules) {
  Part part;
  part.rows = rows.rows(0) + rows.rows(1);
  part.positives = rows.rows(1);
  if (rows.rows(0) > 0) part.far = rules.flagged(rows, 0, summary.decision.threshold);
  if (rows.rows(1) > 0) part.det = rules.flagged(rows, 1, summary.decision.threshold);
  return part;
}

std::optional<PromiseCheck> check_part(const ScoredRows& rows, const Decision& decision,
                                       std::size_t parts) {
  return decision.promise ? check_promise(rows, decision, parts) : std::nullopt;
}

}  // namespace

void measure_segments(const ScoredRows& rows, const IntervalRules& rules, Summary& summary) {
  const RowFacts& facts = rows.facts();
  if (facts.segments.empty()) return;
  Decision& decision = summary.decision;
  const std::vector<Slice> slices = slice_by(rows, facts.segments);
  const std::size_t count = count_segments(facts);
  std::vector<std::pair<PromiseCheck, std::string>> over;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    if (slices[i].rows.empty()) continue;
    const ScoredRows scored = slices[i].scored();
    Segment& segment = summary.segments.emplace_back(measure_part<Segment>(scored, summary, rules));
    segment.segment = facts.segment_names[i];
    const std::optional<PromiseCheck> check = check_part(scored, decision, count);
    segment.over_limit = check && check->verdict == Verdict::kBroken;
    if (segment.over_limit) over.emplace_back(*check, segment.segment);
    // A promise about every segment is as good as the worst of them.
    if (check && decision.promise->every_segment && decision.promise->check) {
      const auto gravity = [](const PromiseCheck& c) { return std::pair(c.verdict, c.rate.value); };
      decision.promise->check = std::ranges::max(*decision.promise->check, *check, {}, gravity);
    }
  }
  std::ranges::sort(summary.segments, {}, &Segment::segment);
  if (over.empty()) return;

  std::ranges::stable_sort(over, {}, [](const auto& each) { return -each.first.rate.value; });
  std::vector<std::string> names;
  names.reserve(over.size());
  for (auto& [check, name] : over) names.push_back(std::move(name));
  summary.notices.push_back(
      msg::segments_over_limit(names, decision.rule == Rule::kMaxFar, over[0].first.rate.value,
                               decision.promise->limit, decision.promise->every_segment));
}

void measure_periods(const ScoredRows& rows, const IntervalRules& rules, Summary& summary) {
  const RowFacts& facts = rows.facts();
  if (facts.periods.empty()) return;
  Backtest& backtest = summary.backtest.emplace(Backtest{facts.times_are_dates});
  std::vector<Slice> slices = slice_by(rows, facts.periods);
  std::erase_if(slices, [](const Slice& slice) { return slice.rows.empty(); });
  std::uint64_t over = 0;
  for (Slice& slice : slices) {
    slice.periods.clear();
    const ScoredRows scored = slice.scored();
    Period& period = backtest.periods.emplace_back(measure_part<Period>(scored, summary, rules));
    const auto [first, last] =
        std::ranges::minmax(slice.rows, {}, [&](std::uint32_t row) { return facts.times[row]; });
    period.from = facts.times[first];
    period.to = facts.times[last];
    if (scored.has_both_classes()) period.auc = roc_area(scored.sorted());
    if (const auto check = check_part(scored, summary.decision, slices.size())) {
      period.kept = check->verdict == Verdict::kKept;
      over += check->verdict == Verdict::kBroken ? 1 : 0;
    }
  }
  if (over > 0) summary.notices.push_back(msg::periods_over_limit(over, slices.size()));
}

}  // namespace rocwood
