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
  std::vector<std::uint32_t> busy = {0};
  std::vector<std::uint64_t> ranked;
  busy.reserve(kMostTopSplits);
  ranked.reserve(kMostTopSplits / 2);
  for (std::size_t i = 0; i < busy.size(); ++i) {
    const Node& node = tree.nodes[busy[i]];
    const bool fits =
        node.test == Test::kAbove || (node.test == Test::kInBits && node.set_words <= kTopSetWords);
    if (fits && covers[busy[i]] >= least) {
      ranked.push_back(covers[busy[i]]);
      busy.push_back(node.left);
      busy.push_back(node.left + 1);
    } else {
      covers[busy[i]] = 0;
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
  std::uint32_t hardest = 0;
  std::uint32_t index = 0;
  // Leaves come in no order, so this takes no branch. The cut shares its place with a set or value.
  for (const Node& node : tree.nodes) {
    const auto test = static_cast<std::uint32_t>(node.test);
    const std::uint32_t has_set = (test + 1) / 2 % 2;  // kInBits or kInList
    const std::uint32_t is_leaf = node.is_leaf() ? 1 : 0;
    hardest = std::max(hardest, has_set * test);
    packed.nodes[index] = {node.left + is_leaf * (index - node.left),
                           2U * node.feature + node.missing_right,
                           test << PackedNode::kOperandBits | (node.cut + has_set)};
    ++index;
  }
  packed.hardest_test = static_cast<Test>(hardest);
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
