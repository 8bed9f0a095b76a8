#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "members/boost/booster.hpp"
#include "members/boost/loss.hpp"
#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

std::vector<Draw> every_row(std::span<const std::uint8_t> labels) {
  std::vector<Draw> draws;
  draws.reserve(labels.size());
  for (std::uint32_t row = 0; row < labels.size(); ++row) {
    draws.push_back(Draw::make(row, labels[row], 1));
  }
  return draws;
}

TEST(LogisticVote, IsTheRoundedLogisticFunctionAndNeverNearATie) {
  long double nearest_tie = 1;
  for (std::int64_t logit = 0; logit <= kSureLogit + 1; ++logit) {
    const long double exact =
        kFullVote / (1 + std::exp(-static_cast<long double>(logit) / kUnitLogit));
    nearest_tie = std::min(nearest_tie, std::abs(exact - std::floor(exact) - 0.5L));
    if (logistic_vote(logit) != std::llround(exact)) FAIL() << logit;
    if (logistic_vote(-logit) != kFullVote - logistic_vote(logit)) FAIL() << -logit;
  }
  // A double near kFullVote is good to 5e-10.
  EXPECT_GT(nearest_tie, 1e-8);
  EXPECT_EQ(logistic_vote(std::int64_t{1} << 50), kFullVote);
}

