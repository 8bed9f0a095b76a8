#include "model/header_record.hpp"

#include <nlohmann/json.hpp>

#include "support/scores.hpp"

namespace rocwood::test {
namespace {

Summary summary_from(const nlohmann::json& record) {
  return from_record<Summary>(record, "summary");
}

Calibration calibration_from(const nlohmann::json& record) {
  return from_record<Calibration>(record, "calibration");
}

Analysis full_analysis() {
  Random random(1);
  Analysis analysis =
      grouped_scores(random, 12, 3)
          .analysed({.decision = {.max_far = 0.4, .prevalence = 0.1},
                     .unlabeled = true,
                     .forest = ForestFacts{.trees = 5, .voting = Voting::kHard, .seed = ~0ULL}});
  analysis.summary.importances = {{"not \xff UTF-8", 0.25, 0.5, {}}};
  return analysis;
}

nlohmann::json through_msgpack(const nlohmann::json& record) {
  return nlohmann::json::from_msgpack(nlohmann::json::to_msgpack(record));
}

TEST(HeaderRecord, LosesNothingThroughMessagePack) {
  const auto [summary, calibration, sketch] = full_analysis();
  const Summary read = summary_from(through_msgpack(to_record(summary)));
  EXPECT_EQ(to_record(read), to_record(summary));
  EXPECT_EQ(read.decision.threshold, summary.decision.threshold);
  EXPECT_EQ(read.decision.promise->limit, 0.4);
  EXPECT_EQ(read.forest->seed, ~0ULL);
  EXPECT_EQ(read.forest->voting, Voting::kHard);
  EXPECT_EQ(read.importances[0].feature, "not \xff UTF-8");
  EXPECT_FALSE(read.importances[0].negative_strength_drop);
  const Calibration curve = calibration_from(through_msgpack(to_record(calibration)));
  EXPECT_EQ(curve.scores, calibration.scores);
  EXPECT_EQ(curve.probabilities, calibration.probabilities);
}

TEST(HeaderRecord, StaysSmall) {
  Random random(2);
  const auto bytes = [&](int negatives, int positives) {
    const Summary summary = random_scores(random, negatives, positives).decided({});
    return nlohmann::json::to_msgpack(to_record(summary)).size();
  };
  EXPECT_LT(bytes(150, 50), 16'000U);
  EXPECT_LT(bytes(100'000, 100'000), 35'000U);
}

TEST(HeaderRecord, AllowsAbsentAndUnknownKeys) {
  const Summary summary = summary_from(
      {{"rows", 3U}, {"decision", {{"threshold", 0.25}}}, {"from_a_later_version", 1}});
  EXPECT_EQ(summary.rows, 3U);
  EXPECT_EQ(summary.decision.threshold, 0.25);
  EXPECT_EQ(summary.confidence, 0.95);
}

TEST(HeaderRecord, RefusesWhatNoAnalysisWrites) {
  const nlohmann::json sound = to_record(full_analysis().summary);
  const auto refused = [&](const char* path, const nlohmann::json& value, const char* field) {
    nlohmann::json record = sound;
    record[nlohmann::json::json_pointer(path)] = value;
    EXPECT_THAT([&] { summary_from(record); }, FailsWith<DataError>(field)) << path;
  };
  refused("", 7, "'summary'");
  refused("/rows", -1, "'rows'");
  refused("/rows", 1U, "'rows'");
  refused("/confidence", 1, "'confidence'");
  refused("/auc/value", std::nan(""), "'value'");
  refused("/notes/0", 3, "'notes'");
  refused("/decision/rule", "other", "'rule'");
  refused("/decision/rule", "cost", "'promise'");
  refused("/decision/threshold", 2, "'threshold'");
  refused("/decision/promise", nullptr, "'promise'");
  refused("/decision/promise/limit", 0, "'promise'");
  refused("/decision/prevalence", 1, "'prevalence'");
  refused("/diagnostics/regions/0/region", "III", "'regions'");
  refused("/diagnostics/e_far", nullptr, "'regions'");
  refused("/curves/positive_histogram/50", 1U, "'positive_histogram'");
  refused("/curves/roc/0/0", 1, "'roc'");
  refused("/curves/roc/1/2", 1000U, "'roc'");
}

TEST(HeaderRecord, RefusesACalibrationThatCannotBeLookedUp) {
  for (const Calibration& curve : std::vector<Calibration>{
           {{0.1, 0.2}, {0.5}}, {{0.2, 0.2}, {0, 1}}, {{0.1, 0.2}, {1, 0}}, {{0.1}, {2}}}) {
    EXPECT_THROW(calibration_from(to_record(curve)), DataError);
  }
}

}  // namespace
}  // namespace rocwood::test
