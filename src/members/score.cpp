#include "members/score.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "members/block_voter.hpp"
#include "members/out_of_bag.hpp"

namespace rocwood {
namespace {

/// With fewer rows than this, each row walks many trees at once.
constexpr std::size_t kFewRows = 8;

void count_cells(std::uint64_t& counter, std::span<const std::uint32_t> codes, std::uint32_t code) {
  __atomic_fetch_add(&counter, std::count(codes.begin(), codes.end(), code), __ATOMIC_RELAXED);
}

void code_cells(const ForestInput& input, InputColumn& cells, std::size_t first,
                std::span<std::uint32_t> codes) {
  const std::size_t absent = input.is_categorical()
                                 ? cells.levels.code(*cells.column, first, codes)
                                 : input.numbers.code(*cells.column, first, codes);
  if (absent == 0) return;
  count_cells(cells.missing, codes, kMissingCode);
  count_cells(cells.unseen, codes, kUnseenCode);
}

template <class Rows>
void load_new_rows(const Forest& forest, std::span<InputColumn> columns, std::size_t first,
                   std::size_t count, Rows& block) {
  block.reshape(count, columns.size());
  std::uint32_t storage[kRowsCodedAtOnce];
  for (std::size_t done = 0; done < count; done += kRowsCodedAtOnce) {
    const std::span codes(storage, std::min(kRowsCodedAtOnce, count - done));
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const ForestInput& input = forest.inputs[index];
      code_cells(input, columns[index], first + done, codes);
      block.set_feature(index, std::span<const std::uint32_t>(codes), input.values(),
                        input.is_categorical(), done);
    }
  }
}

/// Calls visit(code) with a value of the type that holds the forest's codes.
template <class Visit>
void with_code_type(const Forest& forest, const Visit& visit) {
  if (std::any_of(forest.inputs.begin(), forest.inputs.end(),
                  [](const ForestInput& input) { return input.is_wide(); })) {
    visit(std::uint32_t{});
  } else {
    visit(std::uint8_t{});
  }
}

/// Calls visit(voter, first, count) for each block of the rows, in parallel.
template <class Visit>
void for_each_block(const Forest& forest, std::span<InputColumn> columns, std::size_t rows,
                    Job& job, const Visit& visit) {
  job.begin("scoring", rows);
  with_code_type(forest, [&]<class Code>(Code /*type*/) {
    const std::size_t size = Block<Code>::rows_for(rows, columns.size(), forest.trees, job);
    std::vector<std::unique_ptr<BlockVoter<Code>>> voters(job.threads());
    job.parallel_for(pieces(rows, size), [&](std::size_t task, std::size_t worker) {
      auto& voter = voters[worker];
      if (!voter) voter = std::make_unique<BlockVoter<Code>>();
      const std::size_t count = std::min(size, rows - task * size);
      load_new_rows(forest, columns, task * size, count, voter->block);
      visit(*voter, task * size, count);
      job.advance(count);
    });
  });
}

void score_few_rows(const Forest& forest, std::span<InputColumn> columns,
                    std::span<double> scores) {
  with_code_type(forest, [&]<class Code>(Code /*type*/) {
    Block<Code, 1> block;
    load_new_rows(forest, columns, 0, scores.size(), block);
    for (std::size_t row = 0; row < scores.size(); ++row) {
      scores[row] = forest.score(
          [&](std::span<const Tree> trees) { return sum_votes(trees, block.row(row)); });
    }
  });
}

}  // namespace

std::vector<double> score_rows(const Forest& forest, std::span<InputColumn> columns,
                               std::size_t rows, Job& job) {
  std::vector<double> scores(rows);
  if (rows < kFewRows) {
    if (rows > 0) score_few_rows(forest, columns, scores);
    return scores;
  }
  for_each_block(forest, columns, rows, job,
                 [&](auto& voter, std::size_t first, std::size_t count) {
                   voter.score_all_rows(forest, std::span(scores).subspan(first, count), job);
                 });
  return scores;
}

MemberTallies tally_members(const Forest& forest, std::span<InputColumn> columns,
                            std::span<const std::uint8_t> labels, Job& job) {
  MemberTallies tallies;
  if (!forest.trees.empty()) tallies.trees = Tally(labels.size(), forest.trees.size());
  while (tallies.teams.size() < forest.teams()) {
    tallies.teams.emplace_back(labels.size(), forest.team_size);
  }
  const std::vector<std::uint64_t> scored = rows_to_score({labels}, ScoredRowKind::kOutOfBag);
  const std::vector<std::uint64_t> none(scored.size());
  const auto add_block = [&](auto& voter, std::size_t first, std::size_t count) {
    voter.choose_rows(std::span(scored).subspan(first / kRowsPerWord, pieces(count, kRowsPerWord)),
                      none.data());
    const auto add_votes = [&](const auto& members, auto& tally) {
      std::vector<MemberSums> sums;
      sums.reserve(members.size());
      for (const auto& one : members) {
        sums.push_back(
            tally.add_to_rows(first, voter.rows(), voter.vote(one, job), &labels[first]));
      }
      tally.add_to_members(0, sums);
    };
    add_votes(forest.trees, tallies.trees);
    for (std::size_t i = 0; i < forest.teams(); ++i) add_votes(forest.team(i), tallies.teams[i]);
  };
  for_each_block(forest, columns, labels.size(), job, add_block);
  return tallies;
}

VoteMoments tally_rows(const Forest& forest, std::span<InputColumn> columns,
                       std::span<const std::uint8_t> labels, Job& job) {
  const MemberTallies tallies = tally_members(forest, columns, labels, job);
  std::vector<VoteMoments> votes;
  votes.reserve(forest.teams() + 1);
  std::vector<VotingPart> parts;
  if (!forest.trees.empty()) parts.push_back({&votes.emplace_back(tallies.trees.moments())});
  for (const TeamTally& team : tallies.teams) {
    parts.push_back({&votes.emplace_back(team.moments()), forest.booster_weight});
  }
  return votes.size() == 1 ? std::move(votes[0]) : pool_votes(parts);
}

}  // namespace rocwood
