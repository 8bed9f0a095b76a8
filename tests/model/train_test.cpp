// What training makes of awkward rows and columns.
#include <algorithm>

#include "rocwood/model.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Summary summary_of(const Dataset& data, TrainOptions options = {.forest = {.trees = 60}}) {
  return train(data, options).model.summary();
}

double auc_of(const Dataset& data, const TrainOptions& options = {.forest = {.trees = 60}}) {
  return summary_of(data, options).auc.value().value;
}

Dataset with_column(Dataset data, const Column& column) {
  std::vector<Column> columns = data.features.columns();
  columns.push_back(column);
  data.features = Table(columns);
  return data;
}

TEST(Train, UnrelatedLabelsGiveAnAucNearOneHalf) {
  Dataset data = mixed_dataset(3000, 1, true);
  Random random(2);
  data.labels = labels_from(3000, [&](auto) { return random.below(4) == 0; });
  for (const ForestOptions& forest :
       {ForestOptions{.trees = 50},
        {.trees = 50, .sampling = Sampling::kPerClass},
        {.trees = 50, .sampling = Sampling::kPerClass, .replace = true}}) {
    EXPECT_NEAR(auc_of(data, {.forest = forest}), 0.5, 0.04);
  }
}

TEST(Train, RowsThatAreNeverOutOfBagHaveNoScoreAndAreCounted) {
  const Training training = train(mixed_dataset(200, 1), {.forest = {.trees = 3}});
  const Summary& summary = training.model.summary();
  const auto unscored = std::count_if(training.oob_scores.begin(), training.oob_scores.end(),
                                      [](double score) { return std::isnan(score); });
  EXPECT_NEAR(unscored, 200 * std::pow(0.633, 3), 20);
  EXPECT_EQ(summary.positive.scored + summary.negative.scored, 200U - unscored);
  EXPECT_THAT(summary.warnings, Contains(HasSubstr(std::to_string(unscored))));
}

TEST(Train, AFewPositivesGiveAModelAndAWarning) {
  for (const Sampling sampling : {Sampling::kBootstrap, Sampling::kPerClass}) {
    for (std::size_t positives = 1; positives <= 3; ++positives) {
      Dataset data = mixed_dataset(100, 1);
      data.labels = labels_from(100, [&](auto row) { return row < positives; });
      const Model model = train(data, {.forest = {.trees = 30, .sampling = sampling}}).model;
      EXPECT_FALSE(model.summary().warnings.empty());
      EXPECT_EQ(Model::from_bytes(model.to_bytes()).score(data.features).size(), 100U);
    }
  }
}

TEST(Train, RefusesTablesThatHoldNothingToLearn) {
  Dataset data = mixed_dataset(50, 1);
  data.features = Table({numbers_from("a", 50, [](auto) { return 3; }),
                         numbers_from("b", 50, [](auto) { return kGap; })});
  EXPECT_THAT([&] { train(data); }, FailsWith<DataError>("all features are constant"));
  data.labels.assign(50, 1);
  EXPECT_THAT([&] { train(data); }, FailsWith<DataError>("one class", "'0'", "--label"));
  data.labels.resize(49);
  EXPECT_THAT([&] { train(data); }, FailsWith<DataError>("49 labels", "50 rows"));
}

TEST(Train, RefusesOptionsOutOfRangeByName) {
  const auto refused = [](const TrainOptions& options, const char* name) {
    EXPECT_THAT([&] { validate(options); }, FailsWith<OptionError>(name));
  };
  refused({.forest = {.trees = 0}}, "--trees");
  refused({.forest = {.trees = 2'000'000}}, "1,000,000");
  refused({.forest = {.max_features = 1.5}}, "--max-features");
  refused({.forest = {.min_leaf = 0}}, "--min-leaf");
  refused({.forest = {.max_depth = 0}}, "--max-depth");
  refused({.forest = {.max_bins = 1}}, "or 0 for exact splits");
  refused({.forest = {.max_bins = -1}}, "--max-bins");
  refused({.boost = {.learning_rate = 0.2}}, "leave `boost`");
  refused({.method = Method::kBoost, .forest = {.trees = 9}}, "leave `forest`");
  refused({.decision = {.threshold = -0.5}}, "or -1");
  refused({.forest = {.sample_negatives = kGap}}, "--sample-negatives");
  refused({.forest = {.sampling = Sampling::kBootstrap, .sample_positives = 0.5}}, "--sampling");
  refused({.forest = {.replace = true}}, "--replace");
  refused({.oob = false, .importance = true}, "--importance");
  EXPECT_THAT([] { train(mixed_dataset(50, 1), {.forest = {.max_features = std::int64_t{6}}}); },
              FailsWith<DataError>("--max-features", "5 features"));
}

