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

/// The inputs' edges in one list, which takes less cache to walk by than the inputs do.
struct EdgeList {
  struct Start {
    std::uint32_t feature;
    std::uint32_t first_edge;
  };
  std::vector<Start> inputs;
  std::vector<double> edges;  ///< Infinity follows them.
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
  /// the walk. So an ensemble with no categories and more inputs than trees gets this list.
  EdgeList edge_list;
};

/// The score of a row whose slots lie side by side.
template <class Code>
double score_slots(const PackedEnsemble& ensemble, const Code* slots);

/// The same from its values as they are, feature j's at values[j * stride]. It needs the edge list.
template <class T>
double score_values(const PackedEnsemble& ensemble, const T* values, std::ptrdiff_t stride);

}  // namespace rocwood
