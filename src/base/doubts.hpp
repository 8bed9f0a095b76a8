// The warnings that put a promise in doubt, for training and the views alike.
#pragma once

#include <map>
#include <string_view>

namespace rocwood {

/// By the warning's code, what it says of training.
inline const std::map<std::string_view, std::string_view>& doubt_reasons() {
  static const std::map<std::string_view, std::string_view> reasons = {
      {"copies_together", "many rows are copies"},
      {"copies_apart", "many rows are copies"},
      {"interpolated_rows", "some rows look interpolated"},
      {"ordered_rows", "the rows depend on their order"},
      {"dated_rows", "the rows depend on their date"},
      {"date_features", "a date is a feature"},
      {"row_counter_columns", "a feature counts the rows"},
      {"label_copy_columns", "a feature gives the label away"},
      {"rows_seen_in_training", "the model seems to have seen the rows that set it"},
      {"weights_in_threshold", "the weights were not used"}};
  return reasons;
}

}  // namespace rocwood
