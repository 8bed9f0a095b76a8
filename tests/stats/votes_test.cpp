#include "stats/votes.hpp"

#include <gtest/gtest.h>

namespace rocwood {
namespace {

TEST(PoolVotes, ManyScatteredVotesAddLittleNoiseToAFewCloseOnes) {
  VoteMoments trees = {.scores = {0.5}, .variances = {0.2}, .counts = {101}, .members = {}};
  VoteMoments boosters = {.scores = {0.25}, .variances = {0.001}, .counts = {2}, .members = {}};
  trees.members.resize(300);
  boosters.members.resize(10);
  const VoteMoments pooled = pool_votes(std::array{VotingPart{&trees}, VotingPart{&boosters, 90}});
  EXPECT_EQ(pooled.scores[0], 0.25 * 0.5 + 0.75 * 0.25);
  // The variance of a weighted sum of two independent means.
  EXPECT_NEAR(pooled.variances[0] / (pooled.counts[0] - 1),
              0.25 * 0.25 * 0.2 / 100 + 0.75 * 0.75 * 0.001 / 1, 1e-12);
}

}  // namespace
}  // namespace rocwood
