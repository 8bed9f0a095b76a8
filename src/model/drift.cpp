// Tests whether a series of values could be in random order.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "base/catalogue/rows.hpp"
#include "model/row_screening.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRuns = 10;
constexpr std::size_t kLongestRun = 1000;
constexpr std::size_t kShortestSeries = 40;
constexpr std::size_t kShuffles = 200;
constexpr std::size_t kMostDatesTried = 3;
constexpr std::size_t kMostSeriesTried = 16;

constexpr double kDaySeconds = 86'400;
/// Dates that span longer, and are not in order, are more likely of births than of events.
constexpr double kLongestHistory = 25 * 365 * kDaySeconds;

enum class Order { kRandom, kDrifting, kLikeNeighbours };

/// One row of each group, so that a group's own likeness does not count. It is a random one, since
/// the first rows of large groups would gather at the start of even a shuffled table.
template <class Test>
std::vector<std::uint32_t> independent_rows(const RowFacts& rows, Test test) {
  std::vector<std::uint32_t> chosen;
  for (std::uint32_t row = 0; row < rows.labels.size(); ++row) {
    if (rows.labels[row] != kLeftOut && test(row)) chosen.push_back(row);
  }
  if (rows.groups.empty()) return chosen;
  Random(0, Purpose::kScreening).shuffle(std::span(chosen));
  std::vector<bool> seen(group_limit(rows));
  std::erase_if(chosen, [&](std::uint32_t row) {
    const bool is_further = seen[rows.groups[row]];
    seen[rows.groups[row]] = true;
    return is_further;
  });
  std::ranges::sort(chosen);
  return chosen;
}

/// Of a long series, kRuns evenly spaced runs.
template <class Value>
std::vector<double> sample_series(std::span<const std::uint32_t> order, Value value) {
  std::vector<double> series;
  for (std::size_t run = 0; run < kRuns; ++run) {
    const std::size_t first = order.size() * run / kRuns;
    const std::size_t end = std::min(order.size() * (run + 1) / kRuns, first + kLongestRun);
    for (std::size_t i = first; i < end; ++i) {
      if (!std::isnan(value(order[i]))) series.push_back(value(order[i]));
    }
  }
  return series;
}

/// Twice each value's mid-rank, less the mean of those.
std::vector<double> centred_ranks(std::vector<double> series) {
  std::vector<double> sorted = series;
  std::ranges::sort(sorted);
  for (double& value : series) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    value = static_cast<double>((first - sorted.begin()) - (sorted.end() - end));
  }
  return series;
}

/// The share of the variance that lies between the runs, and the correlation of neighbours.
std::array<double, 2> order_statistics(std::span<const double> ranks) {
  double between = 0;
  for (std::size_t run = 0; run < kRuns; ++run) {
    const std::size_t first = ranks.size() * run / kRuns;
    const std::span part = ranks.subspan(first, ranks.size() * (run + 1) / kRuns - first);
    const double sum = std::accumulate(part.begin(), part.end(), 0.0);
    between += sum * sum / static_cast<double>(part.size());
  }
  const double squares = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0);
  const double products = std::inner_product(ranks.begin() + 1, ranks.end(), ranks.begin(), 0.0);
  return {between / std::max(squares, 1.0), products / std::max(squares, 1.0)};
}

/// An effect must be large enough to matter, and beyond chance at about 1 in 10,000. That level
/// assumes many distinct values, so the effect must also beat every one of some shuffles.
Order order_of(std::vector<double> series) {
  if (series.size() < kShortestSeries) return Order::kRandom;
  std::vector<double> ranks = centred_ranks(std::move(series));
  const auto count = static_cast<double>(ranks.size());
  const auto [between, neighbours] = order_statistics(ranks);
  bool drifts = between > std::max(0.01, 34 / count);  // chi-squared, on 9 degrees of freedom
  bool alike = neighbours > std::max(0.1, 3.8 / std::sqrt(count));
  Random random(0, Purpose::kScreening);
  for (std::size_t i = 0; i < kShuffles && (drifts || alike); ++i) {
    random.shuffle(std::span(ranks));
    const std::array by_chance = order_statistics(ranks);
    drifts = drifts && between > by_chance[0];
    alike = alike && neighbours > by_chance[1];
  }
  // Drift alone makes neighbours about as alike as the share between the runs.
  if (alike && (!drifts || neighbours > 2 * between)) return Order::kLikeNeighbours;
  return drifts ? Order::kDrifting : Order::kRandom;
}

