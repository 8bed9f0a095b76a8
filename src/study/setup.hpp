// What every study does before it grows a forest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/training_set.hpp"
#include "rocwood/study.hpp"

namespace rocwood::study {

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
