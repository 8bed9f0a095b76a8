#include "data/bins.hpp"

#include <algorithm>

#include "data/coded_table.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

CodedTable code_column(const Column& column, std::size_t max_bins = 256,
                       std::span<const std::uint8_t> unseen = {}) {
  Job job({.threads = 2});
  return {Table({column}), max_bins, unseen, job};
}

TEST(Bins, KeepTheirCentresAsFloatsOnlyIfNoneChanges) {
  for (const double last : {2.5, 2.1, 1e300, kEndless}) {
    const Bins bins = make_bins(std::array{-1.0, 0.5, last}, 256);
    EXPECT_EQ(bins.double_centres.empty(), last == 2.5);
    ASSERT_EQ(bins.count(), 3U);
    EXPECT_EQ(bins.centre(1), 0.5);
    EXPECT_EQ(bins.centre(2), last);
  }
}

TEST(Bins, APointBetweenTwoValuesSeparatesThem) {
  const std::vector<double> values = {-kEndless, -1.7e308, -1,      -5e-324,
                                      0,         5e-324,   1,       std::nextafter(1.0, 2.0),
                                      1.6e308,   1.7e308,  kEndless};
  for (std::size_t low = 0; low < values.size(); ++low) {
    for (std::size_t high = low + 1; high < values.size(); ++high) {
      EXPECT_GE(between(values[low], values[high]), values[low]);
      EXPECT_LT(between(values[low], values[high]), values[high]);
    }
  }
  EXPECT_EQ(between(2, 10), 6);
}

TEST(Bins, ASplitLiesMidwayAcrossTheGapBetweenOccupiedBins) {
  const std::vector<double> values = {0, 1, 2, 3, 4, 100};
  const Bins bins = make_bins(values, 256);
  EXPECT_EQ(bins.edge(bins.midway(0, 3)), 1.5);
  EXPECT_EQ(bins.edge(bins.midway(0, 5)), 52);
}

TEST(Bins, AreFinerInBothTails) {
  const Column column = numbers_from("x", 100000, [](std::size_t row) { return row; });
  const CodedTable table = code_column(column);
  const std::vector<double> edges = table.features()[0].bins.edges();
  const auto width_at = [&](double value) {
    const auto above = std::lower_bound(edges.begin(), edges.end(), value);
    return *above - *(above - 1);
  };
  EXPECT_EQ(edges.size(), 256U);
  EXPECT_LT(width_at(100), 40);
  EXPECT_LT(width_at(99900), 40);
  EXPECT_NEAR(width_at(50000), 480, 80);
}

TEST(Bins, AHeavyTieLeavesTheOtherBinsToTheOtherValues) {
  std::vector<double> values(10000, 2000);
  for (int i = 0; i < 1000; ++i) values[i] = i;
  const Bins bins = make_bins(values, 64);
  EXPECT_GE(bins.count(), 60U);
  EXPECT_LE(bins.count(), 64U);
  EXPECT_EQ(bins.edge(bins.count() - 2), between(999, 2000));
}

TEST(NumberCoder, CountsTheEdgesBelowAsABinarySearchDoes) {
  Random random(1);
  const std::vector<std::function<double()>> shapes = {
      [&] { return normal(random); }, [&] { return std::exp(40 * normal(random)); },
      [&] { return 1.7e9 + random.uniform(); }, [&] { return 1e-310 * normal(random); },
      [&] { return 1e308 * normal(random); }};
  for (const auto& draw : shapes) {
    std::vector<double> edges(1 + random.below(300));
    std::generate(edges.begin(), edges.end(), draw);
    std::sort(edges.begin(), edges.end());
    std::vector<double> values = edges;
    for (int i = 0; i < 1000; ++i) values.push_back(draw());
    values.insert(values.end(), {-kEndless, kEndless, 0, kGap});

    std::vector<std::uint32_t> codes(values.size());
    EXPECT_EQ(NumberCoder(edges).code(Column::numbers("x", values), 0, codes), 1U);
    EXPECT_EQ(codes.back(), kMissingCode);
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      ASSERT_EQ(codes[i], std::lower_bound(edges.begin(), edges.end(), values[i]) - edges.begin());
    }
  }
}

