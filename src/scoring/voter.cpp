#include "scoring/voter.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "members/bag.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kRowsBetweenChecks = 1 << 15;

/// Few enough to stay in cache and to occupy every thread, but enough to repay fetching each tree.
std::size_t rows_per_block(const TableShape& table, const PackedMembers& members,
                           std::size_t threads) {
  constexpr std::size_t kNearCache = 384 << 10;
  constexpr std::size_t kFarCache = 4 << 20;
  constexpr std::size_t kBytesPerNode = 16 * sizeof(PackedNode);
  constexpr std::size_t kSumsOfRow = 32;
  static_assert(kFarCache / kSumsOfRow <= Tally::kMostRowsAtOnce);
  const bool walks = !members.trees.empty() && (table.wide || !members.trees[0].top.is_whole);
  const std::size_t nodes = walks ? members.trees[0].nodes.size() : 0;
  const std::size_t bytes = std::clamp(nodes * kBytesPerNode, kNearCache, kFarCache);
  const std::size_t row_bytes = Block<>::bytes_per_row(table.features, table.wide) +
                                members.shared.bitmaps() / 8 + kSumsOfRow;
  const std::size_t most = std::max(bytes / row_bytes / kTopRows * kTopRows, kTileRows);
  const std::size_t blocks = pieces(pieces(table.rows, most), threads) * threads;
  // A tile takes the same time however few rows it has, but threads may share a short table.
  const std::size_t unit = table.rows > kTileRows ? kTileRows : kTileRows / 2;
  return pieces(pieces(table.rows, blocks), unit) * unit;
}

}  // namespace

void Voter::count_rows(std::size_t rows) {
  unchecked_rows_ += rows;
  if (unchecked_rows_ <= kRowsBetweenChecks) return;
  unchecked_rows_ = 0;
  job_.check();
}

const std::uint32_t* Voter::outputs_of(const PackedMembers& members, std::size_t index,
                                       std::span<const std::uint32_t> rows) {
  const std::span trees = members.trees_of(index);
  const Member member = members.members[index];
  values_.make_room(count);
  if (member.link == Link::kIdentity && trees.size() == 1) {
    count_rows(rows.size());
    walker_.find_leaves(trees[0], rows, values_.data());
    return values_.data();
  }
  leaf_sums_.assign(count, 0);
  for (const PackedTree& tree : trees) {
    count_rows(rows.size());
    walker_.add_leaves(tree, rows, leaf_sums_.data());
  }
  for (const std::uint32_t row : rows) values_[row] = member.output(leaf_sums_[row]);
  return values_.data();
}

void Voter::add_outputs(const PackedMembers& members, std::uint64_t* sums) {
  walker_.start(members.shared, block, count);
  rows_.make_room(count);
  const std::span rows(rows_.data(), count);
  std::iota(rows.begin(), rows.end(), 0);
  if (members.link() == Link::kIdentity) {
    for (const PackedTree& tree : members.trees) {
      count_rows(count);
      walker_.add_leaves(tree, rows, sums);
    }
    return;
  }
  for (std::size_t member = 0; member < members.members.size(); ++member) {
    const std::uint32_t* outputs = outputs_of(members, member, rows);
    for (std::size_t row = 0; row < rows.size(); ++row) sums[row] += outputs[row];
  }
}

void Voter::add_to_tally(const PackedMembers& members, const TalliedRows& rows,
                         std::size_t first_member, PartTally& tally) {
  walker_.start(members.shared, block, count);
  tally_block(rows, first, count, {first_member, members.members.size()}, tally,
              [&](std::size_t member, auto chosen) { return outputs_of(members, member, chosen); });
}

void for_each_block(const TableShape& table, const PackedMembers& members, Job& job,
                    const std::function<void(Voter&)>& visit) {
  if (table.rows == 0) return;
  const std::size_t size = rows_per_block(table, members, job.threads());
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
