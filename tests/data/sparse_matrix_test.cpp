#include "rocwood/table.hpp"
#include "support/tables.hpp"

namespace rocwood {
namespace {

using testing::ElementsAre;

struct Arrays {
  std::vector<std::int32_t> starts;
  std::vector<std::int32_t> indexes;
  std::vector<float> values;

  [[nodiscard]] Table as(SparseMatrix::Form form, std::size_t rows, std::size_t columns) const {
    return Table::view(
        {form, rows, columns, std::span(starts), std::span(indexes), std::span(values)});
  }
};

std::vector<double> numbers_in(const Column& column) {
  std::vector<double> cells(column.rows());
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = column.number(row);
  return cells;
}

TEST(SparseMatrix, AddsUpRepeatsInAnyOrderAndDropsZeros) {
  const Arrays given = {{0, 4, 4, 7, 7}, {3, 0, 3, 1, 2, 2, 0}, {1, -2, 4, 0, 6, -6, 7}};
  const Table by_row = given.as(SparseMatrix::Form::kCsr, 4, 4);
  EXPECT_THAT(numbers_in(by_row.columns()[0]), ElementsAre(-2, 0, 7, 0));
  EXPECT_THAT(numbers_in(by_row.columns()[3]), ElementsAre(5, 0, 0, 0));
  EXPECT_TRUE(by_row.columns()[1].stored_rows().empty());
  EXPECT_TRUE(by_row.columns()[2].stored_rows().empty());
  const Table by_column = given.as(SparseMatrix::Form::kCsc, 4, 4);
  EXPECT_THAT(numbers_in(by_column.columns()[0]), ElementsAre(-2, 0, 0, 5));
  EXPECT_THAT(by_column.columns()[2].stored_rows(), ElementsAre(0));
}

TEST(SparseMatrix, TidyCscIsReadInPlace) {
  const Arrays given = {{0, 1, 3}, {2, 0, 3}, {1, 2, 3}};
  const Table table = given.as(SparseMatrix::Form::kCsc, 4, 2);
  EXPECT_EQ(table.columns()[1].stored_values().data(), &given.values[1]);
}

TEST(SparseMatrix, AColumnServesCodeThatExpectsADenseOne) {
  const Table table = Arrays{{0, 1, 1, 1, 2}, {0, 0}, {5, 6}}.as(SparseMatrix::Form::kCsr, 4, 1);
  const Column& column = table.columns()[0];
  ASSERT_TRUE(column.is_sparse());
  EXPECT_THAT(std::span(static_cast<const float*>(column.data()), 4), ElementsAre(5, 0, 0, 6));
  const std::vector<std::uint32_t> rows = {3, 3, 1, 0, 3};
  EXPECT_THAT(numbers_in(column.select(rows)), ElementsAre(6, 6, 0, 5, 6));
  EXPECT_THAT(numbers_in(table.select(rows).columns()[0]), ElementsAre(6, 6, 0, 5, 6));
}

TEST(SparseMatrix, DamagedArraysAreRefused) {
  const auto reading = [](const Arrays& given) {
    return [given] { (void)given.as(SparseMatrix::Form::kCsr, 2, 3); };
  };
  EXPECT_THAT(reading({{0, 1, 2}, {0, 3}, {1, 1}}), test::FailsWith<DataError>("row 1", "index 3"));
  EXPECT_THAT(reading({{0, 1, 2}, {-1, 0}, {1, 1}}), test::FailsWith<DataError>("index -1"));
  for (const auto& starts : std::vector<std::vector<std::int32_t>>{
           {}, {0, 1}, {1, 1, 2}, {0, 2, 1}, {0, 1, 3}, {0, -1, 2}, {0, 1, -1}}) {
    EXPECT_THAT(reading({starts, {0, 1}, {1, 1}}), test::FailsWith<DataError>("3 row starts"));
  }
}

}  // namespace
}  // namespace rocwood
