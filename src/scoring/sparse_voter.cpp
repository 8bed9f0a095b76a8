#include "scoring/sparse_voter.hpp"

#include <algorithm>
#include <utility>

#include "members/bag.hpp"

namespace rocwood {
namespace {

/// Every block fetches every node, so it has many rows, but their marks stay in cache.
constexpr std::size_t kMostSparseRows = 1 << 15;
constexpr std::size_t kFewestSparseRows = 256;
static_assert(kMostSparseRows <= Tally::kMostRowsAtOnce);

/// A search for one row in a column takes as long as a look at so many entries.
constexpr std::size_t kLooksPerSearch = 12;

constexpr std::size_t kTreesBetweenChecks = 64;

}  // namespace

const Node* SparseVoter::follow(const Tree& tree, Chain& chain, std::size_t rows) {
  const bool is_root = chain.begin == chain.end;
  std::uint64_t* const marks = marks_.data();
  const Node* node = chain.node;
  while (!node->is_leaf() && rows > 0) {
    const Node& split = *node;
    const std::span column = block.by_column[split.feature];
    const auto child = [&, missing = missing_[split.feature]](std::uint32_t code) {
      return &tree.child(split, code, code == missing);
    };
    const std::uint32_t usual = block.usual[split.feature];
    node = child(usual);
    const std::size_t begin = listed_.size();
    const auto turn = [&](std::uint32_t row) {
      marks[row] = last_mark_ + 1;
      listed_.push_back(row);
    };
    if (is_root || column.size() <= kLooksPerSearch * (chain.end - chain.begin)) {
      const std::uint64_t least = is_root ? 0 : chain.mark;
      for (const auto [row, code] : column) {
        if (marks[row] - least <= chain.mark - least && child(code) != node) turn(row);
      }
    } else {
      const std::size_t end = std::exchange(chain.end, chain.begin);
      for (std::size_t place = chain.begin; place < end; ++place) {
        const std::uint32_t row = listed_[place];
        if (marks[row] != chain.mark) continue;
        if (child(code_among(column, row, usual)) == node) {
          listed_[chain.end++] = row;
        } else {
          turn(row);
        }
      }
    }
    if (listed_.size() == begin) continue;
    rows -= listed_.size() - begin;
    const Node* left = &tree.nodes[split.left];
    pending_.push_back({node == left ? left + 1 : left, begin, listed_.size(), ++last_mark_});
  }
  return rows > 0 ? node : nullptr;
}

std::uint32_t SparseVoter::add_leaves(const Tree& tree) {
  listed_.clear();
  Chain root = {tree.nodes.data(), 0, 0, last_mark_};
  const Node* usual_leaf = follow(tree, root, count);
  const std::uint32_t usual = usual_leaf != nullptr ? usual_leaf->value : 0;
  while (!pending_.empty()) {
    Chain chain = pending_.back();
    pending_.pop_back();
    const Node* leaf = follow(tree, chain, chain.end - chain.begin);
    if (leaf == nullptr) continue;
    const std::uint64_t difference = std::uint64_t{leaf->value} - usual;
    for (std::size_t place = chain.begin; place < chain.end; ++place) {
      const std::uint32_t row = listed_[place];
      leaf_sums_[row] += marks_[row] == chain.mark ? difference : 0;
    }
  }
  return usual;
}

const std::uint32_t* SparseVoter::outputs_of(const Member& member) {
  marks_.resize(count);
  leaf_sums_.assign(count, 0);
  std::uint64_t shared = 0;
  for (std::size_t index = 0; index < member.trees.size(); ++index) {
    if (index % kTreesBetweenChecks == 0) job_.check();
    shared += add_leaves(member.trees[index]);
  }
  outputs_.resize(count);
  for (std::size_t row = 0; row < count; ++row) {
    outputs_[row] = member.output(shared + leaf_sums_[row]);
  }
  return outputs_.data();
}

void SparseVoter::add_outputs(std::span<const Member> members, std::uint64_t* sums) {
  for (const Member& member : members) {
    const std::uint32_t* outputs = outputs_of(member);
    for (std::size_t row = 0; row < count; ++row) sums[row] += outputs[row];
  }
}

void SparseVoter::add_to_tally(std::span<const Member> members, const TalliedRows& rows,
                               std::size_t first_member, PartTally& tally) {
  tally_block(rows, first, count, {first_member, members.size()}, tally,
              [&](std::size_t member, auto /*chosen*/) { return outputs_of(members[member]); });
}

void for_each_sparse_block(std::size_t rows, std::span<const std::uint32_t> missing, Job& job,
                           const std::function<void(SparseVoter&)>& visit) {
  if (rows == 0) return;
  const std::size_t threads = rows > kFewestSparseRows ? job.threads() : 1;
  const std::size_t blocks = pieces(pieces(rows, kMostSparseRows), threads) * threads;
  const std::size_t size =
      std::max(pieces(pieces(rows, blocks), kRowsPerWord) * kRowsPerWord, kFewestSparseRows);
  job.parallel_for(pieces(rows, size), [&](std::size_t task, std::size_t /*worker*/) {
    SparseVoter voter(missing, job);
    voter.first = task * size;
    voter.count = std::min(size, rows - voter.first);
    visit(voter);
  });
}

}  // namespace rocwood
