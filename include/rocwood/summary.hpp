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

#include "rocwood/notice.hpp"
#include "rocwood/options.hpp"
#include "rocwood/species.hpp"

namespace ROCWOOD_API rocwood {

/// The threshold that flags every row, even one that scores 0. All others of a model lie in [0, 1].
inline constexpr double kFlagAll = -1;

/// A figure with its two-sided interval at Summary::confidence. A share whose interval runs from 0
/// to 1 has none, and a warning says why.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

enum class ScoreSource {
  kNone,       ///< No row was scored, so there are no figures.
  kOutOfBag,   ///< Training rows, each scored by the trees that did not draw it.
  kHeldOut,    ///< Only the held-out training rows.
  kNewRows,    ///< Rows that took no part in training.
  kVoteTable,  ///< The votes of some other ensemble.
  kForward,    ///< The later training rows, each scored by a model of earlier rows alone.
  kScores,     ///< The scores of some other tool.
};

struct ClassCounts {
  std::string label = {};
  std::uint64_t rows = 0;                    ///< Without those of zero weight.
  std::uint64_t scored = 0;                  ///< The rows that figures count.
  std::uint64_t held_out = 0;                ///< The rows kept from every tree.
  std::optional<std::uint64_t> groups = {};  ///< Groups with a row of this class.
  /// With sampling weights: so many rows of equal weight would be worth as much as those scored.
  std::optional<double> effective_rows = {};
};

// ---- Strength, correlation and the bounds of Prenger et al. (2010) ----

/// Of the margins of one class, or of all rows. A margin runs from -1 (every vote wrong) to 1.
struct Margins {
  std::optional<double> strength = {};
  std::optional<double> variance = {};
  std::optional<double> correlation = {};
  std::optional<double> correlation_debiased = {};  ///< Comparable between numbers of trees.
};

/// The classes' mean scores cut the thresholds into three regions.
enum class Region {
  kI,    ///< Above the positives' mean: few false alarms.
  kII,   ///< Between the means.
  kIII,  ///< Below the negatives' mean: few misses.
};

struct RegionSpan {
  Region region = Region::kII;
  double from = 0;  ///< As scores.
  double to = 0;
  bool visited = false;  ///< Whether the ROC curve trades one error for the other here.
};

struct Diagnostics {
  Margins positive = {};
  Margins negative = {};
  Margins all = {};
  std::optional<double> error_bound = {};  ///< Breiman's. From 1 up it says nothing.
  std::optional<double> e_far = {};
  std::optional<double> e_miss = {};
  std::optional<double> e_far_over_e_miss = {};  ///< Lower suits region I.
  std::optional<double> e_miss_over_e_far = {};  ///< Lower suits region III.
  /// I, II and III; none unless positives score higher than negatives on average.
  std::vector<RegionSpan> regions = {};
};

/// One of the paper's table 1 bounds. It holds on the scores it came from, and promises nothing
/// about new rows.
struct RateBound {
  double value = 1;
  bool upper = true;  ///< Whether the rate is at most `value`, or at least.
};

struct BoundPoint {
  double threshold = 0;
  double far = 0;  ///< As observed.
  double det = 0;
  RateBound far_bound = {};
  RateBound det_bound = {};
};

/// The paper's table 2: which way each class's correlation should move, at equal strength.
struct Guideline {
  bool raise_negative_correlation = false;  ///< False means lower it.
  bool raise_positive_correlation = false;
  std::string advice = {};  ///< The same in plain words, with the options to try.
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

// ---- The threshold ----

enum class Rule { kThreshold, kMaxFar, kMaxMiss, kCost, kMaxAlerts, kMinPrecision, kMaxFarAndMiss };

/// What new rows say of a promise.
enum class Verdict {
  kKept,      ///< Their rate is within the limit.
  kDoubtful,  ///< It is over the limit, by no more than chance explains.
  kBroken,    ///< It is over the limit by more than that.
};

struct PromiseCheck {
  Verdict verdict = Verdict::kKept;
  Estimate rate = {};  ///< The promised rate on the new rows. Groups count equally.
  double p_value = 1;  ///< The chance of so many errors if the true rate were the limit.
};

/// The rate that the rule names is at most `limit` on new rows, or the precision at least that, if
/// they come from the same source as the rows that set the threshold.
struct Promise {
  double limit = 0;
  double confidence = 0;
  /// Set on held-out rows of equal weight, with no `doubts`. Any other promise is approximate.
  bool exact = false;
  bool by_group = false;                    ///< Whether `units` are groups, not rows.
  std::uint64_t units = 0;                  ///< How many set the threshold.
  std::uint64_t allowed_errors = 0;         ///< How many of them may lie on its wrong side.
  std::optional<PromiseCheck> check = {};   ///< Only for new rows.
  ScoreSource source = ScoreSource::kNone;  ///< Of the scores that set it. Format 1 did not say.
  /// Above 0, the promise is about the next period, and allows for the variation between so many.
  std::uint64_t periods = 0;
  bool weighted = false;  ///< Whether it is about the population that sampling weights describe.
  /// Whether it holds in each segment. `units` are then those of the one that set the threshold.
  bool every_segment = false;
  std::vector<std::string> doubts = {};  ///< The codes of the warnings against its condition.
};

struct Costs {
  double miss = 1;
  double false_alarm = 1;
  double probability_cut = 0.5;         ///< A row is flagged when its probability is above this.
  std::optional<double> expected = {};  ///< Per row, at the threshold.
  std::optional<double> expected_at_half = {};        ///< At a threshold of 0.5.
  std::optional<double> expected_without_model = {};  ///< Flagging all rows or none, if cheaper.
};

/// Under Rule::kMaxFarAndMiss, the rows that are neither flagged nor cleared.
struct Review {
  /// A row that scores no higher is cleared. It is the decision's own if that keeps both limits.
  double threshold = 0;
  /// On the positives that are cleared. It holds together with Decision::promise, which is on FAR.
  Promise promise = {};
  std::optional<double> share = {};  ///< Of all rows.
  std::uint64_t negatives = 0;
  std::uint64_t positives = 0;
  std::optional<Estimate> miss = {};  ///< The share of the positives that is cleared.
};

/// The money at stake in the positives.
struct Amounts {
  double total = 0;                     ///< In these rows, whatever their sampling weights.
  std::optional<Estimate> caught = {};  ///< The share of it that is flagged.
};

struct Decision {
  Rule rule = Rule::kThreshold;
  double threshold = 0.5;  ///< Print it in full: a rounded one may flag other rows.

