// What packed trees give, against walking the plain ones.
#include <iterator>
#include <thread>

#include "scoring/out_of_bag.hpp"
#include "scoring/scorer.hpp"
#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

/// Byte codes with sets of bits, or wide codes with lists of levels.
class Walking : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t kRows = 900;

  [[nodiscard]] PartTally tally(const Forest& trees) {
    std::vector<std::uint64_t> in_bag;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      std::ranges::copy(KeptBag(sampler, tree).in_bag, std::back_inserter(in_bag));
    }
    PartTally sums(Link::kIdentity, kRows, trees.size());
    tally_out_of_bag(table, {data.labels, rows_to_score({data.labels}, true), in_bag},
                     members_of(trees), 0, sums, job);
    return sums;
  }

  [[nodiscard]] double score_by_hand(const Forest& trees, std::size_t row) const {
    const std::vector<std::uint32_t> codes = codes_of(table, row);
    std::uint64_t sum = 0;
    for (const Tree& tree : trees) sum += leaf_for(table, tree, codes).value;
    return mean_vote(sum, trees.size());
  }

  [[nodiscard]] std::vector<InputColumn> columns_for(const Ensemble& ensemble) const {
    std::vector<InputColumn> columns;
    for (const Input& input : ensemble.inputs) {
      const Column& column = data.features.columns()[input.feature];
      columns.push_back({&column});
      if (input.is_categorical()) {
        columns.back().levels = LevelCoder(column, table.features()[input.feature].levels);
      }
    }
    return columns;
  }

  Job job = Job({.threads = 2});
  Dataset data = mixed_dataset(kRows, 11, GetParam());
  CodedTable table = CodedTable(data.features, GetParam() ? 0 : 256, {}, job);
  Sampler sampler = Sampler({{data.labels}}, {}, Sampling::kBootstrap, true, 4);
  GrowthPlan plan = {.tree = {.split = {.max_features = 2}, .min_leaf = 2}, .trees = 19, .seed = 4};
  Forest forest = grow_sampled(table, sampler, plan, job).trees;
};

INSTANTIATE_TEST_SUITE_P(NarrowAndWide, Walking, testing::Bool());

TEST_P(Walking, TheTallyEqualsATableOfOutOfBagVotes) {
  const VoteMoments moments = tally(forest).moments();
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
      by_row[row].push_back(
          mean_vote(leaf_for(table, forest[tree], codes_of(table, row)).value, 1));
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

TEST_P(Walking, TheEnsembleScoresRawRowsAsTheTreesScoreCodedOnes) {
  const Scorer scorer(make_ensemble(table.features(), {{forest}}, job));
  std::vector<InputColumn> columns = columns_for(scorer.ensemble);
  for (const std::size_t rows : {kRows, std::size_t{7}, std::size_t{40}, std::size_t{200}}) {
    const std::vector<double> scores = scorer.score(columns, rows, job);
    for (std::size_t row = 0; row < rows; ++row) ASSERT_EQ(scores[row], score_by_hand(forest, row));
  }
}

/// Trees of thousands of leaves walk on from their tops, and small ones share their bitmaps.
TEST(Tops, GiveTheVotesOfPlainTreesOfAnySize) {
  constexpr std::size_t kRows = 9000;
  Job job({.threads = 2});
  Dataset data = mixed_dataset(kRows, 5, false);
  Random coin(2);
  data.labels = labels_from(kRows, [&](auto /*row*/) { return coin.below(3) == 0; });
  const CodedTable table(data.features, 256, {}, job);
  // With the second, each tree votes on nearly every row.
  for (const std::int64_t draws : {2500, 150}) {
    const ForestOptions sizes = {.sample_positives = draws, .sample_negatives = draws};
    const Sampler sampler({{data.labels}}, sizes, Sampling::kPerClass, true, 4);
    const GrowthPlan plan = {
        .tree = {.split = {.max_features = 2}, .min_leaf = 1}, .trees = 6, .seed = 4};
    const Forest forest = grow_sampled(table, sampler, plan, job).trees;
    EXPECT_EQ(PackedMembers(members_of(forest), job).trees[0].top.is_whole, draws < 1000);
    std::vector<std::uint64_t> in_bag;
    Tally expected(kRows, forest.size());
    for (std::size_t tree = 0; tree < forest.size(); ++tree) {
      const KeptBag bag(sampler, tree);
      std::ranges::copy(bag.in_bag, std::back_inserter(in_bag));
      std::vector<std::uint32_t> rows;
      std::vector<std::uint32_t> votes(kRows);
      for (std::uint32_t row = 0; row < kRows; ++row) {
        if (!has_row(bag.in_bag, row)) rows.push_back(row);
        votes[row] = leaf_of_row(table, forest[tree], row).value;
      }
      const MemberSums sums = expected.add_to_rows(0, rows, votes.data(), data.labels.data());
      expected.add_to_members(tree, {&sums, 1});
    }
    PartTally found(Link::kIdentity, kRows, forest.size());
    tally_out_of_bag(table, {data.labels, rows_to_score({data.labels}, true), in_bag},
                     members_of(forest), 0, found, job);
    const auto is_same = [](const VoteSums& a, const VoteSums& b) {
      return a.count == b.count && a.sum == b.sum && a.squares == b.squares;
    };
    for (std::size_t row = 0; row < kRows; ++row)
      ASSERT_TRUE(is_same(found.votes.row(row), expected.row(row))) << row;
    for (std::size_t tree = 0; tree < forest.size(); ++tree) {
      EXPECT_TRUE(
          std::ranges::equal(found.votes.members()[tree], expected.members()[tree], is_same));
    }
  }
}

TEST_P(Walking, ManyThreadsMayBeTheFirstToScore) {
  const Scorer scorer(make_ensemble(table.features(), {{forest}}, job));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      Job own({.threads = 2});
      std::vector<InputColumn> columns = columns_for(scorer.ensemble);
      EXPECT_EQ(scorer.score(columns, 20, own)[19], score_by_hand(forest, 19));
    });
  }
}

