#include "scoring/one_row.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace rocwood {
namespace {

constexpr std::size_t kTreesAtOnce = 8;

/// Coding begins with work on each input, which a few rows do not repay.
std::size_t most_rows_by_value(const Ensemble& ensemble, std::span<const PackedMembers> parts) {
  constexpr std::size_t kRowsIfAsManyTrees = 64;
  constexpr std::size_t kMostRows = 512;
  // Only a copy that is not much larger than the inputs' coders is worth its memory.
  constexpr std::size_t kMostNodesPerInput = 1024;
  std::size_t trees = 0;
  std::size_t nodes = 0;
  for (const PackedMembers& part : parts) {
    trees += part.trees.size();
    nodes += count_nodes(part.members);
  }
  const std::size_t inputs = ensemble.inputs.size();
  if (inputs <= trees || nodes > std::min<std::size_t>(kMostNodesPerInput * inputs, UINT32_MAX) ||
      !ensemble.derived.empty() || std::ranges::any_of(ensemble.inputs, &Input::is_categorical)) {
    return 0;
  }
  return std::min(kRowsIfAsManyTrees * inputs / std::max<std::size_t>(trees, 1), kMostRows);
}

ValueTrees value_trees(const Ensemble& ensemble, const PackedMembers& part) {
  constexpr std::uint64_t kQuietNan = 0x7ff8'0000'0000'0000;
  ValueTrees trees;
  trees.nodes.reserve(count_nodes(part.members));
  for (const PackedTree& tree : part.trees) {
    const std::uint32_t root = trees.roots.emplace_back(trees.nodes.size());
    for (const PackedNode& node : tree.nodes) {
      const std::size_t place = node.slot / 2;
      const std::span edges = ensemble.edges(place);
      const double edge = node.test() == Test::kLeaf
                              ? std::bit_cast<double>(kQuietNan | node.operand())
                          : node.operand() < edges.size() ? edges[node.operand()]
                                                          : HUGE_VAL;
      trees.nodes.push_back(
          {edge, root + node.left, ensemble.inputs[place].feature, node.slot % 2});
    }
  }
  return trees;
}

// A *walk* has root(tree), leaf(tree, node) for a leaf's value, and step(tree, node) for the next
// node, which at a leaf is the same.

template <Test kHardest, class Code>
struct WalkBySlots {
  const PackedTree* trees;
  const Code* slots;

  [[nodiscard]] std::uint32_t root(std::size_t /*tree*/) const { return 0; }
  [[nodiscard]] std::uint32_t leaf(std::size_t tree, std::uint32_t at) const {
    return trees[tree].nodes[at].operand();
  }
  [[nodiscard]] std::uint32_t step(std::size_t tree, std::uint32_t at) const {
    const PackedNode& node = trees[tree].nodes[at];
    return PackedTree::step<kHardest>(node, trees[tree].sets.data(), slots[node.slot]);
  }
};

template <class T, class Stride>
struct WalkByValues {
  const ValueNode* nodes;
  const std::uint32_t* roots;
  const T* values;
  Stride stride;

  [[nodiscard]] std::uint32_t root(std::size_t tree) const { return roots[tree]; }
  [[nodiscard]] std::uint32_t leaf(std::size_t /*tree*/, std::uint32_t at) const {
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(nodes[at].edge));
  }
  [[nodiscard]] std::uint32_t step(std::size_t /*tree*/, std::uint32_t at) const {
    const ValueNode& node = nodes[at];
    const double value = values[std::ptrdiff_t{node.feature} * stride];
    if (std::isnan(value)) [[unlikely]]
      return node.left + node.missing_right;
    return node.left + static_cast<std::uint32_t>(value > node.edge);
  }
};

