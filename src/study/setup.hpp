// What every study does before it grows a forest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/training_set.hpp"
#include "rocwood/study.hpp"

namespace rocwood::study {

inline constexpr std::int64_t kMostTrials = 10'000;
inline constexpr std::size_t kMostListed = 100;  ///< Values of one option.

/// Both throw OptionError.
void require_trials(std::int64_t trials, std::int64_t least);
void require_short_list(std::string_view option, std::size_t values);

template <class T>
std::vector<T> ascending_once(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// All forests of one trial share this seed, so that they differ by their settings alone.
std::uint64_t trial_seed(std::uint64_t seed, std::uint64_t trial);

StudyFacts facts_of(const TrainingSet& set, const ForestOptions& forest, std::int64_t trials,
                    std::uint64_t seed);

}  // namespace rocwood::study
