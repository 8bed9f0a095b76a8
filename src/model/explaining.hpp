// What a summary tells of the features. Each works on a sample of the rows and the members, so that
// it adds little to the time of training or evaluating.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/state.hpp"
#include "model/training_set.hpp"

namespace rocwood {

/// `state` was trained on `set`.
std::vector<Response> responses_in_training(const ModelState& state, const TrainingSet& set,
                                            Job& job);

std::vector<Response> responses_on_new_rows(const ModelState& state,
                                            std::span<const InputColumn> columns,
                                            const RowFacts& rows, Job& job);

/// At the model's threshold, given the rows' scores.
Drivers find_drivers(const ModelState& state, std::span<const InputColumn> columns,
                     const RowFacts& rows, std::span<const double> scores, Job& job);

// Their steps.

/// At most so many of the rows, spread evenly over them. With weights a row counts by its own, so a
/// heavy one may come several times.
std::vector<std::uint32_t> spread_sample(std::span<const std::uint32_t> rows, std::size_t most,
                                         std::span<const double> weights);

/// A column for each of an ensemble's inputs, ready to be scored.
class OwnedInputs {
 public:
  OwnedInputs(const ModelState& state, std::vector<Column> columns);
  /// Some rows of the given ones.
  OwnedInputs(std::span<const InputColumn> given, std::span<const std::uint32_t> rows);

  std::vector<InputColumn> inputs;

 private:
  std::vector<Column> columns_;
};

}  // namespace rocwood
