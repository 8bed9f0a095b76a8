#include "rocwood/tune.hpp"

#include <algorithm>
#include <set>

#include "support/tables.hpp"
#include "tune/search.hpp"

namespace rocwood::test {
namespace {

using testing::ElementsAre;

const TuneOptions kQuickTuning = {.decision = {.max_far = 0.1}, .trees = 100};

/// The labels have nothing to do with the features.
Dataset pure_noise(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  std::vector<Column> columns;
  for (const char* name : {"a", "b", "c", "d"}) {
    columns.push_back(numbers_from(name, rows, [&](auto) { return normal(random); }));
  }
  Dataset data;
  data.features = Table(std::move(columns));
  data.labels = labels_from(rows, [](std::size_t row) { return row % 4 == 0; });
  return data;
}

TEST(Tune, PoolsTheBestSettingsIntoAnOrdinaryModel) {
  const Dataset data = mixed_dataset(400, 1);
  TuneOptions options = kQuickTuning;
  options.method = Method::kForest;
  options.trees = 102;
  options.importance = true;
  const Model model = tune(data, options).model;
  const Summary& summary = model.summary();
  const std::vector<TriedSetting>& settings = summary.tuning->settings;
  std::vector<std::uint64_t> trees;
  for (const TriedSetting& setting : std::span(settings).first(5)) trees.push_back(setting.trees);
  EXPECT_THAT(trees, ElementsAre(26, 26, 25, 25, 0));
  EXPECT_TRUE(std::ranges::is_sorted(settings, std::greater(), &TriedSetting::merit));
  EXPECT_EQ(summary.forest->trees, 102);
  EXPECT_EQ(model.options().forest.min_leaf, settings[0].min_leaf);
  double impurity = 0;
  for (const Importance& feature : summary.importances) impurity += feature.impurity;
  EXPECT_NEAR(impurity, 1, 1e-9);
  EXPECT_GT(*summary.importances[0].positive_strength_drop, 0.1);

  const Model loaded = Model::from_bytes(model.to_bytes());
  EXPECT_EQ(loaded.to_bytes(), model.to_bytes());
  EXPECT_EQ(loaded.summary().tuning->gain->low, summary.tuning->gain->low);
  EXPECT_EQ(loaded.score(data.features), model.score(data.features));
}

TEST(Tune, BlendsMembersOfEveryKind) {
  const Dataset data = mixed_dataset(300, 1);
  const Model model = tune(data, kQuickTuning).model;
  const Summary& summary = model.summary();
  ASSERT_TRUE(summary.forest && summary.boost && summary.additive);
  std::array<double, 3> shares = {};
  std::array<std::uint64_t, 3> trees = {};
  for (const TriedSetting& setting : summary.tuning->settings) {
    shares.at(static_cast<std::size_t>(setting.method)) += setting.share;
    trees.at(static_cast<std::size_t>(setting.method)) += setting.trees;
  }
  EXPECT_NEAR(shares[0] + shares[1] + shares[2], 1, 1e-12);
  EXPECT_NEAR(shares[1], summary.boost->share, 1e-12);
  EXPECT_NEAR(shares[2], summary.additive->share, 1e-12);
  EXPECT_GT(shares[2], 0.25);  // the truth is additive
  EXPECT_THAT(trees, ElementsAre(summary.forest->trees, summary.boost->trees, 10 * 5));
  EXPECT_LE(summary.forest->trees, 100);
  EXPECT_EQ(model.options().method, summary.tuning->settings[0].method);
  EXPECT_NO_THROW(validate(model.options()));
  EXPECT_EQ(Model::from_bytes(model.to_bytes()).score(data.features), model.score(data.features));

  const Mixing& mixing = *summary.tuning->mixing;
  ASSERT_EQ(mixing.kinds.size(), 3U);
  EXPECT_NEAR(mixing.kinds[0].share, shares[0], 1e-12);
  for (const auto& [mixed, alike] : {std::pair(mixing.positive, mixing.alike_positive),
                                     std::pair(mixing.negative, mixing.alike_negative)}) {
    EXPECT_NEAR(*mixed.strength, *alike.strength, 1e-6);
    EXPECT_LT(*mixed.correlation, *alike.correlation);
    EXPECT_NEAR(*mixed.correlation / *alike.correlation, *mixed.variance / *alike.variance, 1e-6);
  }
}

TEST(Tune, KeepsToTheMethodThatWasAskedForOrIsPossible) {
  const Dataset data = mixed_dataset(120, 1);
  const Model model = tune(data, {.method = Method::kBoost, .trees = 25, .budget = 1e-12}).model;
  const Summary& boosted = model.summary();
  EXPECT_EQ(train(data, model.options()).model.score(data.features), model.score(data.features));
  EXPECT_FALSE(boosted.forest.has_value());
  EXPECT_EQ(boosted.tuning->settings.size(), 1U);
  const Model forest = tune(data, {.method = Method::kForest, .trees = 25, .max_depth = 3}).model;
  EXPECT_EQ(train(data, forest.options()).model.options().forest.max_depth, 3);
  const Summary exact = tune(data, {.trees = 25, .max_bins = 0}).model.summary();
  EXPECT_FALSE(exact.boost.has_value());
  EXPECT_THAT(exact.notes, testing::Contains(testing::HasSubstr("only forests")));
  EXPECT_THAT([] { validate(TuneOptions{.method = Method::kBoost, .max_bins = 0}); },
              FailsWith<OptionError>("--max-bins"));
}

/// The true chance of a positive is 0.7 of the first runner's score and 0.3 of the second's.
std::vector<double> shares_found(std::size_t rows, bool in_two_groups = false) {
  Random random(2);
  std::vector<tuning::Runner> runners(3);
  std::vector<std::uint8_t> labels;
  std::vector<std::uint32_t> groups;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (tuning::Runner& runner : runners) runner.scores.push_back(random.uniform());
    const double chance = 0.7 * runners[0].scores[row] + 0.3 * runners[1].scores[row];
    labels.push_back(random.uniform() < chance ? 1 : 0);
    if (in_two_groups) groups.push_back(row % 2);
  }
  Job job;
  return tuning::fit_shares(runners, {{labels, groups}}, {}, {RocEnd::kLowMiss, 0.05}, job);
}

TEST(TuneBlend, FindsTheTrueSharesOrStaysNearEqualOnes) {
  using testing::DoubleNear;
  EXPECT_THAT(shares_found(40'000), ElementsAre(DoubleNear(0.7, 0.02), DoubleNear(0.3, 0.02), 0));
  EXPECT_THAT(shares_found(2000, true), testing::Each(DoubleNear(1.0 / 3, 0.2)));
}

TEST(Tune, GivesTheSameBytesOnAnyThreadsAndWithTimeToSpare) {
  TuneOptions options = {.decision = {.max_miss = 0.2}, .trees = 160};
  const Dataset data = mixed_dataset(200, 2);
  const std::string bytes = tune(data, options, {.threads = 1}).model.to_bytes();
  options.budget = 1e6;
  EXPECT_EQ(tune(data, options, {.threads = 3}).model.to_bytes(), bytes);
}

TEST(Tune, ComparesWithTheForestThatTrainGrows) {
  const Dataset data = mixed_dataset(300, 3);
  const DecisionOptions decision = {.max_miss = 0.05};
  const Summary tuned = tune(data, {.decision = decision, .trees = 100}).model.summary();
  const Summary plain =
      train(data, {.forest = {.trees = 100}, .decision = decision}).model.summary();
  EXPECT_NEAR(*tuned.tuning->default_area, plain.partial_auc.low_miss->value, 1e-12);
  EXPECT_NEAR(*tuned.tuning->area, tuned.partial_auc.low_miss->value, 1e-12);
  EXPECT_EQ(tuned.tuning->default_negative.correlation, plain.diagnostics.negative.correlation);
}

TEST(Tune, WithNoTimeGivesTheDefaultForest) {
  const Dataset data = mixed_dataset(200, 4);
  TuneOptions options = kQuickTuning;
  options.budget = 1e-12;
  const Training tuned = tune(data, options);
  EXPECT_EQ(tuned.oob_scores, train(data, {.forest = {.trees = 100}}).oob_scores);
  EXPECT_TRUE(tuned.model.summary().tuning->cut_short);
  EXPECT_EQ(tuned.model.summary().tuning->gain->value, 0);
}

TEST(Tune, ABudgetStopsBoostersThatHaveBegun) {
  Job job;
  const TrainOptions slow = {.method = Method::kBoost, .boost = {.trees = 5000, .patience = 0}};
  const TrainOptions forest = {.forest = {.trees = 30}};
  const TrainingSet set = prepare_training_set(mixed_dataset(200, 4), slow, job);
  const std::vector<std::uint8_t> folds =
      deal_folds(set.rows.view(), tuning::kFoldCount, Random(1));
  const auto blend = [&](const std::vector<TrainOptions>& candidates,
                         const std::function<bool()>& should_stop) {
    bool begun = false;
    return tuning::blend_all(
        set, candidates, {{RocEnd::kLowFar, 1}, folds, [&](double) { return begun; }},
        {.on_progress = [&](const Progress&) { begun = true; }, .should_stop = should_stop});
  };
  const tuning::Choice dropped = blend({forest, slow, forest}, {});
  EXPECT_TRUE(dropped.cut_short);
  ASSERT_EQ(dropped.runners.size(), 1U);
  EXPECT_EQ(dropped.runners[0].trees, 30U);
  const tuning::Choice quick = blend({slow}, {});
  EXPECT_TRUE(quick.cut_short);
  EXPECT_EQ(quick.runners.at(0).trees, 200U);
  EXPECT_THROW(blend({slow}, [] { return true; }), Interrupted);
}

// Every model's true AUC is 0.5 here.
TEST(Tune, ChoosingFlattersTheMeritButNotTheFigures) {
  constexpr int kRuns = 30;
  double merit = 0;
  double auc = 0;
  for (std::uint64_t run = 0; run < kRuns; ++run) {
    const Summary summary =
        tune(pure_noise(100, run), {.method = Method::kForest, .trees = 25, .seed = run},
             {.threads = 1})
            .model.summary();
    merit += summary.tuning->settings[0].merit / kRuns;
    auc += summary.auc->value / kRuns;
  }
  EXPECT_GT(merit, 0.56);
  EXPECT_LT(auc, 0.53);
}

TEST(Tune, ABlendStaysAtChanceOnNoise) {
  constexpr int kRuns = 12;
  double auc = 0;
  for (std::uint64_t run = 0; run < kRuns; ++run) {
    auc +=
        tune(pure_noise(200, run), {.trees = 75, .seed = run}).model.summary().auc->value / kRuns;
  }
  EXPECT_LT(auc, 0.53);
}

TEST(Tune, HeldOutRowsKeepTheModelsOwnScores) {
  const Dataset data = mixed_dataset(300, 5);
  TuneOptions options = kQuickTuning;
  options.decision.holdout = 0.4;
  const Training tuned = tune(data, options);
  const std::vector<std::uint8_t> held = choose_held_out({data.labels}, 0.4, options.seed);
  const std::vector<double> scores = tuned.model.score(data.features);
  for (std::size_t row = 0; row < held.size(); ++row) {
    if (held[row] == 0) continue;
    EXPECT_EQ(tuned.oob_scores[row], scores[row]);
  }
  EXPECT_TRUE(tuned.model.summary().decision.promise->exact);
}

TEST(Tune, RefusesWhatItCannotDo) {
  EXPECT_THAT([] { validate(TuneOptions{.budget = 0}); }, FailsWith<OptionError>("--budget"));
  EXPECT_THAT([] { validate(TuneOptions{.trees = 0}); }, FailsWith<OptionError>("--trees"));
  EXPECT_THAT([] { tune(pure_noise(8, 0)); }, FailsWith<DataError>("positive class has 2"));
  EXPECT_EQ(tune(pure_noise(9, 0), {.trees = 1}).model.summary().rows, 9);
}

TEST(TuneFolds, KeepGroupsWholeAndLeaveOutHeldRows) {
  const std::vector<std::uint8_t> labels = labels_from(80, [](auto row) { return row < 20; });
  const std::vector<std::uint8_t> held = labels_from(80, [](auto row) { return row >= 70; });
  std::vector<std::uint32_t> groups(80);
  for (std::uint32_t row = 0; row < 80; ++row) groups[row] = row / 2;
  const std::vector<std::uint8_t> folds =
      deal_folds({labels, groups, held}, tuning::kFoldCount, Random(7));
  for (std::size_t row = 0; row < 80; row += 2) EXPECT_EQ(folds[row], folds[row + 1]);
  EXPECT_EQ(std::set(folds.begin(), folds.begin() + 20).size(), tuning::kFoldCount);
  const std::vector<std::uint8_t> choosing = tuning::choosing_rows(folds, 3);
  for (std::size_t row = 0; row < 80; ++row) {
    EXPECT_EQ(choosing[row] == 1, row < 70 && folds[row] != 3);
  }
}

TEST(TuneFolds, TransferRanksToTheModelsScale) {
  const std::vector<double> chosen = {0.9, 0.5, 0.5, 0.7, 0.6};
  const std::vector<double> model = {0.1, 0.2, 0.5, 0.3, 0.4};
  const std::vector<std::uint8_t> folds = {0, 0, 0, 0, 1};
  std::vector<double> corrected = model;
  tuning::transfer_ranks(chosen, model, folds, 0, corrected);
  EXPECT_THAT(corrected, ElementsAre(0.5, 0.2, 0.2, 0.4, 0.4));
}

TEST(TuneGoal, FollowsTheCheaperError) {
  const std::vector values = {0.1, 0.2, 0.4, 0.7, 0.3, 0.5, 0.6, 0.8};
  const std::vector<std::uint8_t> labels = {0, 0, 0, 0, 1, 1, 1, 1};
  const ScoredRows scores(values, {labels});
  EXPECT_EQ(tuning::goal_of({.cost_miss = 10}, scores).side, RocEnd::kLowMiss);
  EXPECT_EQ(tuning::goal_of({.cost_false_alarm = 10}, scores).side, RocEnd::kLowFar);
  EXPECT_EQ(tuning::goal_of({.cost_miss = 1}, scores).width, 0.5);  // both rates are 1 in 4
  EXPECT_EQ(tuning::goal_of({}, scores).width, 1);
  // DET is 1/4 up to a FAR of 1/4, 3/4 up to 1/2, and then 1.
  EXPECT_DOUBLE_EQ(tuning::merit_of(scores, {RocEnd::kLowFar, 0.25}), (0.25 + 0.5 + 0.75) / 3);
}

}  // namespace
}  // namespace rocwood::test
