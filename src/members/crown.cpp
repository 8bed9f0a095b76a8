#include "members/crown.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace rocwood {
namespace {

/// Where a split's vector instructions for all rows cost as much as single steps for its own.
constexpr float kLeastReach = 0.012F;

}  // namespace

void Crown::lay_out(const Tree& tree) {
  static_assert(std::endian::native == std::endian::little, "sets are copied as bytes");
  nodes_[0] = 0;
  count_ = tree.crown.size();
  for (std::size_t k = 0; k < count_; ++k) {
    const std::uint8_t exit = tree.crown[k];
    const Node& node = tree.nodes[nodes_[exit]];
    nodes_[exit] = node.left;
    nodes_[k + 1] = node.left + 1;
    CrownSplit& split = splits_[k];
    split.slot = node.slot;
    split.exit = exit;
    split.last_left = static_cast<std::uint8_t>(node.operand());
    split.is_set = node.test() == Test::kInBits;
    if (!split.is_set) continue;
    // This may take words of the next set too, which no code of this feature reads.
    const std::size_t bytes = sizeof(std::uint32_t) * (tree.sets.size() - node.operand());
    std::memcpy(split.right_levels.data(), &tree.sets[node.operand()],
                std::min(bytes, split.right_levels.size()));
  }
}

std::vector<std::uint8_t> choose_crown(const Tree& tree, std::span<const float> reach) {
  std::vector<float> ranked;
  for (const float share : reach) {
    if (share >= kLeastReach) ranked.push_back(share);
  }
  float least = kLeastReach;
  if (ranked.size() > Crown::kMostSplits) {
    std::nth_element(ranked.begin(), ranked.end() - Crown::kMostSplits, ranked.end());
    least = *(ranked.end() - Crown::kMostSplits);
  }

  std::vector<std::uint8_t> crown;
  crown.reserve(std::min(ranked.size(), Crown::kMostSplits));
  std::array<std::uint32_t, Crown::kMostSplits + 1> nodes;
  nodes[0] = 0;
  for (std::size_t exit = 0; exit <= crown.size(); ++exit) {
    while (reach[nodes[exit]] >= least && crown.size() < Crown::kMostSplits) {
      crown.push_back(static_cast<std::uint8_t>(exit));
      nodes[exit] = tree.nodes[nodes[exit]].left;
      nodes[crown.size()] = nodes[exit] + 1;
    }
  }
  return crown;
}

}  // namespace rocwood
