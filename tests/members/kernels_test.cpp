#include "members/forest/kernels.hpp"

#include "support/support.hpp"

namespace rocwood::test {
namespace {

struct WeightLists {
  explicit WeightLists(std::size_t count)
      : negative(count + kWidestVector), positive(count + kWidestVector) {}
  ClassArrays arrays() { return {negative.data(), positive.data()}; }
  std::vector<std::int32_t> negative, positive;
};

/// Everything that one set of kernels computes from one seeded case.
std::vector<std::int32_t> kernel_outputs(const Kernels& kernels, std::uint64_t seed) {
  Random random(seed);
  const std::size_t count = 1 + random.below(seed % 2 == 0 ? 20 : 300);
  const std::uint64_t heaviest = seed % 3 == 0 ? kHeaviestBag / 2 / count : 4;
  WeightLists weights(count);
  std::vector<std::int32_t> keys(count + kWidestVector);
  CutRule rule = {{1, 1}, static_cast<std::int32_t>(1 + random.below(3)), Criterion::kGini};
  for (std::size_t i = 0; i < count; ++i) {
    weights.negative[i] = static_cast<std::int32_t>(random.below(heaviest));
    weights.positive[i] = static_cast<std::int32_t>(random.below(heaviest));
    keys[i] = static_cast<std::int32_t>(random.below(count));
    rule.node = rule.node + weights.arrays()[i];
  }

  std::vector<std::int32_t> outputs;
  WeightLists left(count);
  const auto record = [&] {
    outputs.insert(outputs.end(), left.negative.data(), left.negative.data() + count);
    outputs.insert(outputs.end(), left.positive.data(), left.positive.data() + count);
    for (const Criterion criterion : {Criterion::kGini, Criterion::kEntropy}) {
      rule.criterion = criterion;
      std::vector<float> gains(count + kWidestVector);
      const float best = kernels.rate_cuts(rule, left.arrays(), count, gains.data());
      outputs.push_back(static_cast<std::int32_t>(kernels.find_gain(gains.data(), best)));
      for (std::size_t i = 0; i < count; ++i)
        outputs.push_back(std::bit_cast<std::int32_t>(gains[i]));
    }
  };
  kernels.sum_by_key(keys.data(), weights.arrays(), count, left.arrays());
  record();
  kernels.sum_bins(weights.arrays(), count, left.arrays());
  record();
  EXPECT_THAT(weights.negative, testing::Each(0));
  EXPECT_THAT(weights.positive, testing::Each(0));
  return outputs;
}

TEST(Kernels, EveryInstructionSetGivesThePortableBits) {
  if (available_kernels().size() == 1) GTEST_SKIP() << "this processor has no vector kernels";
  for (const Kernels* kernels : available_kernels()) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      ASSERT_EQ(kernel_outputs(*kernels, seed), kernel_outputs(portable_kernels(), seed))
          << kernels->name << ", seed " << seed;
    }
  }
}

TEST(Kernels, TheEnvironmentCanChooseThem) {
  ::setenv("ROCWOOD_KERNELS", "portable", 1);
  EXPECT_EQ(&default_kernels(), &portable_kernels());
  ::setenv("ROCWOOD_KERNELS", "abacus", 1);
  EXPECT_THAT([] { default_kernels(); }, FailsWith<OptionError>("'abacus'", "'portable'"));
  ::unsetenv("ROCWOOD_KERNELS");
}

}  // namespace
}  // namespace rocwood::test
