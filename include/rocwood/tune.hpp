// The search for the model that does best where it will be used. docs/tuning.md explains it.
#pragma once

#include <cstdint>
#include <optional>

#include "rocwood/control.hpp"
#include "rocwood/model.hpp"
#include "rocwood/options.hpp"
#include "rocwood/table.hpp"

namespace ROCWOOD_API rocwood {

/// The options of TrainOptions that the search does not choose, and its budget.
struct TuneOptions {
  DecisionOptions decision = {};  ///< A limit or costs also say where on the ROC curve to do well.
  std::optional<Method> method = {};  ///< The only one to search. By default, all and blends.
  std::int64_t trees = ForestOptions{}.trees;  ///< The most in its forests together.
  std::optional<std::int64_t> max_depth = {};
  std::int64_t max_bins = ForestOptions{}.max_bins;
  Voting voting = ForestOptions{}.voting;
  bool unlabeled = false;
  bool importance = false;
  std::uint64_t seed = 0;

  /// Seconds after which the search starts nothing new. If they run out, the result depends on the
  /// machine's speed.
  std::optional<double> budget = {};
  Copies copies = Copies::kAuto;

  std::int64_t max_derived = BoostOptions{}.max_derived;
};

/// Throws OptionError for options that no data could satisfy. tune() begins with this.
void validate(const TuneOptions& options);

/// An ordinary model, whose summary has a `tuning`. Its figures, its threshold and the returned
/// scores are corrected for the choice. Model::options() has the first of its settings.
Training tune(Dataset data, const TuneOptions& options = {}, const Control& control = {});

}  // namespace rocwood
