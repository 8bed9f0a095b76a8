// From a compressed matrix to sparse columns.
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/catalogue/columns.hpp"
#include "data/sparse_columns.hpp"

namespace rocwood {
namespace {

/// A *line* is a row of CSR, or a column of CSC.
template <class Index, class T>
class MatrixReader {
 public:
  MatrixReader(const SparseMatrix& matrix, std::span<const Index> indexes,
               std::span<const T> values)
      : matrix_(matrix),
        by_row_(matrix.form == SparseMatrix::Form::kCsr),
        lines_(by_row_ ? matrix.rows : matrix.columns),
        indexes_(indexes),
        values_(values) {
    require_room(matrix.rows, matrix.columns, 0, kCostOfHolding);
    std::visit([&](auto starts) { starts_.assign(starts.begin(), starts.end()); }, matrix.starts);
    const std::size_t entries = std::min(indexes.size(), values.size());
    if (starts_.size() != lines_ + 1 || starts_[0] != 0 || !std::ranges::is_sorted(starts_) ||
        starts_.back() > entries) {
      throw msg::bad_sparse_starts(by_row_, lines_ + 1, entries);
    }
    require_room(matrix.rows, matrix.columns, starts_.back(), kCostOfHolding);
  }

  Table read(std::shared_ptr<const void> owner) {
    const bool is_tidy = check_entries();
    if (is_tidy && !by_row_ && sizeof(Index) == sizeof(std::uint32_t)) {
      return columns_of(reinterpret_cast<const std::uint32_t*>(indexes_.data()), values_.data(),
                        std::move(owner));
    }
    const auto own = std::make_shared<Entries>();
    by_row_ ? transpose(*own) : sort_lines(*own);
    if (!is_tidy) tidy(*own);
    return columns_of(own->rows.data(), own->values.data(), own);
  }

 private:
  struct Entries {
    std::vector<std::uint32_t> rows;
    std::vector<T> values;
  };

  [[nodiscard]] bool is_fill(T value) const {
    return is_same_number(value, static_cast<T>(matrix_.fill));
  }

  /// Says whether the indexes of each line ascend, and no value is the fill.
  [[nodiscard]] bool check_entries() const {
    const std::size_t limit = by_row_ ? matrix_.columns : matrix_.rows;
    bool is_tidy = true;
    for (std::size_t line = 0; line < lines_; ++line) {
      Index previous = -1;
      for (std::size_t k = starts_[line]; k < starts_[line + 1]; ++k) {
        const Index index = indexes_[k];
        if (index < 0 || std::cmp_greater_equal(index, limit)) {
          throw msg::bad_sparse_index(by_row_, line, index, limit);
        }
        is_tidy &= std::exchange(previous, index) < index && !is_fill(values_[k]);
      }
    }
    return is_tidy;
  }

  // These two put the entries by column and then by row, and keep the order of those that repeat.

  void transpose(Entries& own) {
    std::vector<std::size_t> next(matrix_.columns + 2);
    for (const Index column : indexes_.first(starts_.back())) ++next[column + 2];
    std::partial_sum(next.begin(), next.end(), next.begin());
    own.rows.resize(starts_.back());
    own.values.resize(starts_.back());
    for (std::uint32_t row = 0; row < lines_; ++row) {
      for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k) {
        const std::size_t place = next[indexes_[k] + 1]++;
        own.rows[place] = row;
        own.values[place] = values_[k];
      }
    }
    next.pop_back();
    starts_ = std::move(next);
  }

  void sort_lines(Entries& own) const {
    own.rows.reserve(starts_.back());
    own.values.reserve(starts_.back());
    std::vector<std::pair<Index, std::size_t>> order;
    for (std::size_t line = 0; line < lines_; ++line) {
      order.clear();
      for (std::size_t k = starts_[line]; k < starts_[line + 1]; ++k) {
        order.emplace_back(indexes_[k], k);
      }
      if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
      for (const auto& [row, k] : order) {
        own.rows.push_back(static_cast<std::uint32_t>(row));
        own.values.push_back(values_[k]);
      }
    }
  }

  /// Adds up the values of each cell in their own type, as SciPy does, and drops the fills.
  void tidy(Entries& own) {
    std::size_t kept = 0;
    for (std::size_t column = 0, k = 0; column < matrix_.columns; ++column) {
      for (const std::size_t end = starts_[column + 1]; k < end;) {
        const std::uint32_t row = own.rows[k];
        T sum = own.values[k++];
        while (k < end && own.rows[k] == row) sum += own.values[k++];
        if (is_fill(sum)) continue;
        own.rows[kept] = row;
        own.values[kept++] = sum;
      }
      starts_[column + 1] = kept;
    }
  }

  /// A column that is mostly entries is quicker to read as a dense one, and no larger.
  Table columns_of(const std::uint32_t* rows, const T* values,
                   std::shared_ptr<const void> owner) const {
    const SparseColumns maker(matrix_.rows, std::move(owner));
    std::vector<Column> columns;
    columns.reserve(matrix_.columns);
    for (std::size_t j = 0; j < matrix_.columns; ++j) {
      const std::span stored(rows + starts_[j], rows + starts_[j + 1]);
      columns.push_back(maker.column(stored, values + starts_[j], matrix_.fill));
      if (3 * stored.size() > 2 * matrix_.rows) columns.back() = expanded(columns.back());
    }
    return Table(std::move(columns));
  }

  const SparseMatrix& matrix_;
  bool by_row_;
  std::size_t lines_;
  std::vector<std::size_t> starts_;  // of the lines, and in the end of the columns
  std::span<const Index> indexes_;
  std::span<const T> values_;
};

}  // namespace

Table Table::view(const SparseMatrix& matrix, std::shared_ptr<const void> owner) {
  const auto read = [&]<class Index, class T>(std::span<const Index> indexes,
                                              std::span<const T> values) {
    return MatrixReader<Index, T>(matrix, indexes, values).read(std::move(owner));
  };
  return std::visit(read, matrix.indexes, matrix.values);
}

}  // namespace rocwood
