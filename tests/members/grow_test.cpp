#include "members/grow.hpp"

#include "members/forest.hpp"
#include "members/importance.hpp"
#include "members/naive.hpp"
#include "members/score.hpp"
#include "members/score_row.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

/// Byte codes with sets of bits, or wide codes with lists of levels.
class Growing : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t kRows = 900;

  GrownTrees grow(int threads = 2) {
    Job own({.threads = threads});
    return grow_trees(table, sampler, plan, own);
  }

  Job job = Job({.threads = 2});
  Dataset data = mixed_dataset(kRows, 11, GetParam());
  CodedTable table = CodedTable(data.features, GetParam() ? 0 : 256, {}, job);
  Sampler sampler = Sampler({{data.labels}}, {}, Sampling::kBootstrap, true, 4);
  GrowthPlan plan = {.tree = {.split = {.max_features = 2}, .min_leaf = 2}, .trees = 19, .seed = 4};
};

INSTANTIATE_TEST_SUITE_P(NarrowAndWide, Growing, testing::Bool());

TEST_P(Growing, ThreadsAndInstructionSetsGiveTheSameTrees) {
  for (const Criterion criterion : {Criterion::kGini, Criterion::kEntropy}) {
    for (const Splitter splitter : {Splitter::kBest, Splitter::kRandom}) {
      plan.tree.split = {2, criterion, splitter, &portable_kernels()};
      const GrownTrees expected = grow(1);
      for (const Kernels* kernels : available_kernels()) {
        plan.tree.split.kernels = kernels;
        const GrownTrees grown = grow(3);
        EXPECT_TRUE(grown.trees == expected.trees) << kernels->name;
        EXPECT_EQ(grown.sums.impurity_falls, expected.sums.impurity_falls);
      }
    }
  }
}

TEST_P(Growing, ATreeDependsOnlyOnItsNumber) {
  const GrownTrees all = grow();
  plan.first_tree = 17;
  plan.trees = 1;
  EXPECT_TRUE(grow().trees[0] == all.trees[17]);
  EXPECT_FALSE(all.trees[16] == all.trees[17]);
}

TEST_P(Growing, TheTallyEqualsATableOfOutOfBagVotes) {
  const GrownTrees grown = grow();
  const VoteMoments moments = grown.tally.moments();
  const auto expect_moments = [](const std::vector<double>& votes, double mean, double variance) {
    double sum = 0;
    double squares = 0;
    for (const double vote : votes) sum += vote;
    for (const double vote : votes) squares += (vote - mean) * (vote - mean);
    EXPECT_NEAR(mean * static_cast<double>(votes.size()), sum, 1e-10);
    EXPECT_NEAR(variance * static_cast<double>(votes.size()), squares, 1e-10);
  };
  std::vector<std::vector<double>> by_row(kRows);
  for (std::size_t tree = 0; tree < plan.trees; ++tree) {
    const KeptBag bag(sampler, tree);
    std::vector<double> by_label[2];
    for (std::size_t row = 0; row < kRows; ++row) {
      if (has_row(bag.in_bag, row)) continue;
      by_row[row].push_back(mean_vote(vote_on(grown.trees[tree], slots_of(table, row).data()), 1));
      by_label[data.labels[row]].push_back(by_row[row].back());
    }
    for (const int label : {0, 1}) {
      const MemberMoments& member = moments.members[tree][label];
      EXPECT_EQ(member.rows, by_label[label].size());
      expect_moments(by_label[label], member.mean, member.variance);
    }
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    ASSERT_EQ(moments.counts[row], by_row[row].size());
    if (!by_row[row].empty())
      expect_moments(by_row[row], moments.scores[row], moments.variances[row]);
  }
}

TEST_P(Growing, TheFinishedForestScoresRawRowsAsTheTreesScoreCodedOnes) {
  const GrownTrees grown = grow();
  const Forest forest = make_forest(table.features(), {grown.trees}, job);
  std::vector<InputColumn> columns;
  for (const ForestInput& input : forest.inputs) {
    const Column& column = data.features.columns()[input.feature];
    columns.push_back({&column});
    if (input.is_categorical()) {
      columns.back().levels = LevelCoder(column, table.features()[input.feature].levels);
    }
  }
  for (const std::size_t rows : {kRows, std::size_t{7}, std::size_t{40}, std::size_t{200}}) {
    const std::vector<double> scores = score_rows(forest, columns, rows, job);
    for (std::size_t row = 0; row < rows; ++row) {
      std::uint64_t sum = 0;
      for (const Tree& tree : grown.trees) sum += vote_on(tree, slots_of(table, row).data());
      ASSERT_EQ(scores[row], mean_vote(sum, plan.trees));
    }
  }
}