TEST_P(Walking, TreesThatArePackedAFewAtATimeVoteAsOneForest) {
  plan.trees = 400;
  forest = grow_sampled(table, sampler, plan, job).trees;
  ASSERT_GT(forest.size() * forest[0].nodes.size() * sizeof(PackedNode), 600U << 10);
  const std::vector<std::uint32_t> rows = {3, 500, 899};
  const std::vector<double> scores = score_coded_rows(table, std::array{Part{forest}}, rows, job);
  const VoteMoments votes = tally(forest).moments();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(scores[i], score_by_hand(forest, rows[i]));
    Forest voters;
    for (std::size_t tree = 0; tree < forest.size(); ++tree) {
      if (!has_row(KeptBag(sampler, tree).in_bag, rows[i])) voters.push_back(forest[tree]);
    }
    EXPECT_EQ(votes.scores[rows[i]], score_by_hand(voters, rows[i]));
  }
  EXPECT_EQ(silent_members(votes), 0U);
}

TEST_P(Walking, EveryInstructionSetWalksToTheSameLeaves) {
  const std::vector<double> expected = tally(forest).moments().variances;
  for (const TopKernel* kernels : available_top_kernels()) {
    ::setenv("ROCWOOD_KERNELS", std::string(kernels->name).c_str(), 1);
    EXPECT_EQ(tally(forest).moments().variances, expected) << kernels->name;
  }
  ::unsetenv("ROCWOOD_KERNELS");
}

TEST_P(Walking, ImportanceEqualsPermutingEachFeatureAndWalkingAgain) {
  const std::vector<std::uint32_t> voters = tally(forest).moments().counts;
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
      const auto margin = [&](const std::vector<std::uint32_t>& codes) {
        return (2 * mean_vote(leaf_for(table, forest[tree], codes).value, 1) - 1) * (2 * label - 1);
      };
      const std::vector<std::uint32_t> own = codes_of(table, rows[i]);
      for (std::size_t feature = 0; feature < expected.size(); ++feature) {
        std::vector<std::uint32_t> mixed = own;
        mixed[feature] = table.code(donors[i], feature);
        expected[feature][label] +=
            (margin(own) - margin(mixed)) / voters[rows[i]] / class_rows[label];
      }
    }
  }
  const auto find_bag = [&](std::size_t tree, std::size_t /*thread*/, RowBits in_bag) {
    std::ranges::copy(KeptBag(sampler, tree).in_bag, in_bag.begin());
  };
  const ScoreChanges changes = permute_members(table, members_of(forest),
                                               {data.labels, voters, 0, plan.seed, find_bag}, job);
  const StrengthDrops drops = strength_drops(changes, data.labels, voters);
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
  const Forest forest = grow_sampled(coded, sampler, {.trees = 19}, job).trees;
  const Scorer scorer(make_ensemble(coded.features(), {{forest}}, job));
  std::vector<InputColumn> columns;
  columns.reserve(scorer.ensemble.inputs.size());
  for (const Input& input : scorer.ensemble.inputs)
    columns.push_back({&table.columns()[input.feature]});
  const std::vector<double> scores = scorer.score(columns, kRows, job);
  ASSERT_GT(scorer.most_uncoded_rows(job), 0U);
  for (std::size_t row = 0; row < kRows; ++row) {
    ASSERT_FALSE(scorer.has_surprise(&cells[row * kWidth], 1));
    ASSERT_EQ(scorer.score_uncoded(&cells[row * kWidth], 1), scores[row]);
  }
}

}  // namespace
}  // namespace rocwood::test
