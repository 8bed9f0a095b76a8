#include "scoring/voter.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "members/bag.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRowsBetweenChecks = 4096;

/// Few enough to stay in cache and to occupy every thread, but enough to repay fetching each tree.
std::size_t rows_per_block(const TableShape& table, std::size_t nodes, std::size_t threads) {
  constexpr std::size_t kNearCache = 512 << 10;
  constexpr std::size_t kFarCache = 4 << 20;
  constexpr std::size_t kBytesPerNode = 16 * sizeof(PackedNode);
  constexpr std::size_t kSumsOfRow = 32;
  static_assert(kFarCache / kSumsOfRow <= Tally::kMostRowsAtOnce);
  const std::size_t bytes = std::clamp(nodes * kBytesPerNode, kNearCache, kFarCache);
  const std::size_t row_bytes = Block<>::bytes_per_row(table.features, table.wide) + kSumsOfRow;
  const std::size_t fewest = std::clamp(kFarCache / row_bytes, kTileRows, kRowsCodedAtOnce);
  const std::size_t most = std::max(bytes / row_bytes, fewest);
  const std::size_t blocks = pieces(pieces(table.rows, most), threads) * threads;
  // A tile takes the same memory however few rows it has.
  const std::size_t unit = fewest == kTileRows ? kTileRows : kRowsPerWord;
  return pieces(pieces(table.rows, blocks), unit) * unit;
}

}  // namespace

const std::uint32_t* Voter::leaves_of(const PackedTree& tree, std::span<const std::uint32_t> rows) {
  unchecked_rows_ += rows.size();
  if (unchecked_rows_ > kRowsBetweenChecks) {
    unchecked_rows_ = 0;
    job_.check();
  }
  values_.make_room(count);
  walk(tree, block, rows, kernel_, values_.data());
  return values_.data();
}

const std::uint32_t* Voter::outputs_of(const PackedMembers& members, std::size_t index,
                                       std::span<const std::uint32_t> rows) {
  const std::span trees = members.trees_of(index);
  const Member member = members.members[index];
  if (member.link == Link::kIdentity && trees.size() == 1) return leaves_of(trees[0], rows);
  leaf_sums_.assign(rows.size(), 0);
  for (const PackedTree& tree : trees) {
    const std::uint32_t* leaves = leaves_of(tree, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) leaf_sums_[i] += leaves[rows[i]];
  }
  values_.make_room(count);
  for (std::size_t i = 0; i < rows.size(); ++i) values_[rows[i]] = member.output(leaf_sums_[i]);
  return values_.data();
}

void Voter::add_outputs(const PackedMembers& members, std::uint64_t* sums) {
  rows_.make_room(count);
  const std::span rows(rows_.data(), count);
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t member = 0; member < members.members.size(); ++member) {
    const std::uint32_t* outputs = outputs_of(members, member, rows);
    for (std::size_t row = 0; row < rows.size(); ++row) sums[row] += outputs[row];
  }
}

void Voter::add_to_tally(const PackedMembers& members, const TalliedRows& rows,
                         std::size_t first_member, PartTally& tally) {
  tally_block(rows, first, count, {first_member, members.members.size()}, tally,
              [&](std::size_t member, auto chosen) { return outputs_of(members, member, chosen); });
}

void tally_block(const TalliedRows& rows, std::size_t first, std::size_t count, MemberRange members,
                 PartTally& tally, const BlockOutputs& outputs_of) {
  Buffer<std::uint32_t> listed(count);
  const std::size_t first_word = first / kRowsPerWord;
  const std::span scored = rows.scored.subspan(first_word, pieces(count, kRowsPerWord));
  std::vector<MemberSums> sums(members.count);
  std::uint32_t* end = listed.data();
  for (std::size_t member = 0; member < sums.size(); ++member) {
    if (member == 0 || !rows.in_bag.empty()) {
      end = listed.data();
      const std::size_t bag = member * rows.scored.size() + first_word;
      for (std::size_t word = 0; word < scored.size(); ++word) {
        const std::uint64_t barred = rows.in_bag.empty() ? 0 : rows.in_bag[bag + word];
        for_each_row(scored[word] & ~barred, word, [&](std::uint32_t row) { *end++ = row; });
      }
    }
    const std::span chosen(listed.data(), end);
    sums[member] =
        tally.add_to_rows(first, chosen, outputs_of(member, chosen), &rows.labels[first]);
  }
  tally.votes.add_to_members(members.first, sums);
}

void for_each_block(const TableShape& table, const PackedMembers& members, Job& job,
                    const std::function<void(Voter&)>& visit) {
  if (table.rows == 0) return;
  const std::size_t nodes = members.trees.empty() ? 0 : members.trees.front().nodes.size();
  const std::size_t size = rows_per_block(table, nodes, job.threads());
  std::vector<std::unique_ptr<Voter>> voters(job.threads());
  job.parallel_for(pieces(table.rows, size), [&](std::size_t task, std::size_t worker) {
    auto& voter = voters[worker];
    if (!voter) voter = std::make_unique<Voter>(job);
    voter->first = task * size;
    voter->count = std::min(size, table.rows - voter->first);
    voter->block.reshape(voter->count, table.features, table.wide);
    visit(*voter);
  });
}

}  // namespace rocwood
