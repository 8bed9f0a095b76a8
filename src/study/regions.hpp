// Which setting each region favours, by the bound and in fact.
//
// Every forest has its own regions, and areas over different ranges do not compare. So all
// forests are measured on the ranges of ROC curve that the regions typically cover.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "rocwood/study.hpp"
#include "study/settings.hpp"

namespace rocwood::study {

/// For I, II and III. None for a range of no length.
using AreaByRegion = std::array<std::optional<double>, 3>;

/// Findings with only their ranges, which end at the forests' median error rates at the
/// classes' mean scores.
std::vector<RegionFinding> common_ranges(std::span<const ScoredForest> forests);

AreaByRegion areas_over(const SortedScores& sorted, std::span<const RegionFinding> ranges);

/// From the diagnostics and the lower bound of `result`, and each trial's areas.
std::vector<RegionMerit> merits_of(const SettingResult& result,
                                   std::span<const AreaByRegion> trials);

/// Fills in the rest of the finding.
void judge_region(std::span<const SettingResult> settings, RegionFinding& finding);

}  // namespace rocwood::study
