// The analysis of rows in parts, against that of the same rows in memory.
#include "stats/partitions.hpp"

#include <numeric>

#include "stats/promise.hpp"
#include "support/scores.hpp"

namespace rocwood::test {
namespace {

/// Two members vote on each row out of bag, and the whole ensemble has a score for it too.
struct VotedRows {
  std::vector<std::array<std::uint32_t, 2>> votes;
  std::vector<double> in_use;
  std::vector<std::uint8_t> labels;
  std::vector<std::uint8_t> held_out;

  [[nodiscard]] Tally tally(std::size_t first, std::size_t end) const {
    Tally tally(end - first, 2);
    std::vector<std::uint32_t> rows(end - first);
    std::iota(rows.begin(), rows.end(), 0);
    for (const std::size_t member : {0, 1}) {
      std::vector<std::uint32_t> own;
      for (std::size_t row = first; row < end; ++row) own.push_back(votes[row][member]);
      const MemberSums sums = tally.add_to_rows(0, rows, own.data(), labels.data() + first);
      tally.add_to_members(member, {&sums, 1});
    }
    return tally;
  }

  [[nodiscard]] Analysis in_memory(AnalysisOptions options) const {
    options.full_scores = [&](std::span<const std::uint32_t> rows) {
      std::vector<double> scores;
      for (const std::uint32_t row : rows) scores.push_back(in_use[row]);
      return scores;
    };
    Job job;
    return analyse(tally(0, labels.size()).moments(), {labels, {}, held_out}, options, job);
  }

  [[nodiscard]] ScoredPartition part(std::size_t first, std::size_t end, int limited) const {
    const Tally votes_here = tally(first, end);
    RowFacts facts = {std::span(labels).subspan(first, end - first)};
    if (!held_out.empty()) facts.held_out = std::span(held_out).subspan(first, end - first);
    ScoredPartition part = summarise_partition(votes_here, facts, first);
    for (std::size_t row = first; row < end; ++row) {
      if (labels[row] != limited) continue;
      const double score = mean_vote(votes_here.row(row - first).sum, 2);
      part.scores.risks.push_back({risk_of(in_use[row], limited), risk_of(score, limited)});
    }
    std::sort(part.scores.risks.begin(), part.scores.risks.end());
    return part;
  }

