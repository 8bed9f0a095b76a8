#include "model/training_set.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string_view>
#include <unordered_set>

#include "base/catalogue/columns.hpp"
#include "base/catalogue/training.hpp"
#include "data/names.hpp"

namespace rocwood {
namespace {

/// In a shorter table, these patterns arise by chance.
constexpr std::size_t kFewestRowsToJudge = 10;

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// Categories that are mostly there and never repeat.
bool is_identifier(const Column& column) {
  if (!column.is_categorical() || 2 * column.levels().size() <= column.rows()) return false;
  std::vector<bool> seen(column.levels().size());
  std::size_t present = 0;
  for (const std::int32_t index : column.indexes()) {
    if (index < 0) continue;
    if (seen[index]) return false;
    seen[index] = true;
    ++present;
  }
  return 2 * present > column.rows();
}

/// Numbers that go up by one with each row of the source.
bool is_row_counter(const Column& column, std::span<const std::uint32_t> source_rows) {
  if (column.is_categorical()) return false;
  for (std::size_t row = 1; row < column.rows(); ++row) {
    const double step = source_rows.empty() ? 1 : source_rows[row] - source_rows[row - 1];
    if (column.number(row) - column.number(row - 1) != step) return false;
  }
  return true;
}

/// One value for all positives and another for all negatives.
bool is_label_copy(const Column& column, std::span<const std::uint8_t> labels,
                   std::size_t positives) {
  if (const std::size_t stored = column.stored_rows().size(); column.is_sparse()) {
    if (stored != positives && stored != labels.size() - positives) return false;
  }
  std::array<std::optional<double>, 2> values;
  for (std::size_t row = 0; row < column.rows(); ++row) {
    const double value = column.is_categorical() ? column.indexes()[row] : column.number(row);
    std::optional<double>& expected = values[labels[row]];
    if (!expected) expected = value;
    if (value != *expected || values[0] == values[1]) return false;
  }
  return true;
}

std::vector<std::string> column_names(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns().size());
  std::unordered_set<std::string_view> taken(table.columns().size());
  for (const Column& column : table.columns()) {
    names.push_back(column.name().empty() ? reading::default_name(names.size()) : column.name());
    if (!taken.insert(names.back()).second) throw msg::column_named_twice(names.back());
  }
  return names;
}

std::map<std::size_t, std::int8_t> directions_of(const Dataset& data,
                                                 std::span<const std::string> names) {
  std::map<std::size_t, std::int8_t> directions;
  if (data.increasing.empty() && data.decreasing.empty()) return directions;
  const reading::ColumnFinder finder(names);
  for (const std::int8_t direction : {1, -1}) {
    const OptionName option = {direction > 0 ? "increasing" : "decreasing"};
    for (const std::string& name : direction > 0 ? data.increasing : data.decreasing) {
      const std::optional<std::size_t> feature = finder.named(name);
      if (!feature) throw msg::constraint_without_feature(option, name);
      if (data.features.columns()[*feature].is_categorical()) {
        throw msg::constraint_on_category(option, name);
      }
      if (directions.emplace(*feature, direction).first->second != direction) {
        throw msg::constraints_conflict(name);
      }
    }
  }
  return directions;
}

}  // namespace

ScreenedColumns screen_columns(const Dataset& data, Job& job) {
  ScreenedColumns screened;
  screened.names = column_names(data.features);
  screened.directions = directions_of(data, screened.names);
  std::vector<Column> columns = data.features.columns();
  std::vector<std::string> identifiers;
  std::vector<std::string> counters;
  std::vector<std::string> copies;
  const bool judged = data.features.rows() >= kFewestRowsToJudge;
  const auto positives = static_cast<std::size_t>(std::ranges::count(data.labels, 1));
  screened.descriptive.reserve(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].is_sparse()) job.check();
    if (judged && is_identifier(columns[i])) {
      identifiers.push_back(screened.names[i]);
      columns[i] = Column::view(screened.names[i], &kNoValue, columns[i].rows(), 0);
    } else if (judged && is_row_counter(columns[i], data.source_rows)) {
      counters.push_back(screened.names[i]);
    } else {
      if (judged && is_label_copy(columns[i], data.labels, positives))
        copies.push_back(screened.names[i]);
      screened.descriptive.push_back(columns[i]);
    }
  }
  if (!identifiers.empty()) screened.notices.push_back(msg::identifier_columns(identifiers));
  if (!counters.empty()) screened.notices.push_back(msg::row_counter_columns(counters));
  if (!copies.empty()) screened.notices.push_back(msg::label_copy_columns(copies));
  screened.kept = columns.size() - identifiers.size();
  screened.table = Table(std::move(columns));
  return screened;
}

}  // namespace rocwood
