#include "members/walker.hpp"

#include <algorithm>
#include <array>

#include "members/row_walk.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kManyLanes = 16;
constexpr std::size_t kFewLanes = 4;
constexpr int kStepsPerPass = 4;
constexpr std::size_t kLineBytes = 64;

/// With no more cursors than this on their way, those of the next tile join them.
constexpr std::size_t kFewCursors = 128;

struct Cursor {
  std::uint32_t row;
  std::uint32_t node;
};

std::span<const std::byte> fetch_two_lines(std::span<const std::byte> bytes) {
  __builtin_prefetch(bytes.data(), 0, 2);
  __builtin_prefetch(bytes.data() + kLineBytes, 0, 2);
  return bytes.subspan(2 * kLineBytes);
}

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
Cursor* settle(const Node* nodes, Cursor cursor, Cursor* end, std::uint32_t* votes) {
  const std::uint32_t word = nodes[cursor.node].test_and_operand;
  votes[cursor.row] = word & Node::kLargestOperand;
  *end = cursor;
  return end + (word < Node::leaf(0, 0).test_and_operand ? 1 : 0);
}

/// Moves every cursor a few steps, and returns how many have not arrived.
template <Test kHardest, std::size_t kLanes, class Code>
std::size_t advance_in_lanes(const Tree& tree, const Block<Code>& block, Cursor* cursors,
                             std::size_t count, std::uint32_t* votes) {
  const Node* nodes = tree.nodes.data();
  const std::uint32_t* sets = tree.sets.data();
  // Copies of the first cursor fill the last lanes. They are never counted as on their way.
  std::fill_n(cursors + count, kLanes, cursors[0]);
  Cursor* kept = cursors;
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

/// Moves the cursors on until at most `few` have not arrived, and returns how many.
template <Test kHardest, class Code>
std::size_t advance(const Tree& tree, const Block<Code>& block, std::span<Cursor> cursors,
                    std::size_t few, std::uint32_t* votes) {
  std::size_t count = cursors.size();
  while (count > few) {
    const auto pass = count > 2 * kFewLanes ? advance_in_lanes<kHardest, kManyLanes, Code>
                                            : advance_in_lanes<kHardest, kFewLanes, Code>;
    count = pass(tree, block, cursors.data(), count, votes);
  }
  return count;
}

template <Test kHardest, class Code>
std::uint64_t sum_coded_leaves(std::span<const Tree> trees, const Code* slots) {
  return sum_leaves(trees, [slots](const Tree& tree, const Node& node) {
    return step<kHardest, 1>(node, tree.sets.data(), slots);
  });
}

}  // namespace

template <class Code>
void Walker::walk(const Tree& tree, const Block<Code>& block, std::span<const std::uint32_t> rows,
                  std::uint32_t* votes) {
  constexpr bool kHasCrown = sizeof(Code) == 1;
  const auto move_on = tree.hardest_test == Test::kAbove    ? advance<Test::kAbove, Code>
                       : tree.hardest_test == Test::kInBits ? advance<Test::kInBits, Code>
                                                            : advance<Test::kInList, Code>;
  const Node* nodes = tree.nodes.data();
  if constexpr (kHasCrown) crown_.lay_out(tree);
  std::span<const std::byte> unfetched = std::as_bytes(std::span(tree.nodes));
  std::array<std::uint8_t, kTileRows> exits;
  std::array<Cursor, kFewCursors + kTileRows + kManyLanes> cursors;
  std::size_t count = 0;
  for (auto row = rows.begin(); row != rows.end();) {
    const std::size_t first = *row / kTileRows * kTileRows;
    const std::size_t last = std::min<std::size_t>(first + kTileRows - 1, rows.back());
    if constexpr (kHasCrown) {
      kernels_->cross_crown(crown_.splits(), block.row(first), last + 1 - first, exits.data());
    }
    // The other trees have pushed this one out of the cache. Asking for it in order, a little with
    // each row, spares the walk a wait at every new line.
    const bool fetching = unfetched.size() > 2 * kLineBytes * kTileRows;
    Cursor* end = cursors.data() + count;
    for (; row != rows.end() && *row <= last; ++row) {
      if (fetching) unfetched = fetch_two_lines(unfetched);
      const std::uint32_t node = kHasCrown ? crown_.node_at(exits[*row - first]) : 0;
      end = settle(nodes, {*row, node}, end, votes);
    }
    count = move_on(tree, block, {cursors.data(), end}, row == rows.end() ? 0 : kFewCursors, votes);
  }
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
