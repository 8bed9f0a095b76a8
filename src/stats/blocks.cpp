#include "stats/blocks.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "stats/votes.hpp"

namespace rocwood {
namespace {

/// Fewer would leave too few with a record for a promise, and more would put most rows near an
/// edge.
constexpr std::size_t kUsualBlocks = 100;

using Place = std::pair<double, double>;

/// A size of 0 gives the place itself.
Place block_at(const Coordinates& places, std::size_t row, double size) {
  const auto along = [&](double at) { return size > 0 ? std::floor(at / size) : at; };
  return {along(places[0][row]), along(places[1][row])};
}

std::size_t count_blocks(const Coordinates& places, std::span<const std::uint8_t> labels,
                         double size, std::size_t most) {
  std::set<Place> seen;
  for (std::size_t row = 0; row < labels.size() && seen.size() < most; ++row) {
    if (labels[row] != kLeftOut) seen.insert(block_at(places, row, size));
  }
  return seen.size();
}

/// The very number that a user would get by typing it.
double times_power_of_ten(int digits, int exponent) {
  const std::string text = std::to_string(digits) + "e" + std::to_string(exponent);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

std::optional<double> choose_block_size(const Coordinates& places,
                                        std::span<const std::uint8_t> labels) {
  const std::size_t distinct = count_blocks(places, labels, 0, 2 * kUsualBlocks);
  if (distinct < 2) return std::nullopt;
  const std::size_t wanted = std::max<std::size_t>(distinct / 2, 2);
  const auto is_enough = [&](int digits, int exponent) {
    return count_blocks(places, labels, times_power_of_ten(digits, exponent), wanted) == wanted;
  };
  double extent = 0;
  for (const std::vector<double>& axis : places) {
    extent = std::max(extent, std::ranges::max(axis) - std::ranges::min(axis));
  }
  constexpr int kLeastExponent = -100;
  int exponent = 15;
  while (exponent > kLeastExponent &&
         (times_power_of_ten(10, exponent) > extent || !is_enough(10, exponent))) {
    --exponent;
  }
  for (const int digits : {80, 60, 50, 40, 30, 25, 20, 15, 12}) {
    if (is_enough(digits, exponent)) return times_power_of_ten(digits, exponent);
  }
  return times_power_of_ten(10, exponent);
}

std::vector<std::uint32_t> blocks_of(const Coordinates& places, double size) {
  std::map<Place, std::uint32_t> ids;
  std::vector<std::uint32_t> blocks(places[0].size());
  for (std::size_t row = 0; row < blocks.size(); ++row) {
    blocks[row] = ids.try_emplace(block_at(places, row, size), ids.size()).first->second;
  }
  return blocks;
}

}  // namespace rocwood
