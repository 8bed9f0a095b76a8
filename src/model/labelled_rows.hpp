// All that a dataset says of its rows besides their features, checked and in the form that the
// layers below take.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "members/growth.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

struct LabelledRows {
  LabelledRows() = default;

  /// Throws DataError for unequal lengths, labels other than 0 and 1, and unusable weights.
  /// Rows with coordinates are grouped in blocks of the given side, or else of one that suits them.
  explicit LabelledRows(const Dataset& data, std::optional<double> side = {});

  /// Gives the rows of no weight the label kLeftOut. Throws DataError for unusable weights.
  void leave_out_weightless();

  /// Throws DataError unless both classes have a row with weight.
  void require_both_classes() const;

  /// Throws OptionError if the decision needs times, segments or coordinates that the rows lack.
  void require_columns(const DecisionOptions& decision) const;

  /// Cuts all rows into periods, if they have times. With `at_most`, any number will do.
  void cut_into_periods(const DecisionOptions& decision, bool at_most);

  /// Valid while this object is unchanged.
  [[nodiscard]] TrainingRows view() const;

  std::vector<std::uint8_t> labels;  ///< kLeftOut for a row of no weight.
  std::vector<std::uint32_t> groups;
  std::vector<std::uint8_t> held_out;
  std::vector<double> weights;
  ClassLabels classes;
  std::vector<double> sampling_weights;  ///< As shares of the largest.
  std::vector<std::uint32_t> segments;
  std::vector<std::string> segment_names;
  std::vector<double> times;
  std::vector<std::uint32_t> periods;
  bool times_are_dates = false;
  bool groups_are_copies = false;
  std::uint64_t copies = 0;  ///< As in a Summary.
  double tied_pairs = 0;     ///< As in AnalysisOptions.
  std::vector<double> amounts;
  double block_size = 0;  ///< As in RowFacts.
};

/// The checks of weights and classes for rows that were counted elsewhere.
void require_weight(const RowCounts& counts);
void require_both_classes(const RowCounts& counts, const ClassLabels& classes, bool weighted);

}  // namespace rocwood