TEST(BoostLoss, MatchesTheWeightedLogisticLoss) {
  const std::vector<Draw> draws = every_row(std::vector<std::uint8_t>{0, 1, 1, 0});
  const std::vector<double> weights = {1e300, 2e300, 1e300, 4e300};
  const std::vector<double> scaled = {4.0 / 14, 24.0 / 14, 12.0 / 14, 16.0 / 14};
  const std::vector<std::int64_t> logits = {-70'000, 12'345, -2'000'000, 300'000};
  const BoostLoss loss(draws, weights, 3);
  EXPECT_NEAR(static_cast<double>(loss.prior()) / kUnitLogit, std::log(9.0 / 5), 1e-4);

  double expected = 0;
  for (const Draw draw : draws) {
    const double chance = 1 / (1 + std::exp(-static_cast<double>(logits[draw.row]) / kUnitLogit));
    const double weight = scaled[draw.row];
    expected -= weight * std::log(draw.label() == 1 ? chance : 1 - chance);
    const Derivatives found = loss.derivatives(draw, logits[draw.row]);
    EXPECT_NEAR(found.gradient, weight * (draw.label() - chance), 1e-6);
    EXPECT_NEAR(found.hessian, weight * chance * (1 - chance), 1e-6);
  }
  EXPECT_NEAR(loss.over(draws, logits.data()), expected, 1e-4);
}

class Boosting : public testing::Test {
 protected:
  static constexpr std::size_t kRows = 1500;

  GrownBooster grow(const BoosterRows& rows, const BoostOptions& options,
                    std::size_t histogram_bytes = StepOptions{}.histogram_bytes) {
    BoosterRules rules = rules_for(options);
    rules.steps.histogram_bytes = histogram_bytes;
    return grow_booster(table, rows, rules, Random(5), job);
  }

  [[nodiscard]] BoosterRules rules_for(const BoostOptions& options) const {
    return {options, resolve_step_options(options, table.features().size())};
  }

  [[nodiscard]] double loss_by_hand(const Booster& booster, std::size_t trees,
                                    std::span<const Draw> draws) const {
    double loss = 0;
    for (const Draw draw : draws) {
      const double logit = logit_by_hand(table, booster, trees, draw.row);
      loss += std::log1p(std::exp(draw.label() == 1 ? -logit : logit));
    }
    return loss;
  }

  Job job;
  Dataset data = mixed_dataset(kRows, 3, true);
  CodedTable table{data.features, 256, {}, job};
  std::vector<Draw> all = every_row(data.labels);
};

TEST_F(Boosting, EachLeafTakesNewtonsStepOnTheRowsThatReachIt) {
  const BoostOptions options = {.trees = 6,
                                .learning_rate = 0.3,
                                .asymmetry = 4,
                                .subsample = 1,
                                .max_leaves = 9,
                                .min_leaf = 25,
                                .l2 = 2};
  const Booster booster = grow({all, {}}, options).booster;
  ASSERT_EQ(booster.trees.size(), 6U);
  const auto positives = static_cast<double>(std::ranges::count(data.labels, 1));
  const double mean_weight = (kRows + 3 * positives) / kRows;
  for (std::size_t tree = 0; tree < booster.trees.size(); ++tree) {
    std::map<std::int64_t, std::array<double, 3>> leaves;  // by step: gradient, hessian and rows
    for (const Draw draw : all) {
      const double before = logit_by_hand(table, booster, tree, draw.row);
      const double step = logit_by_hand(table, booster, tree + 1, draw.row) - before;
      const double chance = 1 / (1 + std::exp(-before));
      const double weight = (draw.label() == 1 ? 4 : 1) / mean_weight;
      auto& [gradient, hessian, rows] = leaves[std::llround(step * kUnitLogit)];
      gradient += weight * (draw.label() - chance);
      hessian += weight * chance * (1 - chance);
      ++rows;
    }
    EXPECT_EQ(leaves.size(), 9U);
    for (const auto& [step, sums] : leaves) {
      EXPECT_NEAR(static_cast<double>(step) / kUnitLogit, 0.3 * sums[0] / (sums[1] + 2), 1e-4);
      EXPECT_GE(sums[2], 25);
    }
  }
}

TEST_F(Boosting, RowsTakeTheStepsOfTheirLeavesWhichCoverThem) {
  Random coin(1);
  all = every_row(labels_from(kRows, [&](auto /*row*/) { return coin.below(2) == 0; }));
  const std::vector<Draw> some(all.begin() + 7, all.end() - 100);
  for (const std::int64_t leaves : {24, 600}) {  // the second has more than there are exits
    Booster booster =
        grow({all}, {.trees = 3, .max_features = 1.0, .max_leaves = leaves, .min_leaf = 1, .l2 = 0})
            .booster;
    ASSERT_GT(booster.trees[2].nodes.size(), std::min<std::size_t>(leaves, 520));
    RowLogits logits(table, booster.start - kNoStep, default_boost_kernels());
    logits.follow(some);
    for (Tree& tree : booster.trees) {
      EXPECT_EQ(tree.covers()[0], kRows);
      logits.take_steps(tree, job);
      std::map<const Node*, std::uint32_t> rows;
      for (const Draw draw : some) ++rows[&leaf_for(table, tree, codes_of(table, draw.row))];
      for (const auto& [leaf, count] : rows) ASSERT_EQ(leaf->cover, count);
      EXPECT_EQ(tree.covers()[0], some.size());
    }
    for (const Draw draw : some) {
      ASSERT_EQ(logits.data()[draw.row], logit_by_hand(table, booster, 3, draw.row) * kUnitLogit);
    }
  }
}

TEST_F(Boosting, EveryKernelGrowsTheSameBooster) {
  for (const Splitter splitter : {Splitter::kBest, Splitter::kRandom}) {
    BoosterRules rules = rules_for({.trees = 15, .learning_rate = 0.5, .splitter = splitter});
    const Booster fastest = grow_booster(table, {all}, rules, Random(5), job).booster;
    for (const BoostKernels* kernels : available_boost_kernels()) {
      rules.steps.kernels = kernels;
      EXPECT_TRUE(grow_booster(table, {all}, rules, Random(5), job).booster == fastest)
          << kernels->name;
    }
  }
}

TEST_F(Boosting, SubtractedHistogramsGiveTheSameTreesAsFilledOnes) {
  const BoostOptions options = {.trees = 10, .max_features = 0.8, .max_depth = 5, .min_leaf = 2};
  const GrownBooster kept = grow({all, {}}, options);
  EXPECT_EQ(kept.sums.deepest_levels, 50U);
  EXPECT_TRUE(grow({all, {}}, options, 0).booster == kept.booster);
  EXPECT_TRUE(grow({all, {}}, options, 20'000).booster == kept.booster);
}

TEST_F(Boosting, GrowsOnAllItsRowsSomewhatPastTheBestOfItsTrial) {
  const std::vector<Draw> fitted(all.begin(), all.begin() + 1100);
  const std::vector<Draw> stopping(all.begin() + 1100, all.end());
  const BoosterRows split = {all, labels_from(kRows, [](auto row) { return row >= 1100; })};
  const BoostOptions options = {.trees = 40, .patience = 8, .learning_rate = 0.3};
  const Booster whole = grow({fitted, {}}, options).booster;
  std::vector<double> losses;
  for (std::size_t trees = 1; trees <= 40; ++trees)
    losses.push_back(loss_by_hand(whole, trees, stopping));
  const std::size_t best = std::ranges::min_element(losses) - losses.begin() + 1;
  ASSERT_THAT(best, testing::AllOf(testing::Gt(1U), testing::Lt(24U)));

  EXPECT_EQ(best_of_trial(table, split, rules_for(options), Random(5), job), best);

  const GrownBooster stopped = grow(split, options);
  EXPECT_FALSE(stopped.sums.unfinished);
  Booster on_all = grow({all, {}}, options).booster;
  on_all.trees.resize(static_cast<std::size_t>((best + 2 / 0.3) * 1.25));
  EXPECT_TRUE(stopped.booster == on_all);
  EXPECT_TRUE(grow(split, {.trees = 3}).sums.unfinished);

  BoostOptions patient = options;
  patient.patience = 100;
  const GrownBooster waited = grow(split, patient);
  EXPECT_TRUE(waited.booster == stopped.booster);
  EXPECT_FALSE(waited.sums.unfinished);
}

TEST_F(Boosting, FiveMembersLeaveOutEachGroupOnceAndReadNoRowThatTheyScore) {
  std::vector<std::uint32_t> groups(kRows);
  std::vector<std::uint8_t> held_out(kRows);
  for (std::uint32_t row = 0; row < kRows; ++row) {
    groups[row] = row / 6;
    held_out[row] = groups[row] % 10 == 0 ? 1 : 0;
  }
  const TrainingRows rows = {{data.labels, groups, held_out}};
  std::vector<int> times_out(kRows);
  std::set<std::vector<std::uint64_t>> bags;
  for (std::uint64_t member = 0; member < 10; ++member) {
    std::vector<std::uint64_t> in_bag(pieces(kRows, kRowsPerWord));
    const BoosterRows own = rows_of_member(rows, {}, member, in_bag);
    bags.insert(in_bag);
    std::vector<int> roles(kRows);
    for (const Draw draw : own.draws) roles[draw.row] += 1 + own.stopping[draw.row];
    EXPECT_NEAR(std::ranges::count(roles, 2), std::ranges::count(roles, 1) / 4.0, 12);
    for (std::uint32_t row = 0; row < kRows; ++row) {
      ASSERT_EQ(has_row(in_bag, row), roles[row] != 0);
      ASSERT_EQ(roles[row], roles[std::size_t{groups[row]} * 6]);
      ASSERT_LE(roles[row], 2);
      times_out[row] += roles[row] == 0 ? 1 : 0;
    }
  }
  EXPECT_EQ(bags.size(), 10U);
  for (std::size_t row = 0; row < kRows; ++row)
    ASSERT_EQ(times_out[row], held_out[row] != 0 ? 10 : 2);
}

TEST_F(Boosting, HasATrialWheneverSomeFoldCanStopIt) {
  const std::vector<std::uint8_t> labels = labels_from(200, [](auto row) { return row < 3; });
  std::vector<std::uint64_t> in_bag(pieces(200, kRowsPerWord));
  for (std::uint64_t member = 0; member < 10; ++member) {
    const BoosterRows own = rows_of_member({{labels}}, {}, member, in_bag);
    EXPECT_TRUE(std::ranges::any_of(own.draws, [&](Draw draw) { return own.stopping[draw.row]; }));
  }
}

}  // namespace
}  // namespace rocwood::test