  /// Whether the counts and rates below are of the held-out rows alone, not of all scored rows.
  bool on_held_out = false;
  std::uint64_t negatives = 0;
  std::uint64_t positives = 0;
  std::uint64_t false_alarms = 0;
  std::uint64_t misses = 0;
  std::optional<Estimate> far = {};
  std::optional<Estimate> det = {};
  std::optional<double> precision = {};

  /// --prevalence. Precision, costs and probabilities are for this share of positives if it was
  /// given, and otherwise for the share among the rows.
  std::optional<double> prevalence = {};

  std::optional<Region> region = {};
  std::optional<BoundPoint> bounds = {};    ///< Table 1 at the threshold, on all scored rows.
  std::optional<Guideline> guideline = {};  ///< None for a region that is not visited.
  std::optional<Promise> promise = {};
  std::optional<Costs> costs = {};
  std::optional<double> alert_rate = {};  ///< The share of all rows that is flagged.
  std::optional<Review> review = {};
  std::optional<Amounts> amounts = {};
};

/// What flagging the rows with the highest scores catches, among the rows that a Decision counts.
struct Gain {
  double share = 0;  ///< Of all rows. Those that tie at the last score count in part.
  double det = 0;
  double precision = 0;
  double lift = 0;                    ///< DET over `share`, which is what chance would catch.
  std::optional<double> amount = {};  ///< As Amounts::caught.
};

// ---- Segments and periods ----

/// The errors at the threshold among the rows that have one value of the segments' column.
struct Segment {
  std::string segment = {};
  std::uint64_t rows = 0;  ///< Those that the decision's rates count.
  std::uint64_t positives = 0;
  std::optional<Estimate> far = {};
  std::optional<Estimate> det = {};
  /// Whether the promised rate is over its limit here by more than chance explains, allowing for
  /// the number of segments.
  bool over_limit = false;
  std::optional<double> alert_rate = {};
  std::optional<double> precision = {};
};

/// The errors at the threshold among the rows of one span of time.
struct Period {
  double from = 0;  ///< The times of its first and its last row.
  double to = 0;
  std::uint64_t rows = 0;
  std::uint64_t positives = 0;
  std::optional<double> auc = {};
  std::optional<Estimate> far = {};
  std::optional<Estimate> det = {};
  std::optional<bool> kept = {};  ///< Whether the promised rate is within its limit here.
  std::optional<double> alert_rate = {};
  std::optional<double> precision = {};
};

struct Backtest {
  bool dates = false;                ///< Whether times are seconds since 1970.
  std::vector<Period> periods = {};  ///< From the earliest.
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

// ---- The members ----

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

// ---- What the features do ----

/// A point with neither a number nor a level is for a missing value.
struct ResponsePoint {
  std::optional<double> number = {};
  std::optional<std::string> level = {};
  double score = 0;  ///< The mean score of the rows if they all had this value.
  double share =
      0;  ///< Of the rows, those that have it, or a number nearer to it than to the next.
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
