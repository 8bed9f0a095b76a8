// Two models, or columns of scores, on the same rows. docs/reference/statistics.md has definitions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/control.hpp"
#include "rocwood/model.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace ROCWOOD_API rocwood {

/// A model or, without one, the numeric column called `name`. A column's scores may be on any scale
/// that rises towards the positive class, with NaN for a row that has none.
struct Contender {
  std::string name;
  std::optional<Model> model = {};
  std::optional<Table> table = {};       ///< The same rows, in place of the data set's features.
  std::optional<double> threshold = {};  ///< On its own scores. A model's defaults to its own.
};

struct CompareOptions {
  double confidence = 0.95;
  std::int64_t resamples = 1000;
  std::uint64_t seed = 0;
};

/// One figure of A and of B.
struct Difference {
  double a = 0;
  double b = 0;
  Estimate b_minus_a = {};
};

/// The mean of DET over FAR in [from, to], or of 1 - FAR over miss rates in [from, to].
struct StretchDifference {
  double from = 0;
  double to = 0;
  Difference area = {};
};

struct RegionDifference {
  Region region = Region::kII;
  StretchDifference stretch = {};  ///< Of miss rates for region III, and else of FAR.
};

struct ContenderResult {
  std::string name = {};
  bool is_model = false;
  bool boosted = false;   ///< Whether the model has boosters or additive members.
  bool reversed = false;  ///< Its positive class is the negative one here, so 1 - score was used.
  std::optional<double> threshold = {};  ///< On the scores that were used.
  std::optional<CurvePoint> at_threshold = {};
  Margins positive = {};  ///< Empty for a column.
  Margins negative = {};
  std::vector<CurvePoint> roc = {};  ///< By rising FAR. A long curve keeps some hundreds of points.
};

struct Comparison {
  std::uint64_t rows = 0;
  std::optional<std::uint64_t> groups = {};
  ClassCounts positive = {};  ///< `scored` counts the rows that have both scores.
  ClassCounts negative = {};
  CompareOptions options = {};
  ContenderResult a = {};
  ContenderResult b = {};

  Difference auc = {};
  StretchDifference low_far = {};  ///< The partial AUCs of a summary.
  StretchDifference low_miss = {};
  std::vector<RegionDifference> regions = {};  ///< Those that cover some of the curve.
  std::vector<StretchDifference> by_far = {};  ///< The whole curve, in adjoining stretches.
  std::vector<StretchDifference> by_miss = {};
  std::optional<Difference> far = {};  ///< Each at its own threshold, if both have one.
  std::optional<Difference> det = {};

  std::vector<std::string> notes = {};
  std::vector<std::string> warnings = {};
  std::vector<Notice> notices = {};  ///< The notes and warnings as values.
};

/// Throws OptionError. compare() begins with this.
void validate(const CompareOptions& options);

/// The rows should be new to both. Intervals come from a paired bootstrap of the groups, or of the
/// rows without groups. The same seed gives the same result on any number of threads.
Comparison compare(const Contender& a, const Contender& b, const Dataset& data,
                   const CompareOptions& options = {}, const Control& control = {});

}  // namespace rocwood
