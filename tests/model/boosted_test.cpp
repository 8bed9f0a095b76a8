#include <algorithm>
#include <numeric>

#include "model/grown.hpp"
#include "model/model_file.hpp"
#include "rocwood/model.hpp"
#include "stats/bounds.hpp"
#include "support/scores.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

TrainOptions quick_boosting() {
  return {.method = Method::kBoost,
          .boost = {.trees = 40, .patience = 5, .learning_rate = 0.2, .max_leaves = 8}};
}

/// Twenty trees and five boosters that count for six each.
Training blend_of(const Dataset& data, const DecisionOptions& decision = {}) {
  Job job;
  TrainOptions options = quick_boosting();
  options.boost.members = 5;
  options.forest = {.trees = 20, .min_leaf = 3};
  options.decision = decision;
  const TrainingSet set = prepare_training_set(data, options, job);
  std::vector<Grown> parts;
  for (const Method method : {Method::kForest, Method::kBoost}) {
    options.method = method;
    parts.push_back(grow_part(set, options, 0, job));
  }
  parts[1].parts[0].member_weight = 6;
  return make_model(set, options, pool_parts(std::move(parts)), {}, job);
}

TEST(Boosted, OutOfBagFiguresForetellThoseOnNewRows) {
  const Model model = train(mixed_dataset(3000, 1), quick_boosting()).model;
  const Summary fresh = evaluate(model, mixed_dataset(6000, 2));
  EXPECT_GT(fresh.auc->value, 0.89);
  EXPECT_NEAR(model.summary().auc->value, fresh.auc->value, 0.015);
  EXPECT_NEAR(*model.summary().diagnostics.positive.strength, *fresh.diagnostics.positive.strength,
              0.04);
  EXPECT_NEAR(*model.summary().diagnostics.negative.correlation_debiased,
              *fresh.diagnostics.negative.correlation_debiased, 0.03);
  EXPECT_EQ(fresh.boost->members, 10U);
  EXPECT_FALSE(fresh.forest.has_value());
}

TEST(Boosted, LearnsNothingOutOfBagFromNoiseOrFromGroups) {
  Dataset data = mixed_dataset(2400, 1, true);
  Random random(4);
  std::vector<Column> columns = data.features.columns();
  columns.push_back(numbers_from("group", 2400, [](std::size_t row) { return row / 12; }));
  data.features = Table(columns);
  for (std::uint32_t row = 0; row < 2400; ++row) {
    data.labels[row] = row % 12 == 0 ? random.below(2) : data.labels[row - 1];
  }
  EXPECT_GT(train(data, quick_boosting()).model.summary().auc->value, 0.8);
  for (std::uint32_t row = 0; row < 2400; ++row) data.groups.push_back(row / 12);
  EXPECT_NEAR(train(data, quick_boosting()).model.summary().auc->value, 0.5, 0.12);
}

TEST(Boosted, AsymmetryIsAWeightOnThePositives) {
  Dataset data = mixed_dataset(800, 1);
  TrainOptions options = quick_boosting();
  const Model even = train(data, options).model;
  options.boost.asymmetry = 8;
  const Model tilted = train(data, options).model;
  EXPECT_GT(tilted.summary().decision.det->value, even.summary().decision.det->value + 0.1);
  for (const std::uint8_t label : data.labels) data.weights.push_back(label == 1 ? 8 : 1);
  EXPECT_EQ(train(data, quick_boosting()).model.score(data.features), tilted.score(data.features));
}

