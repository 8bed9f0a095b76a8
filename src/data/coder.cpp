#include "data/bins.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "data/matrix.hpp"
#include "data/sparse_columns.hpp"

namespace rocwood {
namespace {

/// Enough that the bins of a bell-shaped feature are wider than a cell.
constexpr std::size_t kCellsPerEdge = 4;
constexpr std::size_t kMostCells = 1 << 24;

/// With so few edges, comparing several values at once with each of them beats a search.
constexpr std::size_t kFewEdges = 12;

/// The highest float that is not above the edge, so that the same floats are above both.
float float_up_to(double edge) {
  constexpr double kMost = std::numeric_limits<float>::max();
  const auto near = static_cast<float>(std::isinf(edge) ? edge : std::clamp(edge, -kMost, kMost));
  const auto bits = std::bit_cast<std::int32_t>(near);
  const std::int32_t down = bits < 0 ? 1 : -1;
  return std::bit_cast<float>(bits + down * static_cast<std::int32_t>(near > edge));
}

std::size_t count_edges_below(std::span<const float> edges, const float* cells,
                              std::ptrdiff_t stride, std::span<std::uint32_t> codes) {
  constexpr std::size_t kAtOnce = 16;
  std::uint32_t missing = 0;
  const auto code_some = [&](std::size_t first, auto count) {
    std::array<float, kAtOnce> values = {};
    const float* cell = cells + static_cast<std::ptrdiff_t>(first) * stride;
    for (std::size_t i = 0; i < count; ++i)
      values[i] = cell[static_cast<std::ptrdiff_t>(i) * stride];
    std::array<std::uint32_t, kAtOnce> below;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      below[i] = std::isnan(values[i]) ? kMissingCode : 0;
      missing -= below[i];
    }
    for (const float edge : edges) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kAtOnce; ++i) below[i] += values[i] > edge ? 1 : 0;
    }
    std::copy_n(below.begin(), count, &codes[first]);
  };
  std::size_t first = 0;
  for (; first + kAtOnce <= codes.size(); first += kAtOnce) {
    code_some(first, std::integral_constant<std::size_t, kAtOnce>());
  }
  if (first < codes.size()) code_some(first, codes.size() - first);
  return missing;
}

}  // namespace

// Rounding never reverses the order of two values, so neither does this. NaN gives the first cell.
std::int64_t NumberCoder::Grid::cell(double value) const {
  const double position = (value - low) * scale;
  const double from_first = position > first_cell ? position : first_cell;
  return static_cast<std::int64_t>(from_first < last_cell ? from_first : last_cell);
}

NumberCoder::NumberCoder(std::span<const double> edges) : count_(edges.size()) {
  const auto is_ordinary = [](double edge) { return std::abs(edge) < 1e300; };
  const auto lowest = std::find_if(edges.begin(), edges.end(), is_ordinary);
  const auto highest = std::find_if(edges.rbegin(), edges.rend(), is_ordinary);
  if (lowest != edges.end() && *highest - *lowest > 1e-290) {
    const auto cells = static_cast<double>(std::min(kCellsPerEdge * count_, kMostCells));
    grid_ = {.low = *lowest, .scale = cells / (*highest - *lowest), .last_cell = cells + 1};
  }

  edges_before_cell_.resize(static_cast<std::size_t>(grid_.last_cell) + 1);
  for (const double edge : edges) ++edges_before_cell_[grid_.cell(edge)];
  std::uint32_t before = 0;
  std::uint32_t fullest = 1;
  for (std::uint32_t& cell : edges_before_cell_) {
    const std::uint32_t inside = cell;
    cell = before;
    before += inside;
    fullest = std::max(fullest, inside);
  }
  first_step_ = std::bit_floor(fullest);
  edges_.reserve(count_ + 2 * first_step_);
  edges_.assign(edges.begin(), edges.end());
  edges_.resize(count_ + 2 * first_step_, std::numeric_limits<double>::infinity());
}

template <class T>
std::size_t NumberCoder::code_values(const T* values, std::ptrdiff_t stride,
                                     std::span<std::uint32_t> codes) const {
  if constexpr (std::is_same_v<T, float>) {
    if (count_ <= kFewEdges) {
      std::array<float, kFewEdges> few;
      std::ranges::transform(edges(), few.begin(), float_up_to);
      return count_edges_below({few.data(), count_}, values, stride, codes);
    }
  }
  const Grid grid = grid_;
  const double* edges = edges_.data();
  const std::uint32_t* edges_before_cell = edges_before_cell_.data();
  std::size_t missing = 0;
  const auto code_all = [&](auto first_step) {
    std::ptrdiff_t at = 0;
    for (std::uint32_t& code : codes) {
      const double value = values[at];
      at += stride;
      std::size_t below = edges_before_cell[grid.cell(value)];
      for (std::size_t step = first_step; step > 0; step /= 2) {
        below += step * static_cast<std::size_t>(edges[below + step - 1] < value);
      }
      code = static_cast<std::uint32_t>(below);
      if (std::isnan(value)) [[unlikely]] {
        code = kMissingCode;
        ++missing;
      }
    }
  };
  if (first_step_ == 1) {
    code_all(std::integral_constant<std::size_t, 1>());
  } else {
    code_all(first_step_);
  }
  return missing;
}

std::uint32_t NumberCoder::code(double value) const {
  std::uint32_t own = 0;
  code_values(&value, 1, {&own, 1});
  return own;
}

std::size_t NumberCoder::code(const Column& column, std::size_t first,
                              std::span<std::uint32_t> codes) const {
  if (column.is_sparse()) {
    const auto [begin, end] = entries_in(column, first, codes.size());
    const Column values = column.stored_values();
    std::ranges::fill(codes, code(column.fill()));
    for (std::size_t i = begin; i < end; ++i) {
      codes[column.stored_rows()[i] - first] = code(values.number(i));
    }
    return std::ranges::count(codes, kMissingCode);
  }
  const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(first) * column.stride();
  return with_cells(column, [&](const auto* cells) {
    return code_values(cells + offset, column.stride(), codes);
  });
}

LevelCoder::LevelCoder(const Column& column, std::span<const std::string> known)
    : codes_(column.levels().size() + 1, kMissingCode) {
  const auto look_up = [&](std::size_t index) {
    const std::string& level = column.levels()[index];
    const auto place = std::lower_bound(known.begin(), known.end(), level);
    const bool found = place != known.end() && *place == level;
    codes_[index + 1] = found ? static_cast<std::uint32_t>(place - known.begin()) : kUnseenCode;
  };
  if (column.rows() < column.levels().size()) {
    for (const std::int32_t index : column.indexes()) {
      if (index >= 0) look_up(index);
    }
  } else {
    for (std::size_t index = 0; index < column.levels().size(); ++index) look_up(index);
  }
}

std::size_t LevelCoder::code(const Column& column, std::size_t first,
                             std::span<std::uint32_t> codes) const {
  const std::int32_t* indexes = column.indexes().data() + first;
  std::size_t absent = 0;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    codes[i] = codes_[indexes[i] + 1];
    absent += codes[i] >= kUnseenCode ? 1 : 0;
  }
  return absent;
}

std::vector<std::string> levels_in_use(const Column& column) {
  std::vector<std::uint8_t> in_use(column.levels().size() + 1);
  for (const std::int32_t index : column.indexes()) in_use[index + 1] = 1;
  std::vector<std::string> levels;
  for (std::size_t index = 0; index < column.levels().size(); ++index) {
    if (in_use[index + 1] != 0) levels.push_back(column.levels()[index]);
  }
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

}  // namespace rocwood
