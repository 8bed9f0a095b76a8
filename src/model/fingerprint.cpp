#include "model/fingerprint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "data/names.hpp"
#include "stats/rows.hpp"

namespace rocwood {
namespace {

// A task reads patches that stay in cache however the table is laid out. The digest depends on the
// number of rows in one.
constexpr std::size_t kPatchRows = 512;
constexpr std::size_t kPatchColumns = 16;

template <class Values>
std::uint64_t chained(std::uint64_t hash, const Values& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash);
}

class ColumnScan {
 public:
  ColumnScan(const Column& column, std::size_t place)
      : column_(column),
        hash_(chained(0, column.name().empty() ? reading::default_name(place) : column.name())) {
    if (!column.is_categorical()) return;
    // A level counts by its text, since their order is the reader's own affair.
    level_hashes_ = {0};
    for (const std::string& level : column.levels()) level_hashes_.push_back(chained(1, level));
  }

  void add(std::size_t first) {
    std::array<std::uint64_t, kPatchRows> storage;  // NOLINT(*-member-init)
    const std::span words(storage.data(), std::min(kPatchRows, column_.rows() - first));
    if (column_.is_categorical()) {
      const auto indexes = column_.indexes().subspan(first);
      for (std::size_t i = 0; i < words.size(); ++i) words[i] = level_hashes_[indexes[i] + 1];
    } else if (column_.type() == Column::Type::kFloat) {
      add_numbers<float>(first, words);
    } else {
      add_numbers<double>(first, words);
    }
    hash_ = chained(hash_, words);
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] NumberRange range() const {
    return range_.low <= range_.high ? range_ : NumberRange{};
  }

 private:
  template <class T>
  void add_numbers(std::size_t first, std::span<std::uint64_t> words) {
    const std::ptrdiff_t stride = column_.stride();
    const T* cells = static_cast<const T*>(column_.data()) + std::ptrdiff_t(first) * stride;
    auto [low, high] = range_;
    for (std::ptrdiff_t i = 0; i < std::ssize(words); ++i) {
      const double value = cells[i * stride] + 0.0;  // adding 0 turns -0 into 0
      words[i] = std::bit_cast<std::uint64_t>(value);
      if (value >= low && value <= high) continue;
      if (std::isnan(value)) words[i] = ~std::uint64_t{0};
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    range_ = {low, high};
  }

  const Column& column_;
  std::uint64_t hash_;
  std::vector<std::uint64_t> level_hashes_;  // by index plus one
  NumberRange range_ = {HUGE_VAL, -HUGE_VAL};
};

}  // namespace

Fingerprint fingerprint_of(const Dataset& data, Job& job) {
  const std::vector<Column>& columns = data.features.columns();
  std::vector<std::uint64_t> hashes(columns.size());
  std::vector<NumberRange> ranges(columns.size());
  const std::size_t width = std::min(kPatchColumns, pieces(columns.size() + 1, job.threads()));
  job.parallel_for(pieces(columns.size(), width), [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t first = task * width;
    std::vector<ColumnScan> scans;
    for (std::size_t i = first; i < std::min(first + width, columns.size()); ++i) {
      scans.emplace_back(columns[i], i);
    }
    for (std::size_t row = 0; row < data.features.rows(); row += kPatchRows) {
      job.check();
      for (ColumnScan& scan : scans) scan.add(row);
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
  return {fmt::format("{:016x}", hash), std::move(ranges)};
}

}  // namespace rocwood