template <std::size_t kTrees, class Walk>
std::uint64_t sum_in_lockstep(std::size_t first, const Walk& walk) {
  std::array<std::uint32_t, kTrees> at;
  for (std::size_t i = 0; i < kTrees; ++i) at[i] = walk.root(first + i);
  for (std::uint32_t moved = 1; moved != 0;) {
    moved = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTrees; ++i) {
      const std::uint32_t next = walk.step(first + i, at[i]);
      moved |= next ^ at[i];
      at[i] = next;
    }
  }
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < kTrees; ++i) sum += walk.leaf(first + i, at[i]);
  return sum;
}

template <class Walk>
std::uint64_t sum_leaves(std::size_t first, std::size_t count, const Walk& walk) {
  const std::size_t end = first + count;
  std::uint64_t sum = 0;
  for (; first + kTreesAtOnce <= end; first += kTreesAtOnce) {
    sum += sum_in_lockstep<kTreesAtOnce>(first, walk);
  }
  for (; first < end; ++first) sum += sum_in_lockstep<1>(first, walk);
  return sum;
}

template <class Walk>
std::uint64_t sum_outputs(const PackedMembers& part, Walk walk) {
  // Where outputs are plain sums, trees of different members can move together.
  if (part.link() == Link::kIdentity) return sum_leaves(0, part.trees.size(), walk);
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < part.members.size(); ++i) {
    const Member& member = part.members[i];
    sum += member.output(sum_leaves(part.first_trees[i], member.trees.size(), walk));
  }
  return sum;
}

template <Test kHardest, class Code>
std::uint64_t sum_by_slots(const PackedMembers& part, const Code* slots) {
  return sum_outputs(part, WalkBySlots<kHardest, Code>{part.trees.data(), slots});
}

/// outputs_of(part, place) is the sum of a part's outputs.
template <class SumOutputs>
double score_by(const PackedEnsemble& ensemble, const SumOutputs& outputs_of) {
  std::uint64_t votes = 0;
  for (std::size_t i = 0; i < ensemble.parts.size(); ++i) {
    votes += ensemble.votes_of(i, outputs_of(ensemble.parts[i], i));
  }
  return mean_vote(votes, ensemble.weight);
}

}  // namespace

PackedEnsemble::PackedEnsemble(const Ensemble& ensemble, Job& job)
    : weight(weight_of(ensemble.parts)),
      wide(std::ranges::any_of(ensemble.inputs, &Input::is_wide)) {
  for (const Part& part : ensemble.parts) {
    parts.emplace_back(part.members(), job);
    member_weights.push_back(part.member_weight);
  }
  most_uncoded_rows = most_rows_by_value(ensemble, parts);
  if (most_uncoded_rows == 0) return;
  for (const PackedMembers& part : parts) by_value.push_back(value_trees(ensemble, part));
}

template <class Code>
double score_slots(const PackedEnsemble& ensemble, const Code* slots) {
  return score_by(ensemble, [slots](const PackedMembers& part, std::size_t /*place*/) {
    return part.hardest_test == Test::kAbove    ? sum_by_slots<Test::kAbove>(part, slots)
           : part.hardest_test == Test::kInBits ? sum_by_slots<Test::kInBits>(part, slots)
                                                : sum_by_slots<Test::kInList>(part, slots);
  });
}

template <class T>
double score_values(const PackedEnsemble& ensemble, const T* values, std::ptrdiff_t stride) {
  const auto score = [&]<class Stride>(Stride apart) {
    return score_by(ensemble, [&](const PackedMembers& part, std::size_t place) {
      const ValueTrees& trees = ensemble.by_value[place];
      return sum_outputs(
          part, WalkByValues<T, Stride>{trees.nodes.data(), trees.roots.data(), values, apart});
    });
  };
  return stride == 1 ? score(std::integral_constant<std::ptrdiff_t, 1>()) : score(stride);
}

template double score_slots(const PackedEnsemble&, const std::uint8_t*);
template double score_slots(const PackedEnsemble&, const std::uint32_t*);
template double score_values(const PackedEnsemble&, const float*, std::ptrdiff_t);
template double score_values(const PackedEnsemble&, const double*, std::ptrdiff_t);

}  // namespace rocwood
