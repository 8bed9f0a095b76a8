// Bins: ranges of a numeric feature that a split never divides. They never look at labels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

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

}  // namespace rocwood
