#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "model/model_file.hpp"
#include "scoring/packed_tree.hpp"

namespace rocwood {
namespace {

// A node's first number. Most leaves are pure, and need no other for their value.
constexpr std::uint64_t kNegativeLeaf = 0;
constexpr std::uint64_t kPositiveLeaf = 1;
constexpr std::uint64_t kMixedLeaf = 2;
constexpr std::uint64_t kFirstSplit = 3;

/// So many votes in fixed point are far from filling 64 bits.
constexpr std::uint64_t kHeaviestModel = limits::kTrees * (limits::kBoosters + 1);

constexpr const char* kBadPart = "a part's kind, size, weight or start is out of range";

void put_member(std::string& bytes, const Tree& tree) {
  put_varint(bytes, tree.nodes.size());
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) {
      const bool is_mixed = node.value != 0 && node.value != kFullVote;
      put_varint(bytes, is_mixed ? kMixedLeaf : node.value == 0 ? kNegativeLeaf : kPositiveLeaf);
      if (is_mixed) put_varint(bytes, node.value);
      put_varint(bytes, node.cover);
      continue;
    }
    put_varint(bytes, kFirstSplit + 2 * std::uint64_t{node.feature} + node.missing_right);
    put_varint(bytes, node.left - index);
    if (node.test == Test::kAbove) {
      put_varint(bytes, node.cut);
      continue;
    }
    const std::size_t words = node.test == Test::kInBits ? node.set_words : 1 + tree.sets[node.set];
    for (std::size_t i = 0; i < words; ++i) put_varint(bytes, tree.sets[node.set + i]);
  }
}

void put_member(std::string& bytes, const Booster& booster) {
  put_varint(bytes, booster.start);
  put_varint(bytes, booster.trees.size());
  for (const Tree& tree : booster.trees) put_member(bytes, tree);
}

Input read_input(ByteReader& reader, const Schema& schema) {
  constexpr const char* kBadInput = "a feature of its trees does not fit its schema";
  Input input;
  input.feature = reader.varint(schema.features.size(), kBadInput);
  input.had_missing = reader.varint(2, kBadInput) == 1;
  const Feature& feature = schema.features[input.feature];
  require_sound(feature.used && feature.categorical != feature.levels.empty(), kBadInput);
  input.levels = static_cast<std::uint32_t>(feature.levels.size());
  if (feature.categorical) return input;

  input.numbers = NumberCoder(read_edges(reader));
  return input;
}

class PartReader {
 public:
  PartReader(ByteReader& reader, const Ensemble& ensemble, std::uint32_t version)
      : reader_(reader), ensemble_(ensemble), version_(version) {}

  std::vector<Part> parts() {
    if (version_ == 1) return parts_of_format_1();
    std::vector<Part> parts(reader_.varint(limits::kBoosters + 2, kBadPart));
    for (Part& part : parts) {
      const std::uint64_t kind = reader_.varint(std::variant_size_v<decltype(part.held)>, kBadPart);
      part.member_weight = member_weight();
      if (kind == 0) part.held = trees();
      if (kind == 1) part.held = boosters(reader_.varint(limits::kBoosters + 1, kBadPart));
      require_sound(part.size() > 0, kBadPart);
    }
    return parts;
  }

 private:
  /// It has one forest, which may be empty, and then any boosters, in parts of one size and weight.
  std::vector<Part> parts_of_format_1() {
    std::vector<Part> parts;
    if (Forest forest = trees(); !forest.empty()) parts.push_back({std::move(forest)});
    if (reader_.remaining() == 0) return parts;
    const std::size_t count = reader_.varint(limits::kBoosters + 1, kBadPart);
    const std::size_t size = reader_.varint(count + 1, kBadPart);
    require_sound(size > 0 && count % size == 0, kBadPart);
    const std::uint64_t weight = member_weight();
    for (std::size_t done = 0; done < count; done += size)
      parts.push_back({boosters(size), weight});
    return parts;
  }

  std::uint64_t member_weight() {
    const std::uint64_t weight = reader_.varint(limits::kTrees + 1, kBadPart);
    require_sound(weight > 0, kBadPart);
    return weight;
  }

  Boosters boosters(std::size_t count) {
    Boosters all(count);
    for (Booster& booster : all) {
      booster.start = reader_.varint(kFullVote + 1, kBadPart);
      booster.trees = trees();
    }
    return all;
  }

  std::vector<Tree> trees() {
    const std::size_t count = reader_.count(2);
    require_sound(count <= limits::kTrees, "it has more trees than the limit");
    std::vector<Tree> all;
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the file may lie about the count.
    for (std::size_t i = 0; i < count; ++i) all.push_back(tree());
    return all;
  }

