#include "model/labelled_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
namespace {

void require_one_per_row(std::size_t count, std::string_view noun, std::size_t rows) {
  if (count == rows) return;
  throw DataError(fmt::format("there are {} for {}; give one for each row", counted(count, noun),
                              counted(rows, "row")));
}

}  // namespace

LabelledRows::LabelledRows(const Dataset& data)
    : labels(data.labels), weights(data.weights), classes(data.classes) {
  if (data.features.columns().empty()) throw DataError("the table has no feature columns");
  const std::size_t rows = data.features.rows();
  if (rows == 0) throw DataError("the table has no rows");
  if (rows > limits::kRows || data.features.columns().size() > limits::kColumns) {
    throw DataError(fmt::format("the table is larger than the limit of {} and {}",
                                counted(limits::kRows, "row"),
                                counted(limits::kColumns, "column")));
  }
  require_one_per_row(labels.size(), "label", rows);
  if (!weights.empty()) require_one_per_row(weights.size(), "weight", rows);
  if (!data.groups.empty()) {
    require_one_per_row(data.groups.size(), "group id", rows);
    groups = dense_groups(data.groups);
  }

  const auto odd = std::find_if(labels.begin(), labels.end(), [](auto label) { return label > 1; });
  if (odd != labels.end()) {
    throw DataError(fmt::format("row {} has the label {}; use 1 for positive and 0 for negative",
                                odd - labels.begin() + 1, *odd));
  }
  leave_out_weightless();
  if (!weights.empty()) require_weight(count_rows({labels}));
}

void LabelledRows::leave_out_weightless() {
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (!std::isfinite(weights[row]) || weights[row] < 0) {
      throw DataError(
          fmt::format("row {} has the weight {}; --weights must be finite and at least 0", row + 1,
                      weights[row]));
    }
    if (weights[row] == 0) labels[row] = kLeftOut;
  }
}

void LabelledRows::require_both_classes() const {
  rocwood::require_both_classes(count_rows({labels}), classes, !weights.empty());
}

void require_weight(const RowCounts& counts) {
  if (counts.all_units > 0) return;
  throw DataError("every weight is zero; --weights must give some rows a weight above zero");
}

void require_both_classes(const RowCounts& counts, const ClassLabels& classes, bool weighted) {
  for (const int label : {0, 1}) {
    if (counts.rows[label] > 0) continue;
    throw DataError(fmt::format(
        "there is only one class: no row{} is of class {}. Training needs both; check --label{}",
        weighted ? " with a weight above zero" : "",
        quote(label == 1 ? classes.positive : classes.negative), weighted ? " and --weights" : ""));
  }
}

}  // namespace rocwood
