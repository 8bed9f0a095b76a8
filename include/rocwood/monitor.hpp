// Compares rows that have no labels yet with those that a model was trained on.
// docs/reference/statistics.md says how each status is reached.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/model.hpp"
#include "rocwood/read.hpp"

namespace ROCWOOD_API rocwood {

/// Only a difference that is both beyond chance and large leaves kOk.
enum class Status { kOk, kWatch, kAlarm };

/// What happened to a feature.
enum class Change {
  kNone,
  kShifted,       ///< Its values are distributed otherwise.
  kMissing,       ///< It is missing more often, or less.
  kConstant,      ///< It has one value.
  kOutOfRange,    ///< Its numbers lie beyond those of training.
  kUnseenLevels,  ///< It has levels that training never saw.
  kScaled,        ///< It is as in training but for a factor, as in other units.
  kSwapped,       ///< It is like another feature of training, which is like it.
  kText,          ///< It held numbers or dates, and now holds text.
};

/// A number's values up to a limit, or one level. A feature's last bin has all other values.
struct FeatureBin {
  std::optional<double> up_to = {};
  std::optional<std::string> level = {};
  double share = 0;  ///< Of the rows that have a value.
  double expected_share = 0;
};

struct FeatureDrift {
  std::string feature = {};
  Status status = Status::kOk;
  Change change = Change::kNone;
  /// How far the mean row's score would move if the feature were distributed as in training.
  /// It is measured for the hundred features that changed most.
  std::optional<double> effect = {};
  std::optional<double> psi = {};  ///< The population stability index of its values.
  double missing = 0;              ///< This and the next three are shares of all rows.
  double expected_missing = 0;
  double unseen_levels = 0;
  double out_of_range = 0;
  std::optional<double> factor = {};             ///< Under Change::kScaled.
  std::optional<std::string> swapped_with = {};  ///< Under Change::kSwapped.
  /// The first period with this status and change, if the rows as a whole do not show them.
  std::optional<std::uint64_t> period = {};
  bool is_date = false;
  std::vector<FeatureBin> bins = {};
};

/// The share of rows that score above a threshold.
struct ScoreShare {
  double threshold = 0;
  double share = 0;
  double expected_share = 0;
};

struct MonitoredPeriod {
  double from = 0;  ///< The times of its first and last rows.
  double to = 0;
  std::uint64_t rows = 0;
  Status status = Status::kOk;
  Estimate alert_rate = {};
  double mean_score = 0;
  std::vector<std::string> changed = {};  ///< Its features that are not ok, the worst first.
};

struct Monitoring {
  Status status = Status::kOk;  ///< The worst of all below.
  std::uint64_t rows = 0;
  double threshold = 0.5;
  double confidence = 0.95;  ///< Of the intervals.

  Status alert_status = Status::kOk;
  Estimate alert_rate = {};  ///< The share of rows that are flagged.
  /// None, and no `scores`, if training left no scores to compare with.
  std::optional<double> expected_alert_rate = {};

  Status score_status = Status::kOk;  ///< Never kAlarm.
  double mean_score = 0;
  std::vector<ScoreShare> scores = {};  ///< By rising threshold.

  /// By status and then by effect, the worst first. None for a model of format 1.
  std::vector<FeatureDrift> features = {};
  std::vector<MonitoredPeriod> periods = {};  ///< None unless the rows have times.
  bool times_are_dates = false;
  std::optional<Provenance> provenance = {};  ///< The model's.

  std::vector<std::string> notes = {};
  std::vector<std::string> warnings = {};
  std::vector<Notice> notices = {};
};

struct MonitorOptions {
  /// The most periods. They are hours, days, weeks, months, quarters or years, or round numbers.
  std::int64_t periods = 15;
};

/// Throws OptionError.
void validate(const MonitorOptions& options);

/// Takes rows batch by batch, in memory that does not grow with them. Its result does not depend on
/// where the batches end.
class Monitor {
 public:
  explicit Monitor(Model model, const MonitorOptions& options = {});
  Monitor(Monitor&&) noexcept;
  Monitor& operator=(Monitor&&) noexcept;
  ~Monitor();

  /// It reads only the features and any times. Unlike Model::score(), it takes a table that lacks
  /// up to half of the features, or has text in place of numbers: those are findings.
  void add(const Dataset& rows, const Control& control = {});

  /// Throws DataError if there was no row.
  [[nodiscard]] Monitoring result(const Control& control = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

Monitoring monitor(const Model& model, const Dataset& rows, const MonitorOptions& options = {},
                   const Control& control = {});

/// Streams a file. `time` names its column of times, and defaults to the model's if the file has
/// it.
Monitoring monitor(const Model& model, const std::filesystem::path& path,
                   const std::string& time = {}, const MonitorOptions& options = {},
                   const ReadOptions& reading = {}, const Control& control = {});

/// As read_features(), but it leaves to a Monitor the faults that that takes.
Table read_features_as_found(const Source& source, const Schema& schema);

}  // namespace rocwood
