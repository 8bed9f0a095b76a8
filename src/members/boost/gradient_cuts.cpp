#include "members/boost/gradients.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "members/boost/boost_kernels.hpp"

namespace rocwood {
namespace {

/// The best subset of L random levels gains about this much times the dispersion for each level.
/// A category must gain more than two levels' worth of that, or many levels would win every node.
constexpr double kChanceGainPerLevel = 0.75;

/// A gain below this share of the node's own is rounding.
constexpr double kLeastRelativeGain = 1e-12;

/// A larger penalty orders the cuts no differently, and would overflow their merits.
constexpr double kLargestPenalty = 0x1p34;

/// How many of the running sums have fewer rows than this.
std::size_t count_lighter(std::span<const Gradients> lefts, std::int32_t rows) {
  return std::ranges::lower_bound(lefts, rows, {}, rows_of) - lefts.begin();
}

}  // namespace

float merit_penalty(const StepRule& rule) {
  return static_cast<float>(std::min(rule.l2 / rule.hessian_unit, kLargestPenalty));
}

struct GradientCutter::Choice {
  float merit = kNoMerit;
  // Only if it was located:
  std::size_t place = 0;
  Gradients also_left = 0;
};

struct GradientCutter::Levels {
  std::vector<std::uint64_t> order;  ///< Those that the node holds, with the code in the low half.
  std::vector<Gradients> lefts;      ///< Their running sums, and then padding.

  [[nodiscard]] std::span<const Gradients> cuts() const { return {lefts.data(), order.size()}; }
  [[nodiscard]] std::uint32_t code(std::size_t place) const {
    return static_cast<std::uint32_t>(order[place]);
  }
};

GradientCutter::GradientCutter(const BoostKernels& kernels, const StepRule& rule, Gradients node)
    : kernels_(kernels), rule_(rule), node_(node), l2_(merit_penalty(rule)) {}

/// The first of the best cuts that send one of `lefts`, and `also_left`, left.
GradientCutter::Choice GradientCutter::choose(std::span<const Gradients> lefts, Gradients also_left,
                                              int direction, std::optional<double> place,
                                              bool locate) const {
  std::size_t first = 0;
  std::size_t end = lefts.size();
  if (place) {
    first = count_lighter(lefts, rule_.min_leaf - rows_of(also_left));
    end = count_lighter(lefts, rows_of(node_ - also_left) - rule_.min_leaf + 1);
    if (first >= end) return {};
    first += static_cast<std::size_t>(*place * static_cast<double>(end - first));
    end = first + 1;
  }
  const MeritRule how = {node_, also_left, l2_, rule_.min_leaf, static_cast<float>(direction)};
  Choice best = {.also_left = also_left};
  std::array<float, kByteCodes + kWidestVector> merits;
  for (; first < end; first += kByteCodes) {
    const std::size_t count = std::min<std::size_t>(end - first, kByteCodes);
    const float merit = kernels_.rate_cuts(how, &lefts[first], count, merits.data());
    if (merit <= best.merit) continue;
    best.merit = merit;
    if (locate) best.place = first + (std::ranges::find(merits, merit) - merits.begin());
  }
  return best;
}

GradientCutter::Choice GradientCutter::choose_number(const FeatureSums& sums, bool locate) const {
  const CodedFeature& feature = sums.feature;
  const std::span lefts(sums.up_to, feature.values);
  Choice best = choose(lefts, 0, feature.direction, sums.place, locate);
  const Gradients missing = node_ - lefts.back();
  if (missing == 0) return best;
  const Choice with_missing = choose(lefts, missing, feature.direction, sums.place, locate);
  if (with_missing.merit > best.merit) best = with_missing;
  if (feature.direction != 0) {  // which says nothing of where missing values lie
    const float alone = choose(lefts.last(1), 0, 0, {}, false).merit;
    if (alone > best.merit) best = {alone, lefts.size() - 1};
  }
  return best;
}

/// By their steps.
GradientCutter::Levels GradientCutter::order_levels(const FeatureSums& sums) const {
  const auto own = [&](std::uint32_t code) {
    return sums.up_to[code] - (code > 0 ? sums.up_to[code - 1] : 0);
  };
  Levels levels;
  levels.order.reserve(std::min<std::size_t>(sums.feature.codes(), rows_of(node_)));
  for (std::uint32_t code = 0; code < sums.feature.codes(); ++code) {
    const Gradients level = own(code);
    if (level == 0) continue;
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(gradient_of(level)) /
                                                   (static_cast<float>(hessian_of(level)) + l2_));
    const std::uint32_t rank = bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    levels.order.push_back(std::uint64_t{rank} << 32 | code);
  }
  std::ranges::sort(levels.order);
  levels.lefts.resize(levels.order.size() + kWidestVector);
  Gradients left = 0;
  for (std::size_t i = 0; i < levels.order.size(); ++i)
    levels.lefts[i] = left += own(levels.code(i));
  return levels;
}

