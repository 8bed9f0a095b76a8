#include "scoring/top_kernels.hpp"

#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(TopKernels, FindTheSameExitsForAnyNumberOfRows) {
  constexpr std::size_t kSlots = 6;
  Random random(1);
  std::vector<std::uint8_t> tile(kSlots * kTileRows);
  for (std::size_t i = 0; i < tile.size(); ++i) {
    tile[i] = random.below(i < kTileRows ? 32 * kTopSetWords : 256);
  }
  std::vector<TopSplit> splits(kMostTopSplits);
  for (std::size_t k = 0; k < splits.size(); ++k) {
    TopSplit& split = splits[k];
    split.slot = random.below(kSlots);
    split.exit = random.below(k + 1);
    split.operand = random.below(256);
    split.is_set = split.slot == 0;
  }
  std::vector<std::uint32_t> sets(256 + kTopSetWords);
  for (std::uint32_t& word : sets) word = static_cast<std::uint32_t>(random.next());
  const auto exits_by = [&](const TopKernel& kernel, std::size_t rows) {
    std::vector<std::uint8_t> exits(kTileRows);
    kernel.find_exits(splits, sets.data(), tile.data(), rows, exits.data());
    exits.resize(rows);
    return exits;
  };
  for (std::size_t rows = 0; rows <= kTileRows; ++rows) {
    const std::vector<std::uint8_t> expected = exits_by(*available_top_kernels().back(), rows);
    for (const TopKernel* kernel : available_top_kernels()) {
      ASSERT_EQ(exits_by(*kernel, rows), expected) << kernel->name << ", " << rows << " rows";
    }
  }
}

}  // namespace
}  // namespace rocwood::test
