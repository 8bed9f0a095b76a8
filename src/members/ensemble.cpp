#include "members/ensemble.hpp"

#include <atomic>
#include <bit>
#include <utility>

namespace rocwood {
namespace {

/// A bit for each edge of each feature. A category has one edge, and a leaf marks none.
class EdgeMarks {
 public:
  explicit EdgeMarks(std::span<const CodedFeature> features) : starts_(features.size() + 1) {
    for (std::size_t i = 0; i < features.size(); ++i) {
      starts_[i + 1] = starts_[i] + (features[i].categorical ? 0 : features[i].values / kBits) + 1;
    }
    words_ = std::vector<Word>(starts_.back());
  }

  /// Any thread may call it.
  void mark(const Node& node) {
    const std::uint32_t edge = edge_of(node);
    const std::uint64_t bit = std::uint64_t{!node.is_leaf()} << edge % kBits;
    std::atomic<std::uint64_t>& bits = words_[starts_[node.feature] + edge / kBits].bits;
    if ((bit & ~bits.load(std::memory_order_relaxed)) != 0) bits |= bit;
  }

  [[nodiscard]] bool has_any(std::size_t feature) const {
    for (std::size_t word = starts_[feature]; word < starts_[feature + 1]; ++word) {
      if (words_[word].bits != 0) return true;
    }
    return false;
  }

  /// Ends the marking of a feature, and gives its marked edges.
  std::vector<double> close(std::size_t feature, const Bins& bins) {
    std::vector<double> edges;
    for (std::uint32_t first = 0; first < bins.count(); first += kBits) {
      Word& word = words_[starts_[feature] + first / kBits];
      word.unmarked_before = first - static_cast<std::uint32_t>(edges.size());
      for (std::uint64_t bits = word.bits; bits != 0; bits &= bits - 1) {
        edges.push_back(bins.edge(first + std::countr_zero(bits)));
      }
    }
    return edges;
  }

  /// How many edges below the node's are not marked, once its feature is closed.
  [[nodiscard]] std::uint32_t unmarked_below(const Node& node) const {
    const std::uint32_t edge = edge_of(node);
    const Word& word = words_[starts_[node.feature] + edge / kBits];
    const std::uint64_t below = (std::uint64_t{1} << edge % kBits) - 1;
    return word.unmarked_before + std::popcount(below & ~word.bits);
  }

 private:
  static constexpr std::uint32_t kBits = 64;

  struct Word {
    std::atomic<std::uint64_t> bits = 0;
    std::uint32_t unmarked_before = 0;
  };

  /// Half of all nodes are leaves, in no order, so this takes no branch.
  static std::uint32_t edge_of(const Node& node) {
    return node.cut * static_cast<std::uint32_t>(node.test == Test::kAbove);
  }

  std::vector<std::size_t> starts_;
  std::vector<Word> words_;
};

}  // namespace

Ensemble make_ensemble(std::span<const CodedFeature> features, std::vector<Part> parts, Job& job,
                       std::span<const Derivation> derived) {
  std::vector<Tree*> trees;
  for (Part& part : parts) part.list_trees(trees);
  EdgeMarks marks(features);
  job.parallel_for(trees.size(), [&](std::size_t tree, std::size_t /*worker*/) {
    for (const Node& node : trees[tree]->nodes) marks.mark(node);
  });

  const std::size_t columns = features.size() - derived.size();
  std::vector<bool> is_source(features.size());
  for (std::size_t i = 0; i < derived.size(); ++i) {
    if (!marks.has_any(columns + i)) continue;
    for (const std::uint32_t source : sources_of(derived[i].feature())) is_source[source] = true;
  }
  std::vector<std::uint32_t> used;
  std::vector<std::uint32_t> input_of(features.size());
  for (std::uint32_t index = 0; index < features.size(); ++index) {
    input_of[index] = static_cast<std::uint32_t>(used.size());
    if (marks.has_any(index) || is_source[index]) used.push_back(index);
  }
  std::vector<Input> inputs(used.size());
  job.parallel_for(used.size(), [&](std::size_t input, std::size_t /*worker*/) {
    const CodedFeature& feature = features[used[input]];
    inputs[input] = {.feature = used[input], .had_missing = feature.has_missing};
    if (feature.categorical) {
      inputs[input].levels = feature.values;
    } else {
      inputs[input].numbers = NumberCoder(marks.close(used[input], feature.bins));
    }
  });

  job.parallel_for(trees.size(), [&](std::size_t tree, std::size_t /*worker*/) {
    for (Node& node : trees[tree]->nodes) {
      node.cut -= marks.unmarked_below(node);
      node.feature = input_of[node.feature];
    }
  });
  Ensemble ensemble = {{}, std::move(parts)};
  for (Input& input : inputs) {
    if (input.feature < columns) {
      ensemble.inputs.push_back(std::move(input));
    } else {
      ensemble.derived.push_back({derived[input.feature - columns], std::move(input.numbers)});
    }
  }
  return ensemble;
}

}  // namespace rocwood
