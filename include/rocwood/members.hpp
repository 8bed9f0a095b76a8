// How a model's members were grown and chosen, as a summary gives it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/diagnostics.hpp"
#include "rocwood/estimate.hpp"
#include "rocwood/options.hpp"

namespace ROCWOOD_API rocwood {

/// How a forest was grown, with every default resolved.
struct ForestFacts {
  std::uint64_t trees = 0;
  std::uint64_t max_features = 0;
  Sampling sampling = Sampling::kBootstrap;  ///< Never kAuto.
  std::uint64_t sample_positives = 0;        ///< Per tree; 0 for the bootstrap.
  std::uint64_t sample_negatives = 0;
  bool replace = false;
  Voting voting = Voting::kSoft;
  double mean_leaves = 0;
  double mean_depth = 0;
  std::uint64_t seed = 0;
  bool weighted = false;
  /// Above 1, tune() pooled so many settings, and the dimension and the sample are the best one's.
  std::uint64_t settings = 1;
  std::uint64_t random_trees = 0;  ///< Those that drew their cuts at random.
};

/// How boosters were grown. A model of several kinds of member is a blend.
struct BoostFacts {
  std::uint64_t members = 0;
  std::uint64_t trees = 0;       ///< In all members.
  std::uint64_t unfinished = 0;  ///< Members that were still improving at the limit on trees.
  double learning_rate = 0;
  double asymmetry = 1;
  std::uint64_t max_features = 0;
  double mean_leaves = 0;
  double mean_depth = 0;
  std::uint64_t seed = 0;
  bool weighted = false;
  double share = 1;  ///< Of the score.
  /// Above 1, tune() pooled so many settings, and the options here are the best one's.
  std::uint64_t settings = 1;
  Splitter splitter = Splitter::kBest;
  double derived_share = 0;  ///< Of the loss that splits removed, the share on derived features.
  std::vector<std::string> leading_derived = {};  ///< The few that removed most, in words.
};

/// How additive members were fitted.
struct AdditiveFacts {
  std::uint64_t members = 0;
  std::uint64_t knots = 0;
  double l2 = 0;  ///< The median of the members' penalties.
  std::uint64_t seed = 0;
  bool weighted = false;
  double share = 1;  ///< Of the score.
};

// ---- Tuning ----

struct TriedSetting {
  Method method = Method::kForest;
  std::uint64_t max_features = 0;
  std::uint64_t min_leaf = 1;

  // Of a forest, though boosters have a splitter too:
  Criterion criterion = Criterion::kGini;
  Splitter splitter = Splitter::kBest;
  Sampling sampling = Sampling::kBootstrap;  ///< Never kAuto.
  std::uint64_t sample_positives = 0;        ///< Per tree; 0 for the bootstrap.
  std::uint64_t sample_negatives = 0;

  // Of boosters:
  std::uint64_t max_leaves = 0;
  double learning_rate = 0;
  double asymmetry = 1;
  double subsample = 1;

  double merit = 0;                ///< What the search ranked it by, so it flatters the best.
  std::uint64_t search_trees = 0;  ///< How many trees that was measured on.
  std::uint64_t trees = 0;         ///< How many it has in the model.
  double share = 0;                ///< Of the model's score.
};

/// An end of the ROC curve: that of few false alarms, or that of few misses.
enum class CurveEnd { kLowFar, kLowMiss };

/// The votes of one kind of member in a blend, by themselves.
struct KindVotes {
  Method method = Method::kForest;
  double share = 0;  ///< Of the score.
  Margins positive = {};
  Margins negative = {};
};

/// What mixing kinds of member did to the votes. A blend's strength is the mean of its kinds'.
struct Mixing {
  std::vector<KindVotes> kinds = {};
  Margins positive = {};  ///< Of the blend.
  Margins negative = {};
  /// What those would be, at the same strength, if the kinds' scores rose and fell together.
  Margins alike_positive = {};
  Margins alike_negative = {};
};

/// What tune() found. The default forest is the one that train() grows with the same options.
struct Tuning {
  /// The goal is the area over FAR, or over miss rates, from 0 to `width`.
  CurveEnd end = CurveEnd::kLowFar;
  double width = 1;
  std::optional<double> area = {};
  std::optional<double> default_area = {};
  std::optional<Estimate> gain = {};  ///< Their difference, by a paired bootstrap.
  Margins default_positive = {};
  Margins default_negative = {};
  std::vector<TriedSetting> settings = {};  ///< By falling share, then by falling merit.
  bool cut_short = false;                   ///< Whether the budget ran out.
  std::optional<Mixing> mixing = {};        ///< If the model has several kinds of member.
};

}  // namespace rocwood
