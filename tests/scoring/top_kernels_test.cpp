#include "scoring/top_kernels.hpp"

#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(TopKernels, FindTheSameExitsForAnyNumberOfRows) {
  constexpr std::size_t kSlots = 6;
  constexpr std::uint32_t kSize = sizeof(Bitmap);
  Random random(1);
  alignas(64) std::array<std::uint8_t, kSlots* kTopRows> tile = {};
  for (std::size_t i = 0; i < tile.size(); ++i) {
    tile[i] = random.below(i < kTopRows ? 32 * kTopSetWords : 256);
  }
  std::vector<CodeTest> tests(30);
  for (CodeTest& test : tests) {
    test.slot = random.below(kSlots);
    test.kind = test.slot == 0   ? CodeTest::kInSet
                : test.slot == 1 ? CodeTest::kLowHalfAbove
                                 : CodeTest::kAbove;
    test.operand = random.below(test.slot == 1 ? 15 : 255);
  }
  std::vector<TopSplit> splits(40);
  for (std::size_t k = 0; k < splits.size(); ++k) {
    TopSplit& split = splits[k];
    for (std::uint32_t& test : split.tests) test = random.below(tests.size()) * kSize;
    split.from = (1 + random.below(k + 1)) * kSize;
    split.to = k % 3 == 2 ? (2 + random.below(k)) * kSize : 0;
    split.own = (k + 2) * kSize;
    split.exit_bit = k % kMostExitBits * kSize;
  }
  std::vector<std::uint32_t> sets(256 + kTopSetWords);
  for (std::uint32_t& word : sets) word = static_cast<std::uint32_t>(random.next());
  const auto exits_by = [&](const TopKernel& kernel, std::size_t rows) {
    std::vector<Bitmap> bitmaps;
    for (std::size_t first = 0; first == 0 || first < rows; first += kTileRows) {
      bitmaps.resize(bitmaps.size() + tests.size());
      kernel.test_codes(tests, sets.data(),
                        {&tile[first], kTopRows, std::min(kTileRows, rows - first)},
                        &bitmaps[bitmaps.size() - tests.size()]);
    }
    std::vector<std::uint16_t> exits(kTopRows);
    kernel.find_exits(splits, rows % (kMostExitBits + 1), bitmaps, rows, exits.data());
    exits.resize(rows);
    return exits;
  };
  for (std::size_t rows = 0; rows <= kTopRows; ++rows) {
    const std::vector<std::uint16_t> expected = exits_by(portable_top_kernel(), rows);
    for (const TopKernel* kernel : available_top_kernels()) {
      ASSERT_EQ(exits_by(*kernel, rows), expected) << kernel->name << ", " << rows << " rows";
    }
  }
}

}  // namespace
}  // namespace rocwood::test
