// One thread's means to have member after member vote on the rows of a block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "members/bag.hpp"
#include "members/block.hpp"
#include "members/members.hpp"
#include "members/walker.hpp"
#include "stats/tally.hpp"

namespace rocwood {

template <class Code>
class BlockVoter {
 public:
  Block<Code> block;

  void choose_all_rows(std::size_t count) {
    make_room(count);
    std::iota(rows_.data(), rows_.data() + count, 0);
    chosen_ = count;
  }

  /// Chooses the rows that have a bit in `wanted` and none in `barred`.
  void choose_rows(std::span<const std::uint64_t> wanted, const std::uint64_t* barred) {
    make_room(wanted.size() * kRowsPerWord);
    std::uint32_t* end = rows_.data();
    for (std::size_t word = 0; word < wanted.size(); ++word) {
      for_each_row(wanted[word] & ~barred[word], word, [&](std::uint32_t row) { *end++ = row; });
    }
    chosen_ = end - rows_.data();
  }

  [[nodiscard]] std::span<const std::uint32_t> rows() const { return {rows_.data(), chosen_}; }

  /// The tree's votes on the chosen rows, by row. They are valid until the next call.
  const std::uint32_t* vote(const Tree& tree, Job& job) {
    unchecked_rows_ += chosen_;
    if (unchecked_rows_ > kRowsBetweenChecks) {
      unchecked_rows_ = 0;
      job.check();
    }
    walker_.walk(tree, block, rows(), votes_.data());
    return votes_.data();
  }

  /// The same for a booster's logits.
  const std::uint32_t* vote(const Booster& booster, Job& job) {
    step_sums_.assign(chosen_, 0);
    for (const Tree& tree : booster.trees) {
      const std::uint32_t* steps = vote(tree, job);
      for (std::size_t i = 0; i < chosen_; ++i) step_sums_[i] += steps[rows_[i]];
    }
    for (std::size_t i = 0; i < chosen_; ++i) votes_[rows_[i]] = booster.logit(step_sums_[i]);
    return votes_.data();
  }

  /// The members' mean vote on each row of the block.
  void score_all_rows(const Members& members, std::span<double> scores, Job& job) {
    const std::size_t count = scores.size();
    std::vector<std::uint64_t> sums(count);
    choose_all_rows(count);
    for (const Tree& tree : members.trees) {
      const std::uint32_t* votes = vote(tree, job);
      for (std::size_t i = 0; i < count; ++i) sums[i] += votes[i];
    }
    for (std::size_t team = 0; team < members.teams(); ++team) {
      std::vector<std::uint64_t> logit_sums(count);
      for (const Booster& booster : members.team(team)) {
        const std::uint32_t* logits = vote(booster, job);
        for (std::size_t i = 0; i < count; ++i) logit_sums[i] += logits[i];
      }
      for (std::size_t i = 0; i < count; ++i) sums[i] += members.team_votes(logit_sums[i]);
    }
    for (std::size_t i = 0; i < count; ++i) scores[i] = mean_vote(sums[i], members.weight());
  }

 private:
  static constexpr std::size_t kRowsBetweenChecks = 4096;

  void make_room(std::size_t rows) {
    rows_.make_room(rows);
    votes_.make_room(rows);
  }

  Walker walker_;
  Buffer<std::uint32_t> rows_;
  Buffer<std::uint32_t> votes_;
  std::vector<std::uint64_t> step_sums_;
  std::size_t chosen_ = 0;
  std::size_t unchecked_rows_ = 0;
};

}  // namespace rocwood
