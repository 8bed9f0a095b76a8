#include <set>

#include "rocwood/option_table.hpp"
#include "support/support.hpp"

namespace rocwood::test {
namespace {

Option named(const std::vector<Option>& options, std::string_view name) {
  return *std::ranges::find(options, name, &Option::name);
}

template <class Options>
class EveryTable : public testing::Test {};
using AllOptions = testing::Types<TrainOptions, TuneOptions, DiagnoseOptions, CompareOptions,
                                  SplitDimensionOptions, ClassSamplingOptions, OneSidedNoiseOptions,
                                  ColumnRoles, ReadOptions, Control>;
TYPED_TEST_SUITE(EveryTable, AllOptions);

TYPED_TEST(EveryTable, TakesItsOwnDefaultsAndNamesEachOptionOnce) {
  TypeParam options;
  std::set<std::pair<std::string, std::optional<Method>>> names;
  for (const Option& option : options_of(options)) {
    const std::vector<OptionValue> defaults = option.get();
    option.set(defaults);
    EXPECT_EQ(option.get(), defaults) << option.name;
    EXPECT_TRUE(names.emplace(option.name, option.method).second) << option.name;
    EXPECT_EQ(option.placeholder.empty(), option.type == Option::Type::kSwitch) << option.name;
  }
}

TEST(OptionTable, SetsTheFieldThatARowIsBoundTo) {
  TrainOptions options;
  const std::vector<Option> table = options_of(options);
  named(table, "max-features").set({"log2"});
  named(table, "sample-positives").set({std::int64_t{1}});
  named(table, "sample-negatives").set({1.0});
  named(table, "max-bins").set({std::monostate()});
  named(table, "cost-miss").set({std::int64_t{5}});
  named(table, "seed").set({UINT64_MAX});
  named(table, "sampling").set({"per-class"});
  EXPECT_EQ(options.forest, (ForestOptions{.max_features = FeatureRule::kLog2,
                                           .max_bins = 0,
                                           .sampling = Sampling::kPerClass,
                                           .sample_positives = 1,
                                           .sample_negatives = 1.0}));
  EXPECT_EQ(options.boost, BoostOptions());
  EXPECT_EQ(options.decision.cost_miss, 5);
  EXPECT_EQ(options.seed, UINT64_MAX);
}

TEST(OptionTable, RefusesAValueOfAnotherTypeByName) {
  TrainOptions options;
  const auto refused = [&](const char* name, const OptionValue& value, const char* words) {
    EXPECT_THAT([&] { named(options_of(options), name).set({value}); },
                FailsWith<OptionError>(words));
  };
  refused("trees", 10.0, "--trees is 10.0; give a whole number from 1 to 1,000,000");
  refused("trees", true, "--trees is true");
  refused("trees", std::monostate(), "--trees is none");
  refused("trees", UINT64_MAX, "--trees is 18446744073709551615");
  refused("seed", std::int64_t{-1}, "--seed is -1; give a whole number from 0 up");
  refused("replace", std::int64_t{1}, "--replace is 1");
  refused("voting", "firm", "--voting is 'firm'; give soft or hard");
}

TEST(DecisionOptions, AreRefusedByName) {
  const auto refused = [](DecisionOptions options, const char* words, bool oob = true) {
    EXPECT_THAT([&] { validate(TrainOptions{.decision = options, .oob = oob}); },
                FailsWith<OptionError>(words));
  };
  refused({.max_far = 5}, "--max-far is 5; give a share above 0 and below 1");
  refused({.max_miss = 0}, "--max-miss");
  refused({.max_far = std::nan("")}, "--max-far");
  refused({.cost_miss = -1}, "--cost-miss");
  refused({.cost_false_alarm = HUGE_VAL}, "--cost-false-alarm");
  refused({.threshold = 1.5}, "--threshold");
  refused({.confidence = 95}, "--confidence");
  refused({.confidence = 0.05}, "--confidence");
  refused({.holdout = 1}, "--holdout");
  refused({.prevalence = 0}, "--prevalence");
  refused({.max_far = 0.1, .threshold = 0.5}, "--max-far and --threshold");
  refused({.cost_false_alarm = 2, .threshold = 0.5}, "--cost-false-alarm and --threshold");
  refused({.max_far = 0.1}, "--no-oob", false);
  refused({.prevalence = 0.1}, "--prevalence needs scores", false);
  EXPECT_NO_THROW(
      validate(TrainOptions{.decision = {.max_far = 0.1, .holdout = 0.3}, .oob = false}));
  EXPECT_NO_THROW(validate(TrainOptions{.decision = {.threshold = 0}, .oob = false}));
  EXPECT_NO_THROW(validate(TrainOptions{.decision = {.cost_miss = 5, .cost_false_alarm = 1}}));
}

}  // namespace
}  // namespace rocwood::test
