// Scores in order, as the statistics read them: one for each row, or each with a count of rows.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rocwood {

/// Each class's scores, ascending, indexed by label.
using SortedScores = std::array<std::vector<double>, 2>;

/// A view of one class's scores, ascending. An *entry* is one score, of one row or of many.
class RankedClass {
 public:
  /// `ends` has the rows up to and with each entry, or is empty if each entry is one row.
  RankedClass(std::span<const double> entries, std::span<const std::uint64_t> ends = {})
      : entries_(entries), ends_(ends) {}
  RankedClass(const std::vector<double>& scores) : entries_(scores) {}

  [[nodiscard]] std::span<const double> entries() const { return entries_; }
  [[nodiscard]] std::uint64_t rows_before(std::size_t entry) const {
    return ends_.empty() || entry == 0 ? entry : ends_[entry - 1];
  }

  /// These four see rows, not entries.
  [[nodiscard]] std::uint64_t size() const { return rows_before(entries_.size()); }
  [[nodiscard]] std::uint64_t count_below(double score) const {
    return rows_before(std::ranges::lower_bound(entries_, score) - entries_.begin());
  }
  [[nodiscard]] std::uint64_t count_up_to(double score) const {
    return rows_before(std::ranges::upper_bound(entries_, score) - entries_.begin());
  }
  [[nodiscard]] double operator[](std::uint64_t rank) const {
    return entries_[ends_.empty() ? rank : std::ranges::upper_bound(ends_, rank) - ends_.begin()];
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] double front() const { return entries_.front(); }
  [[nodiscard]] double back() const { return entries_.back(); }

 private:
  std::span<const double> entries_;
  std::span<const std::uint64_t> ends_;
};

/// A view of both classes, indexed by label.
struct RankedScores : std::array<RankedClass, 2> {
  RankedScores(RankedClass negatives, RankedClass positives) : array{negatives, positives} {}
  RankedScores(const SortedScores& sorted) : array{sorted[0], sorted[1]} {}
};

}  // namespace rocwood
