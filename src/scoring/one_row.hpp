// One row's way through many trees.
//
// The loads of one step wait for each other, so several trees move in lockstep, without a branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "members/ensemble.hpp"
#include "scoring/packed_tree.hpp"

namespace rocwood {

/// A node that reads a row's value, and not its code.
struct ValueNode {
  /// A leaf's is a NaN, which no value is above. Its low bits hold the leaf's value.
  double edge;
  std::uint32_t left;
  std::uint32_t feature : 31;
  std::uint32_t missing_right : 1;
};

/// The trees of one part, in one list of nodes.
struct ValueTrees {
  std::vector<ValueNode> nodes;
  std::vector<std::uint32_t> roots;
};

struct PackedEnsemble {
  PackedEnsemble(const Ensemble& ensemble, Job& job);

  /// What a part adds to a row's sum of votes, given the sum of its members' outputs.
  [[nodiscard]] std::uint64_t votes_of(std::size_t part, std::uint64_t outputs) const {
    return member_weights[part] *
           sum_of_votes(parts[part].link(), outputs, parts[part].members.size());
  }

  std::vector<PackedMembers> parts;
  std::vector<std::uint64_t> member_weights;  ///< By part.
  std::uint64_t weight;
  bool wide;
  /// In a row of a wide table the trees read few values, and coding them all would take longer than
  /// the walk. So an ensemble of plain numbers, with more inputs than trees, gets these. By part.
  std::vector<ValueTrees> by_value;
  std::size_t most_uncoded_rows = 0;  ///< Up to so many rows, those are the faster.
};

/// The score of a row whose slots lie side by side.
template <class Code>
double score_slots(const PackedEnsemble& ensemble, const Code* slots);

/// The same from its values as they are, feature j's at values[j * stride]. It needs `by_value`.
template <class T>
double score_values(const PackedEnsemble& ensemble, const T* values, std::ptrdiff_t stride);

}  // namespace rocwood
