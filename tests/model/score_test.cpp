#include "rocwood/model.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

class Scoring : public testing::Test {
 protected:
  Dataset data = mixed_dataset(400, 1);
  std::vector<Column> columns = data.features.columns();
  Model model = train(data, {.forest = {.trees = 30}}).model;
  std::vector<double> scores = model.score(data.features);
};

TEST_F(Scoring, MatchesColumnsByName) {
  std::swap(columns[0], columns[3]);
  columns.insert(columns.begin(), numbers_from("extra", 400, [](auto row) { return row; }));
  EXPECT_EQ(model.score(Table(columns)), scores);
  columns.push_back(columns[2]);
  EXPECT_THAT([&] { (void)model.score(Table(columns)); },
              FailsWith<DataError>("more than one", "'gappy'"));
  columns.resize(5, columns[0]);
  EXPECT_THAT([&] { (void)model.score(Table(columns)); }, FailsWith<DataError>("lacks", "'code'"));
}

TEST_F(Scoring, ARowAloneScoresAsInItsBatch) {
  for (std::uint32_t row = 0; row < 400; ++row) {
    ASSERT_THAT(model.score(data.features.select({&row, 1})), testing::ElementsAre(scores[row]));
  }
  EXPECT_TRUE(model.score(data.features.select({})).empty());
}

TEST_F(Scoring, UnseenLevelsGoWithMissingOnesAndAreCounted) {
  columns[0] = numbers_from("smooth", 400, [](auto row) { return row < 3 ? kGap : 0; });
  columns[3] = Column::categories("colour", std::vector<std::int32_t>(400, -1), {});
  const std::vector<double> as_missing = model.score(Table(columns));
  columns[3] = Column::categories("colour", std::vector<std::int32_t>(400, 0), {"mauve"});
  Surprises surprises;
  EXPECT_EQ(model.score(Table(columns), {}, &surprises), as_missing);
  EXPECT_THAT(surprises.warning(model.schema()),
              testing::HasSubstr("400 unseen levels in 'colour', 3 missing values in 'smooth'."));

  Surprises none;
  (void)model.score(data.features, {}, &none);
  EXPECT_EQ(none.warning(model.schema()), "");
}

TEST_F(Scoring, RefusesTextWhereNumbersBelong) {
  columns[0] = Column::categories("smooth", std::vector<std::int32_t>(400, 0), {"high"});
  EXPECT_THAT([&] { (void)model.score(Table(columns)); },
              FailsWith<DataError>("'smooth'", "'high'"));
}

TEST_F(Scoring, EvaluateCountsTheErrorsOfTheSavedThreshold) {
  const Dataset fresh = mixed_dataset(700, 2);
  const std::vector<double> fresh_scores = model.score(fresh.features);
  std::array<std::uint64_t, 2> errors = {};
  for (std::size_t row = 0; row < 700; ++row) {
    errors[fresh.labels[row]] += model.flags(fresh_scores[row]) != (fresh.labels[row] == 1) ? 1 : 0;
  }
  const Summary summary = evaluate(model, fresh);
  EXPECT_EQ(summary.decision.false_alarms, errors[0]);
  EXPECT_EQ(summary.decision.misses, errors[1]);
  EXPECT_NEAR(summary.auc.value().value, model.summary().auc.value().value, 0.07);
}

TEST(Evaluate, NeverTakesOtherClassesForTheModelsInSilence) {
  Dataset data = mixed_dataset(200, 1);
  data.classes = {.negative = "no", .positive = "yes"};
  data.label_column = "sick";
  const Model model = train(data, {.forest = {.trees = 5}}).model;
  const auto evaluated = [&](const char* column, const char* positive, const char* negative) {
    data.label_column = column;
    data.classes = {.negative = negative, .positive = positive};
    return evaluate(model, data);
  };
  const auto mentions = [](const char* words) {
    return testing::Contains(testing::HasSubstr(words));
  };
  for (const char* column : {"sick", ""}) {
    EXPECT_THAT([&] { evaluated(column, "No", "YES"); },
                FailsWith<DataError>("detects 'yes'", "'No'"));
  }
  EXPECT_THAT(evaluated("healthy", "no", "yes").warnings, mentions("'no' was taken to mean"));
  EXPECT_THAT(evaluated("sick", "no", "unsure").warnings, mentions("'no' was taken to mean"));
  EXPECT_THAT(evaluated("sick", "unsure", "yes").warnings, mentions("their 'yes' its negative"));

  const Summary same = evaluated("sick", "YES", "No");
  EXPECT_THAT(same.notes, testing::Not(mentions("taken to mean")));
  const Summary respelled = evaluated("sick", "Y", "N");
  EXPECT_THAT(respelled.notes, mentions("'Y' was taken to mean the model's positive class, 'yes'"));
  EXPECT_EQ(respelled.warnings, same.warnings);
}

