#include "stats/refusals.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "stats/analysis.hpp"

namespace rocwood {
namespace {

/// Empty for a limit on all rows.
const char* limited_side(const Limit& limit) {
  const bool of_class = limit.measure == Measure::kFar || limit.measure == Measure::kMiss;
  return of_class ? class_name(limit.label()) : "";
}

std::uint64_t limited_units(const RowCounts& counts, const Limit& limit) {
  return limit.measure == Measure::kAlerts ? counts.all_units : counts.units[limit.label()];
}

/// The lowest limit that so many trials without an error can promise, rounded up to two digits.
std::optional<double> lowest_limit(double trials, double confidence) {
  if (trials <= 0) return std::nullopt;
  const double exact = -std::expm1(std::log1p(-confidence) / trials);
  const double scale = std::pow(10, 1 - std::floor(std::log10(exact)));
  const double lowest = std::ceil(exact * scale) / scale;
  return lowest < 1 ? std::optional(lowest) : std::nullopt;
}

/// `have` leads up to the number of units, and `remedy` is a way to get more of them.
void require_units(const Limit& limit, bool grouped, std::uint64_t units, std::string_view have,
                   const Notice& remedy) {
  if (allowed_errors(units, limit.rate, limit.confidence)) return;
  // The least n with (1 - rate)^n <= 1 - confidence.
  const double needed = std::ceil(std::log1p(-limit.confidence) / std::log1p(-limit.rate));
  throw msg::too_few_for_promise(limit.option(), limit.rate, limit.confidence,
                                 std::llround(std::min<double>(needed, limits::kRows)),
                                 needed > limits::kRows, limited_side(limit), grouped, have, units,
                                 lowest_limit(static_cast<double>(units), limit.confidence),
                                 remedy);
}

void require_enough_in_all(const RowCensus& rows, const Limit& limit) {
  const std::uint64_t all = limited_units(rows.all, limit);
  if (!rows.has_holdout()) {
    return require_units(limit, rows.grouped, all, "the data have", msg::add_data(std::nullopt));
  }
  const bool all_would_do = allowed_errors(all, limit.rate, limit.confidence).has_value();
  require_units(limit, rows.grouped, limited_units(rows.held, limit), "the holdout has",
                all_would_do ? msg::raise_holdout(all) : msg::add_data(all));
}

void require_enough_in_segments(const RowFacts& rows, const Limit& limit) {
  const std::vector<double> any_scores(rows.labels.size());
  const SegmentSlices segments(ScoredRows(any_scores, rows, rows.held_out));
  const char* have = !rows.periods.empty()   ? "its periods have"
                     : rows.held_out.empty() ? "it has"
                                             : "its holdout has";
  for_each_segment(segments.names, limit, [&](std::size_t i, const Limit& each) {
    const RowCounts counts = count_rows({segments.slices[i].labels, segments.slices[i].groups});
    require_units(each, rows.has_own_groups(), limited_units(counts, each), have,
                  msg::merge_segments());
  });
}

}  // namespace

Limit one_of_several(Limit limit, std::size_t count) {
  limit.confidence = portable(1 - (1 - limit.confidence) / static_cast<double>(count));
  return limit;
}

// Only their scores can show what precision rows support.
void require_enough_rows(const RowFacts& rows, const DecisionOptions& options) {
  if (options.min_precision) return;
  for_each_limit(options, [&](const Limit& /*asked*/, const Limit& limit) {
    if (rows.periods.empty()) {
      require_enough_in_all(census_of(rows), limit);
    } else {
      require_units(limit, rows.has_own_groups(),
                    limited_units(count_rows(rows, rows.held_out), limit), "the periods have",
                    msg::add_later_rows(rows.has_own_groups()));
    }
    if (options.every_segment) require_enough_in_segments(rows, limit);
  });
}

void require_enough_rows(const RowCensus& rows, const DecisionOptions& options) {
  if (options.min_precision) return;
  for_each_limit(options, [&](const Limit& /*asked*/, const Limit& limit) {
    require_enough_in_all(rows, limit);
  });
}

void require_periods(const Limit& limit, std::uint64_t periods) {
  if (periods == 0 || periods >= limits::kFewestPeriods) return;
  throw msg::too_few_periods_with_class(limit.option(), limits::kFewestPeriods, limited_side(limit),
                                        periods);
}

void require_scored_units(const Limit& limit, std::uint64_t units, std::uint64_t periods,
                          const Promise& basis, const std::optional<Notice>& more_votes) {
  if (basis.every_segment || !more_votes) {
    require_units(limit, basis.by_group, units, "those with a score number",
                  basis.every_segment ? msg::merge_segments() : msg::add_data(std::nullopt));
  } else {
    require_units(limit, basis.by_group, units, "those with an out-of-bag vote number",
                  *more_votes);
  }
  require_periods(limit, periods);
}

void refuse_uneven_weights(const Limit& limit, std::span<const Rung> rungs, std::uint64_t units,
                           const Promise& basis) {
  const double trials = rungs.empty() ? 0 : rungs[0].weighted.value_or(ShareEvidence{}).trials;
  throw msg::weights_too_uneven(limit.option(), limit.rate, limit.confidence, units,
                                limited_side(limit), basis.by_group,
                                lowest_limit(trials, limit.confidence));
}

}  // namespace rocwood
