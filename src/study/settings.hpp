// Grows one forest for each setting in each trial, and sums up their out-of-bag scores.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/grow_forest.hpp"
#include "rocwood/study.hpp"
#include "stats/roc.hpp"

namespace rocwood::study {

/// Both classes have scores.
struct ScoredForest {
  SortedScores sorted;
  Diagnostics diagnostics;
  std::uint64_t unscored = 0;  ///< Rows that were never out of bag.
};

/// Sees one trial's forests in the order of the settings. Any thread may call it.
using TrialVisitor = std::function<void(std::size_t trial, std::span<const ScoredForest>)>;

struct ComparedSettings {
  std::vector<SettingResult> settings;
  std::vector<RegionFinding> regions;
};

/// Takes the trials and the seed from `facts`, and adds its warnings to them.
ComparedSettings compare_settings(const TrainingSet& set, std::span<const ForestOptions> settings,
                                  StudyFacts& facts, Job& job, const TrialVisitor& visit = {});

// Which setting each region favours, by the bound and in fact.
//
// Every forest has its own regions, and areas over different ranges do not compare. So all
// forests are measured on the ranges of ROC curve that the regions typically cover.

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

// The similarity measure of Prenger et al. (2010), section 3.1.

/// At each of 10,000 even thresholds, the correlation over the forests of FAR with its table 1
/// bound is averaged with that of DET. This is the mean over the thresholds at which both are
/// defined, or none if there are none.
std::optional<double> similarity_of(std::span<const ScoredForest> forests);

}  // namespace rocwood::study
