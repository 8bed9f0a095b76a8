// The votes of members on the rows of the coded table that they were grown on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/coded_table.hpp"
#include "scoring/voter.hpp"
#include "stats/rows.hpp"

namespace rocwood {

/// A bit for each row that gets votes from the members that did not draw it: with `oob` every row
/// that is not left out, and else only those held out. Empty if there are none of those.
std::vector<std::uint64_t> rows_to_score(const RowFacts& rows, bool oob);

/// Adds the votes of these members of a part, whose places in its tally begin at `first_member`.
/// Advances the job by one step for each row and member.
void tally_out_of_bag(const CodedTable& table, const TalliedRows& rows,
                      std::span<const Member> members, std::size_t first_member, PartTally& tally,
                      Job& job);

/// The scores of some training rows by all the members, in bag or not.
std::vector<double> score_coded_rows(const CodedTable& table, std::span<const Part> parts,
                                     std::span<const std::uint32_t> rows, Job& job);

/// One step of one row, for when the rows are too scattered to fill blocks.
inline const Node& child_of_row(const CodedTable& table, const Tree& tree, const Node& split,
                                std::size_t row) {
  const std::uint32_t code = table.code(row, split.feature);
  return tree.child(split, code, code == table.features()[split.feature].values);
}

inline const Node& leaf_of_row(const CodedTable& table, const Tree& tree, std::size_t row) {
  const Node* node = tree.nodes.data();
  while (!node->is_leaf()) node = &child_of_row(table, tree, *node, row);
  return *node;
}

}  // namespace rocwood
