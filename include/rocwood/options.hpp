// Training options. Every front end fills these structs, and the library validates them.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// A number of things, or a share in (0, 1] of those there are.
using Amount = std::variant<std::int64_t, double>;

/// A split dimension that follows from the number of features.
enum class FeatureRule { kSqrt, kLog2 };
using MaxFeatures = std::variant<FeatureRule, std::int64_t, double>;

enum class Method { kForest, kBoost, kAdditive };
enum class Criterion { kGini, kEntropy };
/// Only a forest takes kAuto. It is kBest, but with unlabeled rows some trees get kRandom.
enum class Splitter { kBest, kRandom, kAuto };
enum class Voting { kSoft, kHard };
enum class Sampling { kAuto, kBootstrap, kPerClass };

/// Whether identical rows stay together in samples, folds and holdouts, as a group does. With kAuto
/// they do if they repeat far more often than chance explains.
enum class Copies { kAuto, kTogether, kApart };

/// How a forest's trees are grown.
struct ForestOptions {
  std::int64_t trees = 500;
  MaxFeatures max_features = FeatureRule::kSqrt;  ///< Features drawn at each node.
  std::int64_t min_leaf = 1;                      ///< Fewest draws in a leaf.
  std::optional<std::int64_t> max_depth = {};
  Criterion criterion = Criterion::kGini;
  Splitter splitter = Splitter::kAuto;
  std::int64_t max_bins = 256;    ///< 0 gives exact splits.
  Voting voting = Voting::kSoft;  ///< A leaf votes its share of positives, or 0 or 1.

  /// kAuto is per class with a sample size or unlabeled rows, else the bootstrap.
  Sampling sampling = Sampling::kAuto;
  std::optional<Amount> sample_positives = {};  ///< Default: 63.2% of the smaller class.
  std::optional<Amount> sample_negatives = {};
  bool replace = false;  ///< Whether per-class draws are with replacement.
  /// The share of the score that additive members give. Default: 0, or 0.4 with unlabeled rows.
  std::optional<double> additive_share = {};

  bool operator==(const ForestOptions&) const = default;
};

/// How boosters are grown. docs/boosting.md explains them.
struct BoostOptions {
  std::int64_t members = 10;  ///< Boosters. Each leaves out a fifth of the rows, to score them.
  std::int64_t trees = 2000;  ///< The most in one booster.
  /// A booster's trial ends after this many trees that do not lower its loss on rows set aside,
  /// which settles its number of trees. With 0 there is no trial, and it grows all `trees`.
  std::int64_t patience = 20;
  double learning_rate = 0.05;
  double asymmetry = 1;  ///< How many times the loss on a positive counts that on a negative.

  double subsample = 0.8;          ///< The share of a booster's rows that each tree gets.
  MaxFeatures max_features = 0.5;  ///< Features drawn for each tree.
  std::int64_t max_leaves = 24;
  std::optional<std::int64_t> max_depth = {};
  std::int64_t min_leaf = 5;    ///< Fewest rows in a leaf.
  double l2 = 2;                ///< The penalty on the square of a leaf's value.
  std::int64_t max_bins = 256;  ///< At most 256.
  Splitter splitter = Splitter::kBest;
  std::int64_t max_derived = 32;  ///< The most features that a booster derives from the columns.

  bool operator==(const BoostOptions&) const = default;
};

/// How additive members are fitted. docs/additive.md explains them.
struct AdditiveOptions {
  std::int64_t members = 10;  ///< Each leaves out a fifth of the rows, to score them.
  std::int64_t knots = 5;     ///< The places where a number's curve may bend.
  /// The penalty on the squares of the coefficients. Without it, each member's trial chooses one.
  std::optional<double> l2 = {};

  bool operator==(const AdditiveOptions&) const = default;
};

/// How the threshold is set: by at most one of max_far, max_miss, max_alerts, min_precision, the
/// costs and threshold, or else to 0.5. A row is flagged when its score is above the threshold.
/// max_far and max_miss together also set a lower threshold, above which a row needs review.
struct DecisionOptions {
  std::optional<double> max_far = {};
  std::optional<double> max_miss = {};
  std::optional<double> cost_miss = {};
  std::optional<double> cost_false_alarm = {};
  std::optional<double> threshold = {};
  double confidence = 0.95;                  ///< Of the promise, and of every interval.
  std::optional<double> holdout = {};        ///< Share of rows kept from all trees to set it on.
  std::optional<double> prevalence = {};     ///< Share of positives in use, if unlike training.
  bool every_segment = false;                ///< Whether the limit must hold in each segment.
  std::optional<std::int64_t> periods = {};  ///< In the backtest of rows that have times.
  std::optional<double> max_alerts = {};     ///< The most of all rows that may be flagged.
  std::optional<double> min_precision = {};  ///< The least of the flagged rows that are positive.
  /// The side of the squares that rows with coordinates are grouped in, in their units.
  std::optional<double> block_size = {};
};

struct TrainOptions {
  /// Which of `forest`, `boost` and `additive` applies. The others must keep their defaults.
  Method method = Method::kForest;
  ForestOptions forest = {};
  BoostOptions boost = {};
  DecisionOptions decision = {};
  bool unlabeled = false;   ///< The negative class is unlabeled and hides positives.
  bool oob = true;          ///< Whether to score the training rows out of bag.
  bool importance = false;  ///< Whether to measure permutation importance.
  std::uint64_t seed = 0;
  Copies copies = Copies::kAuto;
  AdditiveOptions additive = {};
};

}  // namespace rocwood
