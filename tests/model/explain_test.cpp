#include "rocwood/explain.hpp"

#include <bit>
#include <numeric>

#include "support/tables.hpp"

namespace rocwood {
namespace {

using test::FailsWith;
using test::mixed_dataset;

/// A model's score by the definition, from its public view alone. An unknown feature sends a row
/// both ways, by the covers of training or by the counts of a background.
class ByDefinition {
 public:
  explicit ByDefinition(const Model& model, const Table* background = nullptr) : model_(model) {
    for (std::size_t index = 0; index < model.parts().at(0).members; ++index) {
      members_.push_back(model.member(0, index));
      if (background == nullptr) continue;
      for (std::vector<NodeView>& tree : members_.back().trees) recount(tree, *background);
    }
  }

  /// On the scale of the members' outputs, with a bit in `known` for each feature.
  [[nodiscard]] double worth(const Table& table, std::size_t row, unsigned known) const {
    double sum = 0;
    for (const MemberView& member : members_) {
      sum += member.offset;
      for (const auto& tree : member.trees) sum += expected(tree, 0, table, row, known);
    }
    return sum / static_cast<double>(members_.size());
  }

  [[nodiscard]] std::vector<double> shapley(const Table& table, std::size_t row) const {
    const auto width = static_cast<int>(table.columns().size());
    std::vector<double> worths;
    worths.reserve(1U << width);
    for (unsigned known = 0; known < 1U << width; ++known)
      worths.push_back(worth(table, row, known));
    std::vector<double> values(width);
    for (int feature = 0; feature < width; ++feature) {
      for (unsigned known = 0; known < worths.size(); ++known) {
        if ((known >> feature & 1) != 0) continue;
        const int size = std::popcount(known);
        const double weight =
            std::tgamma(size + 1) * std::tgamma(width - size) / std::tgamma(width + 1);
        values[feature] += weight * (worths[known | 1U << feature] - worths[known]);
      }
    }
    return values;
  }

 private:
  [[nodiscard]] std::size_t next(const NodeView& node, const Table& table, std::size_t row) const {
    const Column& column = table.columns()[node.feature];
    if (!column.is_categorical()) {
      const double value = column.number(row);
      return (std::isnan(value) ? node.missing_right : value > node.cut) ? node.right : node.left;
    }
    const std::int32_t index = column.indexes()[row];
    const auto is_own = [&](std::uint32_t level) {
      return model_.schema().features[node.feature].levels[level] == column.levels()[index];
    };
    return index >= 0 && std::ranges::any_of(node.right_levels, is_own) ? node.right : node.left;
  }

  void recount(std::vector<NodeView>& tree, const Table& table) const {
    std::vector<std::uint64_t> counts(tree.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (std::size_t at = 0; tree[at].left != 0;) ++counts[at = next(tree[at], table, row)];
    }
    for (const NodeView& node : tree) {
      if (node.left == 0 || counts[node.left] + counts[node.right] == 0) continue;
      for (const std::size_t child : {node.left, node.right}) tree[child].cover = counts[child];
    }
  }

  [[nodiscard]] double expected(const std::vector<NodeView>& tree, std::size_t at,
                                const Table& table, std::size_t row, unsigned known) const {
    const NodeView& node = tree[at];
    if (node.left == 0) return node.value;
    if ((known >> node.feature & 1) != 0) {
      return expected(tree, next(node, table, row), table, row, known);
    }
    const auto left = static_cast<double>(tree[node.left].cover);
    const auto right = static_cast<double>(tree[node.right].cover);
    return (left * expected(tree, node.left, table, row, known) +
            right * expected(tree, node.right, table, row, known)) /
           (left + right);
  }

  const Model& model_;
  std::vector<MemberView> members_;
};

std::span<const double> values_of_row(const Explanation& found, std::size_t row) {
  return std::span(found.values).subspan(row * found.features.size(), found.features.size());
}

void expect_to_add_up(const Explanation& found) {
  for (std::size_t row = 0; row < found.scores.size(); ++row) {
    const std::span values = values_of_row(found, row);
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), found.base_value), found.scores[row],
                1e-12);
  }
}

