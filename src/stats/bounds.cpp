#include "stats/bounds.hpp"

#include <cmath>

#include "base/catalogue/advice.hpp"

namespace rocwood {
namespace {

constexpr int kBoundCurveSteps = 40;

/// Eq. 8: the most of a distribution that can lie `gap` or more to one side of its mean.
double tail_bound(double variance, double gap) {
  return gap == 0 ? 1 : variance / (variance + gap * gap);
}

/// Eqs. A6 and A7, for a class whose z has the given mean.
RateBound flagged_bound(const Margins& margins, double mean, double threshold) {
  const double gap = 2 * threshold - 1 - mean;
  const double tail = tail_bound(variance_bound(margins), gap);
  return gap >= 0 ? RateBound{tail, true} : RateBound{1 - tail, false};
}

/// Table 1's pair of bounds as z falls through one region. Solving the pair for DET gives eq. 11
/// in region II and eq. A12 in region I.
std::vector<CurvePoint> trace_region(const Diagnostics& diagnostics, Region region, double from,
                                     double to) {
  const double negative_variance = variance_bound(diagnostics.negative);
  const double positive_variance = variance_bound(diagnostics.positive);
  std::vector<CurvePoint> points;
  for (int step = 0; step <= kBoundCurveSteps; ++step) {
    const double z = std::lerp(from, to, static_cast<double>(step) / kBoundCurveSteps);
    const double negative = tail_bound(negative_variance, z + *diagnostics.negative.strength);
    const double positive = tail_bound(positive_variance, z - *diagnostics.positive.strength);
    points.push_back({.far = region == Region::kIII ? 1 - negative : negative,
                      .det = region == Region::kI ? positive : 1 - positive});
  }
  return points;
}

}  // namespace

RateBound far_bound(const Diagnostics& diagnostics, double threshold) {
  return flagged_bound(diagnostics.negative, -*diagnostics.negative.strength, threshold);
}

RateBound det_bound(const Diagnostics& diagnostics, double threshold) {
  return flagged_bound(diagnostics.positive, *diagnostics.positive.strength, threshold);
}

std::optional<Region> region_of(const Diagnostics& diagnostics, double threshold) {
  if (diagnostics.regions.empty()) return std::nullopt;
  const double z = 2 * threshold - 1;
  if (z > *diagnostics.positive.strength) return Region::kI;
  return z < -*diagnostics.negative.strength ? Region::kIII : Region::kII;
}

// Eq. A9 says the same, but for a misprint: its inner exponent should be -2.
double roc_lower_bound(const Diagnostics& diagnostics, double far) {
  const double e_far = *diagnostics.e_far;
  if (far <= e_far / (1 + e_far)) return 0;
  return 1 - tail_bound(*diagnostics.e_miss, 1 - std::sqrt(e_far * (1 - far) / far));
}

void add_bound_curves(const Diagnostics& diagnostics, Curves& curves) {
  if (diagnostics.regions.empty()) return;
  const double low = -*diagnostics.negative.strength;
  const double high = *diagnostics.positive.strength;
  curves.roc_lower_bound = trace_region(diagnostics, Region::kII, high, low);
  curves.roc_lower_bound.insert(curves.roc_lower_bound.begin(), CurvePoint{0, 0});
  if (high < 1) curves.region_i = trace_region(diagnostics, Region::kI, 1, high);
  if (low > -1) curves.region_iii = trace_region(diagnostics, Region::kIII, low, -1);
}

Notice guideline_advice(Region region, const char* member) {
  if (region == Region::kII) return msg::guideline_for_both(member);
  return region == Region::kI ? msg::guideline_for_low_far(member)
                              : msg::guideline_for_low_miss(member);
}

}  // namespace rocwood
