// A program written against the first release, which calls every function that it had. It links
// the shared library, so it also shows that each of them is exported.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "rocwood/rocwood.hpp"

namespace rocwood {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::filesystem::path kVotes = std::filesystem::path(ROCWOOD_FIXTURES) / "votes.csv";

Dataset votes_as_features() { return read_dataset(kVotes, {.label = "first"}, {}, {}); }

Model small_model() { return train(votes_as_features(), {.forest = {.trees = 20}}, {}).model; }

template <class Result>
void expect_views(const Result& result) {
  EXPECT_THAT(to_text(result, {80, true}), HasSubstr("\n"));
  EXPECT_THAT(to_json(result), HasSubstr("\"warnings\""));
  EXPECT_THAT(to_html(result, {"a subject"}), HasSubstr("a subject"));
}

TEST(FirstRelease, Tables) {
  const double doubles[] = {1, 2, 3, 4};
  const float floats[] = {1, 2, 3, 4};
  const std::vector<std::uint32_t> rows = {1};
  const Table table({Column::numbers("a", {1, 2}), Column::view("b", doubles, 2, 2, nullptr),
                     Column::view("c", floats, 2), Column::categories("d", {0, -1}, {"x"})});
  EXPECT_EQ(table.select(rows).columns()[1].number(0), 3);
  EXPECT_EQ(table.columns()[0].select(rows).as_categories().levels()[0], "2");
  EXPECT_EQ(table.columns()[2].type(), Column::Type::kFloat);
  EXPECT_EQ(table.columns()[3].indexes()[1], -1);
  EXPECT_EQ(Table::view(doubles, 2, 2, 2, 1).columns()[0].stride(), 2);
  EXPECT_EQ(Table::view(floats, 2, 2, 2, 1).columns()[1].data(), floats + 1);
  EXPECT_EQ((Dataset{table, {0, 1}}).select(rows).labels[0], 1);
}

TEST(FirstRelease, Models) {
  const Model model = small_model();
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / "first.rocwood";
  model.save(path);
  EXPECT_EQ(Model::load(path).to_bytes(), Model::from_bytes(model.to_bytes(), "bytes").to_bytes());
  std::filesystem::remove(path);

  BatchReader reader(kVotes, model.schema(), {"first"}, {}, {});
  const std::optional<Batch> batch = reader.next();
  Surprises surprises;
  const double score = model.score(batch.value().features, {}, &surprises)[0];
  EXPECT_EQ(model.flags(score), score > model.threshold());
  EXPECT_LE(model.probability(score), 1);
  EXPECT_EQ(surprises.warning(model.schema()), "");
  EXPECT_EQ(reader.kept_names().size(), 1U);
  EXPECT_EQ(reader.notes().size() + reader.warnings().size(), 0U);
  EXPECT_EQ(model.options().forest.trees, 20);

  expect_views(model.summary());
  expect_views(evaluate(model, read_dataset(kVotes, model.schema(), {}, {}, {}), {}));
  EXPECT_THAT(to_json(model.summary(), model.schema()), HasSubstr(std::string(version())));
  EXPECT_THAT(to_text(model.schema(), {}), HasSubstr("Label"));
}

TEST(FirstRelease, OtherResults) {
  const Dataset data = votes_as_features();
  const ForestOptions few = {.trees = 20};
  expect_views(diagnose(read_votes(kVotes, {.label = "first"}, {}, {}), {}, {}));
  expect_views(tune(data, {.method = Method::kForest, .trees = 20}, {}).model.summary());
  expect_views(compare({"a", small_model()}, {"b", small_model()}, data, {0.9, 100, 1}, {}));
  expect_views(study_split_dimension(data, {{1, 2}, 2, few}, {}));
  expect_views(study_class_sampling(data, {{0.3, 0.6}, {0.5}, 2, few}, {}));
  expect_views(study_one_sided_noise(data, {3, {1}, {0}, 2, 0.9, few}, {}));
}

TEST(FirstRelease, Errors) {
  EXPECT_THROW(validate(TrainOptions{.forest = {.trees = 0}}), OptionError);
  EXPECT_THROW(validate(TuneOptions{.trees = 0}), OptionError);
  EXPECT_THROW(validate(CompareOptions{.resamples = 0}), OptionError);
  EXPECT_THROW(validate(SplitDimensionOptions{.trials = 0}), OptionError);
  EXPECT_THROW(validate(ClassSamplingOptions{.trials = 0}), OptionError);
  EXPECT_THROW(validate(OneSidedNoiseOptions{}), OptionError);
  EXPECT_THROW(Model::load(kVotes), DataError);
  EXPECT_THROW(Model::load(kVotes / "absent"), FileError);
  EXPECT_THROW(train(votes_as_features(), {}, {.should_stop = [] { return true; }}), Interrupted);
  EXPECT_STREQ(DataError("a program's own").what(), "a program's own");
  EXPECT_STREQ(Error(std::string("text")).what(), "text");
}

TEST(FirstRelease, AProgramMayAddAndRemoveSentences) {
  Dataset data = votes_as_features();
  data.warnings.emplace_back("Given by the program.");
  Summary summary = train(data, {.forest = {.trees = 20}}).model.summary();
  EXPECT_THAT(summary.warnings, Contains("Given by the program."));
  summary.warnings.clear();
  summary.notes = {"Added afterwards."};
  EXPECT_THAT(to_text(summary), testing::Not(HasSubstr("Warning")));
  EXPECT_THAT(to_text(summary), HasSubstr("Added afterwards."));
}

}  // namespace
}  // namespace rocwood