/// Whether the column says when rows arose, so that later rows will lie beyond it.
bool is_recent_history(const Column& dates) {
  double earliest = HUGE_VAL;
  double latest = -HUGE_VAL;
  bool in_order = true;
  for (std::size_t row = 0; row < dates.rows(); ++row) {
    const double date = dates.number(row);
    if (std::isnan(date)) continue;
    in_order = in_order && date >= latest;
    earliest = std::min(earliest, date);
    latest = std::max(latest, date);
  }
  const bool is_time_of_day = earliest >= 0 && latest <= kDaySeconds;
  return earliest < latest && !is_time_of_day && (in_order || latest - earliest < kLongestHistory);
}

/// Of the labels, or else of the first of the series that is not in random order.
Order order_by_date(const Column& dates, std::span<const Column* const> series,
                    const RowFacts& rows) {
  std::vector<std::uint32_t> order =
      independent_rows(rows, [&](std::uint32_t row) { return !std::isnan(dates.number(row)); });
  // Rows of one date go in random order, since the file's own may be by anything.
  Random(0, Purpose::kScreening).shuffle(std::span(order));
  std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return dates.number(row); });
  Order found =
      order_of(sample_series(order, [&](std::uint32_t row) -> double { return rows.labels[row]; }));
  for (const Column* column : series) {
    if (found != Order::kRandom) break;
    found = order_of(sample_series(order, [&](std::uint32_t row) { return column->number(row); }));
  }
  return found;
}

}  // namespace

std::vector<Notice> notice_dates(std::span<const Column> columns,
                                 std::span<const std::string> date_columns, const RowFacts& rows) {
  if (date_columns.empty()) return {};
  const std::unordered_set<std::string_view> is_date(date_columns.begin(), date_columns.end());
  std::vector<const Column*> dates;
  std::vector<const Column*> series;
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (column.is_categorical()) continue;
    if (!is_date.contains(column.name())) {
      if (series.size() < kMostSeriesTried) series.push_back(&column);
    } else if (is_recent_history(column)) {
      if (dates.size() < kMostDatesTried) dates.push_back(&column);
      names.push_back(column.name());
    }
  }
  if (names.empty()) return {};
  std::vector<Notice> notices = {msg::date_features(names, !rows.times.empty())};
  for (const Column* column : rows.times.empty() ? dates : std::vector<const Column*>()) {
    const Order order = order_by_date(*column, series, rows);
    if (order == Order::kRandom) continue;
    notices.push_back(msg::dated_rows(column->name(), order == Order::kLikeNeighbours));
    break;
  }
  return notices;
}

// Each class goes alone, because a table that is sorted by its label is harmless.
std::optional<Notice> notice_order(std::span<const double> scores, const RowFacts& rows) {
  if (!rows.times.empty() || rows.block_size > 0) return std::nullopt;
  for (const int label : {0, 1}) {
    const std::vector<std::uint32_t> order = independent_rows(rows, [&](std::uint32_t row) {
      return rows.labels[row] == label && !std::isnan(scores[row]);
    });
    const Order found =
        order_of(sample_series(order, [&](std::uint32_t row) { return scores[row]; }));
    if (found != Order::kRandom) return msg::ordered_rows(found == Order::kLikeNeighbours);
  }
  return std::nullopt;
}

}  // namespace rocwood
