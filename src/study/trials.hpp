// What the studies do before, in and after their trials.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/grow_forest.hpp"
#include "model/training_set.hpp"
#include "rocwood/study.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::study {

// What every study does before it grows a forest.

/// Identical rows stay apart, as in the papers. Throws DataError for a column that no study uses.
TrainingSet prepare_rows(Dataset data, const ForestOptions& forest, Job& job);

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

// Figures that sum up a handful of values, such as one from each trial.

/// There must be values.
double mean_of(std::span<const double> values);

/// None without values.
std::optional<double> median_of(std::vector<double> values);

/// The median of figure(item) over the items that have it; none unless more than half do.
template <class Items, class Figure>
std::optional<double> median_over(const Items& items, const Figure& figure) {
  std::vector<double> values;
  for (const auto& item : items) {
    if (const std::optional<double> value = figure(item)) values.push_back(*value);
  }
  return 2 * values.size() > items.size() ? median_of(std::move(values)) : std::nullopt;
}

/// The mean with Student's interval, cut off at `least` and `most`. It takes two values or more.
Estimate mean_estimate(std::span<const double> values, double confidence, double least,
                       double most);

/// Pearson's correlation; none if either side is constant.
std::optional<double> correlation_of(std::span<const double> x, std::span<const double> y);

/// The chance of so many values above 0 if each sign were a coin's toss. Zeros do not count.
double sign_test(std::span<const double> values);

// One trial of the noise study: a training set with hidden positives, and two forests on it.

/// How many rows play each part.
struct NoisyDesign {
  std::uint64_t labelled = 0;   ///< Positives that keep their label.
  std::uint64_t hidden = 0;     ///< Positives among the unlabeled rows.
  std::uint64_t negatives = 0;  ///< The other unlabeled rows.
  std::uint64_t tested = 0;     ///< Of each class.
};

/// The table's rows as one trial sees them. Those with no part are labelled kLeftOut.
struct NoisyRows {
  std::vector<std::uint8_t> labels;    ///< Test rows have their true labels.
  std::vector<std::uint8_t> held_out;  ///< Marks the test rows.
};

/// With one seed, all designs take their rows from the same shuffle, which steadies comparisons.
NoisyRows draw_noisy_rows(std::span<const std::uint8_t> truth, const NoisyDesign& design,
                          std::uint64_t seed);

struct NoisyOutcome {
  double error = 0;
  double auc = 0;
  double expected_noise = 0;
  double observed_noise = 0;
};

/// The labels of `set` are the truth.
NoisyOutcome grow_on_noisy_rows(const TrainingSet& set, const NoisyDesign& design,
                                const NoisyRows& rows, const ForestOptions& forest,
                                std::uint64_t seed, Job& job);

}  // namespace rocwood::study
