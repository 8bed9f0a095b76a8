#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <sstream>

#include "report/figures.hpp"
#include "report/words.hpp"
#include "rocwood/report.hpp"
#include "support/support.hpp"

namespace rocwood::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Summary screening_summary() {
  Summary summary = {.source = ScoreSource::kOutOfBag, .rows = 1200, .features = 2};
  summary.positive = {.label = "ill", .rows = 200, .scored = 200};
  summary.negative = {.label = "well", .rows = 1000, .scored = 1000};
  summary.auc = Estimate{0.9, 0.88, 0.92};
  summary.diagnostics.all.strength = 0.6;
  summary.diagnostics.error_bound = 0.4;
  summary.diagnostics.regions = {{Region::kI, 0.7, 1, false}, {Region::kII, 0.1, 0.7, true}};
  summary.decision = {.rule = Rule::kMaxFar,
                      .threshold = 0.1 + 0.2,
                      .negatives = 1000,
                      .positives = 200,
                      .false_alarms = 4,
                      .misses = 50,
                      .far = Estimate{0.004, 0.001, 0.0102},
                      .det = Estimate{0.75, 0.68, 0.81},
                      .region = Region::kII,
                      .guideline = Guideline{.advice = "Lower both."},
                      .promise = Promise{.limit = 0.01, .confidence = 0.95, .units = 1000}};
  summary.importances = {{.feature = "age", .impurity = 0.25},
                         {.feature = "dose", .impurity = 0.75}};
  return summary;
}

TEST(Reliance, IsUndefinedForAFeatureThatAloneWasNotPermuted) {
  Summary summary = screening_summary();
  summary.importances[0].permutation = 0.5;
  EXPECT_EQ(reliance_words(summary), "'age' (0.500), 'dose' (" + std::string(kUndefined) + ").");
}

TEST(Figures, NeverPassForNoneOrAll) {
  EXPECT_EQ(percent(0), "0%");
  EXPECT_EQ(percent(1), "100%");
  EXPECT_EQ(percent(0.621), "62.1%");
  EXPECT_EQ(percent(0.0000123), "0.0012%");
  EXPECT_EQ(percent(0.99996), "99.996%");
  EXPECT_EQ(decimal(0.99996), "0.99996");
  EXPECT_EQ(decimal(1), "1.000");
  EXPECT_EQ(decimal(std::nullopt), "undefined");
  EXPECT_EQ(given_percent(0.07), "7%");
  EXPECT_EQ(significant(12345.6), "12,346");
}

TEST(Text, OpensWithTheFindingAndGivesTheThresholdInFull) {
  const std::string text = to_text(screening_summary(), {.width = 1000});
  EXPECT_THAT(text.substr(0, text.find('\n')),
              HasSubstr("catches 75.0% of the 'ill' rows and wrongly flags 0.40% of the 'well'"));
  EXPECT_THAT(text, AllOf(HasSubstr("0.30000000000000004"), HasSubstr("68.0% to 81.0%"),
                          HasSubstr("150 of 200"), HasSubstr("'dose' (75.0%), 'age' (25.0%)")));
}

TEST(Text, WrapsAtTheWidthAndKeepsEveryWord) {
  const auto words = [](const std::string& text) {
    std::istringstream stream(text);
    return std::vector<std::string>(std::istream_iterator<std::string>(stream), {});
  };
  const std::string narrow = to_text(screening_summary(), {.width = 80});
  std::istringstream lines(narrow);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 80U) << line;
  EXPECT_EQ(words(narrow), words(to_text(screening_summary(), {.width = 1000})));
}

TEST(Words, CallAPromiseExactOrApproximate) {
  Summary summary = screening_summary();
  EXPECT_THAT(
      promise_words(summary, {summary, {}}),
      AllOf(HasSubstr("false alarm rate"), HasSubstr("at most 1%"), HasSubstr("is approx")));
  summary.decision.rule = Rule::kMaxMiss;
  summary.decision.promise->exact = true;
  summary.decision.promise->check = PromiseCheck{Verdict::kBroken, {0.05, 0.03, 0.07}};
  EXPECT_THAT(promise_words(summary, {summary, {}}),
              AllOf(HasSubstr("miss rate"), HasSubstr("is exact"), HasSubstr("break it")));
}

