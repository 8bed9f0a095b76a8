#include "members/boost/gradients.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace rocwood {
namespace {

/// The best subset of L random levels gains about this much times the dispersion for each level.
/// A category must gain more than two levels' worth of that, or many levels would win every node.
constexpr double kChanceGainPerLevel = 0.75;

/// A gain below this share of the node's own is rounding.
constexpr double kLeastRelativeGain = 1e-12;

struct Prefix {
  double gain = 0;
  std::size_t last = 0;
  Gradients left = {};
};

/// The best of the cuts that send `left` and the first so many bins left. No bin is empty.
Prefix best_prefix(std::span<const Gradients> bins, Gradients left, const Gradients& node,
                   const StepRule& rule, std::optional<double> place) {
  const GradientScale scale = rule.scale;
  const double l2 = rule.l2 * scale.unit_hessian();
  const double both = scale.raw_hessian(node) + 2 * l2;
  const auto all = static_cast<double>(node.gradient);
  const std::uint64_t most_rows = scale.rows(node) - rule.min_leaf;

  Prefix best;
  double to_beat = (1 + kLeastRelativeGain) * all * all / (both - l2);
  std::size_t bin = 0;
  for (; bin < bins.size() && scale.rows(left + bins[bin]) < rule.min_leaf; ++bin)
    left += bins[bin];
  std::size_t end = bins.size();
  if (place) {
    Gradients most = left;
    for (const Gradients& more : bins.subspan(bin)) most += more;
    for (; end > bin && scale.rows(most) > most_rows; --end) most = most - bins[end - 1];
    const std::size_t drawn =
        bin + static_cast<std::size_t>(*place * static_cast<double>(end - bin));
    for (; bin < drawn; ++bin) left += bins[bin];
    end = std::min(end, drawn + 1);
  }
  for (; bin < end; ++bin) {
    left += bins[bin];
    if (scale.rows(left) > most_rows) break;
    // The two sides' gains over one denominator, which spares most bins the division.
    const auto gradient = static_cast<double>(left.gradient);
    const double hessian = scale.raw_hessian(left) + l2;
    const double above =
        gradient * gradient * (both - hessian) + (all - gradient) * (all - gradient) * hessian;
    const double below = hessian * (both - hessian);
    if (above > to_beat * below) {
      to_beat = above / below;
      best.last = bin;
      best.left = left;
    }
  }
  if (!best.left.is_empty()) {
    best.gain = rule.gain(best.left) + rule.gain(node - best.left) - rule.gain(node);
  }
  return best;
}

/// Missing values that the node lacks go to its larger side.
GradientCut cut_numbers(const CodedFeature& feature, std::span<const Gradients> bins,
                        const Gradients& node, const StepRule& rule, std::optional<double> place) {
  // Most nodes are small, and most of their bins empty.
  std::array<Gradients, kByteCodes> held;
  std::array<std::uint32_t, kByteCodes> codes;
  std::size_t count = 0;
  for (std::uint32_t code = 0; code < feature.values; ++code) {
    held[count] = bins[code];
    codes[count] = code;
    count += bins[code].is_empty() ? 0 : 1;
  }
  const std::span present(held.data(), count);
  Prefix best = best_prefix(present, {}, node, rule, place);
  bool missing_right = 2 * rule.scale.rows(best.left) < rule.scale.rows(node);
  if (feature.has_missing && !bins.back().is_empty()) {
    const Prefix with_missing = best_prefix(present, bins.back(), node, rule, place);
    missing_right = with_missing.gain <= best.gain;
    if (!missing_right) best = with_missing;
  }
  if (best.gain <= 0) return {};
  const bool missing_alone = best.last + 1 == count;
  return {.gain = best.gain,
          .left = best.left,
          .last_left = missing_alone ? feature.values - 1
                                     : feature.bins.midway(codes[best.last], codes[best.last + 1]),
          .missing_right = missing_right};
}

/// Levels go in the order of their steps. A tree sends unlisted levels left, so left is the side
/// of the missing ones, or else the larger.
GradientCut cut_levels(const CodedFeature& feature, std::span<const Gradients> bins,
                       const Gradients& node, const StepRule& rule, std::optional<double> place) {
  std::vector<std::pair<double, std::int32_t>> order;
  for (std::size_t code = 0; code < bins.size(); ++code) {
    if (!bins[code].is_empty()) order.emplace_back(rule.step(bins[code]), code);
  }
  std::ranges::sort(order);
  std::vector<Gradients> ordered(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) ordered[i] = bins[order[i].second];
  const Prefix best = best_prefix(ordered, {}, node, rule, place);
  if (best.gain <= 0) return {};

  bool swap_sides = 2 * rule.scale.rows(best.left) < rule.scale.rows(node);
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (std::cmp_equal(order[i].second, feature.values)) swap_sides = i > best.last;
  }
  const double chance =
      kChanceGainPerLevel * rule.dispersion * static_cast<double>(order.size() - 2);
  GradientCut cut = {.gain = best.gain - chance, .left = swap_sides ? node - best.left : best.left};
  for (std::size_t i = 0; i < order.size(); ++i) {
    if ((i > best.last) != swap_sides) cut.right_levels.push_back(order[i].second);
  }
  return cut;
}

}  // namespace

GradientCut best_gradient_cut(const CodedFeature& feature, std::span<const Gradients> bins,
                              const Gradients& node, const StepRule& rule,
                              std::optional<double> place) {
  if (rule.scale.rows(node) < 2 * rule.min_leaf) return {};
  return (feature.categorical ? cut_levels : cut_numbers)(feature, bins, node, rule, place);
}

}  // namespace rocwood
