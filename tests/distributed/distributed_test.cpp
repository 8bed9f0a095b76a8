// Both ways of dividing the work, with every value sent through its bytes, against train().
#include <numeric>

#include "base/notices.hpp"
#include "distributed/distributed.hpp"
#include "model/state.hpp"
#include "support/tables.hpp"

namespace rocwood::distributed {
namespace {

using test::FailsWith;

template <class T>
T sent(const T& value) {
  std::string bytes(wire_size(value), '\0');
  write_wire(value, bytes.data());
  return read_wire<T>(bytes);
}

template <class T>
std::vector<const T*> pointers(const std::vector<T>& values) {
  std::vector<const T*> list;
  list.reserve(values.size());
  for (const T& value : values) list.push_back(&value);
  return list;
}

TreeRange joined(const std::vector<TreeRange>& ranges) {
  TreeRange all;
  for (const TreeRange& range : ranges) all += range;
  return all;
}

/// The steps of distributed.hpp, for partitions that end at the given rows.
class Partitioned {
 public:
  Partitioned(const Dataset& data, const TrainOptions& options, std::vector<std::size_t> ends) {
    ends.push_back(data.labels.size());
    std::vector<PartitionCount> counts;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      std::vector<std::uint32_t> rows(ends[i] - (i == 0 ? 0 : ends[i - 1]));
      std::iota(rows.begin(), rows.end(), ends[i] - rows.size());
      const Dataset& own = partitions_.emplace_back(data.select(rows));
      counts.push_back(count_partition(own.labels, own.weights));
    }
    plan = sent(plan_rows(counts, !data.weights.empty(), data.classes, options));

    SampledRows all;
    for (std::size_t i = 0; i < partitions_.size(); ++i) {
      const SampledRows own = choose_sample(plan, i, labelled(i), data.features.columns().size());
      all.rows.insert(all.rows.end(), own.rows.begin(), own.rows.end());
      all.for_bins.insert(all.for_bins.end(), own.for_bins.begin(), own.for_bins.end());
    }
    Dataset sample = data.select(all.rows);
    sample.source_rows = all.rows;
    coding = sent(draft_coding(plan, sample, all.for_bins, job_));
    const Findings findings = code_all();
    coding = sent(revise_coding(plan, sample, all.for_bins, coding, findings, job_));
    if (coding.changed_codes) require_settled(code_all());
  }

  Model train(std::uint64_t batch) {
    std::vector<BatchDraws> draws;
    std::vector<TreeRange> ranges;
    const std::uint64_t trees = plan.options.forest.trees;
    for (std::uint64_t first = 0; first < trees; first += batch) {
      draws.push_back(sent(draw_batch(plan, first, std::min(batch, trees - first), job_)));
      std::vector<GatheredRows> pieces;
      pieces.reserve(coded.size());
      for (const CodedPartition& one : coded)
        pieces.push_back(sent(gather_drawn(one, draws.back())));
      ranges.push_back(sent(grow_batch(plan, coding, first, pointers(pieces), job_)));
    }
    const TreeRange forest = joined(ranges);
    std::vector<TalliedPartition> tallied;
    VoteTotals totals;
    for (const CodedPartition& one : coded) {
      tallied.push_back(sent(tally_partition(one, plan, coding, forest, pointers(draws), job_)));
      totals += tallied.back().totals;
    }
    const auto ask = [&](const BandQuestion& question) {
      BandAnswer sum;
      for (const TalliedPartition& one : tallied) {
        sum = add_answers(question, sum, sent(answer(sent(question), one.scores)));
      }
      return sum;
    };
    return finish_partitioned(plan, coding, forest, totals, ask, job_);
  }

  RowPlan plan;
  Coding coding;
  std::vector<CodedPartition> coded;

 private:
  LabelledRows labelled(std::size_t i) const {
    return label_partition(plan, i, partitions_[i].labels, partitions_[i].weights);
  }

  Findings code_all() {
    Findings findings;
    coded.clear();
    for (std::size_t i = 0; i < partitions_.size(); ++i) {
      coded.push_back(sent(code_partition(coding, i, partitions_[i].features, labelled(i), job_)));
      add_findings(findings, coded.back().findings, coding.schema);
    }
    return findings;
  }

