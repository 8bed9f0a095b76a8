#include "model/forest_bytes.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "members/crown.hpp"
#include "members/score_row.hpp"
#include "stats/tally.hpp"

namespace rocwood {
namespace {

// Most leaves are pure, and take one byte.
constexpr std::uint64_t kNegativeLeaf = 0;
constexpr std::uint64_t kPositiveLeaf = 1;
constexpr std::uint64_t kMixedLeaf = 2;
constexpr std::uint64_t kFirstSlot = 3;

/// The words of Tree::sets that a split on a category uses.
std::span<const std::uint32_t> set_of(const Tree& tree, const Node& node,
                                      const ForestInput& input) {
  const std::uint32_t* start = &tree.sets[node.operand()];
  return node.test() == Test::kInBits ? std::span(start, set_words(input.levels))
                                      : std::span(start + 1, *start);
}

void put_tree(std::string& bytes, const Tree& tree, std::span<const ForestInput> inputs) {
  put_varint(bytes, tree.nodes.size());
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) {
      const std::uint32_t vote = node.operand();
      put_varint(bytes, vote == 0 ? kNegativeLeaf : vote == kFullVote ? kPositiveLeaf : kMixedLeaf);
      if (vote != 0 && vote != kFullVote) put_varint(bytes, vote);
      continue;
    }
    put_varint(bytes, kFirstSlot + node.slot);
    put_varint(bytes, node.left - index);
    if (node.test() == Test::kAbove) {
      put_varint(bytes, node.operand());
      continue;
    }
    const auto set = set_of(tree, node, inputs[node.feature()]);
    if (node.test() == Test::kInList) put_varint(bytes, set.size());
    for (const std::uint32_t word : set) put_varint(bytes, word);
  }
  put_varint(bytes, tree.crown.size());
  bytes.append(tree.crown.begin(), tree.crown.end());
}

/// Reads a split's levels into the tree's sets.
Test read_set(ByteReader& reader, const ForestInput& input, Tree& tree) {
  constexpr const char* kBadSet = "a split has a bad set of levels";
  require_sound(tree.sets.size() < Node::kLargestOperand - set_words(kByteCodes), kBadSet);
  if (!input.is_wide()) {
    for (std::uint32_t word = 0; word < set_words(input.levels); ++word) {
      const std::uint32_t bits = std::min(input.levels - 32 * word, 32U);
      tree.sets.push_back(reader.varint(std::uint64_t{1} << bits, kBadSet));
    }
    return Test::kInBits;
  }
  const std::size_t count = reader.count(1);
  tree.sets.push_back(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t level = reader.varint(input.levels, kBadSet);
    require_sound(i == 0 || level > tree.sets.back(), kBadSet);
    tree.sets.push_back(level);
  }
  return Test::kInList;
}

void read_crown(ByteReader& reader, std::span<const ForestInput> inputs, Tree& tree) {
  constexpr const char* kBadCrown = "a tree's crown does not fit it";
  const std::string_view exits = reader.take(reader.varint(Crown::kMostSplits + 1, kBadCrown));
  tree.crown.assign(exits.begin(), exits.end());
  std::vector<std::uint32_t> nodes = {0};
  for (const std::uint8_t exit : tree.crown) {
    require_sound(exit < nodes.size(), kBadCrown);
    const Node& node = tree.nodes[nodes[exit]];
    require_sound(!node.is_leaf() && fits_crown(inputs[node.feature()].levels), kBadCrown);
    nodes[exit] = node.left;
    nodes.push_back(node.left + 1);
  }
}

Tree read_tree(ByteReader& reader, std::span<const ForestInput> inputs) {
  constexpr const char* kBadShape = "a tree's nodes do not form a tree";
  const std::size_t size = reader.count(1);
  require_sound(size % 2 == 1 && size < std::size_t{1} << 31, kBadShape);
  Tree tree;
  tree.nodes.reserve(size);
  std::vector<bool> has_parent(size);
  for (std::uint32_t index = 0; index < size; ++index) {
    require_sound(has_parent[index] == (index > 0), kBadShape);
    const std::uint64_t kind =
        reader.varint(kFirstSlot + 2 * inputs.size(), "a split is on an unknown feature");
    if (kind < kFirstSlot) {
      const std::uint64_t vote =
          kind == kMixedLeaf ? reader.varint(kFullVote, "a vote is above 1") : kind * kFullVote;
      tree.nodes.push_back(Node::leaf(index, vote));
      continue;
    }
    const auto slot = static_cast<std::uint32_t>(kind - kFirstSlot);
    const std::uint32_t left = index + reader.varint(size - 1 - index, kBadShape);
    require_sound(left > index && !has_parent[left] && !has_parent[left + 1], kBadShape);
    has_parent[left] = has_parent[left + 1] = true;

    const ForestInput& input = inputs[slot / 2];
    if (input.is_categorical()) {
      require_sound(slot % 2 == 0, "a split on a category reads the wrong slot");
      const auto start = static_cast<std::uint32_t>(tree.sets.size());
      const Test test = read_set(reader, input, tree);
      tree.hardest_test = std::max(tree.hardest_test, test);
      tree.nodes.push_back(Node::make(test, start, slot, left));
    } else {
      const auto edge =
          reader.varint(input.numbers.edges().size(), "a split is at an unknown edge");
      tree.nodes.push_back(Node::make(Test::kAbove, edge, slot, left));
    }
  }
  read_crown(reader, inputs, tree);
  return tree;
}

