#include "model/model_file.hpp"

#include <nlohmann/json.hpp>

#include "model/bytes.hpp"
#include "model/header_record.hpp"
#include "model/state.hpp"
#include "rocwood/read.hpp"
#include "rocwood/threshold.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

using testing::Throws;

std::string small_model_bytes() {
  return train(mixed_dataset(40, 1), {.forest = {.trees = 3}, .oob = false}).model.to_bytes();
}

/// The model's file after a JSON Patch to its header, with a right checksum.
std::string patched_model(const std::string& bytes, const char* operation, const char* path,
                          const nlohmann::json& value = {}) {
  ByteReader reader(unframe_model(bytes, "m"));
  const auto header = nlohmann::json::from_msgpack(reader.take(reader.count(1)));
  const nlohmann::json change = {{"op", operation}, {"path", path}, {"value", value}};
  std::string packed;
  nlohmann::json::to_msgpack(header.patch(nlohmann::json::array({change})), packed);
  std::string body;
  put_varint(body, packed.size());
  return frame_model(body.append(packed).append(reader.take(reader.remaining())));
}

TEST(ModelFile, KeepsEverything) {
  const Dataset data = mixed_dataset(900, 1, true);
  const TrainOptions options = {.forest = {.trees = 40,
                                           .max_features = 0.5,
                                           .min_leaf = 2,
                                           .max_bins = 0,
                                           .sample_positives = std::int64_t{90}},
                                .decision = {.max_far = 0.1},
                                .importance = true,
                                .seed = ~std::uint64_t{0}};
  const Model model = train(data, options).model;
  const Folder folder;
  model.save(folder.path() / "m");
  const Model loaded = Model::load(folder.path() / "m");
  EXPECT_EQ(loaded.to_bytes(), model.to_bytes());
  EXPECT_EQ(loaded.score(data.features), model.score(data.features));
  EXPECT_EQ(loaded.threshold(), model.threshold());
  EXPECT_EQ(loaded.probability(0.4), model.probability(0.4));
  EXPECT_EQ(loaded.options().forest.max_features, options.forest.max_features);
  EXPECT_EQ(loaded.options().forest.sample_positives, options.forest.sample_positives);
}

/// The table has new rows, then the scores and probabilities that the model gave when it was saved.
void expect_saved_scores(const Model& model, const std::string& name) {
  const Dataset rows =
      read_dataset(fixture(name + ".csv"), {.label = "prediction", .positive = "yes"});
  const std::vector<Column>& columns = rows.features.columns();
  const std::vector<double> scores = model.score(rows.features);
  EXPECT_EQ(scores.size(), 40U);
  for (std::size_t row = 0; row < scores.size(); ++row) {
    EXPECT_EQ(scores[row], columns.at(3).number(row));
    EXPECT_EQ(model.probability(scores[row]), columns.at(4).number(row));
    EXPECT_EQ(model.flags(scores[row]), rows.labels[row] == 1);
  }
}

/// It must be whole as it opens, and again once it has been saved in today's format.
Model open_and_check(const std::string& name) {
  const Model opened = Model::load(fixture(name + ".rocwood"));
  const std::string bytes = opened.to_bytes();
  EXPECT_EQ(bytes[12], kFormatVersion);
  Model model = Model::from_bytes(bytes);
  expect_saved_scores(opened, name);
  expect_saved_scores(model, name);
  EXPECT_EQ(model.to_bytes(), bytes);
  EXPECT_EQ(model.member(0, 0).trees.at(0).at(0).cover, 0U);
  const Summary& summary = model.summary();
  EXPECT_EQ(summary.notices.size(), summary.notes.size() + summary.warnings.size());
  return model;
}

TEST(ModelFile, OpensABlendOfFormatVersion1) {
  const Model model = open_and_check("format-1-blend");
  EXPECT_EQ(model.options().method, Method::kBoost);
  EXPECT_EQ(model.options().boost.max_depth, 2);
  EXPECT_EQ(model.parts().size(), 4U);
  EXPECT_EQ(model.summary().forest->trees, 30U);
  EXPECT_EQ(model.summary().boost->members, 30U);
  EXPECT_EQ(model.summary().tuning->settings.at(0).share, 0.25);
  EXPECT_EQ(model.summary().tuning->end, CurveEnd::kLowFar);
  EXPECT_NO_THROW(validate(model.options())) << "its file has a forest's options too";
}

TEST(ModelFile, OpensFormatVersion1) {
  const Model model = open_and_check("format-1");
  EXPECT_EQ(model.options().decision.max_far, 0.3);
  EXPECT_EQ(model.summary().rows, 3000U);
  EXPECT_TRUE(model.summary().decision.promise.has_value());
  EXPECT_EQ(ModelState::of(model).rule.promise.value().limit, 0.3);
  EXPECT_TRUE(model.summary().importances.at(0).positive_strength_drop.has_value());
}

