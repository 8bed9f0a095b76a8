#include "rocwood/threshold.hpp"

#include <numeric>

#include "spec/rule_options.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

constexpr std::array<ThresholdOptions, 7> kOtherRules = {{{.max_far = 0.04},
                                                          {.max_far = 0.3, .confidence = 0.99},
                                                          {.max_miss = 0.2},
                                                          {.max_far = 0.05, .max_miss = 0.1},
                                                          {.max_alerts = 0.15},
                                                          {.min_precision = 0.6},
                                                          {.cost_miss = 5}}};

Model model_by(const Dataset& data, TrainOptions options, const ThresholdOptions& rule = {}) {
  if (options.method == Method::kForest) options.forest.trees = 40;
  options.decision = decision_options(rule, options.decision);
  return Model::from_bytes(train(data, options).model.to_bytes());
}

void expect_same_estimate(const Estimate& found, const Estimate& expected) {
  EXPECT_NEAR(found.value, expected.value, 1e-6);
  const double width = expected.high - expected.low;
  EXPECT_NEAR(found.high - found.low, width, 0.5 * width);
}

template <class Part>
void expect_same_parts(const std::vector<Part>& found, const std::vector<Part>& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_NEAR(found[i].far.value().value, expected[i].far.value().value, 1e-6);
    EXPECT_NEAR(found[i].alert_rate.value(), expected[i].alert_rate.value(), 1e-6);
  }
}

/// The figures must be those that training counts at the same threshold.
void expect_true_figures(const Model& changed, const Dataset& data, const TrainOptions& options) {
  const Summary& found = changed.summary();
  const Summary counted = model_by(data, options, {.threshold = changed.threshold()}).summary();
  EXPECT_EQ(found.decision.false_alarms, counted.decision.false_alarms);
  EXPECT_EQ(found.decision.misses, counted.decision.misses);
  expect_same_estimate(found.decision.far.value(), counted.decision.far.value());
  expect_same_estimate(found.decision.det.value(), counted.decision.det.value());
  if (const auto& amounts = counted.decision.amounts) {
    expect_same_estimate(found.decision.amounts.value().caught.value(), amounts->caught.value());
  }
  expect_same_parts(found.segments, counted.segments);
  expect_same_parts(found.backtest.value_or(Backtest()).periods,
                    counted.backtest.value_or(Backtest()).periods);
}

void expect_as_in_training(const Dataset& data, const TrainOptions& options,
                           std::span<const ThresholdOptions> rules = kOtherRules) {
  const Model first = model_by(data, options, {.max_far = 0.2});
  for (const ThresholdOptions& rule : rules) {
    SCOPED_TRACE(&rule - rules.data());
    const Model changed = Model::from_bytes(with_rule(first, rule).to_bytes());
    const Model trained = model_by(data, options, rule);
    const Decision& found = changed.summary().decision;
    const Decision& expected = trained.summary().decision;
    EXPECT_EQ(found.rule, expected.rule);
    // With a holdout, training fits the calibration for costs to other rows.
    if (rule.cost_miss && options.decision.holdout) continue;
    const double safer = found.rule == Rule::kMaxMiss ? -1 : 1;
    EXPECT_GE(safer * changed.threshold(), safer * trained.threshold());
    EXPECT_NEAR(found.alert_rate.value(), expected.alert_rate.value(),
                rule.every_segment ? 0.02 : 0.01);
    EXPECT_LE(changed.review_threshold(), trained.review_threshold());
    if (found.promise) {
      EXPECT_EQ(found.promise->exact, expected.promise.value().exact);
    }
    if (&rule == rules.data()) expect_true_figures(changed, data, options);
    if (&rule == rules.data()) {
      EXPECT_EQ(changed.score(data.features), first.score(data.features));
    }
  }
}

Dataset with_roles(Dataset data) {
  data.segment_names = {"b", "a"};
  for (std::size_t row = 0; row < data.labels.size(); ++row) {
    data.segments.push_back(data.features.columns()[2].number(row) > 2 ? 1 : 0);
    data.amounts.push_back(std::exp(data.features.columns()[1].number(row)));
  }
  return data;
}

TEST(WithRule, IsAsTrainingOrALittleSafer) {
  const Dataset data = with_roles(mixed_dataset(1500, 1));
  expect_as_in_training(data, {});
  expect_as_in_training(data, {.decision = {.holdout = 0.4}});
  expect_as_in_training(data, {.decision = {.prevalence = 0.3}});
  expect_as_in_training(
      data, {.method = Method::kBoost, .boost = {.members = 5, .trees = 8, .patience = 0}});
  expect_as_in_training(data, {},
                        {{{.max_far = 0.1, .every_segment = true},
                          {.max_miss = 0.2, .every_segment = true},
                          {.max_alerts = 0.2, .every_segment = true}}});
}

TEST(WithRule, AllowsForGroupsWeightsAndPeriodsAsTrainingDoes) {
  const Dataset plain = with_roles(mixed_dataset(1500, 2));
  Dataset grouped = plain;
  Dataset weighted = plain;
  Dataset timed = plain;
  for (std::uint32_t row = 0; row < 1500; ++row) {
    grouped.groups.push_back(row / 3);
    weighted.sampling_weights.push_back(1 + row % 4);
    timed.times.push_back(row);
  }
  expect_as_in_training(grouped, {.seed = 3});
  expect_as_in_training(weighted, {});
  expect_as_in_training(weighted, {.forest = {.min_leaf = 20}});
  expect_as_in_training(timed, {.decision = {.holdout = 0.6, .periods = 5}});
}