ForestInput read_input(ByteReader& reader, const Schema& schema) {
  constexpr const char* kBadInput = "a feature of its trees does not fit its schema";
  ForestInput input;
  input.feature = reader.varint(schema.features.size(), kBadInput);
  input.had_missing = reader.varint(2, kBadInput) == 1;
  const Feature& feature = schema.features[input.feature];
  require_sound(feature.used && feature.categorical != feature.levels.empty(), kBadInput);
  input.levels = static_cast<std::uint32_t>(feature.levels.size());
  if (feature.categorical) return input;

  std::vector<double> edges(reader.count(sizeof(double)));
  require_sound(!edges.empty() && edges.size() <= limits::kRows, kBadInput);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    edges[i] = reader.real();
    require_sound(i == 0 ? !std::isnan(edges[i]) : edges[i] > edges[i - 1],
                  "its edges do not rise");
  }
  input.numbers = NumberCoder(edges);
  return input;
}

void put_trees(std::string& bytes, std::span<const Tree> trees,
               std::span<const ForestInput> inputs) {
  put_varint(bytes, trees.size());
  for (const Tree& tree : trees) put_tree(bytes, tree, inputs);
}

std::vector<Tree> read_trees(ByteReader& reader, std::span<const ForestInput> inputs) {
  const std::size_t count = reader.count(2);
  require_sound(count <= limits::kTrees, "it has more trees than the limit");
  std::vector<Tree> trees;
  for (std::size_t i = 0; i < count; ++i) trees.push_back(read_tree(reader, inputs));
  return trees;
}

void read_boosters(ByteReader& reader, Forest& forest) {
  constexpr const char* kBadBoosters =
      "its boosters' number, teams, weight or start is out of range";
  const std::size_t count = reader.varint(limits::kBoosters + 1, kBadBoosters);
  forest.team_size = reader.varint(count + 1, kBadBoosters);
  require_sound(forest.team_size > 0 && count % forest.team_size == 0, kBadBoosters);
  forest.booster_weight = reader.varint(limits::kTrees + 1, kBadBoosters);
  require_sound(forest.booster_weight > 0, kBadBoosters);
  for (std::size_t i = 0; i < count; ++i) {
    const auto start = static_cast<std::uint32_t>(reader.varint(kFullVote + 1, kBadBoosters));
    forest.boosters.push_back({start, read_trees(reader, forest.inputs)});
  }
}

}  // namespace

void put_forest(std::string& bytes, const Forest& forest) {
  // Room that is never written takes no memory, while growing would hold the bytes twice.
  constexpr std::size_t kAmpleBytesPerNode = 6;
  std::size_t nodes = 0;
  for (const Tree& tree : forest.trees) nodes += tree.nodes.size();
  bytes.reserve(bytes.size() + kAmpleBytesPerNode * nodes);

  put_varint(bytes, forest.inputs.size());
  for (const ForestInput& input : forest.inputs) {
    put_varint(bytes, input.feature);
    put_varint(bytes, input.had_missing ? 1 : 0);
    if (input.is_categorical()) continue;
    put_varint(bytes, input.numbers.edges().size());
    for (const double edge : input.numbers.edges()) put_double(bytes, edge);
  }
  put_trees(bytes, forest.trees, forest.inputs);
  if (forest.boosters.empty()) return;
  put_varint(bytes, forest.boosters.size());
  put_varint(bytes, forest.team_size);
  put_varint(bytes, forest.booster_weight);
  for (const Booster& booster : forest.boosters) {
    put_varint(bytes, booster.start);
    put_trees(bytes, booster.trees, forest.inputs);
  }
}

Forest read_forest(ByteReader& reader, const Schema& schema) {
  Forest forest;
  for (std::size_t left = reader.count(2); left > 0; --left) {
    ForestInput input = read_input(reader, schema);
    require_sound(forest.inputs.empty() || input.feature > forest.inputs.back().feature,
                  "the features of its trees are out of order");
    forest.inputs.push_back(std::move(input));
  }
  forest.trees = read_trees(reader, forest.inputs);
  if (reader.remaining() > 0) read_boosters(reader, forest);
  require_sound(forest.weight() > 0, "it has no trees");
  forest.edge_list = list_edges(forest);
  return forest;
}

}  // namespace rocwood
