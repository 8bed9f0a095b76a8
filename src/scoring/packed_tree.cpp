#include "scoring/packed_tree.hpp"

#include <algorithm>

#include "scoring/tops.hpp"

namespace rocwood {
namespace {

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
  shared = plan_tops(plain, trees, job);
  for (const PackedTree& tree : trees) hardest_test = std::max(hardest_test, tree.hardest_test);
}

}  // namespace rocwood
