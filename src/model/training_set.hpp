// A dataset made ready once for any number of forests: checked, screened and coded.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/derived/derived_table.hpp"
#include "model/baseline.hpp"
#include "model/labelled_rows.hpp"
#include "rocwood/model.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

// Finds the columns that would spoil a model: identifiers, row counters and copies of the label.

struct ScreenedColumns {
  Table table;  ///< A column that was left out keeps its place, with every value missing.
  std::vector<std::string> names;  ///< x0, x1 and so on for columns that had none.
  std::size_t kept = 0;
  std::vector<Column> descriptive;  ///< Those that are kept, but for any that count the rows.
  std::vector<Notice> notices;
  std::map<std::size_t, std::int8_t> directions;  ///< By feature, for those with a constraint.
};

/// Throws DataError if two columns have one name, or a constraint has no number to apply to. `data`
/// has a label for each row.
ScreenedColumns screen_columns(const Dataset& data, Job& job);

struct TrainingSet {
  LabelledRows rows;
  CodedTable table;
  Schema schema;
  std::size_t features;  ///< Those not left out, from which --max-features are drawn.
  std::vector<Notice> notices;
  std::vector<std::uint32_t> source_rows = {};
  /// With times: when each period begins, and 1 for each row that gets a forward score.
  std::vector<double> period_starts = {};
  std::vector<std::uint8_t> forward = {};
  std::shared_ptr<const Baseline> baseline = std::make_shared<const Baseline>();
  DerivedTable derived = {};  ///< Empty unless it was prepared for boosters.

  /// The table with any derived features. Members of every kind can be scored on it.
  [[nodiscard]] const CodedTable& longest_table() const { return derived.table_or(table); }
};

/// Of the options, it reads the bins, the decision, the copies and the seed, and for boosters what
/// settles their bags and derived features. It refuses what the data cannot satisfy before the long
/// work. The dataset's memory goes before this returns, but for the sources of derived features.
TrainingSet prepare_training_set(Dataset data, const TrainOptions& options, Job& job);

/// Adds to the refusal of a limit on misses what is usual for a species with few records.
Notice with_advice_on_records(Notice refusal, const TrainOptions& options);

// Two of its steps. `kept` counts the features that were not left out.
Schema make_schema(const Dataset& data, std::vector<std::string> names, const CodedTable& table);
void require_used_feature(const Schema& schema, std::size_t kept);

}  // namespace rocwood