TEST(Train, TakesTheThresholdThatFlagsEveryRow) {
  const Model model =
      train(mixed_dataset(100, 1), {.forest = {.trees = 30}, .decision = {.threshold = kFlagAll}})
          .model;
  EXPECT_TRUE(Model::from_bytes(model.to_bytes()).flags(0));
  EXPECT_EQ(model.summary().decision.far->value, 1);
  EXPECT_EQ(model.summary().decision.misses, 0U);
}

TEST(Train, SeparatesClassesHoweverCloseOrFarTheirValues) {
  constexpr double kInf = std::numeric_limits<double>::infinity();
  const std::vector<std::array<double, 2>> pairs = {{1.7e9, 1.7e9 + 1},
                                                    {1e-9, 2e-9},
                                                    {1, std::nextafter(1.0, 2.0)},
                                                    {1.6e308, 1.7e308},
                                                    {std::numeric_limits<double>::max(), kInf},
                                                    {-kInf, kInf},
                                                    {0, kInf},
                                                    {5, kGap}};
  for (const auto& values : pairs) {
    const Dataset data = {Table({numbers_from("x", 40, [&](auto row) { return values[row % 2]; })}),
                          labels_from(40, [](auto row) { return row % 2 == 1; })};
    for (const Splitter splitter : {Splitter::kBest, Splitter::kRandom}) {
      const Model model = train(data, {.forest = {.trees = 10, .splitter = splitter}}).model;
      const std::vector<double> scores = Model::from_bytes(model.to_bytes()).score(data.features);
      EXPECT_EQ(scores[0], 0) << values[0];
      EXPECT_EQ(scores[1], 1) << values[1];
    }
  }
}

TEST(Train, FindsPositivesInTheTopThousandthOfAFeature) {
  Random random(1);
  const Column x = numbers_from("x", 200000, [&](auto) { return random.uniform(); });
  const Dataset data = {Table({x}),
                        labels_from(200000, [&](auto row) { return x.number(row) > 0.999; })};
  double det = 0;
  for (const RocPoint& point : summary_of(data, {.forest = {.trees = 20}}).curves.roc) {
    if (point.far <= 0.0005) det = std::max(det, point.det);
  }
  EXPECT_GT(det, 0.98);
}

TEST(Train, OneUsefulColumnAmongConstantsGivesConfidentScores) {
  std::vector<Column> columns = {
      numbers_from("useful", 200, [](auto row) { return row % 2 * 10 + row % 7; }),
      numbers_from("empty", 200, [](auto) { return kGap; })};
  for (int i = 0; i < 98; ++i)
    columns.push_back(numbers_from("c" + std::to_string(i), 200, [](auto) { return 1; }));
  const Model model =
      train({Table(columns), labels_from(200, [](auto row) { return row % 2; })}).model;
  EXPECT_FALSE(model.schema().features[1].used);
  EXPECT_THAT(model.score(Table({Column::numbers("useful", {3, 13})})), testing::ElementsAre(0, 1));
}

TEST(Train, AVeryDeepTreeTrainsSavesLoadsAndScores) {
  const Dataset data = {Table({numbers_from("x", 10000, [](auto row) { return row; })}),
                        labels_from(10000, [](auto row) { return row % 2; })};
  const ForestOptions every_row = {
      .trees = 1, .max_bins = 0, .sample_positives = 1.0, .sample_negatives = 1.0};
  const Model model = train(data, {.forest = every_row, .oob = false}).model;
  EXPECT_GT(model.summary().forest.value().mean_depth, 4000);
  EXPECT_THAT(Model::from_bytes(model.to_bytes()).score(data.features),
              testing::ElementsAreArray(data.labels));
}

TEST(Train, RefusesWeightsThatAreNotWeights) {
  Dataset data = mixed_dataset(50, 1);
  for (const double bad : {-1.0, kGap, HUGE_VAL}) {
    data.weights.assign(50, 1);
    data.weights[6] = bad;
    EXPECT_THAT([&] { train(data); }, FailsWith<DataError>("row 7", "--weights"));
  }
  data.weights.assign(50, 0);
  EXPECT_THAT([&] { train(data); }, FailsWith<DataError>("every weight is zero"));
}

TEST(Train, RowsOfZeroWeightChangeNothing) {
  const Dataset clean = mixed_dataset(300, 1);
  std::vector<std::uint32_t> rows(600);
  for (std::uint32_t row = 0; row < 600; ++row) rows[row] = row % 300;
  Dataset padded = clean.select(rows);
  padded.weights.assign(300, 2.5);
  padded.weights.resize(600, 0);
  for (std::size_t row = 300; row < 600; ++row) padded.labels[row] ^= 1;
  const TrainOptions options = {.forest = {.trees = 20}};
  EXPECT_EQ(train(padded, options).model.score(clean.features),
            train(clean, options).model.score(clean.features));
  EXPECT_EQ(auc_of(padded), auc_of(clean));
}

