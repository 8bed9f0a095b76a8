#include "rocwood/diagnose.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "model/header_record.hpp"
#include "stats/bounds.hpp"
#include "support/scores.hpp"

namespace rocwood::test {
namespace {

using Members = std::vector<std::vector<double>>;
const double kInBag = std::nan("");

Dataset vote_dataset(const Members& members, std::vector<std::uint8_t> labels) {
  std::vector<Column> columns;
  for (const std::vector<double>& votes : members) {
    columns.push_back(Column::numbers("m" + std::to_string(columns.size() + 1), votes));
  }
  return {Table(std::move(columns)), std::move(labels)};
}

Dataset worked_votes() {
  std::istringstream lines(contents(fixture("votes.csv")));
  Members members(25);
  std::vector<std::uint8_t> labels;
  std::string line;
  for (std::getline(lines, line); std::getline(lines, line);) {
    labels.push_back(line[0] == '1');
    std::istringstream cells(line.substr(2) + ',');
    for (std::vector<double>& member : members) {
      std::string cell;
      std::getline(cells, cell, ',');
      member.push_back(cell.find_first_of("01") == 0 ? std::stod(cell) : kInBag);
    }
  }
  return vote_dataset(members, labels);
}

/// Ensembles of any size and skill, hard or soft, with few or many gaps.
Dataset random_votes(Random& random) {
  const std::size_t rows = 4 + random.below(60);
  const double skill = 2.5 * random.uniform() - 0.3;
  const double agreement = 3 * random.uniform();
  const double gaps = 0.8 * random.uniform();
  const bool hard = random.below(2) == 0;
  Members members(1 + random.below(15));
  std::vector<std::uint8_t> labels;
  for (std::size_t row = 0; row < rows; ++row) {
    labels.push_back(row < 2 ? row : random.below(2));
    const double centre = skill * (2 * labels[row] - 1) + agreement * normal(random);
    for (std::vector<double>& member : members) {
      const double vote = normal_below(centre + normal(random));
      member.push_back(row >= 2 && random.uniform() < gaps ? kInBag
                       : hard                              ? std::round(vote)
                                                           : vote);
    }
  }
  return vote_dataset(members, labels);
}

void expect_within(double rate, const RateBound& bound) {
  EXPECT_GE(bound.upper ? bound.value - rate : rate - bound.value, -1e-9);
}

TEST(Diagnose, ReproducesTheWorkedExample) {
  const auto expected = nlohmann::json::parse(contents(fixture("votes.expected.json")));
  const Summary summary = diagnose(worked_votes());
  const Diagnostics& found = summary.diagnostics;
  for (const auto& [name, margins] :
       {std::pair{"positive", found.positive}, {"negative", found.negative}, {"all", found.all}}) {
    EXPECT_NEAR(*margins.strength, expected[name]["strength"], 1e-9);
    EXPECT_NEAR(*margins.variance, expected[name]["variance"], 1e-9);
    EXPECT_NEAR(*margins.correlation, expected[name]["correlation"], 1e-9);
    EXPECT_NEAR(*margins.correlation_debiased, expected[name]["correlation_debiased"], 1e-9);
  }
  EXPECT_NEAR(*found.e_far, expected["e_far"], 1e-9);
  EXPECT_NEAR(*found.e_miss, expected["e_miss"], 1e-9);
  EXPECT_NEAR(*found.error_bound, expected["error_bound"], 1e-9);
  EXPECT_NEAR(summary.auc->value, expected["auc"], 1e-9);
  for (const auto& [far, det] : expected["roc_lower_bound"].items()) {
    EXPECT_NEAR(roc_lower_bound(found, std::stod(far)), det, 1e-9);
  }
  EXPECT_EQ(summary.features, 25U);
}

TEST(Diagnose, TheTracedCurvesAreThePapersEquations) {
  const Summary summary = diagnose(worked_votes());
  const auto eq_a12 = [](double far, double e_far, double e_miss) {
    return 1 / (1 + std::pow(std::sqrt(e_far * (1 - far) / far) - 1, 2) / e_miss);
  };
  const double e_far = *summary.diagnostics.e_far;
  const double e_miss = *summary.diagnostics.e_miss;
  const Curves& curves = summary.curves;
  ASSERT_FALSE(curves.roc_lower_bound.empty() || curves.region_i.empty() ||
               curves.region_iii.empty());
  for (const auto [far, det] : curves.roc_lower_bound) {
    EXPECT_NEAR(det, roc_lower_bound(summary.diagnostics, far), 1e-9);
  }
  for (const auto [far, det] : curves.region_i) EXPECT_NEAR(det, eq_a12(far, e_far, e_miss), 1e-9);
  for (const auto [far, det] : curves.region_iii) {
    EXPECT_NEAR(1 - far, eq_a12(1 - det, e_miss, e_far), 1e-9);
  }
}

TEST(Diagnose, EveryBoundHoldsOnItsOwnScores) {
  Random random(1);
  int with_regions = 0;
  for (int run = 0; run < 400; ++run) {
    const Summary summary = diagnose(random_votes(random), {}, {.threads = 1});
    const Diagnostics& diagnostics = summary.diagnostics;
    with_regions += !diagnostics.regions.empty();
    for (const RocPoint& point : summary.curves.roc) {
      expect_within(point.far, far_bound(diagnostics, point.threshold));
      expect_within(point.det, det_bound(diagnostics, point.threshold));
      if (diagnostics.regions.empty()) continue;
      expect_within(point.det, {roc_lower_bound(diagnostics, point.far), false});
    }
    for (const BoundPoint& point : summary.curves.bounds) {
      expect_within(point.far, point.far_bound);
      expect_within(point.det, point.det_bound);
    }
    const Decision& at_half = summary.decision;
    expect_within(
        1.0 * (at_half.false_alarms + at_half.misses) / (at_half.negatives + at_half.positives),
        {diagnostics.error_bound.value_or(1), true});
  }
  EXPECT_GT(with_regions, 300);
}

TEST(Diagnose, EverySummaryIsFiniteAndSurvivesItsRecord) {
  Random random(2);
  for (int run = 0; run < 150; ++run) {
    Dataset votes = random_votes(random);
    for (std::size_t row = 0; run % 2 == 0 && row < votes.labels.size(); ++row) {
      votes.groups.push_back(1000 * random.below(1 + run / 10));
    }
    const std::array<DecisionOptions, 5> rules = {{{},
                                                   {.max_far = 0.6, .confidence = 0.5},
                                                   {.max_miss = 0.6, .confidence = 0.5},
                                                   {.cost_miss = 4, .prevalence = 0.01},
                                                   {.confidence = 0.999999999}}};
    const auto record = to_record(diagnose(votes, {rules[run % 5], run % 3 == 0}, {.threads = 1}));
    // Reading refuses any number that is not finite.
    EXPECT_EQ(to_record(from_record<Summary>(record, "summary")), record);
  }
}

TEST(Diagnose, IdenticalSoftMembersHaveACorrelationOfOne) {
  const std::vector<double> votes = {0.1, 0.4, 0.3, 0.6, 0.9, 0.7};
  const Diagnostics found =
      diagnose(vote_dataset({votes, votes, votes}, {0, 0, 0, 1, 1, 1})).diagnostics;
  for (const Margins& margins : {found.negative, found.positive, found.all}) {
    EXPECT_NEAR(*margins.correlation, 1, 1e-12);
    EXPECT_NEAR(*margins.correlation_debiased, 1, 1e-12);
  }
}

TEST(Diagnose, TheSameVotesInAnotherOrderTie) {
  EXPECT_EQ(diagnose(vote_dataset({{0.1, 0.3}, {0.2, 0.2}, {0.3, 0.1}}, {0, 1})).auc->value, 0.5);
  const Dataset tenths = vote_dataset(Members(3, {0.1, 0.9}), {0, 1});
  EXPECT_EQ(diagnose(tenths, {{.threshold = 0.1}}).decision.false_alarms, 0U);
}

TEST(Diagnose, ReadsMinusOneAndOneAsHardVotes) {
  const Summary as_signs = diagnose(vote_dataset({{-1, 1, 1}, {-1, kInBag, -1}}, {0, 1, 1}));
  const Summary as_bits = diagnose(vote_dataset({{0, 1, 1}, {0, kInBag, 0}}, {0, 1, 1}));
  EXPECT_EQ(to_record(as_signs)["diagnostics"], to_record(as_bits)["diagnostics"]);
  EXPECT_THAT(as_signs.notes, Mentions("-1 and +1"));
}

TEST(Diagnose, SaysWhatIsOddAboutTheGaps) {
  EXPECT_THAT(diagnose(vote_dataset({{0, 1}}, {0, 1})).notes, Mentions("No cell is empty"));
  EXPECT_THAT(diagnose(vote_dataset({{0, 1}, {kInBag, kInBag}}, {0, 1})).warnings,
              Mentions("1 member without any vote"));
}

TEST(Diagnose, RefusesWhatIsNotAVoteTable) {
  const auto run = [](const Dataset& votes, const DecisionOptions& decision = {}) {
    return [=] { diagnose(votes, {decision}); };
  };
  EXPECT_THAT(run(vote_dataset({{0, 1}, {0, 7}}, {0, 1})),
              FailsWith<DataError>("'m2' has 7 in row 2", "--ignore"));
  EXPECT_THAT(run(vote_dataset({{-0.5, 1}}, {0, 1})), FailsWith<DataError>("-0.5"));
  EXPECT_THAT(run(vote_dataset({{0, HUGE_VAL}}, {0, 1})), FailsWith<DataError>("inf"));
  EXPECT_THAT(run(vote_dataset({{-1, 1}, {0, 1}}, {0, 1})), FailsWith<DataError>("'m1'", "'m2'"));
  EXPECT_THAT(run(vote_dataset({{0, kInBag}}, {0, 1})), FailsWith<DataError>("positive class"));
  EXPECT_THAT(run({Table({Column::categories("id", {0, 1}, {"a", "b"})}), {0, 1}}),
              FailsWith<DataError>("'id' holds text"));
  EXPECT_THROW(run(vote_dataset({{0, 1}}, {0, 1, 1}))(), DataError);
  EXPECT_THROW(run({})(), DataError);
  EXPECT_THAT(run(worked_votes(), {.holdout = 0.3}), FailsWith<OptionError>("--holdout"));
  EXPECT_THAT(run(worked_votes(), {.max_far = 0.01}), FailsWith<DataError>("299"));
}

}  // namespace
}  // namespace rocwood::test
