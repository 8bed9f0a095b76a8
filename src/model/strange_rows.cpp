// The rows that scoring warns of: those out of training's range, and those with nothing in them.
#include <algorithm>
#include <cmath>

#include "base/catalogue/monitoring.hpp"
#include "base/random.hpp"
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

/// How many of the rows have a finite number outside the range, if more than `most_by_chance` do.
double count_outside(const Column& column, std::span<const std::uint32_t> rows,
                     const FeatureBaseline& known, double most_by_chance) {
  // Most columns are cleared by a quick count, which takes in the infinities.
  const auto count = [&](const auto* cells) {
    const std::ptrdiff_t stride = column.stride();
    std::int64_t outside = 0;
    for (const std::uint32_t row : rows) {
      const double value = cells[row * stride];
      outside += int{value < known.low} + int{value > known.high};
    }
    return static_cast<double>(outside);
  };
  if (!column.is_sparse()) {
    const double most = column.type() == Column::Type::kFloat
                            ? count(static_cast<const float*>(column.data()))
                            : count(static_cast<const double*>(column.data()));
    if (most <= most_by_chance) return most;
  }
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

  std::vector<std::uint32_t> without_value = rows;
  surprises.out_of_range.resize(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const FeatureBaseline& known = baseline.features[i];
    if (!known.is_known()) continue;
    const Column& column = table.columns()[places[i]];
    std::erase_if(without_value, [&](std::uint32_t row) { return !is_missing_cell(column, row); });
    if (schema.features[i].categorical || column.is_categorical()) continue;
    const double by_chance = kTimesChance * known.novel * checked;
    const double outside = count_outside(column, rows, known, by_chance);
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
