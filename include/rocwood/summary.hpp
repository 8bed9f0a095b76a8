// What is known about an ensemble's errors: plain results that a view only has to print.
//
// A score is the mean vote for the positive class, and a row is flagged when its score is above
// the threshold. FAR is the share of negatives flagged, and DET the share of positives. An empty
// optional is a figure that is undefined, with a warning that says why, or was not asked for.
// No figure is NaN or infinite, and no list but `importances` grows with the data.
// docs/reference/statistics.md gives the definitions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/decision.hpp"
#include "rocwood/features.hpp"
#include "rocwood/members.hpp"
#include "rocwood/notice.hpp"
#include "rocwood/options.hpp"
#include "rocwood/species.hpp"

namespace ROCWOOD_API rocwood {

struct ClassCounts {
  std::string label = {};
  std::uint64_t rows = 0;                    ///< Without those of zero weight.
  std::uint64_t scored = 0;                  ///< The rows that figures count.
  std::uint64_t held_out = 0;                ///< The rows kept from every tree.
  std::optional<std::uint64_t> groups = {};  ///< Groups with a row of this class.
  /// With sampling weights: so many rows of equal weight would be worth as much as those scored.
  std::optional<double> effective_rows = {};
};

// ---- Curves ----

struct RocPoint {
  double threshold = 0;
  std::uint64_t false_alarms = 0;
  std::uint64_t misses = 0;
  double far = 0;
  double det = 0;
  std::optional<double> precision = {};  ///< At Decision::prevalence. None if nothing is flagged.
  std::optional<double> cost = {};       ///< Expected per row, when costs were given.
};

struct CurvePoint {
  double far = 0;
  double det = 0;
};

/// All are empty unless both classes have scores, but for the histograms.
struct Curves {
  /// By rising threshold, from kFlagAll to one that flags nothing, with the decision's threshold
  /// among them. Every point is exact; a long curve keeps some hundreds, densest at both ends.
  std::vector<RocPoint> roc = {};
  std::vector<BoundPoint> bounds = {};  ///< At evenly spaced thresholds from 0 to 1.

  /// By rising FAR, and empty without regions. Only the first bounds the ROC curve.
  std::vector<CurvePoint> roc_lower_bound = {};
  std::vector<CurvePoint> region_i = {};
  std::vector<CurvePoint> region_iii = {};

  /// Rows in equally wide bins of score from 0 to 1. Both have the same length.
  std::vector<std::uint64_t> positive_histogram = {};
  std::vector<std::uint64_t> negative_histogram = {};
};

/// The area under one end of the ROC curve, scaled so that 1 is perfect and `width` / 2 is chance.
struct PartialAuc {
  double width = 0.05;
  std::optional<Estimate> low_far = {};   ///< Mean DET over FAR in [0, width].
  std::optional<Estimate> low_miss = {};  ///< Mean 1 - FAR over miss rates in [0, width].
};

// ---- Probabilities ----

/// The rows whose scores lie in one range. Ranges without rows are left out.
struct ReliabilityBin {
  std::uint64_t rows = 0;
  double mean_score = 0;
  double mean_probability = 0;
  double positive_share = 0;
};

struct Reliability {
  std::vector<ReliabilityBin> bins = {};  ///< By rising score.
  double brier_score = 0;                 ///< Mean squared error of the raw score as a probability.
  double brier_probability = 0;           ///< The same for the calibrated probability.
  double brier_baseline = 0;              ///< The same for always giving the share of positives.
  bool in_sample = false;  ///< The calibration was fitted to these rows, which flatters it.
};

// ---- Unlabeled rows ----

struct LikelyPositive {
  std::uint64_t row = 0;  ///< From 0: as in Dataset::source_rows, or else its index.
  double score = 0;
};

struct Unlabeled {
  std::optional<double> hidden_share = {};  ///< Of the unlabeled rows, the share that is positive.
  /// Against the true negatives. Their intervals take the hidden share as known.
  std::optional<Estimate> corrected_auc = {};
  std::optional<Estimate> corrected_far = {};
  std::string assumptions = {};  ///< What those three rest on, in plain words.

  /// The share of a tree's sample that is mislabelled: by the bootstrap, and as it was drawn.
  std::optional<double> noise_bootstrap = {};
  std::optional<double> noise_per_tree = {};
  std::string sampling_reason = {};  ///< Why per-class sampling helps here, or does not.

  std::vector<LikelyPositive> likely_positives = {};  ///< The top few, by falling score.
};

// ---- For audits ----

/// How a model came about.
struct Provenance {
  std::string version = {};  ///< Of the rocwood that trained it.
  /// Of the training table's values, whatever file held them. None if they lay in partitions.
  std::optional<std::string> digest = {};
  /// The options that were not at that version's defaults, named as their flags are.
  std::vector<Argument> options = {};
  /// The same digest of the rows that the threshold was last set on, if that was after training.
  std::optional<std::string> threshold_digest = {};
};

/// The lowest and the highest of another tool's scores. The histograms' bins divide it.
struct ScoreRange {
  double low = 0;
  double high = 1;
};

struct Summary {
  ScoreSource source = ScoreSource::kNone;
  std::uint64_t rows = 0;      ///< With those of zero weight.
  std::uint64_t features = 0;  ///< Of a vote table: its members.
  std::optional<std::uint64_t> groups = {};
  ClassCounts positive = {};
  ClassCounts negative = {};
  double confidence = 0.95;  ///< Of every interval.

  std::optional<Estimate> auc = {};
  PartialAuc partial_auc = {};
  Diagnostics diagnostics = {};
  Decision decision = {};
  Curves curves = {};
  std::optional<Reliability> reliability = {};
  std::optional<Unlabeled> unlabeled = {};

  std::optional<ForestFacts> forest = {};
  std::optional<BoostFacts> boost = {};
  std::vector<Importance> importances = {};  ///< In the order of the features.
  std::optional<Tuning> tuning = {};

  std::vector<std::string> notes = {};     ///< How to read the figures.
  std::vector<std::string> warnings = {};  ///< What is doubtful or undefined, and why.
  std::vector<Notice> notices = {};        ///< Those two, and the advice, as values.

  std::vector<Segment> segments = {};  ///< In byte order of their names.
  std::optional<Backtest> backtest = {};
  /// With sampling weights: the share of positives in the population.
  std::optional<double> population_prevalence = {};
  std::uint64_t copies = 0;  ///< Rows that were kept together with an earlier, identical row.
  std::optional<Provenance> provenance = {};   ///< None without a model, or for one of format 1.
  std::vector<Gain> gains = {};                ///< By rising share.
  std::optional<ScoreRange> score_range = {};  ///< Only for ScoreSource::kScores.

  std::optional<AdditiveFacts> additive = {};

  std::vector<Response> responses = {};   ///< Of the few features that the model relies on most.
  std::optional<Drivers> drivers = {};    ///< Only from evaluate().
  std::optional<double> block_size = {};  ///< With coordinates: `groups` are squares of this side.
  std::optional<PresenceFigures> presence = {};  ///< Of a model that learned from unlabeled rows.
  /// Only for new rows: the true skill statistic, DET - FAR. Without an interval it has -1 to 1.
  std::optional<Estimate> tss = {};
  std::optional<MaxTss> max_tss = {};
};

}  // namespace rocwood
