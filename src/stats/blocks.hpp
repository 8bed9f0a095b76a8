// Spatial blocks: the squares of a grid that has a corner at the origin.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace rocwood {

/// Each row's x and each row's y.
using Coordinates = std::array<std::vector<double>, 2>;

/// The largest round side that gives at least 100 blocks with a row, or half as many as there are
/// places. None if all rows lie in one place. It counts no row whose label is kLeftOut.
std::optional<double> choose_block_size(const Coordinates& places,
                                        std::span<const std::uint8_t> labels);

/// Each row's block, numbered from 0 in order of first appearance.
std::vector<std::uint32_t> blocks_of(const Coordinates& places, double size);

}  // namespace rocwood
