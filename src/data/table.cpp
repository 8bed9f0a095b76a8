#include "rocwood/table.hpp"

#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/catalogue/columns.hpp"
#include "base/text.hpp"
#include "data/sparse_columns.hpp"

namespace rocwood {
namespace {

template <class T>
Table matrix_view(const T* values, std::size_t rows, std::size_t count, std::ptrdiff_t row_stride,
                  std::ptrdiff_t column_stride) {
  std::vector<Column> columns;
  columns.reserve(count);
  for (std::size_t j = 0; j < count; ++j, values += column_stride) {
    columns.push_back(Column::view({}, values, rows, row_stride));
  }
  return Table(std::move(columns));
}

/// The given rows of per-row values; none when there are none.
template <class T>
std::vector<T> pick(std::span<const T> values, std::span<const std::uint32_t> rows) {
  std::vector<T> picked;
  if (values.empty()) return picked;
  picked.reserve(rows.size());
  for (const std::uint32_t row : rows) picked.push_back(values[row]);
  return picked;
}

void require_rows(std::span<const std::uint32_t> rows, std::size_t count) {
  for (const std::uint32_t row : rows) {
    if (row >= count) throw msg::no_such_row(row, count);
  }
}

Column select_dense(const Column& column, std::span<const std::uint32_t> rows) {
  if (column.is_categorical()) {
    return Column::categories(column.name(), pick(column.indexes(), rows), column.levels());
  }
  if (column.stride() == 0 && !rows.empty()) {
    const auto value = std::make_shared<const double>(column.number(0));
    return Column::view(column.name(), value.get(), rows.size(), 0, value);
  }
  std::vector<double> values;
  values.reserve(rows.size());
  for (const std::uint32_t row : rows) values.push_back(column.number(row));
  return Column::numbers(column.name(), std::move(values));
}

Column select_entries(const Column& column, std::span<const std::uint32_t> rows) {
  const Column values = column.stored_values();
  std::vector<std::uint32_t> places;
  std::vector<double> picked;
  for_each_match(column.stored_rows(), rows, std::identity(),
                 [&](std::size_t entry, std::uint32_t place) {
                   places.push_back(place);
                   picked.push_back(values.number(entry));
                 });
  return SparseColumns::owning(column.name(), rows.size(), std::move(places), std::move(picked),
                               column.fill());
}

}  // namespace

Column::Column(std::string name, Type type, const void* data, std::size_t rows,
               std::ptrdiff_t stride, std::shared_ptr<const void> owner)
    : name_(std::move(name)),
      type_(type),
      data_(data),
      rows_(rows),
      stride_(stride),
      owner_(std::move(owner)) {}

Column Column::numbers(std::string name, std::vector<double> values) {
  const auto owned = std::make_shared<const std::vector<double>>(std::move(values));
  return view(std::move(name), owned->data(), owned->size(), 1, owned);
}

Column Column::view(std::string name, const double* values, std::size_t rows, std::ptrdiff_t stride,
                    std::shared_ptr<const void> owner) {
  return {std::move(name), Type::kDouble, values, rows, stride, std::move(owner)};
}

Column Column::view(std::string name, const float* values, std::size_t rows, std::ptrdiff_t stride,
                    std::shared_ptr<const void> owner) {
  return {std::move(name), Type::kFloat, values, rows, stride, std::move(owner)};
}

Column Column::categories(std::string name, std::vector<std::int32_t> indexes,
                          std::vector<std::string> levels) {
  for (const std::int32_t index : indexes) {
    if (index < -1 || std::cmp_greater_equal(index, levels.size())) {
      throw msg::bad_level_index(name, levels.size(), index);
    }
  }
  const auto owned = std::make_shared<const std::vector<std::int32_t>>(std::move(indexes));
  Column column(std::move(name), Type::kCategory, owned->data(), owned->size(), 1, owned);
  column.levels_ = std::make_shared<const std::vector<std::string>>(std::move(levels));
  return column;
}

Column Column::as_categories() const {
  if (is_categorical()) return *this;
  std::unordered_map<double, std::int32_t> index_of;
  std::vector<std::int32_t> indexes(rows_, -1);
  std::vector<std::string> levels;
  for (std::size_t row = 0; row < rows_; ++row) {
    const double value = number(row);
    if (std::isnan(value)) continue;
    const auto [entry, is_new] = index_of.try_emplace(value, levels.size());
    if (is_new) levels.push_back(number_text(value));
    indexes[row] = entry->second;
  }
  return categories(name_, std::move(indexes), std::move(levels));
}

Column Column::renamed(std::string name) const {
  Column column = *this;
  column.name_ = std::move(name);
  return column;
}

Column Column::select(std::span<const std::uint32_t> rows) const {
  require_rows(rows, rows_);
  return is_sparse_ ? select_entries(*this, rows) : select_dense(*this, rows);
}

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (const Column& column : columns_) {
    if (column.rows() != rows()) {
      throw msg::unequal_columns(column.name(), column.rows(), columns_[0].name(), rows());
    }
  }
}

Table Table::view(const double* values, std::size_t rows, std::size_t columns,
                  std::ptrdiff_t row_stride, std::ptrdiff_t column_stride) {
  return matrix_view(values, rows, columns, row_stride, column_stride);
}

Table Table::view(const float* values, std::size_t rows, std::size_t columns,
                  std::ptrdiff_t row_stride, std::ptrdiff_t column_stride) {
  return matrix_view(values, rows, columns, row_stride, column_stride);
}

Table Table::select(std::span<const std::uint32_t> rows) const {
  std::vector<Column> selected;
  selected.reserve(columns_.size());
  if (!columns_.empty()) require_rows(rows, this->rows());
  for (const Column& column : columns_) {
    selected.push_back(column.is_sparse() ? column : select_dense(column, rows));
  }
  select_sparse(selected, rows);
  return Table(std::move(selected));
}

Dataset Dataset::select(std::span<const std::uint32_t> rows) const {
  return {.features = features.select(rows),
          .labels = pick<std::uint8_t>(labels, rows),
          .weights = pick<double>(weights, rows),
          .groups = pick<std::uint32_t>(groups, rows),
          .classes = classes,
          .label_column = label_column,
          .groups_column = groups_column,
          .notes = notes,
          .warnings = warnings,
          .conventions = conventions,
          .source_rows = pick<std::uint32_t>(source_rows, rows),
          .notices = notices,
          .times = pick<double>(times, rows),
          .sampling_weights = pick<double>(sampling_weights, rows),
          .segments = pick<std::uint32_t>(segments, rows),
          .segment_names = segment_names,
          .times_are_dates = times_are_dates,
          .time_column = time_column,
          .sampling_weights_column = sampling_weights_column,
          .segments_column = segments_column,
          .amounts = pick<double>(amounts, rows),
          .amounts_column = amounts_column,
          .coordinates = {pick<double>(coordinates[0], rows), pick<double>(coordinates[1], rows)},
          .coordinate_columns = coordinate_columns,
          .increasing = increasing,
          .decreasing = decreasing};
}

}  // namespace rocwood
