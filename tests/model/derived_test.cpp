// Boosters' derived features: what they find, and that no row's own label reaches its score.
#include <algorithm>
#include <cmath>

#include "members/derived/fitting.hpp"
#include "model/model_file.hpp"
#include "rocwood/model.hpp"
#include "support/tables.hpp"

namespace rocwood::test {
namespace {

TrainOptions deriving(std::int64_t most = BoostOptions{}.max_derived) {
  return {.method = Method::kBoost,
          .boost = {.members = 5,
                    .trees = 30,
                    .patience = 0,
                    .learning_rate = 0.2,
                    .max_leaves = 8,
                    .max_derived = most}};
}

Column random_levels(std::string name, std::size_t rows, std::uint64_t levels, Random& random) {
  return numbers_from(std::move(name), rows, [&](auto) { return random.below(levels); });
}

/// A sale is positive if its price for each piece is far above what is usual for its product.
Dataset sales(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  Dataset data;
  data.labels = labels_from(rows, [&](auto) { return random.below(8) == 0; });
  const Column product = random_levels("product", rows, 100, random);
  const Column pieces = numbers_from("pieces", rows, [&](auto) { return 1 + random.below(900); });
  const Column value = numbers_from("value", rows, [&](std::size_t row) {
    const double usual = std::exp(8 * Random(std::llround(product.number(row))).uniform());
    return pieces.number(row) * usual * (1 + random.uniform() / 4) * (1 + data.labels[row]);
  });
  data.features = Table({product.as_categories(), pieces, value});
  return data;
}

/// Each pair of a shop and a card is mostly of one class, and neither column tells anything alone.
Dataset shops_and_cards(std::size_t rows, std::uint64_t seed) {
  Random random(seed);
  const Column shop = random_levels("shop", rows, 20, random);
  const Column card = random_levels("card", rows, 20, random);
  const Column till = random_levels("till", rows, 300, random);
  Dataset data;
  data.features = Table({shop.as_categories(), card.as_categories(), till.as_categories()});
  data.labels = labels_from(rows, [&](std::size_t row) {
    Random pair(std::llround(20 * shop.number(row) + card.number(row)));
    return (pair.below(2) == 0) != (random.below(20) == 0);
  });
  return data;
}

TEST(Derived, FindsAPriceThatIsUnusualForItsProduct) {
  const Dataset data = sales(2500, 1);
  const Model model = train(data, deriving()).model;
  const double fresh = evaluate(model, sales(2500, 2)).auc->value;
  EXPECT_GT(fresh, 0.99);
  EXPECT_NEAR(model.summary().auc->value, fresh, 0.01);
  EXPECT_THAT(model.summary().boost->leading_derived.at(0),
              testing::HasSubstr("over its median by 'product'"));
  EXPECT_GT(model.summary().boost->derived_share, 0.8);

  const Model plain = train(data, deriving(0)).model;
  EXPECT_LT(plain.summary().auc->value, 0.75);
  EXPECT_TRUE(plain.derived().empty());
}

TEST(Derived, FindsAPairOfColumnsAndCreditsBoth) {
  TrainOptions options = deriving();
  options.importance = true;
  const Summary summary = train(shops_and_cards(4000, 1), options).model.summary();
  EXPECT_GT(summary.auc->value, 0.92);
  EXPECT_EQ(summary.boost->leading_derived.at(0), "the share of positives by 'shop' and 'card'");
  ASSERT_EQ(summary.importances.size(), 3U);
  for (const int column : {0, 1}) {
    EXPECT_NEAR(summary.importances[column].impurity, 0.5, 0.06);
    EXPECT_GT(*summary.importances[column].positive_strength_drop, 0.4);
  }
  EXPECT_NEAR(*summary.importances[2].positive_strength_drop, 0, 0.03);
}

TEST(Derived, StaysAtChanceOnNoise) {
  constexpr int kRuns = 6;
  double auc = 0;
  for (int run = 0; run < kRuns; ++run) {
    Random random(run);
    std::vector<Column> columns = sales(1200, run).features.columns();
    for (const std::uint64_t levels : {5, 30, 400, 900}) {
      columns.push_back(
          random_levels(std::to_string(levels), 1200, levels, random).as_categories());
    }
    Dataset data;
    data.features = Table(std::move(columns));
    data.labels = labels_from(1200, [&](auto) { return random.below(3) == 0; });
    auc += train(data, deriving()).model.summary().auc->value / kRuns;
  }
  EXPECT_NEAR(auc, 0.5, 0.02);
}

// Held-out rows are chosen by class, so a label must change after that choice.
TEST(Derived, ABoosterReadsNoLabelOutsideItsBag) {
  const Dataset data = shops_and_cards(1500, 1);
  Job job;
  const CodedTable coded(data.features, kByteCodes, {}, job);
  const std::vector<std::uint8_t> held = labels_from(1500, [](auto row) { return row % 3 == 0; });
  std::vector<std::uint8_t> flipped = data.labels;
  for (std::size_t row = 0; row < flipped.size(); ++row) flipped[row] ^= held[row];
  const BoostPlan plan = {deriving().boost};
  const DerivedTable first(data.features, coded, {{data.labels, {}, held}}, plan, job);
  const DerivedTable second(data.features, coded, {{flipped, {}, held}}, plan, job);
  const CodedTable& table = first.table_or(coded);
  ASSERT_GT(table.features().size(), 10U);
  ASSERT_EQ(table.features().size(), second.table_or(coded).features().size());
  for (std::size_t feature = 0; feature < table.features().size(); ++feature) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      ASSERT_EQ(table.code(row, feature), second.table_or(coded).code(row, feature));
    }
  }
}

