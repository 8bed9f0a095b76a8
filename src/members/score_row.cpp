#include "members/score_row.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "members/row_walk.hpp"

namespace rocwood {

EdgeList list_edges(const Forest& forest) {
  if (forest.inputs.size() <= forest.tree_count()) return {};
  std::size_t edges = 1;
  for (const ForestInput& input : forest.inputs) {
    edges += input.numbers.edges().size();
    if (input.is_categorical() || edges > Node::kLargestOperand) return {};
  }
  EdgeList list;
  list.edges.reserve(edges);
  for (const ForestInput& input : forest.inputs) {
    list.inputs.push_back({input.feature, static_cast<std::uint32_t>(list.edges.size())});
    const std::span own = input.numbers.edges();
    list.edges.insert(list.edges.end(), own.begin(), own.end());
  }
  list.edges.push_back(HUGE_VAL);
  return list;
}

template <class T>
std::optional<double> score_row(const Forest& forest, const T* values, std::ptrdiff_t stride) {
  const EdgeList& list = forest.edge_list;
  if (list.inputs.empty()) return {};
  // Most rows lack nothing, which the row alone shows sooner than the inputs do.
  std::uint32_t missing = 0;
  for (std::ptrdiff_t j = 0, last = list.inputs.back().feature; j <= last; ++j) {
    missing += std::isnan(values[j * stride]) ? 1 : 0;
  }
  const auto is_surprise = [&](const ForestInput& input) {
    return std::isnan(values[input.feature * stride]) && !input.had_missing;
  };
  if (missing > 0 && std::ranges::any_of(forest.inputs, is_surprise)) return {};

  // A leaf's word points past all edges, and so to the infinity, which no value is above.
  const auto step = [=, inputs = list.inputs.data(), edges = list.edges.data(),
                     last = list.edges.size() - 1](const Tree& /*tree*/, const Node& node) {
    const EdgeList::Input& input = inputs[node.feature()];
    const double value = values[input.feature * stride];
    if (std::isnan(value)) [[unlikely]] {
      return node.left + static_cast<std::uint32_t>(node.sends_missing_right());
    }
    const std::size_t edge = std::min(std::size_t{input.first_edge} + node.test_and_operand, last);
    return node.left + static_cast<std::uint32_t>(value > edges[edge]);
  };
  return forest.score([&](std::span<const Tree> trees) { return sum_leaves(trees, step); });
}

template std::optional<double> score_row(const Forest&, const float*, std::ptrdiff_t);
template std::optional<double> score_row(const Forest&, const double*, std::ptrdiff_t);

}  // namespace rocwood
