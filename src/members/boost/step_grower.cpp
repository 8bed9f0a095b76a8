#include "members/boost/step_grower.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "members/monotone.hpp"
#include "members/part.hpp"
#include "members/split.hpp"

namespace rocwood {
namespace {

/// Sharing a node among threads takes about as long as half this many histogram updates.
constexpr std::size_t kUpdatesWorthSharing = 30'000;
/// Rating a bin's cut takes about as long as this many.
constexpr std::size_t kUpdatesPerBin = 4;

/// Newton's step is far too long where nearly all votes are near 0 or 1.
constexpr double kLongestStep = 10;

}  // namespace

std::vector<std::uint32_t> varying_features(const CodedTable& table) {
  std::vector<std::uint32_t> varying;
  for (std::uint32_t index = 0; index < table.features().size(); ++index) {
    if (!table.features()[index].is_constant()) varying.push_back(index);
  }
  return varying;
}

StepGrower::StepGrower(const CodedTable& table, const StepOptions& options)
    : table_(table), options_(options), usable_(options.features.begin(), options.features.end()) {
  if (usable_.empty()) {
    usable_ = varying_features(table);
  } else {
    const double drawn = options.feature_share * static_cast<double>(usable_.size());
    options_.max_features = std::max(options.max_features, static_cast<std::size_t>(drawn));
  }
  for (const std::uint32_t index : usable_) {
    const CodedFeature& feature = table.features()[index];
    if (feature.categorical && feature.codes() > is_right_.size())
      is_right_.resize(feature.codes());
  }
}

StepTree StepGrower::grow(const GradientSample& sample, Random& random, Job& job) {
  const std::vector<std::uint32_t> features = draw_features(random);
  const StepRule& rule = sample.rule;
  const bool is_sparse = table_.sparse() != nullptr;
  Round round = {rule,
                 sample.gradients,
                 HistogramPlan(table_, std::span(features).first(is_sparse ? 0 : features.size()),
                               job.threads()),
                 random.below(features.size()),
                 options_.splitter == Splitter::kRandom ? random.next() : 0,
                 job};
  round.plan.join_columns(sample.draws.size(), joint_codes_, job);
  spare_draws_.make_room(sample.draws.size());
  gathered_.make_room(sample.draws.size());
  merits_.resize(2 * round.plan.columns().size());
  if (is_sparse) start_sparse(sample, features, round.first_choice);
  kept_histograms_ = 0;
  leaves_.clear();
  leaves_.push_back({sample.draws, spare_draws_.data(), sample.sums});

  StepTree grown;
  grown.tree.nodes.resize(1);
  if (may_split(leaves_[0], rule)) search(round, leaves_[0], nullptr);
  while (leaves_.size() < options_.max_leaves) {
    const auto best =
        std::ranges::max_element(leaves_, {}, [](const Leaf& leaf) { return leaf.cut.gain; });
    if (best->cut.gain <= 0) break;
    branch(round, best - leaves_.begin(), grown);
  }
  set_steps(rule, grown);
  return grown;
}

void StepGrower::set_steps(const StepRule& rule, StepTree& grown) {
  std::vector<double> weights(grown.tree.nodes.size());
  for (Leaf& leaf : leaves_) {
    const double newton = std::clamp(rule.step(leaf.sums), -kLongestStep, kLongestStep);
    grown.tree.nodes[leaf.index].value =
        kNoStep + std::llround(options_.learning_rate * newton * kUnitLogit);
    weights[leaf.index] = rule.weight(leaf.sums);
    grown.depth = std::max(grown.depth, leaf.depth);
    if (leaf.histogram.size() > 0) spare_histograms_.push_back(std::move(leaf.histogram));
  }
  make_monotone(grown.tree, table_.features(), weights);
}

/// In the table's order, in which a row's codes lie side by side.
std::vector<std::uint32_t> StepGrower::draw_features(Random& random) {
  const std::size_t count = std::min(options_.max_features, usable_.size());
  random.choose(std::span(usable_), count);
  std::vector<std::uint64_t> drawn(pieces(table_.features().size(), kRowsPerWord));
  for (const std::uint32_t feature : std::span(usable_).first(count)) add_row(drawn, feature);
  std::vector<std::uint32_t> features;
  features.reserve(count);
  for (std::size_t word = 0; word < drawn.size(); ++word) {
    for_each_row(drawn[word], word, [&](std::uint32_t feature) { features.push_back(feature); });
  }
  return features;
}

Buffer<Gradients> StepGrower::take_histogram(std::size_t words) {
  Buffer<Gradients> histogram;
  if (!spare_histograms_.empty()) {
    histogram = std::move(spare_histograms_.back());
    spare_histograms_.pop_back();
  }
  histogram.make_room(words + kWidestVector);
  return histogram;
}

bool StepGrower::may_split(const Leaf& leaf, const StepRule& rule) const {
  return leaves_.size() < options_.max_leaves && leaf.depth < options_.max_depth &&
         rows_of(leaf.sums) / 2 >= rule.min_leaf;
}

FeatureSums StepGrower::sums_of(const Round& round, const Leaf& leaf, std::size_t column) const {
  const HistogramPlan::Column& own = round.plan.columns()[column];
  return sums_of(round, leaf, own.feature, &leaf.histogram[own.first_bin]);
}

FeatureSums StepGrower::sums_of(const Round& round, const Leaf& leaf, std::uint32_t feature,
                                const Gradients* up_to) const {
  FeatureSums sums = {table_.features()[feature], up_to};
  if (options_.splitter == Splitter::kRandom) {
    sums.place = Random(round.seed + (std::uint64_t{leaf.index} << 32) + feature).uniform();
  }
  return sums;
}

/// Finds the leaf's cut. A sibling holds their parent's histogram, and gets its own and its cut.
void StepGrower::search(const Round& round, Leaf& leaf, Leaf* sibling) {
  if (sparse_) return search_sparse(round, leaf, sibling);
  const HistogramPlan& plan = round.plan;
  const std::span<const Draw> draws = leaf.draws;
  const std::size_t columns = plan.columns().size();
  const Gradients* gradients = round.gradients;
  if (leaf.index > 0) {
    Gradients* const gathered = gathered_.data();
    for (std::size_t i = 0; i < draws.size(); ++i) gathered[i] = gradients[draws[i].weight()];
    gradients = gathered;
  }
  leaf.histogram = take_histogram(plan.bins());

  const auto rate = [&](HistogramPlan::Pass pass, const Leaf& node, float* merits) {
    const GradientCutter cutter(*options_.kernels, round.rule, node.sums);
    const bool splits = may_split(node, round.rule);
    for (std::size_t i = pass.first; i < pass.first + pass.count; ++i) {
      merits[i] = splits ? cutter.merit(sums_of(round, node, i)) : kNoMerit;
    }
  };
  const auto run_pass = [&](std::size_t task, std::size_t /*worker*/) {
    const HistogramPlan::Pass pass = plan.passes()[task];
    plan.fill(pass, draws, gradients, leaf.histogram.data());
    rate(pass, leaf, merits_.data());
    if (sibling == nullptr) return;
    plan.subtract(pass, leaf.histogram.data(), sibling->histogram.data());
    rate(pass, *sibling, merits_.data() + columns);
  };
  if (draws.size() * columns + kUpdatesPerBin * plan.bins() >= kUpdatesWorthSharing) {
    round.job.parallel_for(plan.passes().size(), run_pass);
  } else {
    for (std::size_t task = 0; task < plan.passes().size(); ++task) run_pass(task, 0);
  }
  if (sibling != nullptr) settle(round, *sibling, std::span(merits_).last(columns));
  settle(round, leaf, std::span(merits_).first(columns));
}

/// Takes the best feature's cut.
void StepGrower::settle(const Round& round, Leaf& leaf, std::span<const float> merits) {
  std::size_t best = round.first_choice;
  for (std::size_t i = best; i < merits.size(); ++i) best = merits[i] > merits[best] ? i : best;
  for (std::size_t i = 0; i < round.first_choice; ++i) best = merits[i] > merits[best] ? i : best;
  if (merits[best] != kNoMerit) {
    leaf.cut = GradientCutter(*options_.kernels, round.rule, leaf.sums)
                   .best_cut(sums_of(round, leaf, best));
    leaf.cut.feature = round.plan.columns()[best].feature;
  }
  keep_or_release(leaf, round.plan.bins());
}

/// Lets the histogram go if it is of no use or there is no room.
void StepGrower::keep_or_release(Leaf& leaf, std::size_t words) {
  const std::size_t bytes = words * sizeof(Gradients);
  if (leaf.cut.gain > 0 && kept_histograms_ * bytes < options_.histogram_bytes) {
    ++kept_histograms_;
  } else {
    spare_histograms_.push_back(std::exchange(leaf.histogram, {}));
  }
}

void StepGrower::branch(const Round& round, std::size_t place, StepTree& grown) {
  Leaf parent = std::move(leaves_[place]);
  const GradientCut& cut = parent.cut;
  const CodedFeature& feature = table_.features()[cut.feature];
  const Split split = {.feature = cut.feature,
                       .last_left = cut.last_left,
                       .missing_right = cut.missing_right,
                       .levels = cut.right_levels,
                       .is_right = is_right_.data()};
  // The children's draws are where the parent had room, and their room is where its draws were.
  const auto first_child = static_cast<std::uint32_t>(grown.tree.nodes.size());
  const std::uint32_t depth = parent.depth + 1;
  const std::span draws(parent.spare, parent.draws.size());
  const std::size_t lefts = rows_of(cut.left);
  leaves_[place] = {draws.first(lefts), parent.draws.data(), cut.left, first_child, depth};
  leaves_.push_back({draws.subspan(lefts), parent.draws.data() + lefts, parent.sums - cut.left,
                     first_child + 1, depth});

  const bool left_is_smaller = 2 * lefts < draws.size();
  Leaf& smaller = left_is_smaller ? leaves_[place] : leaves_.back();
  Leaf& larger = left_is_smaller ? leaves_.back() : leaves_[place];
  const bool goes_on = may_split(larger, round.rule);
  for (const std::int32_t level : cut.right_levels) is_right_[level] = 1;
  if (goes_on && sparse_) {
    sparse_->nodes.enter(parent.draws, {});
    sparse_->nodes.partition(split, parent.spare);
  } else if (goes_on) {
    partition(feature, split, table_.by_column(), parent.draws, parent.spare, dividing_);
  }
  grown.tree.nodes[parent.index] = make_node(feature, split, first_child, grown.tree);
  for (const std::int32_t level : cut.right_levels) is_right_[level] = 0;
  grown.tree.nodes.resize(first_child + 2);
  grown.gains.push_back({cut.feature, cut.gain});

  const bool can_subtract = parent.histogram.size() > 0;
  kept_histograms_ -= can_subtract ? 1 : 0;
  if (!goes_on) {
    if (can_subtract) spare_histograms_.push_back(std::move(parent.histogram));
  } else if (can_subtract) {
    larger.histogram = std::move(parent.histogram);
    search(round, smaller, &larger);
  } else {
    search(round, larger, nullptr);
    search(round, smaller, nullptr);
  }
}

}  // namespace rocwood
