// Strength and correlation, and the figures that depend on nothing else.
#include <algorithm>
#include <cmath>

#include "stats/bounds.hpp"

namespace rocwood {
namespace {

/// The count, mean and population variance of some margins.
struct Moments {
  double count = 0;
  double mean = 0;
  double variance = 0;
};

/// A margin is 2 vote - 1 for a positive row, and 1 - 2 vote for a negative one.
Moments as_margins(double count, double mean_vote, double vote_variance, int label) {
  return {count, label == 1 ? 2 * mean_vote - 1 : 1 - 2 * mean_vote, 4 * vote_variance};
}

Moments pooled(const Moments& a, const Moments& b) {
  if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
  const double share = b.count / (a.count + b.count);
  const double gap = b.mean - a.mean;
  return {a.count + b.count, a.mean + share * gap,
          (1 - share) * a.variance + share * b.variance + share * (1 - share) * gap * gap};
}

ClassMoments moments_of_rows(RankedClass sorted) {
  if (sorted.empty()) return {};
  const double mean = sorted.mean();
  double squares = 0;
  for (std::size_t i = 0; i < sorted.entries().size(); ++i) {
    const double gap = sorted.entries()[i] - mean;
    squares += sorted.weight_of(i) * gap * gap;
  }
  return {sorted.weight(), mean, squares / sorted.weight()};
}

/// Indexed by label, with all rows last.
std::array<Moments, 3> margin_moments(const std::array<ClassMoments, 2>& classes) {
  const Moments negatives = as_margins(classes[0].rows, classes[0].mean, classes[0].variance, 0);
  const Moments positives = as_margins(classes[1].rows, classes[1].mean, classes[1].variance, 1);
  return {negatives, positives, pooled(negatives, positives)};
}

/// The ratio, unless it is not a number.
std::optional<double> defined_ratio(double above, double below) {
  if (below == 0 || !std::isfinite(above / below)) return std::nullopt;
  return above / below;
}

/// Indexed by label, with all rows last.
using ByClassAndAll = std::array<SumAndCount, 3>;

/// The standard deviation of a member's margins, averaged over the members that have any.
ByClassAndAll member_deviations(std::span<const std::array<MemberMoments, 2>> members) {
  ByClassAndAll means;
  for (const std::array<MemberMoments, 2>& member : members) {
    std::array<Moments, 3> margins;
    for (const int label : {0, 1}) {
      const MemberMoments& of = member[label];
      margins[label] = as_margins(static_cast<double>(of.rows), of.mean, of.variance, label);
    }
    margins[2] = pooled(margins[0], margins[1]);
    for (std::size_t i = 0; i < margins.size(); ++i) {
      if (margins[i].count > 0) means[i].add(std::sqrt(margins[i].variance), member[0].weight);
    }
  }
  return means;
}

Margins margins_from(const Moments& rows, double sample_variance, const SumAndCount& deviations,
                     const SumAndCount& noise) {
  if (rows.count == 0) return {};
  const double deviation = defined_ratio(deviations.sum, deviations.count).value_or(0);
  Margins margins = {.strength = rows.mean,
                     .variance = rows.variance,
                     .correlation = defined_ratio(sample_variance, deviation * deviation)};
  if (margins.correlation && noise.count > 0) {
    margins.correlation_debiased =
        std::max(sample_variance - noise.sum / noise.count, 0.0) / (deviation * deviation);
  }
  return margins;
}

/// The curve turns in region I only if a negative scores there, and in III only if a positive does.
std::vector<RegionSpan> regions_from(const Diagnostics& diagnostics, const RankedScores& sorted) {
  const double low = (1 - *diagnostics.negative.strength) / 2;
  const double high = (1 + *diagnostics.positive.strength) / 2;
  return {{Region::kI, high, 1, 2 * sorted[0].back() - 1 > *diagnostics.positive.strength},
          {Region::kII, low, high, true},
          {Region::kIII, 0, low, 1 - 2 * sorted[1].front() > *diagnostics.negative.strength}};
}

}  // namespace

double variance_bound(const Margins& margins) {
  const double strength = *margins.strength;
  return std::max(margins.correlation.value_or(0) * (1 - strength * strength), *margins.variance);
}

Diagnostics diagnostics_of(const VoteMoments& votes, std::span<const std::uint8_t> labels,
                           const RankedScores& sorted) {
  std::array classes = {moments_of_rows(sorted[0].entries()), moments_of_rows(sorted[1].entries())};
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] == kLeftOut || votes.counts[row] < 2) continue;
    classes[labels[row]].noise.add(vote_noise(votes, row));
  }
  return diagnostics_of(classes, votes.members, sorted);
}

Diagnostics diagnostics_of(const std::array<ClassMoments, 2>& classes,
                           std::span<const std::array<MemberMoments, 2>> members,
                           const RankedScores& sorted) {
  const ByClassAndAll deviations = member_deviations(members);
  ByClassAndAll noise = {classes[0].noise, classes[1].noise};
  noise[2] = {noise[0].sum + noise[1].sum, noise[0].count + noise[1].count};
  // Members' deviations count rows equally, so the correlations must. The bounds are on the rates
  // of the population, and take its means and variances.
  const std::array sample = margin_moments(classes);
  const bool weighted = sorted[0].is_weighted() || sorted[1].is_weighted();
  const std::array population =
      weighted ? margin_moments({moments_of_rows(sorted[0]), moments_of_rows(sorted[1])}) : sample;
  const auto margins = [&](std::size_t i) {
    return margins_from(population[i], sample[i].variance, deviations[i], noise[i]);
  };
  const auto& [negatives, positives, all] = population;
  Diagnostics result = {.positive = margins(1), .negative = margins(0)};
  if (negatives.count == 0 || positives.count == 0) return result;

  result.all = margins(2);
  if (all.mean > 0) {  // Eq. 1
    result.error_bound = defined_ratio(variance_bound(result.all), all.mean * all.mean);
  }

  const double separation = negatives.mean + positives.mean;
  if (separation <= 0) return result;
  const double negative_variance = variance_bound(result.negative);
  const double positive_variance = variance_bound(result.positive);
  result.e_far = defined_ratio(negative_variance, separation * separation);  // Eq. 11
  result.e_miss = defined_ratio(positive_variance, separation * separation);
  result.e_far_over_e_miss = defined_ratio(negative_variance, positive_variance);
  result.e_miss_over_e_far = defined_ratio(positive_variance, negative_variance);
  if (result.e_far && result.e_miss) result.regions = regions_from(result, sorted);
  return result;
}

}  // namespace rocwood
