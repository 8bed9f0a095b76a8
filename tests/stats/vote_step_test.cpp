#include "stats/out_of_bag_noise.hpp"

#include "support/scores.hpp"

namespace rocwood::test {
namespace {

constexpr int kAllVoters = 100;

/// So many of a row's voters give it `size`, and the others 0.
void add_voted_row(VoteMoments& votes, std::uint32_t voters, int flags, double size = 1) {
  const double share = static_cast<double>(flags) / voters;
  votes.scores.push_back(size * share);
  votes.variances.push_back(size * size * share * (1 - share));
  votes.counts.push_back(voters);
  votes.members.resize(kAllVoters);
}

TEST(VoteStep, IsOneVoteOfThoseOutOfBagAndLessIfTheyAreSoft) {
  const auto step_of = [](std::uint32_t voters, int flags, double size) {
    VoteMoments votes;
    add_voted_row(votes, voters, flags, size);
    add_voted_row(votes, voters, 0);
    const std::array<std::uint8_t, 2> labels = {0, 1};
    const VoteSteps steps(votes, labels, kAllVoters);
    EXPECT_EQ(steps.mean(1), steps.mean(0));
    return steps.mean(0);
  };
  EXPECT_NEAR(step_of(37, 3, 1), 1.0 / 38, 1e-9);
  EXPECT_NEAR(step_of(37, 1, 0.01), 0.01 / 38, 1e-5);
  EXPECT_EQ(step_of(37, 37, 0.3), 0);
  EXPECT_EQ(step_of(37, 0, 1), 0);
  EXPECT_EQ(step_of(kAllVoters, 3, 1), 0);
}

TEST(VoteStep, RaisesAnEdgeOnlyOnTheSafeHalfAndAlikeForBothClasses) {
  for (const auto& [edge, raised] : {std::pair(0.0, 0.02), {0.1, 0.108}, {0.5, 0.5}, {0.9, 0.9}}) {
    EXPECT_NEAR(past_coarse_votes(edge, 0, 0.02), raised, 1e-12);
    EXPECT_NEAR(past_coarse_votes(risk_of(1 - edge, 1), 1, 0.02), risk_of(1 - raised, 1), 1e-12);
    EXPECT_EQ(past_coarse_votes(edge, 0, 0), edge);
  }
}

TEST(VoteStep, AnEmptyColumnDoesNotMakeAFullTableOfVotesCoarse) {
  VoteMoments votes;
  std::vector<std::uint8_t> labels(100);
  for (std::size_t row = 0; row < labels.size(); ++row) add_voted_row(votes, kAllVoters - 1, 1);
  for (std::size_t member = 1; member < votes.members.size(); ++member) {
    votes.members[member][0].rows = labels.size();
  }
  labels.back() = 1;
  const auto threshold = [&](ScoreSource source) {
    Job job;
    return analyse(votes, {labels}, {source, {.max_far = 0.1}}, job).summary.decision.threshold;
  };
  EXPECT_EQ(threshold(ScoreSource::kVoteTable), votes.scores[0]);
  EXPECT_GT(threshold(ScoreSource::kOutOfBag), votes.scores[0]);
}

TEST(VoteStep, KeepsALimitThatLiesAmongTheFirstFewVotes) {
  constexpr int kRows = 20'000;
  Random random(1);
  VoteMoments votes;
  std::vector<double> in_use;
  for (int row = 0; row < kRows; ++row) {
    const double chance = 0.1 * std::pow(random.uniform(), 3);
    const auto flags_of = [&](std::uint64_t voters) {
      int flags = 0;
      while (voters-- > 0) flags += random.uniform() < chance ? 1 : 0;
      return flags;
    };
    const std::uint64_t voters = 30 + random.below(15);
    add_voted_row(votes, voters, flags_of(voters));
    in_use.push_back(flags_of(kAllVoters) / double{kAllVoters});
  }
  std::ranges::sort(in_use);
  add_voted_row(votes, 37, 37);
  std::vector<std::uint8_t> labels(kRows);
  labels.push_back(1);

  const auto far_in_use = [&](double limit) {
    Job job;
    const Analysis found = analyse(votes, {labels}, {.decision = {.max_far = limit}}, job);
    return share_flagged(in_use, found.summary.decision.threshold);
  };
  for (const double limit : {0.2, 0.3, 0.4, 0.5}) {
    EXPECT_LE(far_in_use(limit), limit);
    EXPECT_GT(far_in_use(limit), 0.6 * limit);
  }
  EXPECT_GT(share_flagged(in_use, 0), 0.5);  // where the order statistic for 0.5 lies
}

}  // namespace
}  // namespace rocwood::test
