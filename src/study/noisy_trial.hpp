// One trial of the noise study: a training set with hidden positives, and two forests on it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/grow_forest.hpp"

namespace rocwood::study {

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