TrainOptions few_boosters(std::int64_t derived) {
  return {.method = Method::kBoost,
          .boost = {.members = 5, .trees = 6, .learning_rate = 0.4, .max_derived = derived}};
}

TEST(Explain, AForestsValuesAreShapleys) {
  for (const bool many_levels : {false, true}) {
    const Model model = train(mixed_dataset(500, 1, many_levels), {.forest = {.trees = 4}}).model;
    const Table rows = mixed_dataset(40, 2, true).features;  // with unseen levels
    const Table few = mixed_dataset(30, 3).features;         // which leave most nodes empty
    for (const Table* background : {static_cast<const Table*>(nullptr), &few}) {
      Explainer explainer(model);
      if (background != nullptr) explainer.add_background(*background);
      const Explanation found = explainer.explain(rows);
      const ByDefinition definition(model, background);
      EXPECT_NEAR(found.base_value, definition.worth(rows, 0, 0), 1e-14);
      for (std::size_t row = 0; row < rows.rows(); ++row) {
        EXPECT_THAT(values_of_row(found, row),
                    testing::Pointwise(testing::DoubleNear(1e-13), definition.shapley(rows, row)));
      }
    }
  }
}

TEST(Explain, LogitsValuesAreShapleysScaledOntoTheScore) {
  const TrainOptions additive = {.method = Method::kAdditive, .additive = {.members = 5}};
  const Table rows = mixed_dataset(6, 2, true).features;
  for (const TrainOptions& options : {few_boosters(0), additive}) {
    const Model model = train(mixed_dataset(500, 1), options).model;
    const Explanation found = Explainer(model).explain(rows);
    const ByDefinition definition(model);
    const auto vote = [](double logit) { return 1 / (1 + std::exp(-logit)); };
    const double base = definition.worth(rows, 0, 0);
    EXPECT_NEAR(found.base_value, vote(base), 1e-5);
    expect_to_add_up(found);
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const double logit = definition.worth(rows, row, ~0U);
      std::vector<double> wanted = definition.shapley(rows, row);
      for (double& value : wanted) value *= (vote(logit) - vote(base)) / (logit - base);
      EXPECT_THAT(values_of_row(found, row), testing::Pointwise(testing::DoubleNear(1e-4), wanted));
    }
  }
}

TEST(Explain, ADerivedFeaturesValueGoesToItsColumns) {
  Random random(1);
  const auto level = [&](auto) { return static_cast<double>(random.below(12)); };
  const Column a = test::numbers_from("a", 3000, level);
  const Column b = test::numbers_from("b", 3000, level);
  const Column noise = test::numbers_from("noise", 3000, level);
  const auto is_positive = [&](std::size_t row) {
    return std::fmod(a.number(row) + b.number(row), 2) == 1;
  };
  const Dataset data = {Table({a.as_categories(), noise, b.as_categories()}),
                        test::labels_from(3000, is_positive)};
  const Model model = train(data, few_boosters(8)).model;
  ASSERT_FALSE(model.derived().empty());
  const Explanation found = Explainer(model).explain(data.features.select(std::vector{0U, 1U, 2U}));
  expect_to_add_up(found);
  for (std::size_t row = 0; row < 3; ++row) {
    const double half = (found.scores[row] - found.base_value) / 2;
    EXPECT_GT(std::abs(half), 0.15);
    EXPECT_NEAR(values_of_row(found, row).front(), half, 0.04);
    EXPECT_NEAR(values_of_row(found, row).back(), half, 0.04);
  }
}

