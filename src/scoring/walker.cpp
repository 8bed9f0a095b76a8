#include "scoring/walker.hpp"

#include <array>

namespace rocwood {
namespace {

constexpr std::size_t kManyLanes = 16;
constexpr std::size_t kFewLanes = 4;
constexpr int kStepsPerPass = 4;
constexpr std::size_t kLineBytes = 64;

/// With no more cursors than this on their way, those of the next tile join them.
constexpr std::size_t kFewCursors = 128;

constexpr auto kLeastLeafWord = static_cast<std::uint32_t>(Test::kLeaf) << PackedNode::kOperandBits;

struct Cursor {
  std::uint32_t row;
  std::uint32_t node;
};

std::span<const std::byte> fetch_two_lines(std::span<const std::byte> bytes) {
  __builtin_prefetch(bytes.data(), 0, 2);
  __builtin_prefetch(bytes.data() + kLineBytes, 0, 2);
  return bytes.subspan(2 * kLineBytes);
}

/// Takes the value if the cursor is at a leaf, and else adds it to the list that ends at `end`.
Cursor* settle(const PackedNode* nodes, Cursor cursor, Cursor* end, std::uint32_t* values) {
  const std::uint32_t word = nodes[cursor.node].test_and_operand;
  values[cursor.row] = word & PackedNode::kLargestOperand;
  *end = cursor;
  return end + (word < kLeastLeafWord ? 1 : 0);
}

/// Moves every cursor a few steps, and returns how many have not arrived.
template <Test kHardest, std::size_t kLanes, class Code>
std::size_t advance_in_lanes(const PackedTree& tree, const Block<>& block, Cursor* cursors,
                             std::size_t count, std::uint32_t* values) {
  const PackedNode* nodes = tree.nodes.data();
  const std::uint32_t* sets = tree.sets.data();
  // Copies of the first cursor fill the last lanes. They are never counted as on their way.
  std::fill_n(cursors + count, kLanes, cursors[0]);
  Cursor* kept = cursors;
  for (std::size_t first = 0; first < count; first += kLanes) {
    std::array<const Code*, kLanes> slots;
    std::array<std::uint32_t, kLanes> at;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      slots[lane] = block.row<Code>(cursors[first + lane].row);
      at[lane] = cursors[first + lane].node;
    }
    for (int i = 0; i < kStepsPerPass; ++i) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const PackedNode& node = nodes[at[lane]];
        at[lane] = PackedTree::step<kHardest>(node, sets, slots[lane][node.slot * kTileRows]);
      }
    }
    for (std::size_t lane = 0; lane < kLanes && first + lane < count; ++lane) {
      kept = settle(nodes, {cursors[first + lane].row, at[lane]}, kept, values);
    }
  }
  return kept - cursors;
}

/// Moves the cursors on until at most `few` have not arrived, and returns how many.
template <Test kHardest, class Code>
std::size_t advance(const PackedTree& tree, const Block<>& block, std::span<Cursor> cursors,
                    std::size_t few, std::uint32_t* values) {
  std::size_t count = cursors.size();
  while (count > few) {
    const auto pass = count > 2 * kFewLanes ? advance_in_lanes<kHardest, kManyLanes, Code>
                                            : advance_in_lanes<kHardest, kFewLanes, Code>;
    count = pass(tree, block, cursors.data(), count, values);
  }
  return count;
}

template <class Code>
void walk_tiles(const PackedTree& tree, const Block<>& block, std::span<const std::uint32_t> rows,
                const TopKernel& kernel, std::uint32_t* values) {
  constexpr bool kUsesTop = sizeof(Code) == 1;
  const auto move_on = tree.hardest_test == Test::kAbove    ? advance<Test::kAbove, Code>
                       : tree.hardest_test == Test::kInBits ? advance<Test::kInBits, Code>
                                                            : advance<Test::kInList, Code>;
  const PackedNode* nodes = tree.nodes.data();
  const std::uint32_t* node_at = tree.exits.data();
  std::span<const std::byte> unfetched = std::as_bytes(std::span(tree.nodes));
  std::array<std::uint8_t, kTileRows> exits;
  std::array<Cursor, kFewCursors + kTileRows + kManyLanes> cursors;
  std::size_t count = 0;
  for (auto row = rows.begin(); row != rows.end();) {
    const std::size_t first = *row / kTileRows * kTileRows;
    const std::size_t last = std::min<std::size_t>(first + kTileRows - 1, rows.back());
    if constexpr (kUsesTop) {
      kernel.find_exits(tree.top, tree.sets.data(), block.row<Code>(first), last + 1 - first,
                        exits.data());
    }
    // The other trees have pushed this one out of the cache. Asking for it in order, a little with
    // each row, spares the walk a wait at every new line.
    const bool fetching = unfetched.size() > 2 * kLineBytes * kTileRows;
    Cursor* end = cursors.data() + count;
    for (; row != rows.end() && *row <= last; ++row) {
      if (fetching) unfetched = fetch_two_lines(unfetched);
      const std::uint32_t node = kUsesTop ? node_at[exits[*row - first]] : 0;
      end = settle(nodes, {*row, node}, end, values);
    }
    count =
        move_on(tree, block, {cursors.data(), end}, row == rows.end() ? 0 : kFewCursors, values);
  }
}

}  // namespace

void walk(const PackedTree& tree, const Block<>& block, std::span<const std::uint32_t> rows,
          const TopKernel& kernel, std::uint32_t* values) {
  const auto run = block.is_wide() ? walk_tiles<std::uint32_t> : walk_tiles<std::uint8_t>;
  run(tree, block, rows, kernel, values);
}

}  // namespace rocwood