TEST(Boosted, IsTheSameOnAnyNumberOfThreads) {
  Dataset data = mixed_dataset(70'000, 1, true);
  for (std::uint32_t row = 0; row < 70'000; ++row) data.weights.push_back(1 + row % 3);
  const TrainOptions options = {.method = Method::kBoost,
                                .boost = {.members = 2, .trees = 3, .patience = 0}};
  const std::string bytes = train(data, options, {.threads = 1}).model.to_bytes();
  EXPECT_TRUE(train(data, options, {.threads = 6}).model.to_bytes() == bytes);
}

TEST(Boosted, ImportanceFindsTheFeaturesThatMatter) {
  TrainOptions options = quick_boosting();
  options.importance = true;
  const std::vector<Importance> found =
      train(mixed_dataset(2000, 1), options).model.summary().importances;
  EXPECT_GT(found[0].impurity, 0.6);
  EXPECT_GT(*found[0].positive_strength_drop, 0.3);
  EXPECT_GT(*found[3].negative_strength_drop, 0.01);
  for (const int noise : {2, 4}) {
    EXPECT_LT(found[noise].impurity, 0.1);
    EXPECT_NEAR(*found[noise].positive_strength_drop, 0, 0.01);
  }
}

TEST(Boosted, CopesWithTinyClassesAndSaysWhatWentWrong) {
  Dataset data = mixed_dataset(60, 1);
  for (const std::size_t positives : {1, 2, 5}) {
    data.labels = labels_from(60, [&](std::size_t row) { return row < positives; });
    const Summary summary = train(data, quick_boosting()).model.summary();
    EXPECT_EQ(summary.positive.scored, positives == 1 ? 0 : positives);
  }
  TrainOptions options = quick_boosting();
  options.boost.min_leaf = 40;
  EXPECT_THAT(train(data, options).model.summary().warnings, Mentions("No tree could split"));
  options = quick_boosting();
  options.boost.trees = 2;
  EXPECT_THAT(train(mixed_dataset(500, 1), options).model.summary().warnings,
              Mentions("10 of 10 boosters were still improving"));
}

TEST(Boosted, RefusesOptionsByName) {
  const auto refused = [](const BoostOptions& boost, const char* option) {
    EXPECT_THAT([&] { validate(TrainOptions{.method = Method::kBoost, .boost = boost}); },
                FailsWith<OptionError>(option));
  };
  refused({.members = 0}, "--members");
  refused({.trees = 0}, "--trees");
  refused({.patience = -1}, "--patience");
  refused({.learning_rate = kGap}, "--learning-rate");
  refused({.asymmetry = 0}, "--asymmetry");
  refused({.subsample = 1.5}, "--subsample");
  refused({.max_leaves = 1}, "--max-leaves");
  refused({.l2 = -1}, "--l2");
  refused({.max_bins = 0}, "--max-bins");
}

TEST(Blend, ScoresAreTheWeightedMeanOfItsParts) {
  const Dataset data = mixed_dataset(600, 1, true);
  TrainOptions boosting = quick_boosting();
  boosting.boost.members = 5;
  const auto boosted = train(data, boosting).model.score(data.features);
  const auto forest =
      train(data, {.forest = {.trees = 20, .min_leaf = 3}}).model.score(data.features);
  const Model blend = blend_of(data).model;
  EXPECT_DOUBLE_EQ(blend.summary().boost->share, 0.6);
  const auto scores = blend.score(data.features);
  for (std::size_t row = 0; row < scores.size(); ++row) {
    ASSERT_NEAR(scores[row], 0.4 * forest[row] + 0.6 * boosted[row], 1e-15);
  }
  const Table few = mixed_dataset(3, 1).features;
  EXPECT_EQ(Model::from_bytes(blend.to_bytes()).score(few), blend.score(few));
}

/// A row's level by its place in the schema, or the number of levels if it is missing, or one more.
std::size_t level_by_hand(const Column& column, const std::vector<std::string>& levels,
                          std::size_t row) {
  const std::int32_t index = column.indexes()[row];
  if (index < 0) return levels.size();
  const auto found = std::ranges::find(levels, column.levels()[index]);
  return found == levels.end() ? levels.size() + 1 : found - levels.begin();
}

/// What rocwood/parts.hpp says that a derived feature is for a row.
double derived_by_hand(const DerivedFeature& feature, const Schema& schema, const Table& table,
                       std::size_t row) {
  std::uint64_t key = 0;
  for (const KeyColumn& own : feature.key) {
    const Column& column = table.columns()[own.feature];
    key *= own.values + 2;
    if (column.is_categorical()) {
      key += level_by_hand(column, schema.features[own.feature].levels, row);
    } else if (std::isnan(column.number(row))) {
      key += own.values;
    } else {
      key += std::ranges::lower_bound(own.edges, column.number(row)) - own.edges.begin();
    }
  }
  const auto found = std::ranges::find(feature.keys, key);
  const double statistic = found == feature.keys.end()
                               ? feature.otherwise
                               : feature.statistics[found - feature.keys.begin()];
  if (feature.operands.empty()) return statistic;
  double operand = table.columns()[feature.operands[0]].number(row);
  if (feature.operands.size() == 2) {
    const double second = table.columns()[feature.operands[1]].number(row);
    operand = feature.divides ? operand / second : operand - second;
  }
  if (feature.kind == DerivedFeature::Kind::kOperand) return operand;
  return feature.kind == DerivedFeature::Kind::kLessMedian ? operand - statistic
                                                           : operand / statistic;
}

/// The table's columns, and then the model's derived features.
Table with_derived(const Model& model, const Table& table) {
  std::vector<Column> columns = table.columns();
  for (const DerivedFeature& feature : model.derived()) {
    columns.push_back(numbers_from(
        std::to_string(columns.size()), table.rows(),
        [&](std::size_t row) { return derived_by_hand(feature, model.schema(), table, row); }));
  }
  return Table(std::move(columns));
}

/// What rocwood/parts.hpp says that a member gives a row.
double output_by_hand(const MemberView& member, const Schema& schema, const Table& table,
                      std::size_t row) {
  double output = member.offset;
  for (const std::vector<NodeView>& tree : member.trees) {
    const NodeView* node = tree.data();
    while (node->left != 0) {
      EXPECT_EQ(node->cover, tree[node->left].cover + tree[node->right].cover);
      const Column& column = table.columns()[node->feature];
      const auto is_rows_level = [&](std::uint32_t level) {
        const std::int32_t index = column.indexes()[row];
        return index >= 0 && column.levels()[index] == schema.features[node->feature].levels[level];
      };
      const bool right = column.is_categorical()
                             ? std::ranges::any_of(node->right_levels, is_rows_level)
                         : std::isnan(column.number(row)) ? node->missing_right
                                                          : column.number(row) > node->cut;
      node = &tree[right ? node->right : node->left];
    }
    EXPECT_GT(node->cover, 0U);
    output += node->value;
  }
  return output;
}

TEST(Blend, ItsPublicViewsGiveItsScoresAndProbabilities) {
  const Model model = Model::from_bytes(blend_of(mixed_dataset(600, 1, true)).model.to_bytes());
  const Table rows = mixed_dataset(12, 2, true).features;
  const std::vector<double> scores = model.score(rows);
  const std::vector<PartView> parts = model.parts();
  ASSERT_EQ(parts.size(), 2U);
  const Table longer = with_derived(model, rows);
  ASSERT_GT(longer.columns().size(), rows.columns().size());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    double votes = 0;
    for (std::size_t place = 0; place < parts.size(); ++place) {
      const auto [link, member_weight, members] = parts[place];
      double sum = 0;
      for (std::size_t index = 0; index < members; ++index) {
        sum += output_by_hand(model.member(place, index), model.schema(), longer, row);
      }
      if (link == Link::kLogistic) {
        const double logit = std::floor(sum / kLogitUnit / members) * kLogitUnit;
        sum = members * std::round(1 / kVoteUnit / (1 + std::exp(-logit))) * kVoteUnit;
      }
      votes += member_weight * sum;
    }
    EXPECT_EQ(votes / (20 + 6 * 5), scores[row]);
  }
  EXPECT_THROW((void)model.member(1, 5), std::out_of_range);
  ASSERT_GT(model.calibration().size(), 2U);
  for (const auto [score, probability] : model.calibration()) {
    EXPECT_EQ(model.probability(score), probability);
  }
}

// A threshold is one of these scores, so one bit would flag all the rows that tie with it.
TEST(Blend, HeldOutRowsHaveExactlyTheirScoresInUse) {
  const Dataset data = mixed_dataset(600, 1);
  const DecisionOptions decision = {.max_far = 0.2, .holdout = 0.5};
  const Training blend = blend_of(data, decision);
  const auto in_use = blend.model.score(data.features);
  const auto held_out = choose_held_out({data.labels}, 0.5, 0);
  for (std::size_t row = 0; row < in_use.size(); ++row) {
    if (held_out[row] != 0) {
      ASSERT_EQ(blend.oob_scores[row], in_use[row]);
    }
  }
  const Summary evaluated = evaluate(blend.model, data);
  const auto flagged =
      std::ranges::count_if(in_use, [&](double s) { return blend.model.flags(s); });
  EXPECT_EQ(
      evaluated.decision.false_alarms + evaluated.decision.positives - evaluated.decision.misses,
      flagged);
}

TEST(Blend, CorrelationCountsAMemberAsOftenAsItVotes) {
  const std::vector<std::uint8_t> labels = {0, 0, 0, 1, 1, 1};
  const std::vector<std::vector<std::uint32_t>> votes = {
      {0, 4, 1, 4, 3, 0}, {1, 1, 2, 3, 3, 2}, {0, 2, 2, 4, 1, 3}};
  const auto moments_of = [&](const std::vector<int>& members) {
    const std::vector<std::uint32_t> rows = {0, 1, 2, 3, 4, 5};
    Tally tally(rows.size(), members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      std::vector<std::uint32_t> own = votes[members[i]];
      for (std::uint32_t& vote : own) vote *= kFullVote / 4;
      const MemberSums sums = tally.add_to_rows(0, rows, own.data(), labels.data());
      tally.add_to_members(i, {&sums, 1});
    }
    return tally.moments();
  };
  const auto correlation = [&](const VoteMoments& moments) {
    return *diagnostics_of(moments, labels, sort_scores(moments.scores, labels))
                .negative.correlation;
  };
  const VoteMoments light = moments_of({0});
  const VoteMoments heavy = moments_of({1, 2});
  EXPECT_NEAR(correlation(pool_votes(std::array{VotingPart{&light}, VotingPart{&heavy, 3}})),
              correlation(moments_of({0, 1, 1, 1, 2, 2, 2})), 1e-12);
}

TEST(Blend, DamageBehindAValidChecksumIsRefusedOrHarmless) {
  const std::string bytes = blend_of(mixed_dataset(80, 1)).model.to_bytes();
  const std::string body(unframe_model(bytes, "m"));
  const Table rows = mixed_dataset(20, 2).features;
  Random random(1);
  int refusals = 0;
  for (std::size_t from_end = 1; from_end < 300; ++from_end) {
    std::string damaged = body;
    damaged[body.size() - from_end] = static_cast<char>(random.next());
    try {
      const std::vector<double> scores = Model::from_bytes(frame_model(damaged)).score(rows);
      ASSERT_THAT(scores, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    } catch (const DataError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 50);
}

}  // namespace
}  // namespace rocwood::test