TEST_P(Growing, EveryInstructionSetWalksToTheSameLeaves) {
  const std::vector<double> expected = grow().tally.moments().variances;
  for (const Kernels* kernels : available_kernels()) {
    ::setenv("ROCWOOD_KERNELS", std::string(kernels->name).c_str(), 1);
    EXPECT_EQ(grow().tally.moments().variances, expected) << kernels->name;
  }
  ::unsetenv("ROCWOOD_KERNELS");
}

TEST_P(Growing, ImportanceEqualsPermutingEachFeatureAndWalkingAgain) {
  const GrownTrees grown = grow();
  const std::span<const std::uint32_t> voters = grown.tally.counts();
  std::array<double, 2> class_rows = {};
  for (std::size_t row = 0; row < kRows; ++row)
    class_rows[data.labels[row]] += voters[row] > 0 ? 1 : 0;

  std::vector<std::array<double, 2>> expected(table.features().size());
  for (std::size_t tree = 0; tree < plan.trees; ++tree) {
    const KeptBag bag(sampler, tree);
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < kRows; ++row) {
      if (!has_row(bag.in_bag, row)) rows.push_back(row);
    }
    std::vector<std::uint32_t> donors = rows;
    Random(plan.seed, Purpose::kImportance, tree).shuffle(std::span(donors));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const int label = data.labels[rows[i]];
      const auto margin = [&](const std::vector<std::uint32_t>& slots) {
        return (2 * mean_vote(vote_on(grown.trees[tree], slots.data()), 1) - 1) * (2 * label - 1);
      };
      const std::vector<std::uint32_t> own = slots_of(table, rows[i]);
      for (std::size_t feature = 0; feature < expected.size(); ++feature) {
        std::vector<std::uint32_t> mixed = own;
        std::copy_n(&slots_of(table, donors[i])[2 * feature], 2, &mixed[2 * feature]);
        expected[feature][label] +=
            (margin(own) - margin(mixed)) / voters[rows[i]] / class_rows[label];
      }
    }
  }
  const auto drops = strength_drops(table, sampler, plan, grown, job);
  for (std::size_t feature = 0; feature < expected.size(); ++feature) {
    EXPECT_THAT(drops[feature], testing::Pointwise(testing::DoubleNear(1e-8), expected[feature]));
  }
  EXPECT_GT(drops[0][1], 0.1);
  EXPECT_NEAR(drops[2][1], 0, 0.04);
}

TEST(ScoreRow, GivesAWideRowTheScoreThatItHasInABatch) {
  constexpr std::size_t kRows = 300;
  constexpr std::size_t kWidth = 60;
  Random random(5);
  std::vector<double> cells(kRows * kWidth);
  const std::array odd = {kGap, HUGE_VAL, -HUGE_VAL};
  for (double& cell : cells) cell = random.below(8) == 0 ? odd[random.below(3)] : normal(random);
  const auto labels = labels_from(kRows, [&](auto row) { return !(cells[row * kWidth] < 0); });
  const Table table = Table::view(cells.data(), kRows, kWidth, kWidth, 1);
  Job job;
  const CodedTable coded(table, 256, {}, job);
  const Sampler sampler({{labels}}, {}, Sampling::kBootstrap, false, 1);
  const GrowthPlan plan = {.trees = 19, .scored = ScoredRowKind::kNone};
  const Forest forest =
      make_forest(coded.features(), {grow_trees(coded, sampler, plan, job).trees}, job);
  std::vector<InputColumn> columns;
  columns.reserve(forest.inputs.size());
  for (const ForestInput& input : forest.inputs) {
    columns.push_back({&table.columns()[input.feature]});
  }
  const std::vector<double> scores = score_rows(forest, columns, kRows, job);
  for (std::size_t row = 0; row < kRows; ++row) {
    ASSERT_EQ(score_row(forest, &cells[row * kWidth], 1), scores[row]);
  }
}

}  // namespace
}  // namespace rocwood::test
