#include "members/forest/node_codes.hpp"

#include <algorithm>
#include <cstring>

#include "data/transpose.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kCodesPerLine = 64;

/// How many cache lines of a column, read in order, cost as much as one of a scattered row.
constexpr double kScatteredLineCost = 3;

/// A copy takes every feature, and repays that only if the node draws a fair share of them and has
/// enough descendants.
constexpr std::size_t kMostFeaturesPerDrawn = 16;
constexpr std::size_t kFewestRowsToCopy = 512;

/// As a share of its source. It bounds each thread's memory when nodes draw many features.
constexpr double kLargestCopy = 1.0 / 16;

constexpr std::size_t kRowsAhead = 24;

}  // namespace

NodeCodes::NodeCodes(const CodedTable& table, std::size_t max_features)
    : features_(table.features().size()),
      sparse_share_(static_cast<double>(max_features) / kCodesPerLine / kScatteredLineCost /
                    static_cast<double>(std::min(max_features, pieces(features_, kCodesPerLine)))),
      can_copy_(table.by_row().feature_stride == 1 && !table.any_wide() &&
                features_ <= kMostFeaturesPerDrawn * max_features) {
  sources_.push_back({table.rows(), table.by_column(), table.by_row()});
}

ByteView NodeCodes::view_for(std::span<Draw> draws, std::uint32_t& copies) {
  const Source& source = sources_[copies];
  const auto own = static_cast<double>(std::ssize(draws));
  const auto all = static_cast<double>(static_cast<std::int64_t>(source.rows));
  if (own >= sparse_share_ * all) return source.by_column;
  if (draws.size() < kFewestRowsToCopy || !can_copy_ || own > kLargestCopy * all)
    return source.by_row;
  if (++copies == sources_.size()) sources_.emplace_back();
  copy_rows(sources_[copies - 1].by_row, draws, sources_[copies]);
  return sources_[copies].by_column;
}

// Both ways it copies whole squares, so the last rows and features are followed by unused ones.
void NodeCodes::copy_rows(const ByteView& by_row, std::span<Draw> draws, Source& copy) const {
  const std::size_t width = pieces(features_, kSquareSide) * kSquareSide;
  const std::size_t height = padded_column(draws.size());
  copy.memory.make_room(2 * width * height);
  std::uint8_t* const rows = copy.memory.data();
  std::uint8_t* const columns = rows + width * height;
  copy.rows = draws.size();
  copy.by_row = {rows, width, 1};
  copy.by_column = {columns, 1, height};

  const auto row_of = [by_row, draws](std::size_t i) {
    return by_row.codes + draws[std::min(i, draws.size() - 1)].row * by_row.row_stride;
  };
  for (std::size_t first = 0; first < draws.size(); first += kSquareSide) {
    for (std::size_t i = first; i < first + kSquareSide; ++i) {
      __builtin_prefetch(row_of(i + kRowsAhead));
      __builtin_prefetch(row_of(i + kRowsAhead) + width - 1);
      const std::uint8_t* row = row_of(i);
      for (std::size_t j = 0; j < width; j += kSquareSide) {
        std::memcpy(rows + i * width + j, row + j, kSquareSide);
      }
    }
    for (std::size_t j = 0; j < width; j += kSquareSide) {
      transpose_square(rows + first * width + j, width, columns + j * height + first, height);
    }
  }
  for (std::size_t i = 0; i < draws.size(); ++i) draws[i].row = static_cast<std::uint32_t>(i);
}

}  // namespace rocwood
