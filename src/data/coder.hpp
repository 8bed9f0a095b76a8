// From cells to codes, the small whole numbers that trees are grown on and walked with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rocwood/table.hpp"

namespace rocwood {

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

 private:
  std::vector<std::uint32_t> codes_;  // by the column's index plus one
};

/// The levels that some row of the column has, in byte order.
std::vector<std::string> levels_in_use(const Column& column);

}  // namespace rocwood
