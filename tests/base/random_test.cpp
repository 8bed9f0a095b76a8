#include "base/random.hpp"

#include <array>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(Random, SeedZeroGivesThePublishedSplitMix64Sequence) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.next(), 0x6e789e6aa1b965f4U);
}

TEST(Random, FirstDrawsOfNeighbouringTasksAreUniform) {
  std::array<double, 10> counts = {};
  for (std::uint64_t task = 0; task < 10000; ++task) {
    ++counts[Random(1, Purpose::kBag, task).below(counts.size())];
  }
  double chi_squared = 0;
  for (const double count : counts) chi_squared += (count - 1000) * (count - 1000) / 1000;
  EXPECT_LT(chi_squared, 27.9);  // the 99.9% point for 9 degrees of freedom
}

}  // namespace
}  // namespace rocwood::test
