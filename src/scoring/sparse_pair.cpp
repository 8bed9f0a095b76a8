#include "scoring/sparse_pair.hpp"

#include <algorithm>
#include <numeric>

namespace rocwood {

SparsePair::SparsePair(const CodedTable& table, std::size_t columns)
    : table_(table), columns_(static_cast<std::uint32_t>(columns)) {
  codes_.reserve(table.features().size());
  for (const std::uint32_t usual : table.sparse()->usual) {
    codes_.push_back({{usual, usual}, table.features()[codes_.size()].values});
  }
}

// The codes are the usual ones when this is called.
void SparsePair::index(std::span<const Tree> trees) {
  trees_ = trees;
  open_ = {0};
  other_leaves_ = 0;
  if (trees.size() == 1) return;
  open_.clear();
  EntryLists columns_by_tree;
  usual_leaves_.clear();
  for (const Tree& tree : trees) {
    for (const Node& node : tree.nodes) {
      if (node.is_leaf()) continue;
      columns_by_tree.entries.push_back({std::min<std::uint32_t>(node.feature, columns_), 0});
    }
    columns_by_tree.end_list();
    const Node* node = tree.nodes.data();
    while (!node->is_leaf()) {
      const Codes& usual = codes_[node->feature];
      node = &tree.child(*node, usual.by_row[0], usual.by_row[0] == usual.missing);
    }
    usual_leaves_.push_back(node->value);
  }
  all_usual_leaves_ = std::accumulate(usual_leaves_.begin(), usual_leaves_.end(), std::uint64_t{0});
  std::vector<std::uint32_t> all(trees.size());
  std::iota(all.begin(), all.end(), 0);
  trees_by_column_ = columns_by_tree.transposed(all, columns_ + 1);
  is_open_.assign(trees.size(), false);
}

void SparsePair::take(std::span<const Tree> trees, std::uint32_t row, std::uint32_t donor) {
  const std::vector<std::uint32_t>& usual = table_.sparse()->usual;
  for (const std::size_t side : {0, 1}) {
    for (const Entry entry : entries_[side]) codes_[entry.index].by_row[side] = usual[entry.index];
  }
  if (trees.data() != trees_.data() || trees.size() != trees_.size()) index(trees);
  entries_ = {table_.sparse_rows()[row], table_.sparse_rows()[donor]};
  for (const std::size_t side : {0, 1}) {
    for (const Entry entry : entries_[side]) codes_[entry.index].by_row[side] = entry.code;
  }
  if (trees.size() <= 1) return;

  for (const std::uint32_t tree : open_) is_open_[tree] = false;
  open_.clear();
  other_leaves_ = all_usual_leaves_;
  const auto open_trees_of = [&](std::uint32_t column) {
    for (const Entry tree : trees_by_column_[column]) {
      if (is_open_[tree.index]) continue;
      is_open_[tree.index] = true;
      open_.push_back(tree.index);
      other_leaves_ -= usual_leaves_[tree.index];
    }
  };
  open_trees_of(columns_);
  for (const std::span<const Entry> entries : entries_) {
    for (const Entry entry : entries) {
      if (entry.index < columns_) open_trees_of(entry.index);
    }
  }
}

}  // namespace rocwood
