// What a model's features do, as a summary gives it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

struct Importance {
  std::string feature = {};
  double impurity = 0;  ///< Its share of the impurity, or the loss, that all splits removed.
  /// The drop in each class's strength when the feature is permuted among out-of-bag rows.
  std::optional<double> positive_strength_drop = {};
  std::optional<double> negative_strength_drop = {};
  /// The mean of those two drops, which is about 0 for noise. Unless TrainOptions::importance asked
  /// for them, it comes from a sample. None if training scored no row, or had them in partitions.
  std::optional<double> permutation = {};
};

/// A point with neither a number nor a level is for a missing value.
struct ResponsePoint {
  std::optional<double> number = {};
  std::optional<std::string> level = {};
  double score = 0;  ///< The mean score of the rows if they all had this value.
  /// Of the rows, those that have it, or a number nearer to it than to the next.
  double share = 0;
};

/// A response curve, or partial dependence.
struct Response {
  std::string feature = {};
  bool is_date = false;  ///< Whether its numbers are seconds since 1970.
  /// Rising numbers, or the commonest levels. Any point for missing values is the last.
  std::vector<ResponsePoint> points = {};
};

/// A feature's mean SHAP value in the rows of one class.
struct Driver {
  std::string feature = {};
  double in_errors = 0;
  std::optional<double> in_correct = {};  ///< None if every row of the class is an error.
};

struct ErrorDrivers {
  std::uint64_t errors = 0;  ///< How many rows were sampled for each of the two means.
  std::uint64_t correct = 0;
  /// The few whose two means differ most in the direction of the error, the largest first.
  std::vector<Driver> features = {};
};

/// The features that push false alarms up, and those that hold misses down.
struct Drivers {
  ErrorDrivers false_alarms = {};
  ErrorDrivers misses = {};
};

}  // namespace rocwood