TEST(Explain, ARowsValuesDependOnNeitherThreadsNorOtherRows) {
  const Dataset data = mixed_dataset(700, 1);
  for (const TrainOptions& options : {TrainOptions{.forest = {.trees = 5}}, few_boosters(8)}) {
    const Explainer explainer(train(data, options).model);
    const Explanation all = explainer.explain(data.features, {.threads = 1});
    expect_to_add_up(all);
    EXPECT_EQ(explainer.explain(data.features, {.threads = 5}).values, all.values);
    EXPECT_THAT(explainer.explain(data.features.select(std::vector{699U})).values,
                testing::ElementsAreArray(values_of_row(all, 699)));
  }
}

TEST(Explain, ABackgroundMayComeInBatchesAndSetsTheBase) {
  const Model model = train(mixed_dataset(300, 1), {.forest = {.trees = 5}}).model;
  const Table rows = mixed_dataset(1500, 2).features;
  std::vector<std::uint32_t> places(rows.rows());
  std::iota(places.begin(), places.end(), 0);
  Explainer whole(model);
  whole.add_background(rows);
  Explainer batched(model);
  batched.add_background(rows.select(std::span(places).first(7)));
  batched.add_background(rows.select(std::span(places).subspan(7)));
  const Explanation found = whole.explain(rows);
  EXPECT_EQ(batched.explain(rows).values, found.values);
  EXPECT_NEAR(found.base_value, std::reduce(found.scores.begin(), found.scores.end()) / 1500,
              1e-12);
  EXPECT_THAT([&] { whole.add_background(rows.select({})); }, FailsWith<DataError>("no rows"));
  EXPECT_TRUE(whole.explain(rows.select({})).values.empty());
}

TEST(Explain, ResponsesAreMeanScoresWithTheFeatureReplaced) {
  const Dataset data = mixed_dataset(300, 1);
  for (const TrainOptions& options : {TrainOptions{.forest = {.trees = 5}}, few_boosters(8)}) {
    const Model model = train(mixed_dataset(1500, 2), options).model;
    const std::vector<Response> found = responses(model, data.features, {{"gappy", "colour"}});
    for (const auto& [curve, place] : {std::pair{found.at(0), 1}, {found.at(1), 3}}) {
      double shares = 0;
      for (const ResponsePoint& point : curve.points) {
        std::vector<Column> columns = data.features.columns();
        const double value =
            point.level ? std::stod(*point.level) : point.number.value_or(test::kGap);
        columns[place] = Column::numbers(curve.feature, std::vector(300, value));
        const std::vector<double> scores = model.score(Table(columns));
        EXPECT_NEAR(point.score, std::reduce(scores.begin(), scores.end()) / 300, 1e-12);
        shares += point.share;
      }
      EXPECT_NEAR(shares, 1, 1e-12);
      EXPECT_FALSE(curve.points.back().number || curve.points.back().level);
    }
    EXPECT_THAT([&] { responses(model, data.features, {{"other"}}); },
                FailsWith<DataError>("'other'", "'smooth'"));
  }
}

TEST(Explain, ResponsesCountEveryTreeOfAForestThatVotesInTurns) {
  constexpr std::size_t kRows = 2000;
  constexpr std::int64_t kTrees = 1001;
  Random random(1);
  std::vector<double> cells(kRows);
  for (double& cell : cells) cell = random.uniform();
  const Table table({Column::numbers("noise", cells)});
  const auto labels = test::labels_from(kRows, [&](auto /*row*/) { return random.below(2) == 0; });
  const Model model =
      train({table, labels}, {.forest = {.trees = kTrees, .max_bins = 0}, .oob = false}).model;
  ASSERT_GT(2 * model.summary().forest->mean_leaves * kTrees, 1.05 * (1 << 20));
  const std::vector<Response> found =
      responses(model, Table({Column::numbers("noise", {0.2, 0.5, 0.9})}), {{"noise"}});
  ASSERT_EQ(found.at(0).points.size(), 3U);
  for (const ResponsePoint& point : found[0].points) {
    EXPECT_NEAR(point.score, model.score_row(&point.number.value(), 1), 1e-12);
  }
}

}  // namespace
}  // namespace rocwood
