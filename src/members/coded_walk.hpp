// One training row's way through a tree, for when the rows are too scattered to fill blocks.
#pragma once

#include <cstdint>

#include "data/coded_table.hpp"
#include "members/block.hpp"
#include "members/tree.hpp"

namespace rocwood {

inline std::uint32_t child_of_coded_row(const CodedTable& table, const Tree& tree, const Node& node,
                                        std::uint32_t row) {
  const CodedFeature& feature = table.features()[node.feature()];
  std::uint32_t code = table.code(row, node.feature());
  if (code == feature.values) {
    code = missing_slots<std::uint32_t>(feature.values, feature.categorical)[node.slot % 2];
  }
  return node.left + (goes_right(node, tree.sets.data(), code) ? 1 : 0);
}

inline std::uint32_t vote_on_coded_row(const CodedTable& table, const Tree& tree,
                                       std::uint32_t row) {
  const Node* node = tree.nodes.data();
  while (!node->is_leaf()) node = &tree.nodes[child_of_coded_row(table, tree, *node, row)];
  return node->operand();
}

}  // namespace rocwood
