#include "data/sparse_columns.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/catalogue/columns.hpp"
#include "base/limits.hpp"
#include "base/resources.hpp"

namespace rocwood {
namespace {

/// What the columns of one SparseColumns own together.
struct SharedEntries {
  std::shared_ptr<const void> entries;

  // The dense copies that Column::data() has given out, by a column's entries and fill.
  mutable std::mutex mutex;
  mutable std::map<std::tuple<const void*, std::size_t, std::uint64_t>, Column> dense;
};

struct OwnedEntries {
  std::vector<std::uint32_t> rows;
  std::vector<double> values;
};

template <class T>
Column expand_as(const Column& column) {
  const auto cells = std::make_shared<std::vector<T>>(column.rows(), static_cast<T>(column.fill()));
  for_each_entry(column,
                 [&](std::uint32_t row, double value) { (*cells)[row] = static_cast<T>(value); });
  return Column::view(column.name(), cells->data(), cells->size(), 1, cells);
}

/// Where each row of a table goes in a selection, which may have it several times or never.
class RowPlaces {
 public:
  RowPlaces(std::size_t rows, std::span<const std::uint32_t> chosen)
      : starts_(rows + 1), places_(chosen.size()) {
    for (const std::uint32_t row : chosen) ++starts_[row];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto place = static_cast<std::uint32_t>(chosen.size()); place-- > 0;) {
      places_[--starts_[chosen[place]]] = place;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t row) const {
    return std::span(places_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> places_;
};

}  // namespace

SparseColumns::SparseColumns(std::size_t rows, std::shared_ptr<const void> owner) : rows_(rows) {
  const auto shared = std::make_shared<SharedEntries>();
  shared->entries = std::move(owner);
  shared_ = shared;
}

Column SparseColumns::column(std::span<const std::uint32_t> stored, const double* values,
                             double fill) const {
  Column column = Column::view({}, values, rows_, 1, shared_);
  column.is_sparse_ = true;
  column.stored_rows_ = stored;
  column.fill_ = fill;
  return column;
}

Column SparseColumns::column(std::span<const std::uint32_t> stored, const float* values,
                             double fill) const {
  Column floats = column(stored, static_cast<const double*>(nullptr), static_cast<float>(fill));
  floats.type_ = Column::Type::kFloat;
  floats.data_ = values;
  return floats;
}

Column SparseColumns::owning(std::string name, std::size_t rows, std::vector<std::uint32_t> stored,
                             std::vector<double> values, double fill) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (is_same_number(values[i], fill)) continue;
    stored[kept] = stored[i];
    values[kept++] = values[i];
  }
  stored.resize(kept);
  const auto own =
      std::make_shared<OwnedEntries>(OwnedEntries{std::move(stored), std::move(values)});
  Column made = SparseColumns(rows, own).column(own->rows, own->values.data(), fill);
  made.name_ = std::move(name);
  return made;
}

Column Column::stored_values() const { return {{}, type_, data_, stored_rows_.size(), 1, {}}; }

double Column::sparse_number(std::size_t row) const {
  const auto found = std::ranges::lower_bound(stored_rows_, row);
  if (found == stored_rows_.end() || *found != row) return fill_;
  const std::ptrdiff_t at = found - stored_rows_.begin();
  return type_ == Type::kFloat ? static_cast<const float*>(data_)[at]
                               : static_cast<const double*>(data_)[at];
}

const void* Column::dense_data() const {
  const auto& shared = *static_cast<const SharedEntries*>(owner_.get());
  const std::tuple key = {data_, stored_rows_.size(), std::bit_cast<std::uint64_t>(fill_)};
  const std::lock_guard lock(shared.mutex);
  auto found = shared.dense.find(key);
  if (found == shared.dense.end()) found = shared.dense.emplace(key, expanded(*this)).first;
  return found->second.data_;
}

std::pair<std::size_t, std::size_t> entries_in(const Column& column, std::size_t first,
                                               std::size_t count) {
  const std::span rows = column.stored_rows();
  if (count == column.rows()) return {0, rows.size()};
  const auto begin = std::ranges::lower_bound(rows, first);
  return {begin - rows.begin(), std::lower_bound(begin, rows.end(), first + count) - rows.begin()};
}

Column expanded(const Column& column) {
  return (column.type() == Column::Type::kFloat ? expand_as<float> : expand_as<double>)(column);
}

void select_sparse(std::span<Column> columns, std::span<const std::uint32_t> rows) {
  const auto first = std::ranges::find_if(columns, &Column::is_sparse);
  if (first == columns.end()) return;
  const RowPlaces places(first->rows(), rows);
  const bool keeps_order = std::ranges::is_sorted(rows);
  const auto own = std::make_shared<OwnedEntries>();
  std::vector<std::size_t> ends;
  std::vector<std::pair<std::uint32_t, double>> picked;
  for (const Column& column : columns) {
    picked.clear();
    for_each_entry(column, [&](std::uint32_t row, double value) {
      for (const std::uint32_t place : places.of(row)) picked.emplace_back(place, value);
    });
    if (!keeps_order) std::ranges::sort(picked, {}, [](const auto& entry) { return entry.first; });
    for (const auto& [place, value] : picked) {
      own->rows.push_back(place);
      own->values.push_back(value);
    }
    ends.push_back(own->rows.size());
  }
  const SparseColumns maker(rows.size(), own);
  for (std::size_t j = 0, begin = 0; j < columns.size(); begin = ends[j++]) {
    if (!columns[j].is_sparse()) continue;
    columns[j] = maker
                     .column(std::span(own->rows).subspan(begin, ends[j] - begin),
                             own->values.data() + begin, columns[j].fill())
                     .renamed(columns[j].name());
  }
}

void require_room(std::size_t rows, std::size_t columns, std::size_t nonzeros, SparseCost cost) {
  if (rows > limits::kRows || columns > limits::kColumns || nonzeros > limits::kNonzeros) {
    throw msg::sparse_too_large(rows, columns, nonzeros, limits::kRows, limits::kColumns,
                                limits::kNonzeros);
  }
  if (const auto lack = memory_shortage(nonzeros * cost.per_nonzero + columns * cost.per_column)) {
    throw msg::sparse_needs_memory(nonzeros, columns, *lack);
  }
}

}  // namespace rocwood
