// Has member after member vote on the rows of a block, and block after block in parallel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "scoring/tally_block.hpp"
#include "scoring/walker.hpp"

namespace rocwood {

/// One thread's block, which holds `count` rows of a table from `first` on.
class Voter {
 public:
  explicit Voter(Job& job) : job_(job) {}

  Block<> block;
  std::size_t first = 0;
  std::size_t count = 0;

  /// Adds every member's output to each row's sum.
  void add_outputs(const PackedMembers& members, std::uint64_t* sums);

  /// The members take their places in the tally from `first_member` on.
  void add_to_tally(const PackedMembers& members, const TalliedRows& rows, std::size_t first_member,
                    PartTally& tally);

 private:
  void count_rows(std::size_t rows);
  const std::uint32_t* outputs_of(const PackedMembers& members, std::size_t index,
                                  std::span<const std::uint32_t> rows);

  Job& job_;
  Walker walker_;
  Buffer<std::uint32_t> rows_;
  Buffer<std::uint32_t> values_;  // by row; what outputs_of() gives
  std::vector<std::uint64_t> leaf_sums_;
  std::size_t unchecked_rows_ = 0;
};

struct TableShape {
  std::size_t rows;
  std::size_t features;
  bool wide;
};

/// Calls visit() with a voter for each block, whose features it must first set. The blocks are
/// sized for trees like those of `members`, and each begins a word of RowBits.
void for_each_block(const TableShape& table, const PackedMembers& members, Job& job,
                    const std::function<void(Voter&)>& visit);

}  // namespace rocwood
