#include "members/boost/step_grower.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "members/part.hpp"
#include "members/split.hpp"

namespace rocwood {
namespace {

/// Starting a thread takes about as long as half this many histogram updates.
constexpr std::size_t kUpdatesWorthSharing = 200'000;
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

StepTree StepGrower::grow(const StepRows& rows, const StepRule& rule, Random& random,
                          std::int64_t* logits, Job& job) {
  const std::vector<std::uint32_t> features = draw_features(random);
  const Round round = {rule,
                       rows.gradients,
                       HistogramPlan(table_, features, job.threads()),
                       random.below(features.size()),
                       options_.splitter == Splitter::kRandom ? random.next() : 0,
                       job};
  spare_draws_.make_room(rows.draws.size() + rows.passengers.size());
  gathered_.make_room(rows.draws.size());
  cuts_.resize(2 * features.size());
  kept_histograms_ = 0;
  leaves_.clear();
  leaves_.push_back({{rows.draws, spare_draws_.data()},
                     {rows.passengers, spare_draws_.data() + rows.draws.size()},
                     rows.sums});

  StepTree grown;
  grown.tree.nodes.resize(1);
  if (may_split(leaves_[0], rule)) search(round, leaves_[0], nullptr);
  while (leaves_.size() < options_.max_leaves) {
    const auto best =
        std::ranges::max_element(leaves_, {}, [](const Leaf& leaf) { return leaf.cut.gain; });
    if (best->cut.gain <= 0) break;
    branch(round, best - leaves_.begin(), grown);
  }

  for (Leaf& leaf : leaves_) {
    const double newton = std::clamp(rule.step(leaf.sums), -kLongestStep, kLongestStep);
    const std::int64_t step = std::llround(options_.learning_rate * newton * kUnitLogit);
    Node& node = grown.tree.nodes[leaf.index];
    node.value = kNoStep + step;
    node.cover = leaf.draws.rows.size() + leaf.passengers.rows.size();
    grown.depth = std::max(grown.depth, leaf.depth);
    for (const Draw draw : leaf.draws.rows) logits[draw.row] += step;
    for (const Draw draw : leaf.passengers.rows) logits[draw.row] += step;
    if (leaf.histogram.size() > 0) spare_histograms_.push_back(std::move(leaf.histogram));
  }
  return grown;
}

/// In the table's order, in which a row's codes lie side by side.
std::vector<std::uint32_t> StepGrower::draw_features(Random& random) {
  const std::size_t count = std::min(options_.max_features, usable_.size());
  random.choose(std::span(usable_), count);
  std::vector<std::uint32_t> features(usable_.data(), usable_.data() + count);
  std::ranges::sort(features);
  return features;
}

Buffer<Gradients> StepGrower::take_histogram(const Round& round) {
  Buffer<Gradients> histogram;
  if (!spare_histograms_.empty()) {
    histogram = std::move(spare_histograms_.back());
    spare_histograms_.pop_back();
  }
  histogram.make_room(round.plan.bins());
  return histogram;
}

bool StepGrower::may_split(const Leaf& leaf, const StepRule& rule) const {
  return leaves_.size() < options_.max_leaves && leaf.depth < options_.max_depth &&
         leaf.draws.rows.size() >= 2 * rule.min_leaf;
}

/// Finds the leaf's cut. A sibling holds their parent's histogram, and gets its own and its cut.
void StepGrower::search(const Round& round, Leaf& leaf, Leaf* sibling) {
  const HistogramPlan& plan = round.plan;
  const std::span<const Draw> draws = leaf.draws.rows;
  const std::size_t columns = plan.columns().size();
  for (std::size_t i = 0; i < draws.size(); ++i) gathered_[i] = round.gradients[draws[i].row];
  leaf.histogram = take_histogram(round);

  const auto rate = [&](HistogramPlan::Pass pass, const Leaf& node, GradientCut* cuts) {
    for (std::size_t i = pass.first; i < pass.first + pass.count; ++i) {
      const auto [feature, first_bin, bins] = plan.columns()[i];
      std::optional<double> place;
      if (options_.splitter == Splitter::kRandom) {
        place = Random(round.seed + (std::uint64_t{node.index} << 32) + feature).uniform();
      }
      cuts[i] = best_gradient_cut(table_.features()[feature], {&node.histogram[first_bin], bins},
                                  node.sums, round.rule, place);
      cuts[i].feature = feature;
    }
  };
  const auto run_pass = [&](std::size_t task, std::size_t /*worker*/) {
    const HistogramPlan::Pass pass = plan.passes()[task];
    plan.fill(pass, draws, gathered_.data(), leaf.histogram.data());
    rate(pass, leaf, cuts_.data());
    if (sibling == nullptr) return;
    plan.subtract(pass, leaf.histogram.data(), sibling->histogram.data());
    rate(pass, *sibling, cuts_.data() + columns);
  };
  if (draws.size() * columns + kUpdatesPerBin * plan.bins() >= kUpdatesWorthSharing) {
    round.job.parallel_for(plan.passes().size(), run_pass);
  } else {
    for (std::size_t task = 0; task < plan.passes().size(); ++task) run_pass(task, 0);
    round.job.check();
  }
  if (sibling != nullptr) settle(round, *sibling, std::span(cuts_).last(columns));
  settle(round, leaf, std::span(cuts_).first(columns));
}

/// Takes the best of the cuts, and lets the histogram go if it is of no use or there is no room.
void StepGrower::settle(const Round& round, Leaf& leaf, std::span<GradientCut> cuts) {
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    GradientCut& cut = cuts[(round.first_choice + i) % cuts.size()];
    if (cut.gain > leaf.cut.gain) leaf.cut = std::move(cut);
  }
  const std::size_t bytes = round.plan.bins() * sizeof(Gradients);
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
  // The children's rows are where the parent had room, and their room is where its rows were.
  const auto divide = [&](const Run& run) {
    const std::size_t lefts = partition(feature, split, table_.by_column(), run.rows, run.spare);
    return std::array{Run{{run.spare, lefts}, run.rows.data()},
                      Run{{run.spare + lefts, run.rows.size() - lefts}, run.rows.data() + lefts}};
  };
  const auto first_child = static_cast<std::uint32_t>(grown.tree.nodes.size());
  for (const std::int32_t level : cut.right_levels) is_right_[level] = 1;
  const std::array draws = divide(parent.draws);
  const std::array passengers = divide(parent.passengers);
  grown.tree.nodes[parent.index] = make_node(feature, split, first_child, grown.tree);
  for (const std::int32_t level : cut.right_levels) is_right_[level] = 0;

  grown.tree.nodes.resize(first_child + 2);
  grown.gains.push_back({cut.feature, cut.gain});
  const std::uint32_t depth = parent.depth + 1;
  leaves_[place] = {draws[0], passengers[0], cut.left, first_child, depth};
  leaves_.push_back({draws[1], passengers[1], parent.sums - cut.left, first_child + 1, depth});

  const bool left_is_smaller = draws[0].rows.size() < draws[1].rows.size();
  Leaf& smaller = left_is_smaller ? leaves_[place] : leaves_.back();
  Leaf& larger = left_is_smaller ? leaves_.back() : leaves_[place];
  const bool can_subtract = parent.histogram.size() > 0;
  kept_histograms_ -= can_subtract ? 1 : 0;
  if (!may_split(larger, round.rule)) {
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
