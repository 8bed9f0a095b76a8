// A dataset's labels, weights and groups, checked and in the form that the layers below take.
#pragma once

#include <cstdint>
#include <vector>

#include "members/growth.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

struct LabelledRows {
  LabelledRows() = default;

  /// Throws DataError for unequal lengths, labels other than 0 and 1, and unusable weights.
  explicit LabelledRows(const Dataset& data);

  /// Gives the rows of no weight the label kLeftOut. Throws DataError for unusable weights.
  void leave_out_weightless();

  /// Throws DataError unless both classes have a row with weight.
  void require_both_classes() const;

  /// Valid while this object is unchanged.
  [[nodiscard]] TrainingRows view() const { return {{labels, groups, held_out}, weights, classes}; }

  std::vector<std::uint8_t> labels;  ///< kLeftOut for a row of no weight.
  std::vector<std::uint32_t> groups;
  std::vector<std::uint8_t> held_out;
  std::vector<double> weights;
  ClassLabels classes;
};

/// The checks of weights and classes for rows that were counted elsewhere.
void require_weight(const RowCounts& counts);
void require_both_classes(const RowCounts& counts, const ClassLabels& classes, bool weighted);

}  // namespace rocwood