double GradientCutter::gain_by_chance(std::size_t levels) const {
  return kChanceGainPerLevel * rule_.dispersion * std::max(static_cast<double>(levels) - 2, 0.0);
}

double GradientCutter::gain_of(Gradients left) const {
  const double own = rule_.gain(node_);
  const double gain = rule_.gain(left) + rule_.gain(node_ - left) - own;
  return gain > kLeastRelativeGain * own ? gain : 0;
}

float GradientCutter::merit(const FeatureSums& sums) const {
  if (sums.feature.values == 2 && !sums.feature.has_missing) {  // it has just one cut
    const auto direction = static_cast<float>(sums.feature.direction);
    return merit_of_cut({node_, 0, l2_, rule_.min_leaf, direction}, sums.up_to[0]);
  }
  if (!sums.feature.categorical) return choose_number(sums, false).merit;
  const Levels levels = order_levels(sums);
  const double merit_per_gain =
      (rule_.weight(node_) + rule_.l2) / rule_.gradient_unit / rule_.gradient_unit;
  return choose(levels.cuts(), 0, 0, sums.place, false).merit -
         static_cast<float>(std::min(merit_per_gain * gain_by_chance(levels.order.size()), 1e30));
}

/// Missing values that the node lacks go to its larger side.
GradientCut GradientCutter::cut_numbers(const FeatureSums& sums) const {
  const CodedFeature& feature = sums.feature;
  const Choice best = choose_number(sums, true);
  if (best.merit == kNoMerit) return {};
  const std::span lefts(sums.up_to, feature.values);
  const Gradients present = lefts.back();
  const Gradients below = lefts[best.place];
  if (below == 0 || below == present) {
    return {gain_of(present), present, 0, feature.values - 1, true};
  }
  const Gradients left = below + best.also_left;
  return {
      .gain = gain_of(left),
      .left = left,
      .last_left = feature.bins.midway(count_lighter(lefts, rows_of(below)),
                                       count_lighter(lefts, rows_of(below) + 1)),
      .missing_right = present != node_ ? best.also_left == 0 : 2 * rows_of(left) < rows_of(node_)};
}

/// A tree sends unlisted levels left, so left is the side of the missing ones, or else the larger.
GradientCut GradientCutter::cut_levels(const FeatureSums& sums) const {
  const Levels levels = order_levels(sums);
  const std::size_t count = levels.order.size();
  const Choice best = choose(levels.cuts(), 0, 0, sums.place, true);
  if (best.merit == kNoMerit) return {};
  const Gradients lower = levels.lefts[best.place];
  bool swap_sides = 2 * rows_of(lower) < rows_of(node_);
  for (std::size_t i = 0; i < count; ++i) {
    if (levels.code(i) == sums.feature.values) swap_sides = i > best.place;
  }
  GradientCut cut = {gain_of(lower) - gain_by_chance(count), swap_sides ? node_ - lower : lower};
  for (std::size_t i = 0; i < count; ++i) {
    if ((i > best.place) != swap_sides) {
      cut.right_levels.push_back(static_cast<std::int32_t>(levels.code(i)));
    }
  }
  return cut;
}

GradientCut GradientCutter::best_cut(const FeatureSums& sums) const {
  return sums.feature.categorical ? cut_levels(sums) : cut_numbers(sums);
}

}  // namespace rocwood