TEST(ModelFile, IsTheSameOnAnyThreadsAndInstructionSet) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Dataset data = mixed_dataset(1500, seed, seed % 2 == 1);
    for (std::uint32_t row = 0; seed >= 2 && row < 1500; ++row) {
      data.groups.push_back(row / 5);
      data.weights.push_back(row % 4);
    }
    const TrainOptions options = {
        .forest = {.trees = 12}, .unlabeled = seed % 3 == 0, .importance = true, .seed = seed};
    const std::string bytes = train(data, options, {.threads = 3}).model.to_bytes();
    ::setenv("ROCWOOD_KERNELS", "portable", 1);
    EXPECT_TRUE(train(data, options, {.threads = 1}).model.to_bytes() == bytes) << seed;
    ::unsetenv("ROCWOOD_KERNELS");
  }
}

TEST(ModelFile, RefusesEveryTruncationAndEveryFlippedBit) {
  std::string bytes = small_model_bytes();
  ASSERT_GT(8 * bytes.size(), 1000U);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_THAT([&] { Model::from_bytes(bytes.substr(0, at)); }, Throws<DataError>()) << at;
    for (int bit = 0; bit < 8; ++bit) {
      bytes[at] = static_cast<char>(bytes[at] ^ 1 << bit);
      ASSERT_THROW(Model::from_bytes(bytes), DataError) << at;
      bytes[at] = static_cast<char>(bytes[at] ^ 1 << bit);
    }
  }
}

TEST(ModelFile, SaysWhatIsWrong) {
  const std::string bytes = small_model_bytes();
  const auto refused = [](const std::string& damaged, const char* cause) {
    EXPECT_THAT([&] { Model::from_bytes(damaged, "m.rocwood"); },
                FailsWith<DataError>("m.rocwood", cause));
  };
  refused("", "empty");
  refused("age,income\n31,50000\n45,61000\n", "not a rocwood model");
  refused(bytes.substr(0, 100), "cut short");
  refused(bytes + "\n", "past its end");
  refused(std::string(bytes).erase(bytes.find('\r'), 1), "line ends");
  refused(std::string(bytes).replace(12, 1, 1, kFormatVersion + 1), "upgrade rocwood");
  EXPECT_THAT([] { Model::load("/no/such/model"); }, FailsWith<FileError>("/no/such/model"));
  EXPECT_THAT([] { Model::load("/dev/zero"); }, FailsWith<DataError>("not a rocwood model"));
}

TEST(ModelFile, SuggestsAnUpgradeForWhatANewerVersionMayHaveWritten) {
  const std::string bytes =
      patched_model(small_model_bytes(), "replace", "/options/forest/criterion", "hellinger");
  EXPECT_THAT([&] { Model::from_bytes(bytes); },
              FailsWith<DataError>("'criterion'", "newer rocwood", "upgrade"));
}

TEST(ModelFile, OpensWithOptionsThatTrainingWouldRefuse) {
  const std::string bytes = small_model_bytes();
  const Dataset rows = mixed_dataset(20, 2);
  const Model sound = Model::from_bytes(bytes);
  for (const char* path : {"/options/forest/trees", "/options/forest/max_features",
                           "/options/forest/max_bins", "/options/decision/holdout",
                           "/options/decision/threshold", "/options/decision/confidence"}) {
    const Model model = Model::from_bytes(patched_model(bytes, "replace", path, -7));
    EXPECT_THROW(validate(model.options()), OptionError) << path;
    EXPECT_EQ(to_record(evaluate(model, rows)), to_record(evaluate(sound, rows))) << path;
    EXPECT_EQ(Model::from_bytes(model.to_bytes()).score(rows.features), sound.score(rows.features));
  }
}

TEST(ModelFile, WorkThatNeedsAnInvalidRecordedOptionBlamesTheModel) {
  const Model sound =
      train(mixed_dataset(200, 1), {.forest = {.trees = 20}, .decision = {.max_far = 0.3}}).model;
  Dataset rows = mixed_dataset(200, 2);
  for (std::size_t row = 0; row < 200; ++row) rows.times.push_back(static_cast<double>(row));
  const auto blames_model = FailsWith<DataError>("options that it records");
  // The last is in range, but contradicts max_far.
  for (const auto& [name, value] : {std::pair<std::string, nlohmann::json>{"holdout", -7},
                                    {"confidence", 2},
                                    {"prevalence", 0},
                                    {"periods", -7},
                                    {"block_size", 0},
                                    {"threshold", 0.5}}) {
    SCOPED_TRACE(name);
    const std::string path = "/options/decision/" + name;
    const Model model =
        Model::from_bytes(patched_model(sound.to_bytes(), "replace", path.c_str(), value));
    EXPECT_THAT([&] { with_rule(model, {.max_far = 0.4}); }, blames_model);
    EXPECT_THAT([&] { with_rule(model, rows, {}); }, blames_model);
    EXPECT_THAT([&] { evaluate(model, rows); }, blames_model);
  }
  const Model unlimited = with_rule(sound, {.threshold = 0.5});
  EXPECT_THROW(with_rule(unlimited, rows, {.every_segment = true}), OptionError);
}