  Tree tree() {
    constexpr const char* kBadShape = "a tree's nodes do not form a tree";
    const std::size_t size = reader_.count(1);
    require_sound(size % 2 == 1 && size < std::size_t{1} << 31, kBadShape);
    Tree tree = {std::vector<Node>(size)};
    std::vector<bool> has_parent(size);
    for (std::uint32_t index = 0; index < size; ++index) {
      require_sound(has_parent[index] == (index > 0), kBadShape);
      Node& node = tree.nodes[index];
      const std::uint64_t kind =
          reader_.varint(kFirstSplit + 2 * ensemble_.width(), "a split is on an unknown feature");
      if (kind < kFirstSplit) {
        node.value =
            kind == kMixedLeaf ? reader_.varint(kFullVote, "a vote is above 1") : kind * kFullVote;
        node.cover =
            version_ == 1 ? 0 : reader_.varint(limits::kRows + 1, "a leaf covers too many rows");
        continue;
      }
      const std::uint32_t left = index + reader_.varint(size - 1 - index, kBadShape);
      require_sound(left > index && !has_parent[left] && !has_parent[left + 1], kBadShape);
      has_parent[left] = has_parent[left + 1] = true;
      node.left = left;
      node.feature = (kind - kFirstSplit) / 2;
      node.missing_right = (kind - kFirstSplit) % 2;
      read_test(node, tree.sets);
    }
    // Format 1 goes on with up to 255 bytes that only made scoring faster.
    if (version_ == 1) reader_.take(reader_.varint(256, kBadShape));
    return tree;
  }

  void read_test(Node& node, std::vector<std::uint32_t>& sets) {
    const std::span inputs = ensemble_.inputs;
    if (node.feature >= inputs.size() || !inputs[node.feature].is_categorical()) {
      node.test = Test::kAbove;
      node.cut =
          reader_.varint(ensemble_.edges(node.feature).size(), "a split is at an unknown edge");
      return;
    }
    const Input& input = inputs[node.feature];
    constexpr const char* kBadSet = "a split has a bad set of levels";
    require_sound(node.missing_right == 0 && sets.size() < PackedNode::kLargestOperand - kByteCodes,
                  kBadSet);
    node.set = sets.size();
    node.test = input.is_wide() ? Test::kInList : Test::kInBits;
    if (!input.is_wide()) {
      node.set_words = words_for_levels(input.levels);
      for (std::uint32_t word = 0; word < node.set_words; ++word) {
        const std::uint32_t bits = std::min(input.levels - 32 * word, 32U);
        sets.push_back(reader_.varint(std::uint64_t{1} << bits, kBadSet));
      }
      return;
    }
    const std::size_t count = sets.emplace_back(reader_.count(1));
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t level = reader_.varint(input.levels, kBadSet);
      require_sound(i == 0 || level > sets.back(), kBadSet);
      sets.push_back(level);
    }
  }

  ByteReader& reader_;
  const Ensemble& ensemble_;  // without its parts
  std::uint32_t version_;
};

}  // namespace

void put_ensemble(std::string& bytes, const Ensemble& ensemble) {
  // Room that is never written takes no memory, while growing would hold the bytes twice.
  constexpr std::size_t kAmpleBytesPerNode = 7;
  std::size_t nodes = 0;
  for (const Part& part : ensemble.parts) nodes += count_nodes(part.members());
  bytes.reserve(bytes.size() + kAmpleBytesPerNode * nodes);

  put_varint(bytes, ensemble.inputs.size());
  for (const Input& input : ensemble.inputs) {
    put_varint(bytes, input.feature);
    put_varint(bytes, input.had_missing ? 1 : 0);
    if (!input.is_categorical()) put_edges(bytes, input.numbers.edges());
  }
  put_derived(bytes, ensemble.derived);
  put_varint(bytes, ensemble.parts.size());
  const auto put_members = [&](const auto& kind) {
    for (const auto& member : kind) put_member(bytes, member);
  };
  for (const Part& part : ensemble.parts) {
    put_varint(bytes, part.held.index());
    put_varint(bytes, part.member_weight);
    put_varint(bytes, part.size());
    std::visit(put_members, part.held);
  }
}

Ensemble read_ensemble(ByteReader& reader, const Schema& schema, std::uint32_t version) {
  std::vector<Input> inputs;
  for (std::size_t left = reader.count(2); left > 0; --left) {
    Input input = read_input(reader, schema);
    require_sound(inputs.empty() || input.feature > inputs.back().feature,
                  "the features of its trees are out of order");
    inputs.push_back(std::move(input));
  }
  Ensemble ensemble = {std::move(inputs), {}};
  if (version > 1) ensemble.derived = read_derived(reader, ensemble);
  ensemble.parts = PartReader(reader, ensemble, version).parts();
  require_sound(!ensemble.parts.empty(), "it has no trees");
  require_sound(weight_of(ensemble.parts) <= kHeaviestModel, kBadPart);
  return ensemble;
}

}  // namespace rocwood