TEST(Train, ANoiseCategoryWithTenThousandLevelsDoesNotSwampTheRest) {
  Random random(3);
  const Column noise = numbers_from(
      "id", 20000, [&](auto) { return 5e9 + static_cast<double>(random.below(10000)); });
  const Dataset mixed = mixed_dataset(20000, 1);
  const Dataset pair = {Table({mixed.features.columns()[0], mixed.features.columns()[1]}),
                        mixed.labels};
  const TrainOptions options = {.forest = {.trees = 30}};
  EXPECT_GT(auc_of(with_column(pair, noise.as_categories()), options),
            auc_of(pair, options) - 0.02);
}

TEST(Train, ANoiseCategoryWinsLittleUnderEntropyWithARareClass) {
  Random random(1);
  const auto labels = labels_from(20000, [&](auto) { return random.below(50) == 0; });
  const auto useful = [&](auto row) { return normal(random) + 0.6 * labels[row]; };
  const Column noise = numbers_from("noise", 20000, [&](auto) { return random.below(1000); });
  const Table table({noise.as_categories(), numbers_from("a", 20000, useful),
                     numbers_from("b", 20000, useful), numbers_from("c", 20000, useful)});
  const TrainOptions options = {.forest = {.trees = 10, .criterion = Criterion::kEntropy}};
  EXPECT_LT(summary_of({table, labels}, options).importances[0].impurity, 0.1);
}

TEST(Train, RefusesALeafSizeThatAllowsNoSplit) {
  EXPECT_THAT([] { train(mixed_dataset(100, 1), {.forest = {.min_leaf = 60}}); },
              FailsWith<DataError>("--min-leaf 60"));
}

TEST(Train, WarnsOfIdentifiersCountersAndCopiesOfTheLabel) {
  const Dataset data = mixed_dataset(100, 1);
  const Column counter = numbers_from("n", 100, [](auto row) { return row + 1; });
  const Model model =
      train(with_column(data, counter.as_categories()), {.forest = {.trees = 60}}).model;
  EXPECT_THAT(model.summary().warnings, Contains(HasSubstr("'n': left out")));
  EXPECT_EQ(model.summary().auc.value().value, auc_of(data));
  EXPECT_EQ(model.score(data.features).size(), 100U);

  const auto names_it = [](const char* name) {
    return Contains(testing::AllOf(HasSubstr(name), HasSubstr("--ignore")));
  };
  EXPECT_THAT(summary_of(with_column(data, counter)).warnings, names_it("'n'"));
  const Column copy = numbers_from("leak", 100, [&](auto row) { return 7 - data.labels[row]; });
  EXPECT_THAT(summary_of(with_column(data, copy)).warnings, names_it("'leak'"));
  EXPECT_THAT(summary_of(data).warnings, testing::Not(names_it("Column")));
}

TEST(Train, WarnsWhenMostRowsAreTiedWithTheOtherClass) {
  Dataset data = mixed_dataset(400, 1);
  const auto of_ties = Contains(HasSubstr("no figure has an interval"));
  EXPECT_THAT(summary_of(data, {.forest = {.trees = 30, .min_leaf = 20}}).warnings,
              testing::Not(of_ties));
  data.features = Table({data.features.columns()[2]});
  const Summary tied = summary_of(data);
  EXPECT_THAT(tied.warnings, of_ties);
  EXPECT_EQ(tied.auc->high - tied.auc->low, 1);
  const Summary held = summary_of(data, {.forest = {.trees = 30}, .decision = {.holdout = 0.5}});
  EXPECT_LT(held.auc->high - held.auc->low, 0.3);
}

TEST(Train, HardVotesAreWholeAndSoftOnesAreNot) {
  const Dataset data = mixed_dataset(300, 1);
  const auto scores = [&](Voting voting) {
    return train(data, {.forest = {.trees = 1, .max_depth = 2, .voting = voting}})
        .model.score(data.features);
  };
  const auto whole = testing::Each(testing::AnyOf(0, 1));
  EXPECT_THAT(scores(Voting::kHard), whole);
  EXPECT_THAT(scores(Voting::kSoft), testing::Not(whole));
}

TEST(Train, StopsInsideALongFit) {
  int polls = 0;
  const Control control = {.should_stop = [&] { return ++polls > 2; }};
  EXPECT_THROW(train(mixed_dataset(5000, 1), {.forest = {.trees = 100000}}, control), Interrupted);
}

}  // namespace
}  // namespace rocwood::test
