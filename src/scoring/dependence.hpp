// Partial dependence (Friedman 2001): the mean score of some rows when all get one value of an
// input.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "scoring/member_sample.hpp"
#include "scoring/scorer.hpp"
#include "scoring/walker.hpp"

namespace rocwood {

inline constexpr std::size_t kMostDependenceRows = kRowsCodedAtOnce;

/// The values that one input is given in turn.
struct Sweep {
  std::size_t place;
  InputColumn values;
};

/// For each sweep, the mean score at each of its values. The rows are coded once for each thread,
/// and after that only what a value changes.
std::vector<std::vector<double>> partial_dependence(const Ensemble& ensemble,
                                                    std::span<const PartSample> parts,
                                                    std::span<const InputColumn> columns,
                                                    std::size_t rows, std::span<const Sweep> sweeps,
                                                    Job& job);

}  // namespace rocwood
