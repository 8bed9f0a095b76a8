#include "scoring/one_row.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rocwood {
namespace {

EdgeList list_edges(std::span<const Input> inputs) {
  std::size_t edges = 1;
  for (const Input& input : inputs) {
    edges += input.numbers.edges().size();
    if (input.is_categorical() || edges > PackedNode::kLargestOperand) return {};
  }
  EdgeList list;
  list.edges.reserve(edges);
  for (const Input& input : inputs) {
    list.inputs.push_back({input.feature, static_cast<std::uint32_t>(list.edges.size())});
    const std::span own = input.numbers.edges();
    list.edges.insert(list.edges.end(), own.begin(), own.end());
  }
  list.edges.push_back(HUGE_VAL);
  return list;
}

template <std::size_t kTrees, class Step>
std::uint64_t sum_in_lockstep(const PackedTree* trees, const Step& step) {
  std::array<std::uint32_t, kTrees> at = {};
  for (std::uint32_t moved = 1; moved != 0;) {
    moved = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTrees; ++i) {
      const std::uint32_t next = step(trees[i], trees[i].nodes[at[i]]);
      moved |= next ^ at[i];
      at[i] = next;
    }
  }
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < kTrees; ++i) sum += trees[i].nodes[at[i]].operand();
  return sum;
}

template <class Step>
std::uint64_t sum_leaves(std::span<const PackedTree> trees, const Step& step) {
  constexpr std::size_t kTreesAtOnce = 8;
  std::uint64_t sum = 0;
  for (; trees.size() >= kTreesAtOnce; trees = trees.subspan(kTreesAtOnce)) {
    sum += sum_in_lockstep<kTreesAtOnce>(trees.data(), step);
  }
  for (const PackedTree& tree : trees) sum += sum_in_lockstep<1>(&tree, step);
  return sum;
}

/// The sum of the part's outputs. step(tree, node) is the next node, or the same at a leaf.
template <class Step>
std::uint64_t sum_outputs(const PackedMembers& part, Step step) {
  // Where outputs are plain sums, trees of different members can move together.
  if (part.link() == Link::kIdentity) return sum_leaves(part.trees, step);
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < part.members.size(); ++i) {
    sum += part.members[i].output(sum_leaves(part.trees_of(i), step));
  }
  return sum;
}

template <Test kHardest, class Code>
std::uint64_t sum_by_slots(const PackedMembers& part, const Code* slots) {
  return sum_outputs(part, [slots](const PackedTree& tree, const PackedNode& node) {
    return PackedTree::step<kHardest>(node, tree.sets.data(), slots[node.slot]);
  });
}

template <class SumOutputs>
double score_by(const PackedEnsemble& ensemble, const SumOutputs& outputs_of) {
  std::uint64_t votes = 0;
  for (std::size_t i = 0; i < ensemble.parts.size(); ++i) {
    votes += ensemble.votes_of(i, outputs_of(ensemble.parts[i]));
  }
  return mean_vote(votes, ensemble.weight);
}

}  // namespace

PackedEnsemble::PackedEnsemble(const Ensemble& ensemble, Job& job)
    : weight(weight_of(ensemble.parts)),
      wide(std::ranges::any_of(ensemble.inputs, &Input::is_wide)) {
  std::size_t trees = 0;
  for (const Part& part : ensemble.parts) {
    trees += parts.emplace_back(part.members(), job).trees.size();
    member_weights.push_back(part.member_weight);
  }
  if (ensemble.inputs.size() > trees && ensemble.derived.empty())
    edge_list = list_edges(ensemble.inputs);
}

template <class Code>
double score_slots(const PackedEnsemble& ensemble, const Code* slots) {
  return score_by(ensemble, [slots](const PackedMembers& part) {
    return part.hardest_test == Test::kAbove    ? sum_by_slots<Test::kAbove>(part, slots)
           : part.hardest_test == Test::kInBits ? sum_by_slots<Test::kInBits>(part, slots)
                                                : sum_by_slots<Test::kInList>(part, slots);
  });
}

template <class T>
double score_values(const PackedEnsemble& ensemble, const T* values, std::ptrdiff_t stride) {
  const EdgeList& list = ensemble.edge_list;
  // A leaf's word points past all edges, and so to the infinity, which no value is above.
  const auto step = [=, inputs = list.inputs.data(), edges = list.edges.data(),
                     last = list.edges.size() - 1](const PackedTree& /*tree*/,
                                                   const PackedNode& node) {
    const EdgeList::Start& input = inputs[node.slot / 2];
    const double value = values[input.feature * stride];
    if (std::isnan(value)) [[unlikely]]
      return node.left + node.slot % 2;
    const std::size_t edge = std::min(std::size_t{input.first_edge} + node.test_and_operand, last);
    return node.left + static_cast<std::uint32_t>(value > edges[edge]);
  };
  return score_by(ensemble, [&](const PackedMembers& part) { return sum_outputs(part, step); });
}

template double score_slots(const PackedEnsemble&, const std::uint8_t*);
template double score_slots(const PackedEnsemble&, const std::uint32_t*);
template double score_values(const PackedEnsemble&, const float*, std::ptrdiff_t);
template double score_values(const PackedEnsemble&, const double*, std::ptrdiff_t);

}  // namespace rocwood
