#include "scoring/walker.hpp"

#include <array>
#include <bit>

namespace rocwood {

/// A row on its way down a tree.
struct Cursor {
  std::uint32_t row;
  std::uint32_t node;
};

namespace {

constexpr std::size_t kManyLanes = 16;
constexpr std::size_t kFewLanes = 4;
constexpr int kStepsPerPass = 4;
constexpr std::size_t kLineBytes = 64;

/// With no more cursors than this on their way, those of the next tile join them.
constexpr std::size_t kFewCursors = 128;

constexpr auto kLeastLeafWord = static_cast<std::uint32_t>(Test::kLeaf) << PackedNode::kOperandBits;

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
  const std::size_t slot_size = block.slot_size();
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
        at[lane] = PackedTree::step<kHardest>(node, sets, slots[lane][node.slot * slot_size]);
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

}  // namespace

void Walker::start(const SharedTests& shared, const Block<>& block, std::size_t count) {
  shared_ = &shared;
  block_ = &block;
  count_ = count;
  if (block.is_wide()) return;
  bitmaps_.make_room(pieces(count, kTileRows) * shared.bitmaps());
  for (std::size_t first = 0; first < count; first += kTileRows) {
    Bitmap* bitmaps = &bitmaps_[first / kTileRows * shared.bitmaps()];
    bitmaps[0].bytes.fill(0);
    bitmaps[1].bytes.fill(0xff);
    kernel_.test_codes(
        shared.tests, nullptr,
        {block.row<std::uint8_t>(first), block.slot_size(), std::min(kTileRows, count - first)},
        bitmaps + SharedTests::kFirst);
  }
}

void Walker::find_exits(const PackedTree& tree, std::size_t first, std::uint16_t* exits) {
  const Top& top = tree.top;
  const std::size_t count = std::min(kTopRows, count_ - first);
  const std::size_t each = shared_->bitmaps();
  const std::span bitmaps(&bitmaps_[first / kTileRows * each], pieces(count, kTileRows) * each);
  for (std::size_t row = 0; row < count; row += kTileRows) {
    kernel_.test_codes(
        top.own_tests, tree.sets.data(),
        {block_->row<std::uint8_t>(first + row), block_->slot_size(),
         std::min(kTileRows, count - row)},
        bitmaps.data() + row / kTileRows * each + SharedTests::kFirst + shared_->tests.size());
  }
  kernel_.find_exits(top.splits, std::countr_zero(top.exits.size()), bitmaps, count, exits);
}

/// Calls visit(first, rows, exits) with each tile's first row, its share of the rows, and its
/// exits. Rows of wide codes have none, and walk from the root.
template <class Visit>
void Walker::for_each_tile(const PackedTree& tree, std::span<const std::uint32_t> rows,
                           const Visit& visit) {
  alignas(64) std::array<std::uint16_t, kTopRows> exits;
  const bool has_all = rows.size() == count_;
  for (std::size_t begin = 0, end = 0; !rows.empty();) {
    const std::size_t first = rows[0] / kTileRows * kTileRows;
    const std::size_t count = std::min(kTileRows, count_ - first);
    if (first >= end) {
      begin = first;
      end = first + kTopRows;
      if (!block_->is_wide()) find_exits(tree, first, exits.data());
    }
    const std::span near = rows.first(std::min(count, rows.size()));
    const std::size_t own =
        has_all ? count : std::ranges::lower_bound(near, first + count) - near.begin();
    visit(first, rows.first(own), &exits[first - begin]);
    rows = rows.subspan(own);
  }
}

/// Calls use(row, value), for a tree that is all top.
template <class Use>
void Walker::take_exits(const PackedTree& tree, std::span<const std::uint32_t> rows,
                        const Use& use) {
  const std::uint32_t* values = tree.top.exits.data();
  const bool has_all = rows.size() == count_;
  for_each_tile(tree, rows, [=](std::size_t first, auto own, const std::uint16_t* exits) {
    if (const std::size_t count = own.size(); has_all) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) use(first + i, values[exits[i]]);
    } else {
      for (const std::uint32_t row : own) use(row, values[exits[row - first]]);
    }
  });
}

template <class Code>
void Walker::walk_on(const PackedTree& tree, std::span<const std::uint32_t> rows,
                     std::uint32_t* values) {
  const auto move_on = tree.hardest_test == Test::kAbove    ? advance<Test::kAbove, Code>
                       : tree.hardest_test == Test::kInBits ? advance<Test::kInBits, Code>
                                                            : advance<Test::kInList, Code>;
  const std::uint32_t* words = tree.top.exits.data();
  std::span<const std::byte> unfetched = std::as_bytes(std::span(tree.nodes));
  std::array<Cursor, kFewCursors + kTileRows + kManyLanes> cursors;
  std::size_t count = 0;
  for_each_tile(tree, rows, [&](std::size_t first, auto own, const std::uint16_t* exits) {
    Cursor* end = cursors.data() + count;
    std::uint32_t* const found = values;
    // The other trees have pushed this one out of the cache. Asking for it in order, a little with
    // each row, spares the walk a wait at every new line.
    const bool fetching = unfetched.size() > 2 * kLineBytes * own.size();
    for (const std::uint32_t row : own) {
      if (fetching) unfetched = fetch_two_lines(unfetched);
      const std::uint32_t word = sizeof(Code) == 1 ? words[exits[row - first]] : Top::kWalksOn;
      found[row] = word;
      *end = {row, word - Top::kWalksOn};
      end += word / Top::kWalksOn;
    }
    count = move_on(tree, *block_, {cursors.data(), end}, kFewCursors, values);
  });
  move_on(tree, *block_, {cursors.data(), count}, 0, values);
}

void Walker::find_leaves(const PackedTree& tree, std::span<const std::uint32_t> rows,
                         std::uint32_t* values) {
  if (block_->is_wide()) return walk_on<std::uint32_t>(tree, rows, values);
  if (!tree.top.is_whole) return walk_on<std::uint8_t>(tree, rows, values);
  take_exits(tree, rows, [=](std::size_t row, std::uint32_t value) { values[row] = value; });
}

void Walker::add_leaves(const PackedTree& tree, std::span<const std::uint32_t> rows,
                        std::uint64_t* sums) {
  if (tree.top.is_whole && !block_->is_wide()) {
    return take_exits(tree, rows,
                      [=](std::size_t row, std::uint32_t value) { sums[row] += value; });
  }
  values_.make_room(count_);
  std::uint32_t* values = values_.data();
  find_leaves(tree, rows, values);
  if (rows.size() == count_) {
    for (std::size_t row = 0; row < rows.size(); ++row) sums[row] += values[row];
  } else {
    for (const std::uint32_t row : rows) sums[row] += values[row];
  }
}

}  // namespace rocwood
