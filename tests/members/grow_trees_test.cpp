#include "members/forest/grow_trees.hpp"

#include <map>

#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

/// Byte codes with sets of bits, or wide codes with lists of levels.
class Growing : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t kRows = 900;

  TreeRange grow(int threads = 2) {
    Job own({.threads = threads});
    return grow_sampled(table, sampler, plan, own);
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
      const TreeRange expected = grow(1);
      for (const Kernels* kernels : available_kernels()) {
        plan.tree.split.kernels = kernels;
        const TreeRange grown = grow(3);
        EXPECT_TRUE(grown.trees == expected.trees) << kernels->name;
        EXPECT_EQ(grown.sums.impurity_falls, expected.sums.impurity_falls);
      }
    }
  }
}

TEST_P(Growing, ATreeDependsOnlyOnItsNumber) {
  const TreeRange all = grow();
  plan.first_tree = 17;
  plan.trees = 1;
  EXPECT_TRUE(grow().trees[0] == all.trees[17]);
  EXPECT_FALSE(all.trees[16] == all.trees[17]);
}

TEST_P(Growing, CoversCountEachClassAsTheTableDoes) {
  const auto positives = static_cast<double>(std::ranges::count(data.labels, 1));
  sampler = Sampler({{data.labels}},
                    {.sample_positives = std::int64_t{200}, .sample_negatives = std::int64_t{50}},
                    Sampling::kPerClass, true, 4);
  const Tree tree = grow().trees[0];
  std::map<const Node*, double> rows;
  for (const Draw draw : KeptBag(sampler, 0).draws) {
    rows[&leaf_for(table, tree, codes_of(table, draw.row))] +=
        draw.label() == 1 ? positives / 200 : (kRows - positives) / 50;
  }
  EXPECT_EQ(2 * rows.size() - 1, tree.nodes.size());
  for (const auto& [leaf, count] : rows) EXPECT_NEAR(leaf->cover, count, 0.501);
  EXPECT_NEAR(tree.covers()[0], kRows, rows.size() / 2.0);
}

}  // namespace
}  // namespace rocwood::test
