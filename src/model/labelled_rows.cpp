#include "model/labelled_rows.hpp"

#include <algorithm>

#include "base/catalogue/columns.hpp"
#include "base/limits.hpp"
#include "data/cells.hpp"

namespace rocwood {

LabelledRows::LabelledRows(const Dataset& data)
    : labels(data.labels), weights(data.weights), classes(data.classes) {
  if (data.features.columns().empty()) throw msg::table_without_features();
  const std::size_t rows = data.features.rows();
  if (rows == 0) throw msg::table_without_rows();
  if (rows > limits::kRows || data.features.columns().size() > limits::kColumns) {
    throw msg::table_too_large(limits::kRows, limits::kColumns);
  }
  const auto require_one_per_row = [rows](std::size_t count, std::string_view noun) {
    if (count != rows) throw msg::not_one_per_row(count, noun, rows);
  };
  require_one_per_row(labels.size(), "label");
  if (!weights.empty()) require_one_per_row(weights.size(), "weight");
  if (!data.groups.empty()) {
    require_one_per_row(data.groups.size(), "group id");
    groups = dense_groups(data.groups);
  }

  const auto odd = std::find_if(labels.begin(), labels.end(), [](auto label) { return label > 1; });
  if (odd != labels.end()) throw msg::label_not_0_or_1(odd - labels.begin() + 1, *odd);
  leave_out_weightless();
  if (!weights.empty()) require_weight(count_rows({labels}));
}

void LabelledRows::leave_out_weightless() {
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (!reading::is_weight(weights[row])) {
      throw msg::unusable_weight(msg::the_row(row + 1), weights[row]);
    }
    if (weights[row] == 0) labels[row] = kLeftOut;
  }
}

void LabelledRows::require_both_classes() const {
  rocwood::require_both_classes(count_rows({labels}), classes, !weights.empty());
}

void require_weight(const RowCounts& counts) {
  if (counts.all_units == 0) throw msg::all_weights_zero();
}

void require_both_classes(const RowCounts& counts, const ClassLabels& classes, bool weighted) {
  for (const int label : {0, 1}) {
    if (counts.rows[label] > 0) continue;
    throw msg::class_without_rows(weighted, label == 1 ? classes.positive : classes.negative);
  }
}

}  // namespace rocwood
