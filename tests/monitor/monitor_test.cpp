#include "rocwood/monitor.hpp"

#include <numeric>

#include "support/tables.hpp"

namespace rocwood::test {
namespace {

constexpr double kDay = 86400;
constexpr double kNewYear = 1704067200;  // 2024-01-01, a Monday

/// "left" and "right" have one distribution, and only "left" goes with "anchor". Each group has
/// `copies` rows that are nearly alike.
Dataset feed(std::size_t rows, std::uint64_t seed, std::size_t copies = 1) {
  Random random(seed);
  const auto column = [&](const char* name, const auto& draw) {
    double value = 0;
    return numbers_from(name, rows, [&](std::size_t row) {
      if (row % copies == 0) value = draw(row);
      return value;
    });
  };
  const Column km = column("km", [&](auto) { return std::exp(1.3 * normal(random)); });
  const Column left = column("left", [&](auto) { return normal(random); });
  const Column right = column("right", [&](auto) { return normal(random); });
  const Column anchor =
      column("anchor", [&](auto row) { return left.number(row) + normal(random); });
  const Column gain =
      column("gain", [&](auto) { return random.below(10) == 0 ? 1 + 99 * random.uniform() : 0; });
  const Column gappy =
      column("gappy", [&](auto) { return random.below(6) == 0 ? kGap : 50 + 10 * normal(random); });
  const Column shop =
      column("shop", [&](auto) { return std::floor(std::exp(6 * random.uniform())); });
  Dataset data = {Table({km, left, right, anchor, gain, gappy, shop.as_categories()}),
                  labels_from(rows, [&](std::size_t row) {
                    return std::log(km.number(row)) + left.number(row) / 2 + normal(random) > 2;
                  })};
  for (std::size_t row = 0; row < rows && copies > 1; ++row) data.groups.push_back(row / copies);
  return data;
}

/// With each cell of a numeric column replaced by change(row, cell).
Dataset changed(Dataset data, std::size_t place,
                const std::function<double(std::size_t, double)>& change) {
  std::vector<Column> columns = data.features.columns();
  const Column old = columns[place];
  columns[place] = numbers_from(old.name(), old.rows(),
                                [&](std::size_t row) { return change(row, old.number(row)); });
  data.features = Table(columns);
  return data;
}

Dataset swapped(Dataset data, std::size_t one, std::size_t other) {
  std::vector<Column> columns = data.features.columns();
  const Column first = columns[one];
  columns[one] = columns[other].renamed(first.name());
  columns[other] = first.renamed(columns[other].name());
  data.features = Table(columns);
  return data;
}

const Model& feed_model() {
  static const Model model = Model::from_bytes(
      train(feed(3000, 0), {.forest = {.trees = 40}, .decision = {.max_far = 0.05}})
          .model.to_bytes());
  return model;
}

/// The features that are not ok, in their order.
std::vector<std::pair<std::string, Change>> changes_in(const Monitoring& found) {
  std::vector<std::pair<std::string, Change>> changes;
  for (const FeatureDrift& drift : found.features) {
    if (drift.status != Status::kOk) changes.emplace_back(drift.feature, drift.change);
  }
  return changes;
}

template <class... Changes>
void expect_alarm(const Dataset& rows, const Changes&... changes) {
  const Monitoring found = monitor(feed_model(), rows);
  EXPECT_EQ(found.status, Status::kAlarm);
  EXPECT_EQ(found.features.at(0).status, Status::kAlarm);
  EXPECT_THAT(changes_in(found), testing::UnorderedElementsAre(changes...));
}

using testing::Pair;

TEST(Monitor, RowsLikeTheTrainingRowsAreOk) {
  for (const std::size_t copies : {1, 8}) {
    int ok = 0;
    for (std::uint64_t run = 0; run < 20; ++run) {
      const TrainOptions options = {.forest = {.trees = 20}, .decision = {.max_far = 0.1}};
      const Model model = train(feed(800, 2 * run, copies), options).model;
      ok += monitor(model, feed(500, 2 * run + 1, copies)).status == Status::kOk ? 1 : 0;
    }
    EXPECT_GE(ok, 19) << copies;
  }
  EXPECT_EQ(monitor(feed_model(), feed(100'000, 1)).status, Status::kOk);
}

TEST(Monitor, CountsAsAPlainLoopDoes) {
  const Dataset trained = feed(3000, 0);
  const Dataset rows = changed(feed(2000, 1), 5, [](auto, double cell) { return cell + 15; });
  const Monitoring found = monitor(feed_model(), rows);
  const std::vector<double> scores = feed_model().score(rows.features);
  const auto flagged = std::ranges::count_if(scores, [](auto s) { return feed_model().flags(s); });
  EXPECT_EQ(found.alert_rate.value, static_cast<double>(flagged) / 2000);
  EXPECT_NEAR(found.mean_score, std::accumulate(scores.begin(), scores.end(), 0.0) / 2000, 1e-7);
  const Decision& decision = feed_model().summary().decision;
  EXPECT_NEAR(
      found.expected_alert_rate.value(),
      static_cast<double>(decision.false_alarms + decision.positives - decision.misses) / 3000,
      1e-12);

  const auto share = [](const Dataset& data, const auto& test) {
    double count = 0;
    const Column& column = data.features.columns()[5];
    for (std::size_t row = 0; row < column.rows(); ++row) count += test(column.number(row)) ? 1 : 0;
    return count / static_cast<double>(column.rows());
  };
  const FeatureDrift& drift = found.features.at(0);
  ASSERT_EQ(drift.feature, "gappy");
  const auto is_gap = [](double cell) { return std::isnan(cell); };
  EXPECT_DOUBLE_EQ(drift.missing, share(rows, is_gap));
  EXPECT_NEAR(drift.expected_missing, share(trained, is_gap), 1e-7);
  double highest = 0;
  share(trained, [&](double cell) { return (highest = std::max(highest, cell)) > 0; });
  EXPECT_DOUBLE_EQ(drift.out_of_range, share(rows, [&](double cell) { return cell > highest; }));
  double below = -HUGE_VAL;
  for (const FeatureBin& bin : drift.bins) {
    const auto is_inside = [&](double cell) {
      return cell > below && cell <= bin.up_to.value_or(HUGE_VAL);
    };
    EXPECT_NEAR(bin.share, share(rows, is_inside) / (1 - drift.missing), 1e-12);
    EXPECT_NEAR(bin.expected_share, share(trained, is_inside) / (1 - drift.expected_missing), 1e-6);
    below = bin.up_to.value_or(0);
  }
}

TEST(Monitor, NamesAFeedInOtherUnits) {
  for (const double factor : {100.0, 0.001, 1 / 1.609}) {
    const Dataset rows = changed(feed(1000, 1), 0, [&](auto, double km) { return km * factor; });
    expect_alarm(rows, Pair("km", Change::kScaled));
    EXPECT_NEAR(monitor(feed_model(), rows).features[0].factor.value() / factor, 1, 0.15);
  }
  expect_alarm(changed(feed(500, 1), 4, [](auto, double gain) { return 100 * gain; }),
               Pair("gain", Change::kScaled));
  expect_alarm(changed(feed(500, 1), 5, [](auto, double cell) { return 1.8 * cell + 32; }),
               Pair("gappy", testing::_));
}

TEST(Monitor, NamesAColumnThatIsConstantMissingAbsentOrText) {
  const Dataset rows = feed(500, 1);
  expect_alarm(changed(rows, 4, [](auto, auto) { return 0; }), Pair("gain", Change::kConstant));
  expect_alarm(changed(rows, 1, [](auto, auto) { return 0; }), Pair("left", Change::kConstant));
  expect_alarm(changed(rows, 2, [](auto, auto) { return kGap; }), Pair("right", Change::kMissing));

  const auto with_columns = [&](const auto& edit) {
    std::vector<Column> columns = rows.features.columns();
    edit(columns);
    return Dataset{Table(columns), {}};
  };
  const auto all_of = [](const char* name, const char* level) {
    return Column::categories(name, std::vector<std::int32_t>(500), {level});
  };
  expect_alarm(with_columns([](auto& all) { all.pop_back(); }), Pair("shop", Change::kMissing));
  expect_alarm(with_columns([&](auto& all) { all[6] = all_of("shop", "1"); }),
               Pair("shop", Change::kConstant));
  expect_alarm(with_columns([&](auto& all) { all[6] = all_of("shop", "new"); }),
               Pair("shop", Change::kUnseenLevels));
  expect_alarm(with_columns([&](auto& all) { all[0] = all_of("km", "far"); }),
               Pair("km", Change::kText));
  EXPECT_THAT(
      [&] { monitor(feed_model(), with_columns([](auto& all) { all.resize(2, all[0]); })); },
      FailsWith<DataError>("lacks", "'right'"));
}

TEST(Monitor, NamesSwappedColumnsEvenOfOneDistribution) {
  expect_alarm(swapped(feed(500, 1), 0, 5), Pair("km", Change::kSwapped),
               Pair("gappy", Change::kSwapped));
  const Dataset rows = swapped(feed(500, 1), 1, 2);
  expect_alarm(rows, Pair("left", Change::kSwapped), Pair("right", Change::kSwapped));
  EXPECT_EQ(monitor(feed_model(), rows).features[0].swapped_with, "right");
}

TEST(Monitor, RanksByTheEffectOnTheScoreAndNotByTheSizeOfTheChange) {
  const Dataset before = changed(feed(3000, 1), 2, [](auto, double cell) { return cell + 2; });
  const Dataset rows = changed(before, 0, [](auto, double) { return 20; });
  const Monitoring found = monitor(feed_model(), rows);
  ASSERT_THAT(changes_in(found),
              testing::ElementsAre(Pair("km", testing::_), Pair("right", testing::_)));
  const std::vector<double> broken = feed_model().score(rows.features);
  const std::vector<double> whole = feed_model().score(before.features);
  double moved = 0;
  for (std::size_t row = 0; row < 3000; ++row) moved += std::abs(broken[row] - whole[row]) / 3000;
  EXPECT_NEAR(found.features[0].effect.value(), moved, 0.1 * moved);
  EXPECT_EQ(found.alert_status, Status::kAlarm);
  EXPECT_EQ(found.score_status, Status::kWatch);
}

/// Rows of 2024 in no order, whose "km" is missing in December.
Dataset year_of_rows(std::size_t rows, double days) {
  Random random(5);
  std::vector<double> times(rows);
  for (double& time : times) time = kNewYear + std::floor(days * kDay * random.uniform());
  Dataset data = changed(feed(rows, 1), 0, [&](std::size_t row, double km) {
    return times[row] >= kNewYear + 335 * kDay ? kGap : km;
  });
  data.times = times;
  data.times_are_dates = true;
  return data;
}

TEST(Monitor, FindsAFaultInOnePeriod) {
  const Monitoring found = monitor(feed_model(), year_of_rows(6000, 366));
  ASSERT_EQ(found.periods.size(), 12U);
  for (const MonitoredPeriod& period : found.periods) {
    const bool is_last = &period == &found.periods.back();
    EXPECT_EQ(period.status, is_last ? Status::kAlarm : Status::kOk);
    EXPECT_EQ(period.changed,
              is_last ? std::vector<std::string>{"km"} : std::vector<std::string>());
  }
  EXPECT_EQ(found.status, Status::kAlarm);
  EXPECT_EQ(found.features[0].period, 11U);
}

TEST(Monitor, PeriodsAreRoundAndNoMoreThanAskedFor) {
  const auto periods = [](const Dataset& rows, std::int64_t most) {
    return monitor(feed_model(), rows, {most}).periods;
  };
  EXPECT_EQ(periods(year_of_rows(500, 0.5), 15).size(), 12U);
  EXPECT_EQ(periods(year_of_rows(500, 10), 15).size(), 10U);
  EXPECT_EQ(periods(year_of_rows(500, 366), 11).size(), 4U);
  const std::vector<MonitoredPeriod> weeks = periods(year_of_rows(500, 70), 15);
  ASSERT_EQ(weeks.size(), 10U);
  EXPECT_LT(weeks[0].to, kNewYear + 7 * kDay);
  EXPECT_GE(weeks[1].from, kNewYear + 7 * kDay);

  Dataset numbered = feed(500, 1);
  for (int row = 0; row < 500; ++row) numbered.times.push_back((row - 100) / 100.0);
  const std::vector<MonitoredPeriod> halves = periods(numbered, 15);
  ASSERT_EQ(halves.size(), 10U);
  for (const MonitoredPeriod& period : halves) EXPECT_EQ(period.rows, 50U);
  numbered.times[0] = -1e300;
  EXPECT_EQ(periods(numbered, 2).size(), 2U);
}

TEST(Monitor, TheResultDoesNotDependOnTheBatches) {
  Dataset rows = year_of_rows(9000, 366);
  std::ranges::sort(rows.times);
  Monitor watcher(feed_model());
  for (std::uint32_t first = 0, size = 1; first < 9000; first += size, size *= 3) {
    std::vector<std::uint32_t> some(std::min(size, 9000 - first));
    std::iota(some.begin(), some.end(), first);
    watcher.add(rows.select(some), {.threads = 3});
  }
  const auto figures = [](const Monitoring& found) {
    std::vector<double> all = {found.mean_score, found.alert_rate.value};
    for (const FeatureDrift& drift : found.features) all.push_back(*drift.effect + *drift.psi);
    for (const MonitoredPeriod& period : found.periods)
      all.push_back(period.mean_score + period.to);
    return all;
  };
  EXPECT_EQ(figures(watcher.result()), figures(monitor(feed_model(), rows, {}, {.threads = 1})));
  rows.times.clear();
  EXPECT_THAT([&] { watcher.add(rows); }, FailsWith<DataError>("times"));
  EXPECT_THAT([] { (void)Monitor(feed_model()).result(); }, FailsWith<DataError>("no row"));
}

TEST(Monitor, SaysWhatAModelCannotBeComparedOn) {
  const Model unscored = train(feed(500, 0), {.forest = {.trees = 5}, .oob = false}).model;
  const Monitoring found = monitor(unscored, feed(500, 1));
  EXPECT_FALSE(found.expected_alert_rate);
  EXPECT_EQ(found.features.size(), 7U);
  EXPECT_THAT(found.notes, testing::Contains(testing::HasSubstr("only the features")));

  const Monitoring old = monitor(Model::load(fixture("format-1.rocwood")), fixture("format-1.csv"));
  EXPECT_TRUE(old.expected_alert_rate && old.features.empty());
  EXPECT_THAT(old.warnings, testing::Contains(testing::HasSubstr("only the scores")));
}

TEST(Scoring, WarnsOnceOfManyRowsOutOfRangeOrEmpty) {
  const auto warnings = [](const Dataset& rows) {
    Surprises surprises;
    for (int batch = 0; batch < 3; ++batch) (void)feed_model().score(rows.features, {}, &surprises);
    std::vector<std::string> found;
    for (const Notice& notice : surprises.notices(feed_model().schema())) {
      if (notice.code == "unfamiliar_rows") found.push_back(sentence(notice));
    }
    return found;
  };
  using testing::ElementsAre, testing::HasSubstr;
  Dataset rows = feed(20'000, 1);
  EXPECT_THAT(warnings(rows), ElementsAre());
  EXPECT_THAT(warnings(changed(rows, 5, [](auto row, double x) { return row % 50 ? x : -x; })),
              ElementsAre());
  EXPECT_THAT(warnings(changed(rows, 5, [](auto row, double x) { return row % 2 ? -x : x; })),
              ElementsAre(HasSubstr("outside the range that training had for 'gappy'")));
  for (std::size_t place = 0; place < 7; ++place) {
    std::vector<Column> columns = rows.features.columns();
    columns[place] = Column::view(columns[place].name(), &kGap, 20'000, 0);
    rows.features = Table(columns);
    EXPECT_EQ(warnings(rows).size(), place == 6 ? 1U : 0U);
  }
  EXPECT_THAT(warnings(rows), ElementsAre(HasSubstr("100% have every feature missing")));
}

TEST(Provenance, TheDigestFollowsEveryValueAndTheOptionsAreThoseGiven) {
  const TrainOptions options = {.forest = {.trees = 2}, .decision = {.max_far = 0.2}};
  const auto provenance = [&](const Dataset& data, int threads = 1) {
    const Model model = train(data, options, {.threads = threads}).model;
    return Model::from_bytes(model.to_bytes()).summary().provenance.value();
  };
  const Dataset data = feed(1500, 0);
  const Provenance first = provenance(data);
  EXPECT_EQ(first.options, (std::vector<Argument>{{"max-far", 0.2}, {"trees", std::int64_t{2}}}));
  EXPECT_EQ(
      provenance(changed(data, 4, [](auto, double x) { return x == 0 ? -0.0 : x; }), 3).digest,
      first.digest);
  const auto nudge = [](auto row, double x) { return row == 1499 ? std::nextafter(x, 9e9) : x; };
  EXPECT_NE(provenance(changed(data, 1, nudge)).digest, first.digest);
  Dataset relabelled = data;
  relabelled.labels[700] ^= 1;
  EXPECT_NE(provenance(relabelled).digest, first.digest);
}

}  // namespace
}  // namespace rocwood::test