TEST(Words, CallAnEmptyBoundEmpty) {
  Summary summary = screening_summary();
  summary.decision.bounds = BoundPoint{.far_bound = {0.2, true}, .det_bound = {0.6, false}};
  EXPECT_THAT(bound_words(summary),
              AllOf(HasSubstr("FAR is at most 20.0%"), Not(HasSubstr("empty")),
                    HasSubstr("DET is at least 60.0%")));
  summary.diagnostics.error_bound = 1.3;
  summary.decision.bounds->det_bound.value = 0;
  EXPECT_THAT(bound_words(summary), AllOf(HasSubstr("DET is empty"), HasSubstr("bound is empty")));
}

TEST(Words, GiveNoGuidelineForARegionThatIsNotVisited) {
  Summary summary = screening_summary();
  EXPECT_THAT(advice(summary, {summary, {}}),
              AllOf(HasSubstr("region II"), HasSubstr("Lower both.")));
  summary.decision.guideline.reset();
  EXPECT_THAT(advice(summary, {summary, {}}), HasSubstr("does not visit"));
}

TEST(Words, RecommendOnlyAStepThatOurOwnModelHasNotTaken) {
  Summary summary = screening_summary();
  EXPECT_THAT(advice(summary, {summary, {}}),
              AllOf(HasSubstr("--method boost"), HasSubstr("tune")));
  summary.boost.emplace();
  summary.forest.reset();
  EXPECT_THAT(advice(summary, {summary, {}}), AllOf(Not(HasSubstr("--")), HasSubstr("tune")));
  summary.boost->settings = 2;
  EXPECT_THAT(advice(summary, {summary, {}}), Not(HasSubstr("tune")));
  summary = screening_summary();
  summary.source = ScoreSource::kVoteTable;
  EXPECT_THAT(advice(summary, {summary, {}}), Not(HasSubstr("tune")));
}

TEST(Words, SayWhenTheScoresAreNoUse) {
  Summary summary = screening_summary();
  EXPECT_THAT(finding(summary), Not(HasSubstr("chance")));
  summary.auc = Estimate{0.52, 0.47, 0.57};
  EXPECT_THAT(finding(summary), HasSubstr("not clearly better than chance"));
  summary.auc = Estimate{0.2, 0.15, 0.25};
  EXPECT_THAT(finding(summary), HasSubstr("wrong way round"));
}

TEST(Views, ShowASummaryWithNoFigures) {
  EXPECT_THAT(to_text(Summary{}, {.details = true}), HasSubstr("No row was scored"));
  const auto json = nlohmann::json::parse(to_json(Summary{}));
  EXPECT_TRUE(json.at("auc").is_null());
  EXPECT_TRUE(json.at("decision").at("far").is_null());
  EXPECT_EQ(json.at("diagnostics").at("regions"), nlohmann::json::array());
  EXPECT_FALSE(json.contains("unlabeled"));
}

TEST(Views, KeepControlCharactersAndBadBytesFromTheTerminal) {
  const std::string odd = "a\x1b[2J\xff\xc2\x9b\x7f\"";
  Summary summary = screening_summary();
  summary.positive.label = summary.importances[0].feature = odd;
  summary.notes = summary.warnings = {odd};
  const Schema schema = {.features = {{odd, true, {odd}}}, .label_column = odd};
  for (const std::string& text : {to_text(summary), to_text(summary, {.details = true}),
                                  to_text(schema, {.details = true}), to_json(summary, schema)}) {
    EXPECT_TRUE(std::all_of(text.begin(), text.end(), [](char c) {
      return c == '\n' || (c >= ' ' && c <= '~');
    })) << text;
  }
  EXPECT_EQ(nlohmann::json::parse(to_json(summary)).at("notes").at(0),
            "a\x1b[2J\xef\xbf\xbd\xc2\x9b\x7f\"");
}

TEST(Json, KeepsEveryDigitAndHasNullForWhatIsNotFinite) {
  Summary summary = screening_summary();
  summary.diagnostics.e_far = std::numeric_limits<double>::infinity();
  summary.diagnostics.e_miss = std::numeric_limits<double>::quiet_NaN();
  const auto json = nlohmann::json::parse(to_json(summary));
  EXPECT_EQ(json.at("decision").at("threshold").get<double>(), 0.1 + 0.2);
  EXPECT_EQ(json.at("auc_interval"), nlohmann::json::array({0.88, 0.92}));
  EXPECT_EQ(json.at("diagnostics").at("regions"), nlohmann::json::array({"II"}));
  EXPECT_TRUE(json.at("diagnostics").at("e_far").is_null());
  EXPECT_TRUE(json.at("diagnostics").at("e_miss").is_null());
}

}  // namespace
}  // namespace rocwood::report
