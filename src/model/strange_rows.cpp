// The rows that scoring warns of: those out of training's range, and those with nothing in them.
#include <algorithm>
#include <cmath>

#include "base/catalogue/monitoring.hpp"
#include "base/random.hpp"
#include "data/matrix.hpp"
#include "model/baseline.hpp"

namespace rocwood {
namespace {

/// Scoring a row can take less time than reading all its cells again, so one in so many is checked,
/// but at least kFewestChecked.
constexpr std::size_t kRowsPerChecked = 32;
constexpr std::size_t kFewestChecked = 200;

/// "Many" rows are at least so many, and this share of all.
constexpr std::uint64_t kFewestStrange = 10;
constexpr double kStrangeShare = 0.1;
/// A column's rows count only if they are out of range this many times as often as by chance.
constexpr double kTimesChance = 5;

std::vector<std::uint32_t> rows_to_check(std::size_t rows) {
  const std::size_t count = std::min(rows, std::max(rows / kRowsPerChecked, kFewestChecked));
  Random random(rows);
  std::vector<std::uint32_t> checked(count);
  for (std::size_t i = 0; i < count; ++i) {
    checked[i] = static_cast<std::uint32_t>(i * rows / count + random.below(rows / count));
  }
  return checked;
}

/// The same as quick_count() for all columns of a row-major matrix.
template <class T>
std::vector<std::int32_t> quick_counts(const T* cells, std::ptrdiff_t stride,
                                       std::span<const std::uint32_t> rows,
                                       const Baseline& baseline) {
  const std::size_t width = baseline.features.size();
  std::vector<T> lows(width);
  std::vector<T> highs(width);
  for (std::size_t j = 0; j < width; ++j) {
    lows[j] = nearest<T>(baseline.features[j].low);
    highs[j] = nearest<T>(baseline.features[j].high);
  }
  std::vector<std::int32_t> counts(width);
  for (const std::uint32_t row : rows) {
    const T* values = cells + row * stride;
    for (std::size_t j = 0; j < width; ++j) {
      counts[j] += int{values[j] < lows[j]} + int{values[j] > highs[j]};
    }
  }
  return counts;
}

/// How many of the rows are outside the range, with the infinities. That clears most columns.
double quick_count(const Column& column, std::span<const std::uint32_t> rows,
                   const FeatureBaseline& known) {
  if (column.is_sparse()) return HUGE_VAL;
  return with_cells(column, [&](const auto* cells) {
    const std::ptrdiff_t stride = column.stride();
    std::int64_t outside = 0;
    for (const std::uint32_t row : rows) {
      const double value = cells[row * stride];
      outside += int{value < known.low} + int{value > known.high};
    }
    return static_cast<double>(outside);
  });
}

double count_finite_outside(const Column& column, std::span<const std::uint32_t> rows,
                            const FeatureBaseline& known) {
  return static_cast<double>(std::ranges::count_if(rows, [&](std::uint32_t row) {
    const double value = column.number(row);
    return std::isfinite(value) && known.is_out_of_range(value);
  }));
}

}  // namespace

void count_strange_rows(const Table& table, std::span<const std::size_t> places,
                        const Baseline& baseline, const Schema& schema, Surprises& surprises) {
  if (baseline.features.empty() || table.rows() < kFewestStrange) return;
  const std::vector<std::uint32_t> rows = rows_to_check(table.rows());
  const auto checked = static_cast<double>(rows.size());
  const double stands_for = static_cast<double>(table.rows()) / checked;

  std::vector<std::int32_t> by_row;
  if (is_row_major(table)) {
    const Column& first = table.columns()[0];
    by_row = with_cells(first, [&](const auto* cells) {
      return quick_counts(cells, first.stride(), rows, baseline);
    });
  }
  std::vector<std::uint32_t> without_value = rows;
  surprises.out_of_range.resize(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const FeatureBaseline& known = baseline.features[i];
    if (!known.is_known()) continue;
    const Column& column = table.columns()[places[i]];
    std::erase_if(without_value, [&](std::uint32_t row) { return !is_missing_cell(column, row); });
    if (schema.features[i].categorical || column.is_categorical()) continue;
    const double by_chance = kTimesChance * known.novel * checked;
    if ((by_row.empty() ? quick_count(column, rows, known) : by_row[i]) <= by_chance) continue;
    const double outside = count_finite_outside(column, rows, known);
    if (outside > by_chance) surprises.out_of_range[i] += std::llround(outside * stands_for);
  }
  const auto empty = static_cast<double>(without_value.size());
  if (empty > 2 * baseline.empty_share * checked) {
    surprises.empty_rows += std::llround(empty * stands_for);
  }
  surprises.rows += table.rows();
}

std::optional<Notice> strange_rows_warning(const Surprises& surprises, const Schema& schema) {
  const auto share = [&](std::uint64_t count) {
    return static_cast<double>(count) / static_cast<double>(surprises.rows);
  };
  const auto are_many = [&](std::uint64_t count) {
    return count >= kFewestStrange && share(count) >= kStrangeShare;
  };
  std::vector<std::string> columns;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < std::min(surprises.out_of_range.size(), schema.features.size());
       ++i) {
    if (!are_many(surprises.out_of_range[i])) continue;
    columns.push_back(schema.features[i].name);
    most = std::max(most, surprises.out_of_range[i]);
  }
  std::optional<Notice> outside;
  std::optional<Notice> empty;
  if (most > 0) outside = msg::rows_out_of_range(share(most), columns);
  if (are_many(surprises.empty_rows)) empty = msg::rows_all_missing(share(surprises.empty_rows));
  if (!outside && !empty) return std::nullopt;
  return msg::unfamiliar_rows(outside, empty);
}

}  // namespace rocwood
