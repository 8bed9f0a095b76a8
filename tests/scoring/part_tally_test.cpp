#include "scoring/part_tally.hpp"

#include <numeric>

#include "members/boost/booster.hpp"
#include "scoring/out_of_bag.hpp"
#include "stats/bounds.hpp"
#include "support/tables.hpp"
#include "support/trees.hpp"

namespace rocwood::test {
namespace {

TEST(PartTally, KeepsTheCorrelationOfTheBoostersOwnVotes) {
  const std::vector<std::uint8_t> labels = labels_from(60, [](auto row) { return row % 3 == 0; });
  std::vector<std::uint32_t> rows(labels.size());
  std::iota(rows.begin(), rows.end(), 0);
  PartTally part(Link::kLogistic, rows.size(), 4);
  Tally plain(rows.size(), 4);
  Random random(1);
  for (std::size_t member = 0; member < 4; ++member) {
    std::vector<std::uint32_t> logits;
    std::vector<std::uint32_t> votes;
    for (const std::uint32_t row : rows) {
      logits.push_back(kNoStep + std::llround((row % 7 - 4.0 + 2 * normal(random)) * kUnitLogit));
      votes.push_back(sum_of_votes(Link::kLogistic, logits.back(), 1));
    }
    const std::array sums = {part.add_to_rows(0, rows, logits.data(), labels.data()),
                             plain.add_to_rows(0, rows, votes.data(), labels.data())};
    part.votes.add_to_members(member, {sums.data(), 1});
    plain.add_to_members(member, {&sums[1], 1});
  }
  const auto negatives = [&](const VoteMoments& votes) {
    return diagnostics_of(votes, labels, sort_scores(votes.scores, labels)).negative;
  };
  const Margins found = negatives(part.moments());
  const Margins expected = negatives(plain.moments());
  EXPECT_GT(*found.variance, 1.1 * *expected.variance);
  EXPECT_NEAR(*found.correlation, *expected.correlation, 1e-12);
  EXPECT_NEAR(*found.correlation_debiased, *expected.correlation_debiased, 1e-12);
}

TEST(PartTally, HasEachBoostersVoteOnTheRowsThatItLeftOut) {
  constexpr std::size_t kRows = 1500;
  Job job;
  const Dataset data = mixed_dataset(kRows, 3, true);
  const CodedTable table(data.features, 256, {}, job);
  BoostPlan plan = {.options = {.members = 7, .trees = 8, .learning_rate = 0.2}};
  plan.steps = resolve_step_options(plan.options, table.features().size());
  const GrownBoosters grown = grow_boosters(table, {{data.labels}}, plan, job);
  PartTally tally(Link::kLogistic, kRows, 7);
  tally_out_of_bag(table, {data.labels, rows_to_score({data.labels}, true), grown.in_bag},
                   members_of(grown.boosters), 0, tally, job);
  const VoteMoments votes = tally.moments();
  const std::size_t words = pieces(kRows, kRowsPerWord);
  for (std::size_t row = 0; row < kRows; row += 3) {
    double sum = 0;
    std::uint32_t voters = 0;
    for (std::size_t member = 0; member < 7; ++member) {
      if (has_row(std::span(grown.in_bag).subspan(member * words), row)) continue;
      const Booster& booster = grown.boosters[member];
      sum += logit_by_hand(table, booster, booster.trees.size(), row);
      ++voters;
    }
    ASSERT_EQ(votes.counts[row], voters);
    ASSERT_NEAR(votes.scores[row], 1 / (1 + std::exp(-sum / voters)), 3e-6);
  }
}

}  // namespace
}  // namespace rocwood::test
