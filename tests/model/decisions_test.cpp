// Decisions from whole forests, on public data.
#include <map>
#include <numeric>

#include "rocwood/model.hpp"
#include "rocwood/read.hpp"
#include "support/support.hpp"

namespace rocwood::test {
namespace {

std::vector<std::uint32_t> shuffled_rows_of(const Dataset& data, int label, Random& random) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < data.labels.size(); ++row) {
    if (data.labels[row] == label) rows.push_back(row);
  }
  random.shuffle(std::span(rows));
  return rows;
}

/// Figures that the manual quotes are printed, so that a run of the tests measures them again.
double shown(const std::string& name, double figure) {
  std::printf("%s: %.3f\n", name.c_str(), figure);
  return figure;
}

TEST(PublicDecisions, RecordingsOfOnePersonDoNotScoreEachOther) {
  SKIP_WITHOUT_DATA();
  Dataset data = read_dataset(data_file("parkinsons.csv"), {.label = "status", .ignore = {"name"}});
  EXPECT_GT(shown("AUC by recording", train(data).model.summary().auc->value), 0.94);

  std::ifstream lines(data_file("parkinsons.csv"));
  std::map<std::string, std::uint32_t> people;
  std::string line;
  for (std::getline(lines, line); std::getline(lines, line);) {
    const std::string person = line.substr(0, line.rfind('_', line.find(',')));
    data.groups.push_back(people.try_emplace(person, people.size()).first->second);
  }
  for (const Sampling sampling : {Sampling::kBootstrap, Sampling::kPerClass}) {
    const Summary summary = train(data, {.forest = {.sampling = sampling}}).model.summary();
    EXPECT_EQ(summary.groups, 32U);
    EXPECT_LT(shown("AUC by person", summary.auc->value), 0.85);
    EXPECT_GT(shown("its interval's width", summary.auc->high - summary.auc->low), 0.2);
  }
}

TEST(PublicDecisions, CostsPayOnGermanCredit) {
  SKIP_WITHOUT_DATA();
  constexpr std::size_t kFolds = 10;
  const Dataset data = read_dataset(data_file("german.csv"), {.label = "class", .positive = "bad"});
  Random random(0);
  std::vector<std::uint32_t> rows = shuffled_rows_of(data, 0, random);
  for (const std::uint32_t row : shuffled_rows_of(data, 1, random)) rows.push_back(row);

  double chosen = 0;
  double at_half = 0;
  double expected = 0;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    std::array<std::vector<std::uint32_t>, 2> parts;
    for (std::size_t i = 0; i < rows.size(); ++i) parts[i % kFolds == fold].push_back(rows[i]);
    const Model model = train(data.select(parts[0]), {.decision = {.cost_miss = 5}}).model;
    const Costs costs = *evaluate(model, data.select(parts[1])).decision.costs;
    chosen += *costs.expected / kFolds;
    at_half += *costs.expected_at_half / kFolds;
    expected += *model.summary().decision.costs->expected / kFolds;
  }
  EXPECT_LT(shown("cost", chosen), 0.75 * shown("cost at 0.5", at_half));
  EXPECT_NEAR(shown("cost that training expected", expected), chosen, 0.08);
}

TEST(PublicDecisions, HiddenLettersAreCounted) {
  SKIP_WITHOUT_DATA();
  constexpr int kLabelled = 150;
  constexpr int kUnlabeled = 300;
  constexpr int kTrials = 20;
  const Dataset letters =
      read_dataset(data_file("letter.csv"), {.label = "lettr", .positive = "O", .negative = "Q"});
  Random random(0);
  for (const double share : {0.0, 0.2, 0.4}) {
    double mean = 0;
    double mean_error = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::vector<std::uint32_t> rows = shuffled_rows_of(letters, 1, random);
      rows.resize(kLabelled + std::lround(share * kUnlabeled));
      for (const std::uint32_t row : shuffled_rows_of(letters, 0, random)) rows.push_back(row);
      rows.resize(kLabelled + kUnlabeled);
      Dataset data = letters.select(rows);
      std::fill(data.labels.begin() + kLabelled, data.labels.end(), 0);
      const double found =
          *train(data, {.unlabeled = true}).model.summary().unlabeled->hidden_share;
      mean += found / kTrials;
      mean_error += std::abs(found - share) / kTrials;
    }
    EXPECT_NEAR(shown("hidden share", mean), share, 0.07);
    EXPECT_LT(shown("its mean absolute error", mean_error), 0.07);
  }
}

TEST(PublicDecisions, UnlabeledBeatsTheBootstrapOnIndependentSurveys) {
  SKIP_WITHOUT_DATA();
  double bootstrap = 0;
  double unlabeled = 0;
  for (const std::string species : {"nz02", "nz36", "swi04", "swi06"}) {
    ColumnRoles roles = {.label = "occ", .categorical = {"calc"}};
    if (species.starts_with("nz")) roles.categorical = {"age", "toxicats"};
    const Dataset data = read_dataset(data_file("species/" + species + "_train.csv.gz"), roles);
    const auto survey_auc = [&](const TrainOptions& options) {
      const Model model = train(data, options).model;
      const auto survey = data_file("species/" + species + "_test.csv.gz");
      return evaluate(model, read_dataset(survey, model.schema())).auc->value;
    };
    bootstrap += shown(species + ", bootstrap", survey_auc({})) / 4;
    unlabeled += shown(species + ", unlabeled", survey_auc({.unlabeled = true})) / 4;
  }
  EXPECT_GT(shown("mean, unlabeled", unlabeled), shown("mean, bootstrap", bootstrap) + 0.025);
}

}  // namespace
}  // namespace rocwood::test
