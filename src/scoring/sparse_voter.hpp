// Has members vote on a block of sparse rows, in time that follows the entries of their splits.
//
// A tree on sparse rows is deep, since most splits part a few rows from the rest. So rows do not
// walk it one by one. The nodes that the usual codes lead through form a *chain*, and all rows on a
// chain move down it together. Each split looks only at its column's entries, and starts a new
// chain with the rows that turn the other way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "data/sparse_codes.hpp"
#include "scoring/voter.hpp"

namespace rocwood {

/// One thread's block, which holds `count` rows of a table from `first` on. It reads plain trees.
class SparseVoter {
 public:
  /// `missing` has the code of a missing value of each feature.
  SparseVoter(std::span<const std::uint32_t> missing, Job& job) : missing_(missing), job_(job) {}

  SparseCodes block;
  std::size_t first = 0;
  std::size_t count = 0;

  // As Voter's.
  void add_outputs(std::span<const Member> members, std::uint64_t* sums);
  void add_to_tally(std::span<const Member> members, const TalliedRows& rows,
                    std::size_t first_member, PartTally& tally);

 private:
  /// Its rows are a range of listed_, and those that are still on it bear its mark.
  struct Chain {
    const Node* node;
    std::size_t begin;
    std::size_t end;
    std::uint64_t mark;
  };

  /// The leaf at the end of the chain, or null if no row gets there. The root's lists no rows.
  const Node* follow(const Tree& tree, Chain& chain, std::size_t rows);
  /// Returns a value for all rows, and adds to each row's sum how its own leaf differs from that.
  std::uint32_t add_leaves(const Tree& tree);
  const std::uint32_t* outputs_of(const Member& member);

  std::span<const std::uint32_t> missing_;
  Job& job_;
  std::vector<std::uint64_t> marks_;  // by row; those of earlier trees mean the root's chain
  std::uint64_t last_mark_ = 0;
  std::vector<std::uint32_t> listed_;
  std::vector<Chain> pending_;
  std::vector<std::uint64_t> leaf_sums_;
  std::vector<std::uint32_t> outputs_;
};

/// Calls visit() with a voter for each block of so many rows, whose codes it must first set. Each
/// block begins a word of RowBits.
void for_each_sparse_block(std::size_t rows, std::span<const std::uint32_t> missing, Job& job,
                           const std::function<void(SparseVoter&)>& visit);

}  // namespace rocwood