TEST(Derived, SharesAndCountsLeaveOutTheRowsOwnGroup) {
  constexpr std::uint32_t kRows = 300;
  Random random(3);
  const Column level = random_levels("level", kRows, 7, random);
  const Table table({level.as_categories()});
  Job job;
  const TrainingCells cells(table, CodedTable(table, kByteCodes, {}, job));
  BoosterRows rows;
  std::vector<std::uint32_t> groups;
  for (std::uint32_t row = 0; row < kRows; ++row) {
    rows.draws.push_back(Draw::make(row, row % 3 == 0 ? 1 : 0, 1));
    groups.push_back(random.below(40));
  }
  const OrderedRows bag = order_rows(rows, groups, random);
  DerivedFeature share = {.key = {{0, 7}}};
  DerivedFeature count = {.kind = DerivedFeature::Kind::kCount, .key = share.key};
  const std::vector<double> shares = fit_statistics(share, cells, bag);
  const std::vector<double> counts = fit_statistics(count, cells, bag);
  for (std::size_t i = 0; i < kRows; ++i) {
    double others = 0;
    double earlier = kPriorRows;
    double positives = kPriorRows / 3;
    for (std::size_t j = 0; j < kRows; ++j) {
      const std::uint32_t own = bag.draws[i].row;
      const Draw other = bag.draws[j];
      if (groups[other.row] == groups[own] || level.number(other.row) != level.number(own))
        continue;
      ++others;
      earlier += j < i ? 1 : 0;
      positives += j < i ? other.label() : 0;
    }
    ASSERT_EQ(counts[i], others);
    ASSERT_NEAR(shares[i], positives / earlier, 1e-6);
  }
  EXPECT_NEAR(share.otherwise, 1.0 / 3, 1e-6);
}

TEST(Derived, ARowsMedianIsThatOfTheOtherRows) {
  Random random(5);
  std::vector<double> values(200);
  std::vector<std::uint32_t> ids(values.size());
  for (double& value : values) value = random.below(8) == 0 ? kGap : std::round(3 * normal(random));
  for (std::uint32_t& id : ids) id = random.below(50);
  const Medians medians(values, ids, 50);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    std::vector<double> others;
    for (std::size_t j = 0; j < values.size(); ++j) {
      if (j != i && ids[j] == ids[i] && !std::isnan(values[j])) others.push_back(values[j]);
    }
    std::ranges::sort(others);
    EXPECT_THAT(double{medians.of_others[i]},
                testing::NanSensitiveDoubleEq(others.empty() ? kGap : others[others.size() / 2]));
  }
}

TEST(Derived, ScoresAreTheSameInTrainingInUseAndFromAFile) {
  for (const Dataset& data : {sales(900, 1), shops_and_cards(1500, 1)}) {
    TrainOptions options = deriving();
    options.decision.holdout = 0.4;
    const Training trained = train(data, options, {.threads = 1});
    const std::string bytes = trained.model.to_bytes();
    EXPECT_TRUE(train(data, options, {.threads = 3}).model.to_bytes() == bytes);
    const Model loaded = Model::from_bytes(bytes);
    EXPECT_TRUE(loaded.to_bytes() == bytes);
    const std::vector<double> scores = loaded.score(data.features);
    const std::vector<std::uint8_t> held = choose_held_out({data.labels}, 0.4, 0);
    for (std::size_t row = 0; row < held.size(); ++row) {
      ASSERT_TRUE(held[row] == 0 || trained.oob_scores[row] == scores[row]) << row;
    }
  }
}

TEST(Derived, DamageIsRefusedOrHarmless) {
  TrainOptions options = deriving();
  options.boost.members = 1;
  options.boost.trees = 2;
  const Dataset data = sales(300, 1);
  const Model model = train(data, options).model;
  ASSERT_FALSE(model.derived().empty());
  const std::string bytes = model.to_bytes();
  const std::string body(unframe_model(bytes, "m"));
  Random random(1);
  int refusals = 0;
  for (std::size_t from_end = 1; from_end < 1500; from_end += 9) {
    std::string damaged = body;
    damaged[body.size() - from_end] = static_cast<char>(random.next());
    try {
      ASSERT_THAT(Model::from_bytes(frame_model(damaged)).score(data.features),
                  testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    } catch (const DataError&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 10);
}

}  // namespace
}  // namespace rocwood::test
