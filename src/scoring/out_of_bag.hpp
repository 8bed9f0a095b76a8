// The votes of members on the rows of the coded table that they were grown on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/bag.hpp"
#include "members/derived/derived_table.hpp"
#include "members/part.hpp"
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

// Permutation importance, per class.

/// By feature and label, the sum over rows of the change in their scores, in fixed point. Those of
/// members that were permuted apart add.
struct ScoreChanges {
  std::vector<std::array<std::int64_t, 2>> by_feature;

  ScoreChanges& operator+=(const ScoreChanges& other);
};

struct PermutationPlan {
  std::span<const std::uint8_t> labels;
  std::span<const std::uint32_t> voters;  ///< How many of all the part's members vote on each row.
  std::uint64_t first_member;             ///< The number of the first that is permuted here.
  std::uint64_t seed;
  /// Sets the rows that the member at this place may not vote on.
  std::function<void(std::size_t place, std::size_t thread, RowBits in_bag)> find_bag;
  /// If the table ends with derived features. They change with the features that they come from.
  const DerivedTable* derived = nullptr;
};

/// Has each member see each feature permuted among its out-of-bag rows.
ScoreChanges permute_members(const CodedTable& table, std::span<const Member> members,
                             const PermutationPlan& plan, Job& job);

/// For each feature and label, how far the class's strength drops. NaN for a class with no votes.
using StrengthDrops = std::vector<std::array<double, 2>>;

StrengthDrops strength_drops(const ScoreChanges& changes, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> voters);

/// Estimates those drops from at most so many rows of each class for each member. It takes only
/// rows that have voters, and gives nothing if there are none.
StrengthDrops sample_strength_drops(const CodedTable& table, std::span<const Member> members,
                                    const PermutationPlan& plan, std::size_t rows_of_class,
                                    Job& job);

}  // namespace rocwood
