#include "model/fingerprint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/random.hpp"
#include "data/matrix.hpp"
#include "data/names.hpp"
#include "data/sparse_columns.hpp"
#include "stats/rows.hpp"

namespace rocwood {
namespace {

// A task reads patches that stay in cache however the table is laid out.
constexpr std::size_t kPatchRows = 512;
constexpr std::size_t kPatchColumns = 16;

template <class Values>
std::uint64_t chained(std::uint64_t hash, const Values& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
}

// A column's hash is the sum over its rows of the row's key times the cell's word. So the cells of
// a sparse column that hold its fill need only the sum of their keys.

std::uint64_t key_of_row(std::size_t row) { return Random::mix(row + 1) | 1; }

std::uint64_t word_of(double value) {
  // Adding 0 turns -0 into 0. Round numbers differ only in their high bits, which the fold spreads.
  const std::uint64_t bits = std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0);
  const __uint128_t product = __uint128_t{bits} * 0x9e3779b97f4a7c15;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

class ColumnScan {
 public:
  ColumnScan(const Column& column, std::size_t place) : column_(column), place_(place) {
    if (!column.is_categorical()) return;
    // A level counts by its text, since their order is the reader's own affair.
    level_words_ = {0};
    for (const std::string& level : column.levels()) level_words_.push_back(chained(1, level));
  }

  /// `keys` are those of the rows from `first` on.
  void add(std::size_t first, std::span<const std::uint64_t> keys) {
    if (column_.is_categorical()) {
      const auto indexes = column_.indexes().subspan(first);
      for (std::size_t i = 0; i < keys.size(); ++i) sum_ += keys[i] * level_words_[indexes[i] + 1];
    } else {
      with_cells(column_, [&](const auto* cells) { add_numbers(cells, first, keys); });
    }
  }

  /// Adds all of a sparse column, given the sum of all rows' keys.
  void add_entries(std::uint64_t keys) {
    for_each_entry(column_, [&](std::uint32_t row, double value) {
      keys -= key_of_row(row);
      sum_ += key_of_row(row) * word_of(value);
      widen(range_, value);
    });
    sum_ += keys * word_of(column_.fill());
    if (column_.stored_rows().size() < column_.rows()) widen(range_, column_.fill());
  }

  [[nodiscard]] std::uint64_t hash() const {
    return chained(sum_, column_.name().empty() ? reading::default_name(place_) : column_.name());
  }
  [[nodiscard]] NumberRange range() const {
    return range_.low <= range_.high ? range_ : NumberRange{};
  }

 private:
  static void widen(NumberRange& range, double value) {
    if ((value >= range.low && value <= range.high) || !std::isfinite(value)) return;
    range = {std::min(range.low, value + 0.0), std::max(range.high, value + 0.0)};
  }

  template <class T>
  void add_numbers(const T* all, std::size_t first, std::span<const std::uint64_t> keys) {
    const std::ptrdiff_t stride = column_.stride();
    const T* cells = all + std::ptrdiff_t(first) * stride;
    std::uint64_t sum = 0;
    T low = std::numeric_limits<T>::infinity();
    T high = -low;
    for (std::ptrdiff_t i = 0; i < std::ssize(keys); ++i) {
      const T cell = cells[i * stride];
      sum += keys[i] * word_of(cell);
      low = std::min(low, cell);  // which keeps its first argument against NaN
      high = std::max(high, cell);
    }
    sum_ += sum;
    if (std::isfinite(low) && std::isfinite(high)) {
      for (const T end : {low, high}) widen(range_, end);
    } else {
      for (std::ptrdiff_t i = 0; i < std::ssize(keys); ++i) widen(range_, cells[i * stride]);
    }
  }

  const Column& column_;
  std::size_t place_;
  std::uint64_t sum_ = 0;
  std::vector<std::uint64_t> level_words_;  // by index plus one
  NumberRange range_ = {HUGE_VAL, -HUGE_VAL};
};

}  // namespace

Fingerprint fingerprint_of(const Dataset& data, Job& job) {
  const std::vector<Column>& columns = data.features.columns();
  std::vector<std::uint64_t> hashes(columns.size());
  std::vector<NumberRange> ranges(columns.size());
  const std::size_t rows = data.features.rows();
  std::uint64_t all_keys = 0;
  if (std::ranges::any_of(columns, &Column::is_sparse)) {
    for (std::size_t row = 0; row < rows; ++row) all_keys += key_of_row(row);
  }
  const std::size_t width = std::min(kPatchColumns, pieces(columns.size() + 1, job.threads()));
  job.parallel_for(pieces(columns.size(), width), [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t first = task * width;
    std::vector<ColumnScan> scans;
    std::vector<std::size_t> dense;
    for (std::size_t i = first; i < std::min(first + width, columns.size()); ++i) {
      scans.emplace_back(columns[i], i);
      if (columns[i].is_sparse()) {
        scans.back().add_entries(all_keys);
      } else {
        dense.push_back(i - first);
      }
    }
    std::array<std::uint64_t, kPatchRows> storage;  // NOLINT(*-member-init)
    for (std::size_t row = 0; row < rows && !dense.empty(); row += kPatchRows) {
      job.check();
      const std::span keys(storage.data(), std::min(kPatchRows, rows - row));
      for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = key_of_row(row + i);
      for (const std::size_t place : dense) scans[place].add(row, keys);
    }
    for (std::size_t i = 0; i < scans.size(); ++i) {
      hashes[first + i] = scans[i].hash();
      ranges[first + i] = scans[i].range();
    }
  });
  std::uint64_t hash = chained(chained(0, hashes), data.labels);
  hash = chained(chained(hash, data.weights), dense_groups(data.groups));
  hash = chained(chained(hash, data.times), data.sampling_weights);
  std::vector<double> amounts = data.amounts;
  for (double& amount : amounts) amount = amount > 0 ? amount : 0;  // NaN has many spellings
  hash = chained(chained(hash, dense_groups(data.segments)), amounts);
  for (const std::vector<double>& axis : data.coordinates) {
    if (!axis.empty()) hash = chained(hash, axis);
  }
  return {fmt::format("{:016x}", hash), std::move(ranges)};
}

}  // namespace rocwood
