#include "forest/score.hpp"

#include <algorithm>

#include "forest/block_voter.hpp"
#include "forest/out_of_bag.hpp"

namespace rocwood {
namespace {

void count_cells(std::uint64_t& counter, std::span<const std::uint32_t> codes, std::uint32_t code) {
  __atomic_fetch_add(&counter, std::count(codes.begin(), codes.end(), code), __ATOMIC_RELAXED);
}

template <class Code>
void load_new_rows(const Forest& forest, std::span<InputColumn> columns, std::size_t first,
                   std::size_t count, Block<Code>& block) {
  block.reshape(count, columns.size());
  std::vector<std::uint32_t> codes(count);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ForestInput& input = forest.inputs[index];
    InputColumn& cells = columns[index];
    const std::size_t absent = input.is_categorical()
                                   ? cells.levels.code(*cells.column, first, codes)
                                   : input.numbers.code(*cells.column, first, codes);
    if (absent > 0) {
      count_cells(cells.missing, codes, kMissingCode);
      count_cells(cells.unseen, codes, kUnseenCode);
    }
    block.set_feature(index, std::span<const std::uint32_t>(codes), input.values(),
                      input.is_categorical());
  }
}

/// Calls visit(voter, first, count) for each block of the rows, in parallel.
template <class Code, class Visit>
void visit_blocks(const Forest& forest, std::span<InputColumn> columns, std::size_t rows, Job& job,
                  const Visit& visit) {
  const auto run = [&](BlockVoter<Code>& voter, std::size_t first, std::size_t count) {
    load_new_rows(forest, columns, first, count, voter.block);
    visit(voter, first, count);
    job.advance(count);
  };
  if (rows < kFewRows) {
    BlockVoter<Code> voter;
    run(voter, 0, rows);
    return;
  }
  const std::size_t size = Block<Code>::rows_for(rows, columns.size(), job);
  std::vector<BlockVoter<Code>> voters(job.threads());
  job.parallel_for(pieces(rows, size), [&](std::size_t task, std::size_t worker) {
    run(voters[worker], task * size, std::min(size, rows - task * size));
  });
}

template <class Visit>
void for_each_block(const Forest& forest, std::span<InputColumn> columns, std::size_t rows,
                    Job& job, const Visit& visit) {
  if (rows == 0) return;
  job.begin("scoring", rows);
  if (std::any_of(forest.inputs.begin(), forest.inputs.end(),
                  [](const ForestInput& input) { return input.is_wide(); })) {
    visit_blocks<std::uint32_t>(forest, columns, rows, job, visit);
  } else {
    visit_blocks<std::uint8_t>(forest, columns, rows, job, visit);
  }
}

}  // namespace

std::vector<double> score_rows(const Forest& forest, std::span<InputColumn> columns,
                               std::size_t rows, Job& job) {
  std::vector<double> scores(rows);
  for_each_block(forest, columns, rows, job,
                 [&](auto& voter, std::size_t first, std::size_t count) {
                   voter.score_all_rows(forest.trees, std::span(scores).subspan(first, count), job);
                 });
  return scores;
}

Tally tally_rows(const Forest& forest, std::span<InputColumn> columns,
                 std::span<const std::uint8_t> labels, Job& job) {
  Tally tally(labels.size(), forest.trees.size());
  const std::vector<std::uint64_t> scored = rows_to_score({labels}, ScoredRowKind::kOutOfBag);
  const std::vector<std::uint64_t> none(scored.size());
  const auto add_block = [&](auto& voter, std::size_t first, std::size_t count) {
    voter.choose_rows(std::span(scored).subspan(first / kRowsPerWord, pieces(count, kRowsPerWord)),
                      none.data());
    std::vector<MemberSums> sums;
    for (const Tree& tree : forest.trees) {
      sums.push_back(tally.add_to_rows(first, voter.rows(), voter.vote(tree, job), &labels[first]));
    }
    tally.add_to_members(0, sums);
  };
  for_each_block(forest, columns, labels.size(), job, add_block);
  return tally;
}

}  // namespace rocwood
