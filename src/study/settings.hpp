// Grows one forest for each setting in each trial, and sums up their out-of-bag scores.
#pragma once

#include <functional>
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

}  // namespace rocwood::study
