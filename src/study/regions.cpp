#include "study/settings.hpp"

#include <algorithm>
#include <functional>

#include "stats/bounds.hpp"
#include "stats/roc.hpp"
#include "study/trials.hpp"

namespace rocwood::study {
namespace {

using MeritFigure = std::optional<double> RegionMerit::*;

std::optional<double> area_over(const RunningCurve& curve, const RegionFinding& range) {
  if (range.to <= range.from) return std::nullopt;
  const RocEnd::Side side = range.region == Region::kIII ? RocEnd::kLowMiss : RocEnd::kLowFar;
  return curve.mean_over({side, range.from, range.to});
}

std::optional<double> area_under(std::span<const CurvePoint> curve) {
  if (curve.empty()) return std::nullopt;
  double area = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    area += (curve[i].far - curve[i - 1].far) * (curve[i].det + curve[i - 1].det) / 2;
  }
  return area;
}

const RegionMerit& merit_in(const SettingResult& result, Region region) {
  return result.merits[static_cast<std::size_t>(region)];
}

/// The first of the best settings; none if the figure tells none apart.
std::optional<std::uint64_t> best_setting(std::span<const SettingResult> settings, Region region,
                                          MeritFigure figure) {
  std::vector<std::optional<double>> merits;
  for (const SettingResult& result : settings) merits.push_back(merit_in(result, region).*figure);
  if (std::adjacent_find(merits.begin(), merits.end(), std::not_equal_to()) == merits.end()) {
    return std::nullopt;
  }
  return std::max_element(merits.begin(), merits.end()) - merits.begin();
}

std::optional<double> agreement_in(std::span<const SettingResult> settings, Region region) {
  std::vector<double> by_bound;
  std::vector<double> in_fact;
  for (const SettingResult& result : settings) {
    const RegionMerit& merit = merit_in(result, region);
    if (!merit.by_bound || !merit.in_fact) continue;
    by_bound.push_back(*merit.by_bound);
    in_fact.push_back(*merit.in_fact);
  }
  // Any two points lie on a line.
  return by_bound.size() > 2 ? correlation_of(by_bound, in_fact) : std::nullopt;
}

bool moves_as_advised(const Margins& from, const Margins& to, bool raise) {
  if (!from.correlation_debiased || !to.correlation_debiased) return false;
  return raise ? *to.correlation_debiased > *from.correlation_debiased
               : *to.correlation_debiased < *from.correlation_debiased;
}

void test_guideline(std::span<const SettingResult> settings, RegionFinding& finding) {
  const Guideline guideline = guideline_for(finding.region);
  for (const SettingResult& from : settings) {
    for (const SettingResult& to : settings) {
      if (!moves_as_advised(from.diagnostics.negative, to.diagnostics.negative,
                            guideline.raise_negative_correlation) ||
          !moves_as_advised(from.diagnostics.positive, to.diagnostics.positive,
                            guideline.raise_positive_correlation)) {
        continue;
      }
      ++finding.guideline_pairs;
      if (merit_in(to, finding.region).in_fact > merit_in(from, finding.region).in_fact) {
        ++finding.guideline_held;
      }
    }
  }
}

}  // namespace

std::vector<RegionFinding> common_ranges(std::span<const ScoredForest> forests) {
  // The share of a class that is flagged at a border of region II.
  const auto flagged = [&](int label, double RegionSpan::*border) {
    return median_over(forests, [&](const ScoredForest& forest) -> std::optional<double> {
      if (forest.diagnostics.regions.empty()) return std::nullopt;
      return share_flagged(forest.sorted[label], forest.diagnostics.regions[1].*border);
    });
  };
  const double first_far = flagged(0, &RegionSpan::to).value_or(0);
  const double last_far = flagged(0, &RegionSpan::from).value_or(0);
  const double last_miss = 1 - flagged(1, &RegionSpan::from).value_or(1);
  return {{.region = Region::kI, .to = first_far},
          {.region = Region::kII, .from = first_far, .to = last_far},
          {.region = Region::kIII, .to = last_miss}};
}

AreaByRegion areas_over(const SortedScores& sorted, std::span<const RegionFinding> ranges) {
  const RunningCurve curve(roc_steps(sorted));
  return {area_over(curve, ranges[0]), area_over(curve, ranges[1]), area_over(curve, ranges[2])};
}

std::vector<RegionMerit> merits_of(const SettingResult& result,
                                   std::span<const AreaByRegion> trials) {
  // By eq. A13 the first ratio is the slope of region I's curve at its far end; III mirrors it.
  std::vector<RegionMerit> merits = {{Region::kI, result.diagnostics.e_miss_over_e_far},
                                     {Region::kII, area_under(result.roc_lower_bound)},
                                     {Region::kIII, result.diagnostics.e_far_over_e_miss}};
  for (std::size_t i = 0; i < merits.size(); ++i) {
    if (!trials.front()[i]) continue;
    std::vector<double> areas;
    for (const AreaByRegion& trial : trials) areas.push_back(*trial[i]);
    merits[i].in_fact = mean_of(areas);
  }
  return merits;
}

void judge_region(std::span<const SettingResult> settings, RegionFinding& finding) {
  if (finding.to <= finding.from) return;
  finding.best_by_bound = best_setting(settings, finding.region, &RegionMerit::by_bound);
  finding.best_in_fact = best_setting(settings, finding.region, &RegionMerit::in_fact);
  finding.agreement = agreement_in(settings, finding.region);
  test_guideline(settings, finding);
}

}  // namespace rocwood::study
