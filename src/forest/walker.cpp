#include "forest/walker.hpp"

#include <algorithm>
#include <array>

#include "forest/row_walk.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kLanes = 8;
constexpr int kStepsPerPass = 3;
constexpr std::size_t kLineBytes = 64;

/// The next node, or the same one at a leaf, in a tree with no test harder than kHardest.
template <Test kHardest, std::size_t kStride, class Code>
std::uint32_t step(const Node& node, const std::uint32_t* sets, const Code* slots) {
  const std::uint32_t code = slots[node.slot * kStride];
  if constexpr (kHardest == Test::kInList) {
    return node.left + static_cast<std::uint32_t>(goes_right(node, sets, code));
  }
  std::uint32_t next = node.left + static_cast<std::uint32_t>(code > node.test_and_operand);
  if constexpr (kHardest == Test::kInBits) {
    // Other kinds of node read word 0, which is empty.
    const std::uint32_t mask = node.test() == Test::kInBits ? Node::kLargestOperand : 0;
    next += sets[(node.test_and_operand + code / 32) & mask] >> code % 32 & 1;
  }
  return next;
}

/// Takes the vote if the cursor is at a leaf, and else adds it to the list that ends at `end`.
Walker::Cursor* settle(const Node* nodes, Walker::Cursor cursor, Walker::Cursor* end,
                       std::uint32_t* votes) {
  const std::uint32_t word = nodes[cursor.node].test_and_operand;
  votes[cursor.row] = word & Node::kLargestOperand;
  *end = cursor;
  return end + (word < Node::leaf(0, 0).test_and_operand ? 1 : 0);
}

/// Moves every cursor a few steps, and returns how many have not arrived.
template <Test kHardest, class Code>
std::size_t advance(const Tree& tree, const Block<Code>& block, Walker::Cursor* cursors,
                    std::size_t count, std::uint32_t* votes) {
  const Node* nodes = tree.nodes.data();
  const std::uint32_t* sets = tree.sets.data();
  // Copies of the first cursor fill the last lanes. They are never counted as on their way.
  std::fill_n(cursors + count, kLanes, cursors[0]);
  Walker::Cursor* kept = cursors;
  for (std::size_t first = 0; first < count; first += kLanes) {
    std::array<const Code*, kLanes> slots;
    std::array<std::uint32_t, kLanes> at;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      slots[lane] = block.row(cursors[first + lane].row);
      at[lane] = cursors[first + lane].node;
    }
    for (int i = 0; i < kStepsPerPass; ++i) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        at[lane] = step<kHardest, kTileRows>(nodes[at[lane]], sets, slots[lane]);
      }
    }
    for (std::size_t lane = 0; lane < kLanes && first + lane < count; ++lane) {
      kept = settle(nodes, {cursors[first + lane].row, at[lane]}, kept, votes);
    }
  }
  return kept - cursors;
}

template <Test kHardest, class Code>
std::uint64_t sum_coded_leaves(std::span<const Tree> trees, const Code* slots) {
  return sum_leaves(trees, [slots](const Tree& tree, const Node& node) {
    return step<kHardest, 1>(node, tree.sets.data(), slots);
  });
}

}  // namespace

std::size_t Walker::cross_crown(const Tree& tree, const Block<std::uint8_t>& block,
                                std::span<const std::uint32_t> rows, std::uint32_t* votes) {
  crown_.lay_out(tree);
  const std::size_t spanned = rows.empty() ? 0 : rows.back() + 1;
  exits_.make_room(spanned + kTileRows);
  for (std::size_t row = 0; row < spanned; row += kTileRows) {
    kernels_->cross_crown(crown_.splits(), block.row(row), std::min(kTileRows, spanned - row),
                          &exits_[row]);
  }
  const Node* nodes = tree.nodes.data();
  const std::uint8_t* exits = exits_.data();
  Cursor* const first = cursors_.data();
  Cursor* end = first;
  // The other trees have pushed this one out of the cache. Asking for it in order, a little with
  // each row, spares the walk below the crown a wait at every new line.
  const auto* ahead = reinterpret_cast<const char*>(nodes);
  const std::size_t stride =
      std::min(kLineBytes, sizeof(Node) * tree.nodes.size() / (rows.size() + 1));
  for (const std::uint32_t row : rows) {
    __builtin_prefetch(ahead, 0, 2);
    ahead += stride;
    end = settle(nodes, {row, crown_.node_at(exits[row])}, end, votes);
  }
  return end - first;
}

template <class Code>
void Walker::walk(const Tree& tree, const Block<Code>& block, std::span<const std::uint32_t> rows,
                  std::uint32_t* votes) {
  cursors_.make_room(rows.size() + kLanes);
  std::size_t count = rows.size();
  if constexpr (sizeof(Code) == 1) {
    count = cross_crown(tree, block, rows, votes);
  } else {
    for (std::size_t i = 0; i < count; ++i) cursors_[i] = {rows[i], 0};
  }
  const auto pass = tree.hardest_test == Test::kAbove    ? advance<Test::kAbove, Code>
                    : tree.hardest_test == Test::kInBits ? advance<Test::kInBits, Code>
                                                         : advance<Test::kInList, Code>;
  while (count > 0) count = pass(tree, block, cursors_.data(), count, votes);
}

template <class Code>
std::uint64_t sum_votes(std::span<const Tree> trees, const Code* slots) {
  Test hardest = Test::kAbove;
  for (const Tree& tree : trees) hardest = std::max(hardest, tree.hardest_test);
  return hardest == Test::kAbove    ? sum_coded_leaves<Test::kAbove>(trees, slots)
         : hardest == Test::kInBits ? sum_coded_leaves<Test::kInBits>(trees, slots)
                                    : sum_coded_leaves<Test::kInList>(trees, slots);
}

template void Walker::walk(const Tree&, const Block<std::uint8_t>&, std::span<const std::uint32_t>,
                           std::uint32_t*);
template void Walker::walk(const Tree&, const Block<std::uint32_t>&, std::span<const std::uint32_t>,
                           std::uint32_t*);
template std::uint64_t sum_votes(std::span<const Tree>, const std::uint8_t*);
template std::uint64_t sum_votes(std::span<const Tree>, const std::uint32_t*);

}  // namespace rocwood
