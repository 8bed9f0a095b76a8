#include "members/boost/gradient_sample.hpp"

#include <algorithm>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

/// Every so manyth row is positive, and all have the prior logit.
struct Population {
  Population(std::size_t rows, std::size_t period) : values(rows) {
    for (std::uint32_t row = 0; row < rows; ++row) {
      draws.push_back(Draw::make(row, row % period == 0 ? 1 : 0, 1));
    }
  }

  Job job;
  std::vector<float> values;
  CodedTable table{Table::view(values.data(), values.size(), 1, 1, 1), 2, {}, job};
  std::vector<Draw> draws;
};

TEST(GradientSample, DrawsFewEasyRowsAndKeepsEverySumsExpectedValue) {
  constexpr std::size_t kRows = 100'003;
  constexpr int kTrees = 30;
  Population rows(kRows, 200);
  const BoostLoss loss(rows.draws, {}, 1);
  const BoostOptions options = {.subsample = 1};
  const RowLogits logits(rows.table, loss.prior(), default_boost_kernels());
  GradientSampler sampler(kRows, rows.draws, loss, options, default_boost_kernels());
  GradientSampler plain(kRows, rows.draws, loss, options, portable_boost_kernels());
  std::array<Derivatives, 2> exact = {};
  for (const Draw draw : rows.draws) exact[draw.label()] += loss.derivatives(draw, loss.prior());

  std::array<Derivatives, 2> found = {};
  for (int tree = 0; tree < kTrees; ++tree) {
    Random random(tree);
    Random same(tree);
    const GradientSample sample = sampler.draw(logits, random, rows.job);
    EXPECT_EQ(plain.draw(logits, same, rows.job).sums, sample.sums);
    EXPECT_NEAR(sample.draws.size(), 501 + 9950, 400);
    std::array<Gradients, 2> sums = {};
    for (const Draw draw : sample.draws) {
      sums[rows.draws[draw.row].label()] += sample.gradients[draw.weight()];
    }
    EXPECT_EQ(rows_of(sums[1]), 501);
    for (const int label : {0, 1}) {
      found[label] += {gradient_of(sums[label]) * sample.rule.gradient_unit / kTrees,
                       hessian_of(sums[label]) * sample.rule.hessian_unit / kTrees};
    }
  }
  for (const int label : {0, 1}) {
    EXPECT_NEAR(found[label].gradient / exact[label].gradient, 1, 0.006);
    EXPECT_NEAR(found[label].hessian / exact[label].hessian, 1, 0.006);
  }
}

TEST(GradientSample, ThinsATableWhoseSumsWouldOverflow) {
  constexpr std::size_t kRows = 1'200'000;
  Population rows(kRows, 2);
  const BoostLoss loss(rows.draws, {}, 1);
  const BoostOptions options = {.subsample = 1, .min_leaf = 256};
  // The positives are far off, so nearly all of the gradients' sum has one sign.
  const RowLogits logits(rows.table, -3 * kUnitLogit, default_boost_kernels());
  Random random(1);
  GradientSampler sampler(kRows, rows.draws, loss, options, default_boost_kernels());
  const GradientSample sample = sampler.draw(logits, random, rows.job);
  Derivatives exact = loss.derivatives(rows.draws[0], -3 * kUnitLogit);
  exact += loss.derivatives(rows.draws[1], -3 * kUnitLogit);
  EXPECT_EQ(static_cast<std::size_t>(rows_of(sample.sums)), sample.draws.size());
  EXPECT_NEAR(gradient_of(sample.sums) * sample.rule.gradient_unit / exact.gradient, 600'000, 2000);
  EXPECT_NEAR(hessian_of(sample.sums) * sample.rule.hessian_unit / exact.hessian, 600'000, 2000);
}

}  // namespace
}  // namespace rocwood::test