TEST(ScoreRow, GivesTheScoreAndTheSurprisesOfATable) {
  constexpr std::size_t kRows = 100;
  for (const std::size_t width : {3, 80}) {
    Random random(1);
    std::vector<float> by_column(kRows * width);
    for (float& cell : by_column) cell = static_cast<float>(normal(random));
    const Table table = Table::view(by_column.data(), kRows, width, 1, kRows);
    const auto labels =
        labels_from(kRows, [&](auto row) { return by_column[row] > normal(random); });
    const Model model = train({table, labels}, {.forest = {.trees = 10}}).model;
    by_column[7] = std::nanf("");
    const std::vector<double> scores = model.score(table);
    Surprises surprises;
    for (std::size_t row = 0; row < kRows; ++row) {
      ASSERT_EQ(model.score_row(&by_column[row], width, kRows, &surprises), scores[row]);
    }
    EXPECT_EQ(surprises.missing_values.at(0), 1U);
    EXPECT_THAT([&] { (void)model.score_row(by_column.data(), 2); },
                FailsWith<DataError>("2 unnamed columns"));
  }
}

template <class T>
void expect_the_same_in_either_order(const Model& model, const std::vector<T>& by_row,
                                     std::size_t width, std::size_t notices) {
  const std::size_t rows = by_row.size() / width;
  std::vector<T> by_column(by_row.size());
  for (std::size_t i = 0; i < by_row.size(); ++i)
    by_column[i % width * rows + i / width] = by_row[i];
  Surprises found;
  Surprises expected;
  EXPECT_EQ(model.score(Table::view(by_row.data(), rows, width, width, 1), {}, &found),
            model.score(Table::view(by_column.data(), rows, width, 1, rows), {}, &expected));
  EXPECT_EQ(found.missing_values, expected.missing_values);
  EXPECT_EQ(found.unseen_levels, expected.unseen_levels);
  EXPECT_EQ(found.out_of_range, expected.out_of_range);
  EXPECT_EQ(found.rows, expected.rows);
  EXPECT_EQ(found.notices(model.schema()).size(), notices);
}

TEST(ShortMatrix, GetsTheScoresAndTheSurprisesThatItsColumnsGet) {
  constexpr std::size_t kRows = 400;
  constexpr std::size_t kWidth = 150;
  Random random(2);
  std::vector<double> cells(kRows * kWidth);
  for (double& cell : cells) cell = normal(random);
  for (std::size_t row = 0; row < kRows; row += 3) cells[row * kWidth + 1] = std::nan("");
  const auto labels = labels_from(
      kRows, [&](auto row) { return !(cells[row * kWidth] < cells[row * kWidth + 1]); });
  const Dataset data = {Table::view(cells.data(), kRows, kWidth, kWidth, 1), labels};
  for (const TrainOptions& options : {TrainOptions{.forest = {.trees = 21}},
                                      TrainOptions{.method = Method::kBoost,
                                      .boost = {.members = 2, .trees = 11, .max_derived = 0},
                                      .oob = false}}) {
    const Model model = train(data, options).model;
    std::vector<double> some(cells.begin(), cells.begin() + 40 * kWidth);
    const auto expect_notices = [&](std::size_t notices) {
      expect_the_same_in_either_order(model, some, kWidth, notices);
      expect_the_same_in_either_order(model, std::vector<float>(some.begin(), some.end()), kWidth,
                                      notices);
    };
    expect_notices(0);
    for (std::size_t row = 0; row < 20; ++row) some[row * kWidth + kWidth - 1] += 100;
    expect_notices(1);
    some[39 * kWidth] = std::nan("");
    expect_notices(2);
  }
}

TEST(Surprises, TheEndsOfTheRangeAreInsideItAsFloatsToo) {
  constexpr std::size_t kRows = 400;
  std::vector<double> cells(kRows);
  for (std::size_t row = 0; row < kRows; ++row) cells[row] = row % 2 == 0 ? -0.1 : 0.1;
  const auto labels = labels_from(kRows, [](auto row) { return row % 2 == 0; });
  const Model model =
      train({Table::view(cells.data(), kRows, 1, 1, 1), labels}, {.forest = {.trees = 10}}).model;
  const auto outside = [&](float end) {
    std::vector<float> floats(kRows, end);
    std::fill_n(floats.begin(), kRows / 2, -end);
    Surprises found;
    (void)model.score(Table({Column::view("x0", floats.data(), kRows)}), {}, &found);
    return found.out_of_range.at(0);
  };
  EXPECT_EQ(outside(0.1F), 0U);
  EXPECT_EQ(outside(std::nextafter(0.1F, 1.0F)), kRows);
}

TEST(MatrixViews, GiveOneModelInEitherOrderAndWidth) {
  Random random(1);
  std::vector<float> by_row(300 * 4);
  std::vector<double> by_column(300 * 4);
  for (std::size_t i = 0; i < by_row.size(); ++i) {
    by_column[i % 4 * 300 + i / 4] = by_row[i] = static_cast<float>(normal(random));
  }
  const auto labels = labels_from(300, [&](auto row) { return by_column[row] > normal(random); });
  const TrainOptions options = {.forest = {.trees = 10}};
  const Model model = train({Table::view(by_row.data(), 300, 4, 4, 1), labels}, options).model;
  EXPECT_EQ(
      train({Table::view(by_column.data(), 300, 4, 1, 300), labels}, options).model.to_bytes(),
      model.to_bytes());
  EXPECT_THAT([&] { (void)model.score(Table::view(by_row.data(), 300, 3, 4, 1)); },
              FailsWith<DataError>("3 unnamed columns", "4"));
}

}  // namespace
}  // namespace rocwood::test
