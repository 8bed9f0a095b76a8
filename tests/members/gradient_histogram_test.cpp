#include "members/boost/gradient_histogram.hpp"

#include <numeric>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(GradientHistogram, HasEachColumnsRunningSumsHoweverTheColumnsShareLanes) {
  constexpr std::size_t kRows = 3000;
  constexpr std::size_t kColumns = 50;
  Random random(3);
  std::vector<float> cells(kRows * kColumns);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t column = i % kColumns;
    cells[i] = static_cast<float>(random.below(column % 11 == 5 ? 200 : 2 + column % 3));
    if (column % 7 == 0 && random.below(9) == 0) cells[i] = NAN;
  }
  Job job({.threads = 2});
  const CodedTable table(Table::view(cells.data(), kRows, kColumns, kColumns, 1), 256, {}, job);
  std::vector<std::uint32_t> features(kColumns);
  std::iota(features.begin(), features.end(), 0);

  for (const std::size_t root : {0, 3000, 100'000}) {
    for (const std::uint32_t gap : {2, 100}) {
      std::vector<Draw> draws;
      std::vector<std::uint64_t> values;
      for (std::uint32_t row = 0; row < kRows; row += gap) {
        draws.push_back({row, 0});
        values.push_back(random.next());
      }
      HistogramPlan plan(table, features, 2);
      Buffer<std::uint8_t> memory;
      plan.join_columns(root, memory, job);
      EXPECT_EQ(plan.passes()[0].lanes<plan.passes()[0].count, root> 0);
      std::vector<std::uint64_t> found(plan.bins());
      plan.fill_all(draws, values.data(), found.data(), job);
      for (const auto& [feature, first_bin, bins] : plan.columns()) {
        for (std::size_t bin = 0; bin < bins; ++bin) {
          std::uint64_t sum = 0;
          for (std::size_t i = 0; i < draws.size(); ++i)
            sum += table.code(draws[i].row, feature) <= bin ? values[i] : 0;
          ASSERT_EQ(found[first_bin + bin], sum) << root << ", " << feature << ", " << bin;
        }
      }
    }
  }
}

}  // namespace
}  // namespace rocwood::test