  /// The parts end at the given rows, and are added from the last to the first.
  [[nodiscard]] Analysis in_parts(const AnalysisOptions& options,
                                  std::vector<std::size_t> ends) const {
    ends.push_back(labels.size());
    std::vector<ScoredPartition> parts;
    PartitionSums sums;
    for (std::size_t i = ends.size(); i-- > 0;) {
      const int limited = limited_class(options.decision).value_or(0);
      sums += parts.emplace_back(part(i == 0 ? 0 : ends[i - 1], ends[i], limited)).sums;
    }
    const auto ask = [&](const BandQuestion& question) {
      BandAnswer sum;
      for (const ScoredPartition& one : parts) {
        sum = add_answers(question, sum, answer(question, one.scores));
      }
      return sum;
    };
    Job job;
    return analyse(PartitionedVotes(sums, ask), census_of({labels, {}, held_out}), options, job);
  }
};

/// Scores span `width` around 0.3. In use they have `levels` values, if that is not 0, around which
/// they scatter out of bag.
VotedRows voted_rows(std::uint64_t seed, double width, int levels = 0) {
  Random random(seed);
  const Scores drawn = random_scores(random, 6000, 2000, 1.5, levels);
  VotedRows rows;
  rows.labels = drawn.labels;
  for (const double score : drawn.scores) {
    const auto vote = [&](double scatter) {
      const double moved = 0.3 + width * (score - 0.5 + scatter * (random.uniform() - 0.5));
      return static_cast<std::uint32_t>(moved * kFullVote);
    };
    rows.in_use.push_back(mean_vote(vote(0), 1));
    rows.votes.push_back({vote(0.1), vote(0.1)});
  }
  return rows;
}

const std::vector<std::size_t> kPartEnds = {0, 1, 2500, 2500, 6001, 7000};

TEST(Parts, PromisedThresholdsAreThoseInMemory) {
  // In the narrower cases one band holds hundreds of different scores, and several ties.
  int moved_by_ties = 0;
  for (const double width : {0.5, 1e-4, 2e-5}) {
    for (const int levels : {0, 3, 12}) {
      const VotedRows rows = voted_rows(levels, width, levels);
      for (const double limit : {0.01, 0.1, 0.4}) {
        for (const DecisionOptions& decision :
             {DecisionOptions{.max_far = limit}, DecisionOptions{.max_miss = limit}}) {
          const Summary expected = rows.in_memory({.decision = decision}).summary;
          const Summary found = rows.in_parts({.decision = decision}, kPartEnds).summary;
          EXPECT_EQ(found.decision.threshold, expected.decision.threshold);
          EXPECT_EQ(found.decision.false_alarms, expected.decision.false_alarms);
          EXPECT_EQ(found.decision.misses, expected.decision.misses);
          EXPECT_EQ(found.warnings, expected.warnings);
          const Scores plain = {rows.tally(0, rows.labels.size()).moments().scores, rows.labels};
          moved_by_ties += plain.decided(decision).decision.threshold != found.decision.threshold;
        }
      }
    }
  }
  EXPECT_GE(moved_by_ties, 20);
}

TEST(Parts, AHoldoutSetsTheThresholdAlone) {
  VotedRows rows = voted_rows(1, 1e-4);
  for (std::size_t row = 0; row < rows.labels.size(); ++row) rows.held_out.push_back(row % 3 == 0);
  const AnalysisOptions options = {.decision = {.max_miss = 0.05, .holdout = 0.33}};
  const Decision expected = rows.in_memory(options).summary.decision;
  const Decision found = rows.in_parts(options, kPartEnds).summary.decision;
  EXPECT_TRUE(found.promise->exact);
  EXPECT_EQ(found.threshold, expected.threshold);
  EXPECT_EQ(found.negatives, 2000);
  EXPECT_EQ(found.false_alarms, expected.false_alarms);
  EXPECT_EQ(found.misses, expected.misses);
}

TEST(Parts, FiguresAreThoseInMemory) {
  const VotedRows rows = voted_rows(2, 0.5);
  const AnalysisOptions options = {.decision = {.cost_miss = 4}, .unlabeled = true};
  const Summary expected = rows.in_memory(options).summary;
  const Summary found = rows.in_parts(options, kPartEnds).summary;
  for (const auto of : {&Diagnostics::positive, &Diagnostics::negative, &Diagnostics::all}) {
    for (const auto figure : {&Margins::strength, &Margins::variance, &Margins::correlation,
                              &Margins::correlation_debiased}) {
      EXPECT_NEAR(*(found.diagnostics.*of.*figure), *(expected.diagnostics.*of.*figure), 1e-12);
    }
  }
  EXPECT_NEAR(found.auc->value, expected.auc->value, 1e-6);
  EXPECT_NEAR(found.auc->low, expected.auc->low, 2e-6);
  EXPECT_NEAR(found.partial_auc.low_far->value, expected.partial_auc.low_far->value, 1e-5);
  EXPECT_NEAR(found.decision.threshold, expected.decision.threshold, 1e-5);
  EXPECT_NEAR(found.reliability->brier_score, expected.reliability->brier_score, 1e-6);
  EXPECT_NEAR(*found.unlabeled->hidden_share, *expected.unlabeled->hidden_share, 1e-3);
  EXPECT_EQ(found.curves.negative_histogram, expected.curves.negative_histogram);
  ASSERT_EQ(found.unlabeled->likely_positives.size(), 20);
  for (std::size_t i = 0; i < 20; ++i) {
    EXPECT_EQ(found.unlabeled->likely_positives[i].row,
              expected.unlabeled->likely_positives[i].row);
  }
}

TEST(Parts, EveryPointOfTheCurveIsExact) {
  const VotedRows rows = voted_rows(3, 1e-3);
  const SortedScores sorted =
      sort_scores(rows.tally(0, rows.labels.size()).moments().scores, rows.labels);
  const Curves curves = rows.in_parts({.decision = {.threshold = 0.30001}}, {}).summary.curves;
  EXPECT_GT(curves.roc.size(), 100);
  for (const RocPoint& point : curves.roc) {
    EXPECT_EQ(point.false_alarms, count_flagged(sorted[0], point.threshold));
    EXPECT_EQ(point.misses, 2000 - count_flagged(sorted[1], point.threshold));
  }
  for (const BoundPoint& point : curves.bounds) {
    EXPECT_EQ(point.far, share_flagged(sorted[0], point.threshold));
  }
}

TEST(Parts, AnswersGrowWithTheBandsAndNotTheRows) {
  const VotedRows rows = voted_rows(4, 1e-4);
  const BandAnswer counted = answer({}, rows.part(0, rows.labels.size(), 0).scores);
  EXPECT_LE(counted.scores.size(), 1.1e-4 * kBandsPerUnit + 2);
}

TEST(Parts, BillionsOfRowsDoNotOverflow) {
  // Doubling a part 18 times keeps every share as it is.
  constexpr int kDoublings = 18;
  const VotedRows rows = voted_rows(5, 0.5);
  ScoredPartition part = rows.part(0, rows.labels.size(), 0);
  for (int i = 0; i < kDoublings; ++i) part.sums += PartitionSums(part.sums);
  const auto ask = [&](const BandQuestion& question) {
    BandAnswer sum = answer(question, part.scores);
    for (int i = 0; i < kDoublings; ++i) sum = add_answers(question, sum, sum);
    return sum;
  };
  const std::array<std::uint64_t, 2> counts = {6000ULL << kDoublings, 2000ULL << kDoublings};
  const RowCensus census = {counts[0] + counts[1], {counts, counts, counts[0] + counts[1]}};
  const AnalysisOptions options = {.decision = {.max_far = 0.01}};
  Job job;
  const Summary many = analyse(PartitionedVotes(part.sums, ask), census, options, job).summary;
  const Summary few = rows.in_parts(options, {}).summary;
  EXPECT_EQ(many.negative.scored, 1'572'864'000);
  EXPECT_NEAR(many.auc->value, few.auc->value, 1e-7);
  EXPECT_NEAR(*many.diagnostics.all.correlation, *few.diagnostics.all.correlation, 1e-12);
  EXPECT_THAT(many.decision.far->value, testing::AllOf(testing::Le(0.01), testing::Gt(0.005)));
}

}  // namespace
}  // namespace rocwood::test