TEST(ModelFile, RequiresTheFieldsThatScoresAndFlagsDependOn) {
  const std::string bytes = small_model_bytes();
  for (const char* path :
       {"/rule/kind", "/rule/threshold", "/summary/decision", "/summary/decision/threshold",
        "/calibration/scores", "/calibration/probabilities", "/schema/features",
        "/schema/features/0/3", "/schema/classes", "/schema/classes/positive",
        "/schema/classes/negative", "/schema/label_column", "/schema/conventions",
        "/schema/conventions/columns", "/schema/conventions/date_columns",
        "/schema/conventions/date_order", "/schema/conventions/missing"}) {
    EXPECT_THAT([&] { Model::from_bytes(patched_model(bytes, "remove", path)); },
                FailsWith<DataError>("is absent"))
        << path;
  }
  EXPECT_NO_THROW(Model::from_bytes(patched_model(bytes, "remove", "/summary/notes")));
}

TEST(ModelFile, FlagsByItsRuleAndNotByItsSummary) {
  const nlohmann::json rule = {{"kind", "max_far"},
                               {"threshold", 0.9},
                               {"promise", {{"limit", 0.2}, {"confidence", 0.8}}},
                               {"confidence", 0.75}};
  const std::string bytes = patched_model(small_model_bytes(), "replace", "/rule", rule);
  const Model model = Model::from_bytes(bytes);
  EXPECT_EQ(model.summary().decision.threshold, 0.5);
  EXPECT_EQ(model.threshold(), 0.9);
  EXPECT_FALSE(model.flags(0.7));
  const Summary fresh = evaluate(model, mixed_dataset(200, 2));
  EXPECT_EQ(fresh.decision.threshold, 0.9);
  EXPECT_EQ(fresh.confidence, 0.75);
  EXPECT_TRUE(fresh.decision.promise.value().check.has_value());
  EXPECT_THAT([&] { Model::from_bytes(patched_model(bytes, "remove", "/rule")); },
              FailsWith<DataError>("'rule'"));
  EXPECT_THAT([&] { Model::from_bytes(patched_model(bytes, "remove", "/rule/promise")); },
              FailsWith<DataError>("'promise'"));
}

TEST(ModelFile, DamageToTheTreesOfFormat1IsRefusedOrHarmless) {
  const std::string bytes = contents(fixture("format-1-blend.rocwood"));
  const std::string body(unframe_model(bytes, "m"));
  ByteReader reader(body);
  reader.take(reader.count(1));
  const Table rows =
      read_dataset(fixture("format-1-blend.csv"), {.label = "prediction", .positive = "yes"})
          .features;
  Random random(1);
  int refusals = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = body;
    damaged[body.size() - 1 - random.below(reader.remaining())] = static_cast<char>(random.next());
    try {
      const std::vector<double> scores = Model::from_bytes(frame_model(damaged, 1)).score(rows);
      ASSERT_THAT(scores, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    } catch (const DataError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 20);
}

TEST(ModelFile, DamageBehindAValidChecksumIsRefusedOrHarmless) {
  const std::string bytes = small_model_bytes();
  const std::string body(unframe_model(bytes, "m"));
  const Table rows = mixed_dataset(20, 2).features;
  Random random(1);
  int refusals = 0;
  for (std::size_t at = 0; at < body.size(); at += 1 + random.below(6)) {
    std::string damaged = body;
    damaged[at] = static_cast<char>(random.next());
    try {
      const Model model = Model::from_bytes(frame_model(damaged));
      ASSERT_THAT(model.score(rows), testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
      const ThresholdOptions rule = {
          .max_far = 0.4, .max_miss = 0.6, .confidence = 0.5, .prevalence = 0.1};
      ASSERT_TRUE(is_threshold(with_rule(model, rule).threshold()));
    } catch (const DataError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 100);
}

TEST(ModelFile, RefusesDeepNestingAndHugeDeclaredSizes) {
  const auto with_header = [](const std::string& header) {
    std::string body;
    put_varint(body, header.size());
    return frame_model(body + header);
  };
  EXPECT_THROW(Model::from_bytes(with_header(std::string(1'000'000, '\x91'))), DataError);
  EXPECT_THROW(Model::from_bytes(with_header("\xdd\xff\xff\xff\xff")), DataError);
  EXPECT_THROW(Model::from_bytes(frame_model("\xff\xff\xff\xff\xff\xff\x7f")), DataError);
}

}  // namespace
}  // namespace rocwood::test
