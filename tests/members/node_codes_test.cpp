#include "members/forest/node_codes.hpp"

#include <algorithm>

#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

/// Columns of whole numbers below 200, which are their own codes.
Table table_of_codes(std::size_t rows, std::size_t width) {
  std::vector<Column> columns;
  for (std::size_t j = 0; j < width; ++j) {
    Random random(j);
    columns.push_back(numbers_from("", rows, [&](auto /*row*/) { return random.below(200); }));
  }
  return Table(std::move(columns));
}

TEST(NodeCodes, EveryDescendantReadsItsOwnRowsCodes) {
  constexpr std::uint32_t kRows = 150'000;
  for (const std::size_t width : {13, 16, 19}) {
    Job job;
    const CodedTable table(table_of_codes(kRows, width), 256, {}, job);
    NodeCodes codes(table, width);
    std::vector<Draw> draws(kRows);  // with the row in the table as the weight
    for (std::uint32_t row = 0; row < kRows; ++row) draws[row] = Draw::make(row, 0, row);
    Random(width).shuffle(std::span(draws));
    std::uint32_t copies = 0;
    for (const std::size_t size : {9001, 4000, 1000, 531, 300, 20}) {
      const std::span node = std::span(draws).first(size);
      const ByteView view = codes.view_for(node, copies);
      const auto misread = std::ranges::count_if(node, [&](const Draw& draw) {
        bool same = true;
        for (std::size_t j = 0; j < width; ++j) {
          same &= view.feature(j)[draw.row * view.row_stride] == table.code(draw.weight(), j);
        }
        return !same;
      });
      ASSERT_EQ(misread, 0) << width << " features, " << size << " draws";
    }
    EXPECT_EQ(copies, 2U);
  }
}

TEST(NodeCodes, CopyingLeavesTheTreesAsTheyAre) {
  constexpr std::size_t kRows = 60'000;
  const Table narrow = table_of_codes(kRows, 6);
  const auto labels = labels_from(kRows, [&](std::size_t row) {
    return narrow.columns()[0].number(row) + static_cast<double>(row % 97) > 220;
  });
  // No node copies from a table with so many features for each one drawn.
  std::vector<Column> padded = narrow.columns();
  const double constant = 1;
  padded.resize(100, Column::view("", &constant, kRows, 0));

  Job job;
  const Sampler sampler({{labels}}, {}, Sampling::kBootstrap, false, 0);
  const GrowthPlan plan = {.tree = {.split = {5}}, .trees = 3};
  const auto trees_on = [&](const Table& table) {
    return grow_sampled(CodedTable(table, 256, {}, job), sampler, plan, job).trees;
  };
  EXPECT_TRUE(trees_on(narrow) == trees_on(Table(padded)));
}

}  // namespace
}  // namespace rocwood::test
