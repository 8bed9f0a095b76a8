// The rows that scoring warns of: those out of training's range, and those with nothing in them.
#include <algorithm>
#include <cmath>

#include "base/catalogue/monitoring.hpp"
#include "base/random.hpp"
#include "data/names.hpp"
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

}  // namespace

void count_strange_rows(const Table& table, const Schema& schema, const Baseline& baseline,
                        Surprises& surprises) {
  if (baseline.features.empty() || table.rows() < kFewestStrange) return;
  std::vector<std::string> names(table.columns().size());
  std::ranges::transform(table.columns(), names.begin(), &Column::name);
  const std::vector<std::size_t> places = reading::match_features(schema, names);
  const std::vector<std::uint32_t> rows = rows_to_check(table.rows());
  const auto checked = static_cast<double>(rows.size());
  const double stands_for = static_cast<double>(table.rows()) / checked;

  std::vector<std::uint8_t> has_value(rows.size());
  surprises.out_of_range.resize(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const FeatureBaseline& known = baseline.features[i];
    if (!known.is_known()) continue;
    const Column& column = table.columns()[places[i]];
    double outside = 0;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (column.is_categorical()) {
        has_value[j] |= column.indexes()[rows[j]] >= 0 ? 1 : 0;
        continue;
      }
      const double value = column.number(rows[j]);
      has_value[j] |= std::isnan(value) ? 0 : 1;
      outside += std::isfinite(value) && known.is_out_of_range(value) ? 1 : 0;
    }
    if (schema.features[i].categorical || outside <= kTimesChance * known.novel * checked) continue;
    surprises.out_of_range[i] += std::llround(outside * stands_for);
  }
  const auto empty = static_cast<double>(std::ranges::count(has_value, 0));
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
