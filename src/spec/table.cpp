// The table of options. Flags, help, Python's checks and docstrings, the options in a model file
// and the reference page all follow from it.
//
// A row has the field, the flag, Python's name, the values that it takes, a few words of help, and
// any further sentences. The default is the field's own. A model file keeps an option of training
// under its flag's name, so no name may change.
#include "spec/rows.hpp"

namespace rocwood::spec {
namespace {

// These keep odds, and products of costs and rates, clear of overflow.
constexpr double kLeastPrevalence = 1e-15;
constexpr double kLargestCost = 1e100;
constexpr double kLeastBlock = 1e-100;
/// Beyond this, votes are so near 0 or 1 that few of them differ.
constexpr double kLargestAsymmetry = 1e4;
/// Finding the best leaf takes time in proportion to their number.
constexpr double kMostLeaves = 4096;
constexpr double kMostKnots = 32;
constexpr double kMostDerived = 256;
constexpr double kMostTrials = 10'000;

Domain feature_count() { return amount(names_of<FeatureRule>()).with(&Domain::none, 1.0); }

template <class Confidence>
void add_confidence(Rows& rows, Confidence& confidence, const char* help) {
  rows.add(confidence, "confidence", "confidence", share({0.5, 1, false, true}), help);
}

void add_seed(Rows& rows, std::uint64_t& seed) {
  rows.add(seed, "seed", "random_state", whole(0, HUGE_VAL), "Of every random draw");
}

template <class Options>
void add_decision(Rows& rows, Options& o) {
  constexpr bool kTrains = std::is_same_v<Options, DecisionOptions>;
  const Domain cost = number("COST", {0, kLargestCost, true});
  rows.section("Threshold (set by a limit, by costs, or to a fixed score)", "decision");
  rows.add(o.max_far, "max-far", "max_far", share(kBetween0And1),
           "Promise to flag at most this share of negatives");
  rows.add(o.max_miss, "max-miss", "max_miss", share(kBetween0And1),
           "Promise to miss at most this share of positives",
           "With a limit on false alarms too, the rows between the two thresholds need review.");
  rows.add(o.max_alerts, "max-alerts", "max_alerts", share(kBetween0And1),
           "Promise to flag at most this share of all rows");
  rows.add(o.min_precision, "min-precision", "min_precision", share(kBetween0And1),
           "Promise that at least this share of alerts is positive");
  rows.add(o.cost_miss, "cost-miss", "cost_miss", cost,
           "Minimise expected cost, with this cost for a miss");
  rows.add(o.cost_false_alarm, "cost-false-alarm", "cost_false_alarm", cost,
           "Minimise expected cost, with this cost for a false alarm",
           "If only one of the two costs is given, the other is 1.");
  if constexpr (kTrains) {
    rows.add(o.threshold, "threshold", "threshold",
             number("SCORE", {0, 1}).with(&Domain::special, {{kFlagAll, "to flag every row"}}),
             "Flag rows that score above this; with no rule it is 0.5");
    add_confidence(rows, o.confidence, "Of the promise and of intervals");
    rows.add(o.holdout, "holdout", "holdout", share(kBetween0And1),
             "Keep these rows from all trees, for an exact promise");
  } else {
    rows.add(o.threshold, "threshold", "threshold", number("SCORE", {-kLargestCost, kLargestCost}),
             "Flag rows that score above this");
    add_confidence(rows, o.confidence, "Of the promise; without it, the model's or 0.95");
  }
  rows.add(o.prevalence, "prevalence", "prevalence", share({kLeastPrevalence, 1, false, true}),
           "The share of positives in use, if unlike these rows",
           "Probabilities, precision and costs are then for that share.");
  rows.add(o.every_segment, "every-segment", "every_segment", on_or_off(),
           "Keep the limit in each of the segments, with one threshold");
  rows.add(o.periods, "periods", "n_periods", whole(limits::kFewestPeriods, limits::kPeriods),
           "Periods in the backtest of rows with times; without it, up to 8",
           "Each has about as many rows, and together they are the later half of the rows.");
  rows.add(o.block_size, "block-size", "block_size", number("SIDE", {kLeastBlock, kLargestCost}),
           "The side of a spatial block; without it, there are about 100",
           "It is in the units of the coordinates.");
}

/// Those of a forest that tune() leaves to the user.
template <class Options>
void add_forest_size(Rows& rows, Options& o) {
  rows.add(o.trees, "trees", "n_estimators", whole(1, limits::kTrees), "Trees in the forest");
  rows.add(o.max_depth, "max-depth", "max_depth", whole(1, limits::kRows),
           "Most splits above a leaf", "Without it, trees grow until their leaves are pure.");
  rows.add(o.max_bins, "max-bins", "max_bins",
           whole(2, limits::kRows)
               .with(&Domain::special, {{0, "for exact splits"}})
               .with(&Domain::none, std::int64_t{0}),
           "Bins per feature; 0 or none gives exact splits");
  rows.add(o.voting, "voting", "voting", one_of(names_of<Voting>()),
           "soft: a leaf votes its share; hard: 0 or 1");
}

void add_forest(Rows& rows, ForestOptions& o, std::optional<Method> method = {}) {
  rows.section("Trees", "forest", method);
  add_forest_size(rows, o);
  rows.add(o.max_features, "max-features", "max_features", feature_count(),
           "Features per split: a count, a share, sqrt or log2", "None means all of them.");
  rows.add(o.min_leaf, "min-leaf", "min_samples_leaf", whole(1, limits::kRows),
           "Fewest draws in a leaf",
           "A row drawn twice counts twice. With weights, a row of mean weight counts once.");
  rows.add(o.criterion, "criterion", "criterion", one_of(names_of<Criterion>()),
           "The impurity that splits lower: gini or entropy");
  rows.add(o.splitter, "splitter", "splitter", one_of(names_of<Splitter>()),
           "best, random for extremely randomised trees, or auto",
           "With unlabeled rows, auto gives random cuts to more trees the fewer the positives are. "
           "Otherwise it is best.");
  rows.add(
      o.additive_share, "additive-share", "additive_share", share({0, 1, false, true}),
      "The share of the score that additive members give",
      "Without it, the share is 0.4 with unlabeled rows and per-class samples, and otherwise 0.");
  rows.section("Each tree's sample in a forest", "forest", method);
  rows.add(o.sampling, "sampling", "sampling", one_of(names_of<Sampling>()),
           "auto, bootstrap or per-class",
           "With a sample size or unlabeled rows, auto is per-class, and otherwise the bootstrap.");
  rows.add(o.sample_positives, "sample-positives", "sample_positives", amount(),
           "Positives per tree: a count, or a share of the class",
           "Without it, a per-class sample takes as many as 63.2% of the smaller class.");
  rows.add(o.sample_negatives, "sample-negatives", "sample_negatives", amount(),
           "Negatives per tree, in the same way");
  rows.add(o.replace, "replace", "replace", on_or_off(), "Draw per-class samples with replacement");
}

void add_max_derived(Rows& rows, std::int64_t& most) {
  rows.add(most, "max-derived", "max_derived", whole(0, kMostDerived),
           "Most features that a booster derives; 0 for none",
           "They are statistics of levels, and differences and ratios of numbers.");
}

void add_boosters(Rows& rows, BoostOptions& o) {
  rows.section("Boosters", "boost", Method::kBoost);
  rows.add(o.members, "members", "n_members", whole(1, limits::kBoosters), "How many boosters",
           "Each leaves out a fifth of the rows, so every five give a row one out-of-bag vote.");
  rows.add(o.trees, "trees", "n_estimators", whole(1, limits::kTrees), "Most trees in one booster");
  rows.add(o.patience, "patience", "n_iter_no_change",
           whole(0, limits::kTrees).with(&Domain::none, std::int64_t{0}),
           "Stop after this many trees that do not help",
           "A trial on rows set aside settles each booster's number of trees. With 0 or none there "
           "is no trial, and it grows them all.");
  rows.add(o.learning_rate, "learning-rate", "learning_rate", share(kAbove0To1),
           "The share of its full step that each tree takes");
  rows.add(o.asymmetry, "asymmetry", "asymmetry",
           number("FACTOR", {1 / kLargestAsymmetry, kLargestAsymmetry}),
           "A positive's loss counts as so many negatives'");
  rows.add(o.subsample, "subsample", "subsample", share(kAbove0To1),
           "The share of a booster's rows that each tree gets");
  rows.add(o.max_features, "max-features", "max_features", feature_count(), "Features per tree",
           "None means all of them. A share gives at least four, and counts derived features too.");
  rows.add(o.max_leaves, "max-leaves", "max_leaf_nodes", whole(2, kMostLeaves),
           "Most leaves in a tree");
  rows.add(o.max_depth, "max-depth", "max_depth", whole(1, limits::kRows),
           "Most splits above a leaf");
  rows.add(o.min_leaf, "min-leaf", "min_samples_leaf", whole(1, limits::kRows),
           "Fewest rows in a leaf");
  rows.add(o.l2, "l2", "l2_regularization", number("PENALTY", {0, 1e6}),
           "The penalty on the square of a leaf's value");
  rows.add(o.max_bins, "max-bins", "max_bins",
           whole(2, limits::kBoosterBins).with(&Domain::reason, "boosters have no exact splits"),
           "Bins per feature, at most 256");
  rows.add(o.splitter, "splitter", "splitter", one_of({"best", "random"}),
           "best, or random to draw each feature's cut");
  add_max_derived(rows, o.max_derived);
}

void add_additive(Rows& rows, AdditiveOptions& o) {
  rows.section("Additive members", "additive", Method::kAdditive);
  rows.add(o.members, "members", "n_members", whole(1, limits::kBoosters), "How many members",
           "Each leaves out a fifth of the rows, so every five give a row one out-of-bag vote.");
  rows.add(o.knots, "knots", "n_knots", whole(0, kMostKnots),
           "Places where a number's curve may bend");
  rows.add(o.l2, "l2", "l2_regularization", number("PENALTY", {1e-3, 1e6}),
           "The penalty on squared coefficients",
           "Without it, a trial on rows set aside chooses one for each member.");
}

template <class Options>
void add_analysis(Rows& rows, Options& o) {
  add_decision(rows, o.decision);
  rows.section("Analysis");
  rows.add(o.unlabeled, "unlabeled", "unlabeled", on_or_off(),
           "The negative class is unlabeled and hides positives");
  if constexpr (requires { o.importance; }) {
    rows.add(o.importance, "importance", "importance", on_or_off(),
             "Measure how much each class relies on each feature");
    rows.add(o.copies, "copies", "copies", one_of(names_of<Copies>()),
             "Keep identical rows as a group: auto, together, apart",
             "With auto they stay together if they repeat far more often than chance explains.");
  }
  add_seed(rows, o.seed);
}

/// Leaves the table in the section for the study's own options.
template <class Options>
Rows study_rows(Options& o, std::initializer_list<std::string_view> settled, double fewest_trials) {
  Rows rows;
  add_forest(rows, o.forest);
  rows.drop(settled);
  rows.drop({"additive-share"});
  rows.section("Study");
  rows.add(o.trials, "trials", "trials", whole(fewest_trials, kMostTrials),
           "Repeats, each with its own seed");
  add_seed(rows, o.seed);
  return rows;
}

}  // namespace
}  // namespace rocwood::spec