TEST(WithRule, StaysClearOfTiesAsTrainingDoes) {
  Dataset data = mixed_dataset(3000, 3);
  const Column smooth = data.features.columns()[0];
  data.features = Table(
      {numbers_from("level", 3000, [&](auto row) { return std::round(smooth.number(row)); })});
  const Model first = model_by(data, {});
  for (const ThresholdOptions& rule : kOtherRules) {
    const Model changed = with_rule(first, rule);
    const Model trained = model_by(data, {}, rule);
    for (const double score : first.score(data.features)) {
      ASSERT_EQ(changed.action(score), trained.action(score)) << &rule - kOtherRules.data();
    }
  }
}

TEST(WithRule, TheModelKeepsAsMuchOfManyRowsAsOfFew) {
  const auto size = [](std::size_t rows) {
    const TrainOptions stumps = {.forest = {.trees = 30, .max_depth = 3}};
    return static_cast<double>(train(mixed_dataset(rows, 1), stumps).model.to_bytes().size());
  };
  EXPECT_LT(size(60'000) / size(3000), 1.3);
}

TEST(WithRule, AnotherPrevalenceMovesTheProbabilitiesAsInTraining) {
  const Dataset data = mixed_dataset(1000, 4);
  const ThresholdOptions rule = {.cost_miss = 9, .prevalence = 0.02};
  const Model first = model_by(data, {});
  const Model changed = with_rule(first, rule);
  const Model trained = model_by(data, {}, rule);
  EXPECT_NEAR(changed.threshold(), trained.threshold(), 1e-9);
  for (const double score : {0.1, 0.5, 0.9}) {
    EXPECT_NEAR(changed.probability(score), trained.probability(score), 1e-12);
  }
  EXPECT_EQ(with_rule(changed, {.max_far = 0.1}).summary().decision.prevalence, 0.02);
  EXPECT_THAT([&] { with_rule(changed, {.max_alerts = 0.1}); },
              FailsWith<DataError>("labelled rows"));
}

TEST(WithRule, OnLabelledRowsIsTheRuleForTheirScores) {
  const Model first = model_by(mixed_dataset(800, 5), {}, {.max_far = 0.2});
  const Dataset rows = with_roles(mixed_dataset(1200, 6));
  Dataset scores = rows;
  scores.features = Table({Column::numbers("score", first.score(rows.features))});
  for (const ThresholdOptions& rule : std::span(kOtherRules).first(6)) {
    const Model changed = Model::from_bytes(with_rule(first, rows, rule).to_bytes());
    EXPECT_EQ(changed.threshold(), threshold_for(scores, rule).decision.threshold);
    EXPECT_TRUE(changed.summary().decision.promise.value().exact);
    EXPECT_EQ(changed.probability(0.4), first.probability(0.4));
    EXPECT_EQ(evaluate(changed, rows).decision.promise.value().check.value().verdict,
              Verdict::kKept);
  }
  const Model again = with_rule(first, rows, {.calibrate = true});
  EXPECT_EQ(again.summary().decision.promise.value().limit, 0.2);
  double mean = 0;
  for (const double score : first.score(rows.features)) mean += again.probability(score) / 1200;
  EXPECT_NEAR(mean, std::accumulate(rows.labels.begin(), rows.labels.end(), 0.0) / 1200, 0.002);
  EXPECT_EQ(with_rule(again, {.max_far = 0.04}).threshold(),
            with_rule(first, rows, {.max_far = 0.04}).threshold());
}

TEST(WithRule, DoubtsAPromiseOnTheTrainingRows) {
  const Dataset data = mixed_dataset(800, 5);
  const Model first = model_by(data, {});
  std::vector<std::uint32_t> half(400);
  std::iota(half.begin(), half.end(), 0);
  for (const Dataset& rows : {data, data.select(half)}) {
    const Promise promise =
        with_rule(first, rows, {.max_far = 0.1}).summary().decision.promise.value();
    EXPECT_FALSE(promise.exact);
    EXPECT_THAT(promise.doubts, testing::ElementsAre("rows_seen_in_training"));
  }
}

TEST(WithRule, RefusesWhatTheModelCannotSupport) {
  const Dataset data = mixed_dataset(200, 7);
  const auto changing = [](const Model& model, const ThresholdOptions& rule) {
    return [=] { with_rule(model, rule); };
  };
  const Model model = model_by(data, {});
  EXPECT_THAT(changing(model, {.max_alerts = 0.001}),
              FailsWith<DataError>("needs 2,995 rows", "can promise --max-alerts 0.015"));
  EXPECT_THAT(changing(model, {.max_far = 0.1, .max_miss = 0.01}),
              FailsWith<DataError>("two limits", "can promise --max-miss"));
  EXPECT_THAT(changing(model, {.max_far = 0.1, .every_segment = true}),
              FailsWith<DataError>("--segments"));
  EXPECT_THAT(changing(model, {.threshold = 2}), FailsWith<OptionError>("--threshold"));
  EXPECT_THAT(changing(model, {}), FailsWith<OptionError>("give a rule"));
  EXPECT_THAT(changing(model_by(data, {.oob = false}), {.max_far = 0.1}),
              FailsWith<DataError>("--no-oob"));
  EXPECT_THAT(changing(Model::load(fixture("format-1.rocwood")), {.max_far = 0.1}),
              FailsWith<DataError>("format 1", "labelled rows"));
}

}  // namespace
}  // namespace rocwood::test
