// Bins: ranges of a numeric feature that a split never divides. They never look at labels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rocwood/table.hpp"

namespace rocwood {

/// Bin b holds the values in (edge(b - 1), edge(b)]. The last edge is infinity.
struct Bins {
  // The centres are in one of these. In a short table they would else take twice the memory of a
  // column of floats.
  std::vector<double> double_centres;
  std::vector<float> float_centres;
  std::vector<double> merged_edges;  ///< None if is_exact(): those lie between the centres.

  /// A value in the bin; if is_exact(), the only one.
  [[nodiscard]] double centre(std::uint32_t bin) const {
    return float_centres.empty() ? double_centres[bin] : float_centres[bin];
  }
  [[nodiscard]] std::uint32_t count() const {
    return static_cast<std::uint32_t>(double_centres.size() + float_centres.size());
  }
  [[nodiscard]] bool is_exact() const { return merged_edges.empty(); }
  [[nodiscard]] double edge(std::uint32_t bin) const;
  [[nodiscard]] std::vector<double> edges() const;

  /// The last bin in [low, high) whose centre is at most `value`, or `low`.
  [[nodiscard]] std::uint32_t last_up_to(double value, std::uint32_t low, std::uint32_t high) const;

  /// The bin whose upper edge lies midway across the gap between two bins, low < high.
  [[nodiscard]] std::uint32_t midway(std::uint32_t low, std::uint32_t high) const;
};

/// The point midway between two values, low <= t < high, without overflow.
double between(double low, double high);

/// At most `most` bins for ascending values: one for each distinct value if that fits, else bins
/// that hold about equal shares in the middle and ever fewer values towards both ends.
Bins make_bins(std::span<const double> sorted, std::size_t most);

/// The same for those values and `count` more that are `tied`, in time that does not grow with it.
Bins make_bins(std::vector<double> sorted, double tied, std::size_t count, std::size_t most);

/// Given where each run of equal values ends, the ends of at most `bins` such bins.
std::vector<std::uint32_t> merge_runs(std::span<const std::uint32_t> ends, std::size_t bins);

// From cells to codes, the small whole numbers that trees are grown on and walked with.

/// What a coder gives for an empty cell, and for a level that it does not know.
inline constexpr std::uint32_t kMissingCode = 0xffffffff;
inline constexpr std::uint32_t kUnseenCode = 0xfffffffe;

/// A number's code is how many edges lie below it. An even grid over the edges says where to
/// start counting, which leaves one step of a binary search unless the edges bunch up.
class NumberCoder {
 public:
  NumberCoder() = default;
  explicit NumberCoder(std::span<const double> ascending_edges);

  /// Codes the rows from `first` on, and says how many were missing.
  std::size_t code(const Column& column, std::size_t first, std::span<std::uint32_t> codes) const;

  /// The code of one value, which may be missing.
  [[nodiscard]] std::uint32_t code(double value) const;

  [[nodiscard]] std::span<const double> edges() const { return {edges_.data(), count_}; }

 private:
  struct Grid {
    double low = 0;
    double scale = 1;
    double first_cell = 0;  // as a constant, it would turn a clamp into a branch
    double last_cell = 0;
    [[nodiscard]] std::int64_t cell(double value) const;
  };

  template <class T>
  std::size_t code_values(const T* values, std::ptrdiff_t stride,
                          std::span<std::uint32_t> codes) const;

  std::vector<double> edges_;  // padded with infinity, so that a search cannot leave them
  std::size_t count_ = 0;
  Grid grid_;
  std::vector<std::uint32_t> edges_before_cell_;
  std::uint32_t first_step_ = 0;
};

/// A level's code is its place among the known levels.
class LevelCoder {
 public:
  LevelCoder() = default;
  /// Prepares for one categorical column. `known` is in byte order.
  LevelCoder(const Column& column, std::span<const std::string> known);

  /// Codes that column's rows from `first` on, and says how many were missing or unseen.
  std::size_t code(const Column& column, std::size_t first, std::span<std::uint32_t> codes) const;

  [[nodiscard]] std::uint32_t code(const Column& column, std::size_t row) const {
    return codes_[column.indexes()[row] + 1];
  }

 private:
  std::vector<std::uint32_t> codes_;  // by the column's index plus one
};

/// The levels that some row of the column has, in byte order.
std::vector<std::string> levels_in_use(const Column& column);

}  // namespace rocwood
