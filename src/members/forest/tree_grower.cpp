#include "members/forest/grow_trees.hpp"

#include <algorithm>
#include <cmath>

#include "members/monotone.hpp"
#include "stats/votes.hpp"

namespace rocwood {
namespace {

/// The grower looks at the stop flag after about this many histogram updates.
constexpr std::size_t kWorkBetweenChecks = 1 << 20;

}  // namespace

TreeGrower::TreeGrower(const CodedTable& table, const TreeOptions& options)
    : table_(table),
      options_(options),
      is_constrained_(std::ranges::any_of(table.features(), &CodedFeature::direction)),
      search_(table, options.split) {
  sums_.impurity_falls.resize(table.features().size());
}

Tree TreeGrower::grow(const Bag& bag, Random random, Job& job) {
  const double min_leaf_weight = static_cast<double>(options_.min_leaf) * bag.weight_per_draw;
  lightest_side_ = options_.min_leaf == 1 ? 1 : std::lround(std::min(min_leaf_weight, 0x1p29));
  ties_ = Random(random.next());
  search_.start_tree(bag.draws, random, lightest_side_);
  spare_draws_.make_room(bag.draws.size());
  gaps_.make_room(bag.draws.size());
  gap_count_ = 0;
  tree_.nodes.assign(1, Node());
  tree_.sets.clear();
  // A sample need not have the classes in the table's proportion, but covers should.
  rows_per_weight_ = {static_cast<double>(bag.class_rows[0]) / std::max(bag.weights.negative, 1),
                      static_cast<double>(bag.class_rows[1]) / std::max(bag.weights.positive, 1)};
  deepest_ = 0;

  pending_.clear();
  if (can_split(bag.weights, 0)) {
    const float whole = perfect_gain({bag.weights, 1, options_.split.criterion});
    fall_scale_ = 0x1p40 / std::max(impurity(whole, bag.weights), 0.5);
    pending_.push_back({{bag.draws, bag.weights}, spare_draws_.data(), 0, 0});
  } else {
    close(0, bag.weights, 0);
  }
  for (std::size_t work = 0; !pending_.empty();) {
    Pending next = pending_.back();
    pending_.pop_back();
    if (const std::optional<Split> split = search_.find(next.node)) {
      branch(next, *split);
    } else {
      close(next.index, next.node.weights, next.depth);
      // A lighter node may be a leaf only because of the least leaf size, and any node because of
      // the constraints.
      if (!is_constrained_ && next.node.weights.total() / 4 >= lightest_side_)
        sums_.tied_draws += next.node.draws.size();
    }
    work += (next.node.draws.size() + kByteCodes) * options_.split.max_features;
    if (work > kWorkBetweenChecks) {
      work = 0;
      job.check();
    }
  }
  cut_gaps_midway();
  if (is_constrained_) keep_constraints();
  sums_.leaves += (tree_.nodes.size() + 1) / 2;
  sums_.draws += bag.draws.size();
  sums_.deepest_levels += deepest_;
  sums_.random_trees += options_.split.splitter == Splitter::kRandom ? 1 : 0;
  return tree_;
}

bool TreeGrower::can_split(ClassWeights weights, std::uint32_t depth) const {
  return !weights.is_pure() && depth < options_.max_depth && weights.total() >= 2 * lightest_side_;
}

std::uint32_t TreeGrower::vote(ClassWeights weights) {
  if (weights.is_pure()) return weights.positive > 0 ? kFullVote : 0;
  if (options_.voting == Voting::kSoft || is_constrained_) {
    const std::uint64_t total = weights.total();
    return (std::uint64_t{kFullVote} * weights.positive + total / 2) / total;
  }
  if (weights.positive == weights.negative) return ties_.below(2) * kFullVote;
  return weights.positive > weights.negative ? kFullVote : 0;
}

/// A gain as a fall in impurity times weight, in which form the nodes of a tree add up.
double TreeGrower::impurity(float gain, ClassWeights node) const {
  return options_.split.criterion == Criterion::kGini ? gain / static_cast<double>(node.total())
                                                      : gain;
}

void TreeGrower::close(std::uint32_t index, ClassWeights weights, std::uint32_t depth) {
  const double rows =
      rows_per_weight_[0] * weights.negative + rows_per_weight_[1] * weights.positive;
  tree_.nodes[index].value = vote(weights);
  tree_.nodes[index].cover = (static_cast<std::uint32_t>(2 * std::max(rows, 1.0)) + 1) / 2;
  deepest_ = std::max(deepest_, depth);
  if (!is_constrained_) return;
  leaf_weights_.resize(tree_.nodes.size());
  leaf_weights_[index] = std::max(weights.total(), 1);
}

/// No draw lies in a gap, so this can wait until the searches of all nodes can overlap.
void TreeGrower::cut_gaps_midway() {
  for (const auto [index, codes] : std::span(gaps_.data(), gap_count_)) {
    Node& node = tree_.nodes[index];
    node.cut = table_.features()[node.feature].bins.midway(node.cut, node.cut + codes + 1);
  }
}

/// Hard votes are cast only now, and all of a tree's ties go one way, which keeps their order.
void TreeGrower::keep_constraints() {
  make_monotone(tree_, table_.features(), leaf_weights_);
  if (options_.voting == Voting::kSoft) return;
  const std::uint32_t least = kFullVote / 2 + ties_.below(2);
  for (Node& node : tree_.nodes) {
    if (node.is_leaf()) node.value = node.value >= least ? kFullVote : 0;
  }
}

void TreeGrower::branch(const Pending& parent, const Split& split) {
  const OpenNode& node = parent.node;
  const CodedFeature& feature = table_.features()[split.feature];
  const auto first_child = static_cast<std::uint32_t>(tree_.nodes.size());
  for (int child = 0; child < 2; ++child) tree_.nodes.emplace_back();
  tree_.nodes[parent.index] = make_node(feature, split, first_child, tree_);
  gaps_[gap_count_] = {parent.index, split.gap};
  gap_count_ += split.gap > 0 ? 1 : 0;
  sums_.impurity_falls[split.feature] +=
      static_cast<std::int64_t>(impurity(split.gain, node.weights) * fall_scale_);

  const std::uint32_t depth = parent.depth + 1;
  const ClassWeights weights[] = {split.left, node.weights - split.left};
  const bool open[] = {can_split(weights[0], depth), can_split(weights[1], depth)};
  const std::size_t lefts =
      open[0] || open[1] ? search_.partition(split, node.draws, parent.spare) : 0;
  const std::size_t bounds[] = {0, lefts, node.draws.size()};
  for (const std::uint32_t side : {1U, 0U}) {
    if (!open[side]) {
      close(first_child + side, weights[side], depth);
      continue;
    }
    // The children's draws are where the parent had room, and their room is where its draws were.
    const std::span draws(parent.spare + bounds[side], parent.spare + bounds[side + 1]);
    pending_.push_back({{draws, weights[side], node.constants, node.copies, node.level + 1 - side},
                        node.draws.data() + bounds[side],
                        first_child + side,
                        depth});
  }
}

}  // namespace rocwood
