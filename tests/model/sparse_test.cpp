// A sparse table must give what its dense copy gives, to the byte.
#include <numeric>

#include "data/coded_table.hpp"
#include "rocwood/model.hpp"
#include "support/tables.hpp"

namespace rocwood {
namespace {

using test::kGap;

struct Twins {
  Dataset sparse;
  Dataset dense;
};

/// Words of falling frequency, with counts, signs, gaps or measurements as their values. With
/// `mixed`, a dense number and two categories follow them.
Twins documents(std::size_t rows, std::size_t words, std::uint64_t seed, bool mixed,
                double fill = 0) {
  Random random(seed);
  std::vector<std::int64_t> starts = {0};
  std::vector<std::int64_t> indexes;  // which are copied
  std::vector<double> values;
  std::vector<double> evidence(rows);
  std::vector<Column> dense;
  for (std::size_t word = 0; word < words; ++word) {
    std::vector<double> cells(rows, fill);
    const double chance = word < 4 ? 0.55 : 0.4 / static_cast<double>(word);
    for (std::size_t row = 0; row < rows; ++row) {
      if (random.uniform() >= chance) continue;
      const auto count = static_cast<double>(random.below(4));
      const double kinds[] = {count, test::normal(random), count == 0 ? kGap : -count,
                              random.uniform()};
      indexes.push_back(static_cast<std::int64_t>(row));
      values.push_back(cells[row] = kinds[word % 4]);
      evidence[row] += word % 3 == 0 ? 1 : -0.5;
    }
    starts.push_back(std::ssize(values));
    dense.push_back(Column::numbers({}, cells));
  }
  const SparseMatrix matrix = {
      SparseMatrix::Form::kCsc, rows, words, std::span(starts), std::span(indexes),
      std::span(values),        fill};
  std::vector<Column> sparse = Table::view(matrix).columns();
  if (mixed) {
    const Dataset more = test::mixed_dataset(rows, seed, true);
    for (const std::size_t place : {1, 3, 4}) {
      const Column column = more.features.columns()[place].renamed({});
      sparse.push_back(column);
      dense.push_back(column);
    }
    for (std::size_t row = 0; row < rows; ++row) evidence[row] += more.labels[row];
  }
  const std::vector<std::uint8_t> labels = test::labels_from(
      rows, [&](std::size_t row) { return evidence[row] + test::normal(random) > 0.8; });
  return {{Table(sparse), labels}, {Table(dense), labels}};
}

void expect_same_model(const Twins& data, const TrainOptions& options) {
  Job job;
  ASSERT_NE(CodedTable(data.sparse.features, 256, {}, job).sparse(), nullptr);
  const Training sparse = train(data.sparse, options, {.threads = 2});
  const Training dense = train(data.dense, options, {.threads = 1});
  EXPECT_TRUE(sparse.model.to_bytes() == dense.model.to_bytes());
  EXPECT_THAT(sparse.oob_scores,
              testing::Pointwise(testing::NanSensitiveDoubleEq(), dense.oob_scores));
  EXPECT_EQ(dense.model.score(data.sparse.features), dense.model.score(data.dense.features));
}

TEST(SparseTables, GiveTheForestsOfTheirDenseCopies) {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto either = [&](auto one, auto other) { return random.below(2) == 0 ? one : other; };
    Twins data = documents(either(90, 600), 200, seed, seed % 2 == 0, seed % 5 == 4 ? kGap : 0);
    for (std::size_t row = 0; seed % 3 == 0 && row < data.dense.labels.size(); ++row) {
      data.dense.weights.push_back(static_cast<double>(random.below(4)));
    }
    data.sparse.weights = data.dense.weights;
    if (seed % 4 == 1) data.sparse.increasing = data.dense.increasing = {"x1", "x3", "x6"};
    TrainOptions options = {.forest = {.trees = 6,
                                       .max_features = either(0.07, 0.5),
                                       .min_leaf = either(1, 3),
                                       .criterion = either(Criterion::kGini, Criterion::kEntropy),
                                       .splitter = either(Splitter::kBest, Splitter::kRandom),
                                       .max_bins = either(0, either(256, 8))},
                            .unlabeled = seed % 4 == 2,
                            .importance = true,
                            .seed = seed};
    if (seed % 4 == 3) options.decision = {.max_far = 0.4, .holdout = 0.4};
    expect_same_model(data, options);
  }
}

TEST(SparseTables, GiveTheBoostersOfTheirDenseCopies) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Twins data = documents(500, 200, seed, seed % 2 == 0, seed == 5 ? kGap : 0);
    if (seed == 1) data.sparse.decreasing = data.dense.decreasing = {"x1", "x2"};
    expect_same_model(data,
                      {.method = Method::kBoost,
                       .boost = {.members = 2,
                                 .trees = 12,
                                 .learning_rate = 0.3,
                                 .min_leaf = seed < 3 ? 1 : 6,
                                 .l2 = seed == 2 ? 0.0 : 2.0,
                                 .splitter = seed % 3 == 1 ? Splitter::kRandom : Splitter::kBest},
                       .decision = {.max_far = 0.5},
                       .importance = seed < 3,
                       .seed = seed});
  }
}

TEST(SparseTables, GiveTheAdditiveMembersOfTheirDenseCopies) {
  for (const bool mixed : {false, true}) {
    expect_same_model(documents(300, 200, 1, mixed, mixed ? 0 : kGap),
                      {.method = Method::kAdditive, .additive = {.members = 2}});
  }
}

// Bins then come from a sample, which lacks some of the rare values.
TEST(SparseTables, OfManyRowsGetTheCodesOfTheirDenseCopies) {
  const Twins data = documents(40'000, 80, 3, false);
  std::vector<std::uint8_t> unseen(data.dense.labels.size());
  for (std::size_t row = 0; row < unseen.size(); row += 7) unseen[row] = 1;
  Job job;
  const CodedTable sparse(data.sparse.features, 256, unseen, job);
  const CodedTable dense(data.dense.features, 256, unseen, job);
  ASSERT_NE(sparse.sparse(), nullptr);
  std::vector<std::uint32_t> codes(dense.rows());
  std::vector<std::uint32_t> expected(dense.rows());
  for (std::size_t feature = 0; feature < dense.features().size(); ++feature) {
    EXPECT_EQ(sparse.features()[feature].bins.edges(), dense.features()[feature].bins.edges());
    sparse.read(feature, 0, codes);
    dense.read(feature, 0, expected);
    EXPECT_TRUE(codes == expected) << feature;
  }
}

TEST(SparseTables, HaveTheCopiesOfTheirDenseCopies) {
  Twins data = documents(300, 200, 2, false);
  std::vector<std::uint32_t> rows(300);
  std::iota(rows.begin(), rows.end(), 0);
  for (std::uint32_t row = 0; row < 300; ++row) {
    if (data.dense.labels[row] == 1) rows.insert(rows.end(), 2, row);
  }
  data = {data.sparse.select(rows), data.dense.select(rows)};
  const TrainOptions options = {.forest = {.trees = 5}};
  EXPECT_GT(train(data.sparse, options).model.summary().copies, 100);
  expect_same_model(data, options);
}

}  // namespace
}  // namespace rocwood