TEST(NumberCoder, CodesFloatsByFewEdgesAsItDoesTheSameDoubles) {
  constexpr float kMost = std::numeric_limits<float>::max();
  const std::vector<double> all = {-HUGE_VAL, -1e300, -0.1, -1e-60, 0,       1e-60,
                                   0.1,       0.5,    0.7,  1e300,  HUGE_VAL};
  std::vector<float> floats = {NAN, -HUGE_VALF, HUGE_VALF};
  for (const float near : {-kMost, -0.1F, 0.0F, 0.1F, 0.5F, 0.7F, kMost}) {
    floats.insert(floats.end(),
                  {std::nextafter(near, -HUGE_VALF), near, std::nextafter(near, HUGE_VALF)});
  }
  const std::vector<double> doubles(floats.begin(), floats.end());
  for (std::size_t count = 0; count <= all.size(); ++count) {
    const NumberCoder coder({all.data(), count});
    std::vector<std::uint32_t> found(floats.size());
    std::vector<std::uint32_t> expected(floats.size());
    EXPECT_EQ(coder.code(Column::view("x", floats.data(), floats.size()), 0, found), 1U);
    coder.code(Column::numbers("x", doubles), 0, expected);
    EXPECT_EQ(found, expected);
  }
}

TEST(CodedTable, RareValuesThatTheSampleMissesStillGetTheirOwnBins) {
  const auto value = [](std::size_t row) { return row % 40001 == 7 ? row / 40001 + 1 : 0; };
  const CodedTable table = code_column(numbers_from("x", 400000, value));
  ASSERT_EQ(table.features()[0].values, 11U);
  for (std::size_t row = 0; row < table.rows(); ++row) ASSERT_EQ(table.code(row, 0), value(row));
}

TEST(CodedTable, OneMissingValueAmongManyStillFitsAByte) {
  const CodedTable table = code_column(
      numbers_from("x", 400000, [](std::size_t row) { return row == 12345 ? kGap : row; }));
  EXPECT_FALSE(table.any_wide());
  EXPECT_EQ(table.code(12345, 0), 255U);
  EXPECT_EQ(table.code(399999, 0), 254U);
}

TEST(CodedTable, UnseenRowsHaveNoSayInTheBins) {
  const std::vector<std::uint8_t> unseen = {0, 1, 0, 1};
  const CodedTable table = code_column(Column::numbers("x", {0, 1, 10, 50}), 256, unseen);
  EXPECT_THAT(table.features()[0].bins.edges(), testing::ElementsAre(5, kEndless));
}

TEST(CodedTable, BothOrdersHoldTheSameCodesInAnyShapeAndType) {
  const auto cell = [](std::size_t row, std::size_t column) { return (7 * row + column) % 31; };
  for (const auto& [rows, width] : {std::pair<std::size_t, std::size_t>{40, 90},
                                    {700, 3},
                                    {700, 16},
                                    {1001, 21},
                                    {33000, 17}}) {
    std::vector<float> floats(rows * width);
    for (std::size_t i = 0; i < floats.size(); ++i) floats[i] = cell(i / width, i % width);
    const std::vector<double> doubles(floats.begin(), floats.end());
    const auto stride = static_cast<std::ptrdiff_t>(width);
    Job job({.threads = 2});
    for (const Table& table : {Table::view(floats.data(), rows, width, stride, 1),
                               Table::view(doubles.data(), rows, width, stride, 1)}) {
      const CodedTable coded(table, 256, {}, job);
      for (const ByteView& view : {coded.by_row(), coded.by_column()}) {
        std::vector<float> codes(floats.size());
        for (std::size_t i = 0; i < codes.size(); ++i) {
          const std::size_t row = i / width;
          codes[i] = view.feature(i % width)[row * view.row_stride];
        }
        ASSERT_TRUE(codes == floats) << rows << " x " << width;
      }
    }
  }
}

TEST(CodedTable, AMissingValueInAnUnseenRowStillGetsACode) {
  std::vector<std::uint8_t> unseen(1000);
  unseen[5] = 1;
  const Column column = numbers_from("x", 1000, [](auto row) { return row == 5 ? kGap : row; });
  const CodedTable table = code_column(column, 256, unseen);
  EXPECT_FALSE(table.any_wide());
  EXPECT_EQ(table.code(5, 0), 255U);
}

TEST(CodedTable, CodesDoNotDependOnTheOrderOfLevels) {
  const CodedTable table =
      code_column(Column::categories("c", {0, 2, -1, 0}, {"z", "unused", "a"}));
  EXPECT_THAT(table.features()[0].levels, testing::ElementsAre("a", "z"));
  EXPECT_EQ(table.code(0, 0), 1U);
  EXPECT_EQ(table.code(1, 0), 0U);
  EXPECT_EQ(table.code(2, 0), 2U);
}

}  // namespace
}  // namespace rocwood::test
