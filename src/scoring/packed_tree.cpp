#include "scoring/packed_tree.hpp"

#include <algorithm>

namespace rocwood {
namespace {

/// The share of rows at which a split's vector instructions for all of them cost as much as single
/// steps for its own.
constexpr double kLeastTopShare = 0.012;

void choose_top(const Tree& tree, PackedTree& packed) {
  // A tree from a file of format 1 has no covers, and its number of leaves stands in for them.
  std::vector<std::uint64_t> covers = tree.covers(1);
  auto least = static_cast<std::uint64_t>(kLeastTopShare * static_cast<double>(covers[0])) + 1;
  std::vector<std::uint64_t> ranked;
  for (std::size_t index = 0; index < covers.size(); ++index) {
    if (covers[index] < least) continue;
    const Node& node = tree.nodes[index];
    if (node.test == Test::kAbove ||
        (node.test == Test::kInBits && node.set_words <= kTopSetWords)) {
      ranked.push_back(covers[index]);
    } else {
      covers[index] = 0;
    }
  }
  if (ranked.size() > kMostTopSplits) {
    std::nth_element(ranked.begin(), ranked.end() - kMostTopSplits, ranked.end());
    least = *(ranked.end() - kMostTopSplits);
  }

  std::vector<std::uint32_t>& exits = packed.exits;
  packed.top.reserve(std::min(ranked.size(), kMostTopSplits));
  exits.reserve(packed.top.capacity() + 1);
  exits.push_back(0);
  for (std::size_t exit = 0; exit < exits.size(); ++exit) {
    while (covers[exits[exit]] >= least && packed.top.size() < kMostTopSplits) {
      const PackedNode& node = packed.nodes[exits[exit]];
      packed.top.push_back({node.slot, node.operand(), static_cast<std::uint8_t>(exit),
                            node.test() == Test::kInBits});
      exits[exit] = node.left;
      exits.push_back(node.left + 1);
    }
  }
}

PackedTree pack(const Tree& tree) {
  PackedTree packed;
  packed.sets.resize(tree.sets.size() + kTopSetWords);
  std::ranges::copy(tree.sets, packed.sets.begin() + 1);
  packed.nodes.resize(tree.nodes.size());
  for (std::uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const Node node = tree.nodes[index];
    const bool has_set = node.test == Test::kInBits || node.test == Test::kInList;
    if (has_set) packed.hardest_test = std::max(packed.hardest_test, Test{node.test});
    const std::uint32_t operand = has_set ? node.set + 1 : node.is_leaf() ? node.value : node.cut;
    packed.nodes[index] = {
        node.is_leaf() ? index : node.left, 2U * node.feature + node.missing_right,
        static_cast<std::uint32_t>(node.test) << PackedNode::kOperandBits | operand};
  }
  choose_top(tree, packed);
  return packed;
}

}  // namespace

PackedMembers::PackedMembers(std::span<const Member> given, Job& job)
    : members(given.begin(), given.end()) {
  std::vector<const Tree*> plain;
  for (const Member& member : members) {
    first_trees.push_back(plain.size());
    for (const Tree& tree : member.trees) plain.push_back(&tree);
  }
  trees.resize(plain.size());
  job.parallel_for(plain.size(),
                   [&](std::size_t i, std::size_t /*worker*/) { trees[i] = pack(*plain[i]); });
  for (const PackedTree& tree : trees) hardest_test = std::max(hardest_test, tree.hardest_test);
}

}  // namespace rocwood