  std::vector<Dataset> partitions_;
  Job job_;
};

void expect_same_forest(const Model& found, const Model& expected, const Table& rows) {
  EXPECT_TRUE(ModelState::of(found).ensemble().parts == ModelState::of(expected).ensemble().parts);
  EXPECT_TRUE(found.score(rows) == expected.score(rows));
  EXPECT_EQ(found.threshold(), expected.threshold());
  EXPECT_EQ(found.summary().decision.false_alarms, expected.summary().decision.false_alarms);
  EXPECT_EQ(found.summary().decision.misses, expected.summary().decision.misses);
  EXPECT_EQ(found.summary().warnings, expected.summary().warnings);
  EXPECT_NEAR(found.summary().auc->value, expected.summary().auc->value, 1e-3);
}

Dataset with_weights(Dataset data) {
  for (std::size_t row = 0; row < data.labels.size(); ++row) data.weights.push_back(row % 4 * 0.3);
  return data;
}

TEST(WholeTable, RangesOfTreesMakeTheSameBytes) {
  Dataset data = with_weights(test::mixed_dataset(900, 1, true));
  for (std::uint32_t row = 0; row < 900; ++row) data.groups.push_back(row / 3);
  const TrainOptions options = {
      .forest = {.trees = 12}, .decision = {.max_far = 0.1}, .importance = true, .seed = 3};
  Job job;
  const WholeTable table = sent(prepare_whole_table(data, options, job));
  std::vector<TreeRange> ranges;
  Tally tally;
  for (const auto& [first, count] : {std::pair{0, 1}, std::pair{1, 7}, std::pair{8, 4}}) {
    const auto [range, votes] = grow_range(table, first, count, job);
    ranges.push_back(sent(range));
    tally.append_members(sent(votes));
  }
  ScoreChanges changes;
  for (const TreeRange& range : ranges) changes += sent(permute_range(table, range, tally, job));
  const Training found = finish_whole_table(table, joined(ranges), tally, changes, job);
  EXPECT_TRUE(found.model.to_bytes() == train(data, options).model.to_bytes());
}

TEST(Partitions, GrowTheTreesOfOneMachine) {
  const Dataset data = test::mixed_dataset(1500, 2, true);
  TrainOptions options = {.forest = {.trees = 20, .min_leaf = 3, .sampling = Sampling::kPerClass},
                          .decision = {.max_far = 0.1}};
  expect_same_forest(Partitioned(data, options, {0, 1, 700, 700}).train(7),
                     train(data, options).model, data.features);
  options.forest.replace = true;
  options.forest.max_bins = 400;
  options.decision = {.max_miss = 0.1};
  expect_same_forest(Partitioned(with_weights(data), options, {1, 2, 999}).train(1),
                     train(with_weights(data), options).model, data.features);
}

TEST(Partitions, CodingFindsWhatTheSampleMissed) {
  constexpr std::size_t kRows = 100'000;
  Random random(5);
  const auto rare = [](std::size_t row) { return row % 5000 == 1; };
  const Column sparse = test::numbers_from("a", kRows, [&](auto row) { return rare(row) * row; });
  const Column late_gap = test::numbers_from(
      "b", kRows, [&](auto row) { return row == 77'777 ? test::kGap : random.uniform(); });
  const Dataset data = {
      Table({sparse, late_gap, Column::view("c", &test::kGap, kRows, 0),
             test::numbers_from("d", kRows, [&](auto row) { return sparse.number(row); })
                 .as_categories()}),
      test::labels_from(kRows, [&](auto row) { return row % 1000 == 1; })};
  const TrainOptions options = {.forest = {.trees = 10, .sampling = Sampling::kPerClass}};
  Partitioned divided(data, options, {40'000});
  EXPECT_TRUE(divided.coding.changed_codes);
  EXPECT_EQ(divided.coding.features[0].values, 21);
  EXPECT_EQ(divided.coding.features[1].values, 255);
  EXPECT_EQ(divided.coding.features[3].levels.size(), 21);
  expect_same_forest(divided.train(10), train(data, options).model, data.features);
}

TEST(Partitions, NoTreeDrawsAHeldOutRowWhereverPartitionsEnd) {
  const Dataset data = with_weights(test::mixed_dataset(1000, 3));
  const TrainOptions options = {.forest = {.trees = 15},
                                .decision = {.max_far = 0.1, .holdout = 0.3}};
  Partitioned divided(data, options, {3, 4, 500, 998});
  Job job;
  const BatchDraws draws = draw_batch(divided.plan, 0, 15, job);
  std::array<std::uint64_t, 2> held = {};
  for (const CodedPartition& partition : divided.coded) {
    const LabelledRows& rows = partition.rows;
    for (const int label : {0, 1})
      held[label] += count_rows(rows.view(), rows.held_out).rows[label];
    for (const DrawnRows& bag : rows_drawn_from(partition, draws)) {
      for (const std::uint32_t row : bag) EXPECT_TRUE(!rows.held_out[row] && rows.weights[row] > 0);
    }
  }
  const Model model = divided.train(4);
  const Summary alone = train(data, options).model.summary();
  EXPECT_EQ(held, (std::array{alone.negative.held_out, alone.positive.held_out}));
  EXPECT_EQ(model.summary().decision.negatives, held[0]);
  EXPECT_TRUE(model.summary().decision.promise->exact);
  EXPECT_TRUE(model.to_bytes() == Partitioned(data, options, {}).train(15).to_bytes());
}

TEST(Partitions, BillionsOfRowsArePlannedAndDrawnInLittleMemory) {
  const std::vector<PartitionCount> counts(1000, {3'000'000, {2'000'000, 1'000'000}});
  const RowPlan plan = plan_rows(counts, false, {}, {.decision = {.holdout = 0.25}});
  EXPECT_EQ(plan.sample_sizes, (std::array<std::uint64_t, 2>{100'000, 100'000}));
  EXPECT_THAT(sentences(plan.notices, Severity::kNote),
              testing::Contains(testing::HasSubstr("at most 100,000")));
  EXPECT_EQ(plan.drawable_before(1000, 0), 1'500'000'000);
  Job job;
  std::uint64_t drawn = 0;
  for (const PackedLists& lists : draw_batch(plan, 0, 1, job).partitions) {
    const DrawnRows negatives = lists.unpack()[0];
    EXPECT_NEAR(negatives.size(), 100, 50);
    EXPECT_LE(negatives.back(), 1'500'000);
    drawn += negatives.size();
  }
  EXPECT_EQ(drawn, 100'000);
  EXPECT_THAT([&] { place_partitions(std::vector(2000, counts[0]), false); },
              FailsWith<DataError>("6,000,000,000 rows", "4,000,000,000"));
}

TEST(Partitions, RefuseLevelsThatGrowWithTheRows) {
  Findings more = {{Finding{}}};
  for (std::size_t i = 0; i <= kMostPartitionedLevels; ++i) {
    more.features[0].levels.push_back(std::to_string(i + 10 * kMostPartitionedLevels));
  }
  Findings sum;
  EXPECT_THAT([&] { add_findings(sum, more, {{{"card"}}}); },
              FailsWith<DataError>("'card'", "1,000,000 levels"));
}

TEST(Checksum, FollowsLabelsWeightsGroupsAndCodes) {
  const LabelledRows rows = {};
  const auto changed = [&](auto LabelledRows::*values) {
    LabelledRows other = rows;
    (other.*values).push_back(1);
    return checksum_of(other, {}) != checksum_of(rows, {});
  };
  EXPECT_TRUE(changed(&LabelledRows::labels));
  EXPECT_TRUE(changed(&LabelledRows::weights));
  EXPECT_TRUE(changed(&LabelledRows::groups));
  EXPECT_NE(checksum_of(rows, {{{1, 2}, {}}}), checksum_of(rows, {{{2, 1}, {}}}));
  EXPECT_NE(checksum_of(rows, {{{}, {1, 2}}}), checksum_of(rows, {{{}, {2, 1}}}));
}

TEST(Wire, RefusesAnotherVersionOrLayout) {
  const PackedLists value = {"abc"};
  std::string bytes(wire_size(value), '\0');
  write_wire(value, bytes.data());
  std::string of_another_version = bytes;
  ++of_another_version[bytes.find(version())];
  std::string with_a_huge_list = bytes;
  with_a_huge_list[bytes.find("abc") - 2] = 1;
  for (const std::string& other :
       {of_another_version, with_a_huge_list, bytes.substr(0, bytes.size() - 1), bytes + "d"}) {
    EXPECT_THAT([&] { read_wire<PackedLists>(other); }, FailsWith<DataError>("different versions"));
  }
}

}  // namespace
}  // namespace rocwood::distributed
