// This is isotonic regression on a series-parallel order, which pooling from the leaves up solves.
#include "members/monotone.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace rocwood {
namespace {

using LeafList = std::span<const std::uint32_t>;

/// The value to which the leaves that are out of order are best drawn together.
std::uint32_t pooled_value(const Tree& tree, LeafList lower, LeafList higher,
                           std::span<const double> weights) {
  struct Change {
    std::uint32_t value;
    double weight;
    auto operator<=>(const Change&) const = default;
  };
  // As the value rises, the lower side's leaves leave the pool and the higher side's join it.
  std::vector<Change> changes;
  double weight = 0;
  double sum = 0;
  for (const std::uint32_t leaf : lower) {
    changes.push_back({tree.nodes[leaf].value, -weights[leaf]});
    weight += weights[leaf];
    sum += weights[leaf] * tree.nodes[leaf].value;
  }
  for (const std::uint32_t leaf : higher)
    changes.push_back({tree.nodes[leaf].value, weights[leaf]});
  std::ranges::sort(changes);
  double passed = changes.front().value;
  for (const auto [value, more] : changes) {
    if (sum <= weight * value) {
      return std::lround(std::clamp<double>(weight > 0 ? sum / weight : passed, passed, value));
    }
    weight += more;
    sum += more * value;
    passed = value;
  }
  return changes.back().value;
}

void put_in_order(Tree& tree, LeafList lower, LeafList higher, std::span<const double> weights) {
  std::uint32_t highest_below = 0;
  std::uint32_t lowest_above = UINT32_MAX;
  for (const auto leaf : lower) highest_below = std::max(highest_below, tree.nodes[leaf].value);
  for (const auto leaf : higher) lowest_above = std::min(lowest_above, tree.nodes[leaf].value);
  if (highest_below <= lowest_above) return;
  const std::uint32_t bound = pooled_value(tree, lower, higher, weights);
  for (const auto leaf : lower) tree.nodes[leaf].value = std::min(tree.nodes[leaf].value, bound);
  for (const auto leaf : higher) tree.nodes[leaf].value = std::max(tree.nodes[leaf].value, bound);
}

}  // namespace

void make_monotone(Tree& tree, std::span<const CodedFeature> features,
                   std::span<const double> weights) {
  const auto is_constrained = [&](const Node& node) {
    return !node.is_leaf() && features[node.feature].direction != 0;
  };
  if (std::ranges::none_of(tree.nodes, is_constrained)) return;

  // With the leaves listed from left to right, each node's lie side by side.
  const std::size_t size = tree.nodes.size();
  std::vector<std::uint32_t> counts(size, 1);
  for (std::size_t index = size; index-- > 0;) {
    const Node& node = tree.nodes[index];
    if (!node.is_leaf()) counts[index] = counts[node.left] + counts[node.left + 1];
  }
  std::vector<std::uint32_t> firsts(size);
  std::vector<std::uint32_t> leaves(counts[0]);
  for (std::uint32_t index = 0; index < size; ++index) {
    if (const Node& node = tree.nodes[index]; node.is_leaf()) {
      leaves[firsts[index]] = index;
    } else {
      firsts[node.left] = firsts[index];
      firsts[node.left + 1] = firsts[index] + counts[node.left];
    }
  }
  const auto below = [&](std::uint32_t index) {
    return LeafList(leaves).subspan(firsts[index], counts[index]);
  };
  for (std::size_t index = size; index-- > 0;) {
    const Node& node = tree.nodes[index];
    if (!is_constrained(node)) continue;
    const CodedFeature& feature = features[node.feature];
    const bool parts_only_missing = node.cut + 1 == feature.values;
    if (parts_only_missing) continue;
    const std::uint32_t falls = feature.direction < 0 ? 1 : 0;
    put_in_order(tree, below(node.left + falls), below(node.left + 1 - falls), weights);
  }
}

}  // namespace rocwood