namespace rocwood {

using namespace spec;

std::vector<Option> options_of(TrainOptions& o) {
  Rows rows;
  rows.section("Method");
  rows.add(o.method, "method", "method", one_of(names_of<Method>()),
           "forest, boost (boosted trees) or additive");
  add_analysis(rows, o);
  rows.add(o.oob, "oob", "oob_score", on_or_off(), "Score the training rows out of bag",
           "Figures, calibration and every threshold but a fixed one need this or a holdout.");
  add_forest(rows, o.forest, Method::kForest);
  add_boosters(rows, o.boost);
  add_additive(rows, o.additive);
  return rows.take();
}

std::vector<Option> options_of(TuneOptions& o) {
  Rows rows;
  rows.section("Search");
  rows.add(o.method, "method", "method", one_of(names_of<Method>()),
           "Only forest, boost or additive; without it, all and blends");
  rows.add(o.budget, "budget", "budget", number("SECONDS", {0, HUGE_VAL, true}),
           "End the search after this many seconds",
           "If they run out, the result depends on the machine's speed.");
  add_analysis(rows, o);
  rows.section("Trees");
  add_forest_size(rows, o);
  add_max_derived(rows, o.max_derived);
  return rows.take();
}

std::vector<Option> options_of(DiagnoseOptions& o) {
  Rows rows;
  add_analysis(rows, o);
  rows.drop({"holdout"});
  return rows.take();
}

std::vector<Option> options_of(CompareOptions& o) {
  Rows rows;
  rows.section("Comparison");
  add_confidence(rows, o.confidence, "Of the intervals");
  rows.add(o.resamples, "resamples", "resamples", whole(100, 100'000), "Of the paired bootstrap");
  add_seed(rows, o.seed);
  return rows.take();
}

std::vector<Option> options_of(ThresholdOptions& o) {
  Rows rows;
  add_decision(rows, o);
  rows.add(o.calibrate, "calibrate", "recalibrate", on_or_off(),
           "Fit the model's probabilities to the labelled rows too");
  add_seed(rows, o.seed);
  return rows.take();
}

std::vector<Option> options_of(MonitorOptions& o) {
  Rows rows;
  rows.section("Periods");
  rows.add(o.periods, "periods", "n_periods", whole(2, 100), "The most periods to show",
           "They are hours, days, weeks, months, quarters or years, or else round numbers.");
  return rows.take();
}

std::vector<Option> options_of(SplitDimensionOptions& o) {
  Rows rows = study_rows(o, {"max-features"}, 1);
  rows.add(o.dimensions, "dimensions", "dimensions", whole(1, HUGE_VAL),
           "Features per split, as in 1-4,8,16; without it, 1-15",
           "The default stops at the number of features.");
  return rows.take();
}

std::vector<Option> options_of(ClassSamplingOptions& o) {
  Rows rows = study_rows(o, {"sampling", "sample-positives", "sample-negatives"}, 1);
  rows.add(o.sample_positives, "sample-positives", "sample_positives", amount(),
           "Counts, or shares of the class; without it, 0.1,0.2,0.4,0.7");
  rows.add(o.sample_negatives, "sample-negatives", "sample_negatives", amount(),
           "The same for negatives; every pair is tried");
  return rows.take();
}

std::vector<Option> options_of(OneSidedNoiseOptions& o) {
  Rows rows = study_rows(o, {"sampling"}, 2);
  rows.add(o.positives, "positives", "positives", whole(2, limits::kRows),
           "Labelled positives in each training set (required)");
  rows.add(o.ratios, "ratios", "ratios", number("", {0, HUGE_VAL, true}),
           "Unlabeled rows for each labelled positive");
  rows.add(o.noise, "noise", "noise", share({0, 1, false, true}),
           "Positive share of the unlabeled");
  add_confidence(rows, o.confidence, "Of the intervals");
  return rows.take();
}

std::vector<Option> options_of(ColumnRoles& o) {
  Rows rows;
  rows.section("Columns (by name, by position from 1, or last)");
  rows.add(o.label, "label", "y", text("COL"), "The column with the two classes",
           "ARFF and LIBSVM files have a usual place for it.");
  rows.add(o.positive, "positive", "pos_label", text("VALUE"),
           "The class to detect; without it, 1, yes, true or the rarer");
  rows.add(o.negative, "negative", "", text("VALUE"),
           "The other class; with both given, other rows are left out");
  rows.add(o.ignore, "ignore", "", text("COL,..."), "Columns that are not features");
  rows.add(o.categorical, "categorical", "categorical_features", text("COL,..."),
           "Numeric codes to treat as categories");
  rows.add(o.increasing, "increasing", "monotonic_cst", text("COL,..."),
           "Features that the score may only rise with");
  rows.add(o.decreasing, "decreasing", "monotonic_cst", text("COL,..."),
           "Features that the score may only fall with");
  rows.add(o.groups, "groups", "groups", text("COL"),
           "Ties together the rows of one patient, customer or place");
  rows.add(o.weights, "weights", "sample_weight", text("COL"),
           "Row weights, which shape the trees only", "A row of zero weight is left out.");
  rows.add(o.sampling_weights, "sampling-weights", "sampling_weight", text("COL"),
           "How many rows of the population each row stands for",
           "Every rate, probability and promise is then about the population. They do not shape "
           "the trees.");
  rows.add(o.time, "time", "time", text("COL"), "When each row arose, for a backtest on later rows",
           "It holds dates or numbers, and is no feature.");
  rows.add(o.segments, "segments", "segments", text("COL"),
           "Give the error rates for each value of this column", "It is still a feature.");
  rows.add(o.amounts, "amounts", "amounts", text("COL"),
           "The money at stake, to give the share of it caught",
           "It is still a feature, unless it is also ignored. A missing amount counts as 0.");
  rows.add(o.coordinates, "coordinates", "coordinates", text("X,Y"),
           "Where each row lies, to test on blocks that were not seen",
           "They are no features. The rows in one square block are kept together as a group.");
  return rows.take();
}

std::vector<Option> options_of(ReadOptions& o) {
  Rows rows;
  rows.section("The file's form (found from the file unless given)");
  rows.add(o.format, "format", "", one_of({"csv", "arff", "libsvm"}), "csv, arff or libsvm");
  rows.add(o.encoding_name, "encoding", "", text("NAME"),
           "Any name that iconv knows, such as windows-1251 or shift_jis");
  rows.add(o.delimiter, "delimiter", "",
           one_of({"comma", "semicolon", "tab", "\\t", "pipe", "space"}, ",;\t\t| "),
           "A character, or comma, semicolon, tab, pipe or space",
           "A space stands for any run of spaces and tabs.");
  rows.add(o.quote, "quote", "", one_of({"double", "single", "none"}, {"\"'\0", 3}),
           "double, single or none");
  rows.add(o.decimal, "decimal", "", one_of({"point", "comma"}, ".,"),
           "point or comma; the other marks thousands");
  rows.add(o.missing, "missing", "", text("TEXT,..."),
           "The spellings of a missing value, besides an empty cell",
           "They take the place of the usual ones.");
  rows.add(o.date_order, "date-order", "", one_of({"dmy", "mdy"}),
           "dmy or mdy, for dates such as 01/02/2024");
  rows.add(o.first_year, "first-year", "", whole(1000, 9900),
           "The earliest year that two digits stand for; 1969 unless given");
  rows.add(o.skip_lines, "skip-lines", "", whole(0, HUGE_VAL), "Lines above the table");
  rows.add(o.header, "header", "", on_or_off(), "Take the first row as the columns' names");
  rows.add(o.row_names, "row-names", "", on_or_off(), "Take the first column as the rows' names");
  rows.add(o.sheet, "sheet", "", text("NAME"), "A workbook's sheet, by name or position",
           "The default is the first that is visible and has cells.");
  rows.add(o.value_labels, "value-labels", "", on_or_off(),
           "Read Stata's and SPSS's labels in place of their codes", "This is the default.");
  return rows.take();
}

std::vector<Option> options_of(Control& o) {
  Rows rows;
  rows.section("Running");
  rows.add(o.threads, "threads", "n_jobs", whole(0, limits::kThreads),
           "Results do not depend on it; 0 uses every processor");
  return rows.take();
}

}  // namespace rocwood
