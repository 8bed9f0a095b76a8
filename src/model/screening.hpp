// Finds the columns that would spoil a model: identifiers, row counters and copies of the label.
#pragma once

#include <string>
#include <vector>

#include "base/job.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

struct ScreenedColumns {
  Table table;  ///< A column that was left out keeps its place, with every value missing.
  std::vector<std::string> names;  ///< x0, x1 and so on for columns that had none.
  std::size_t kept = 0;
  std::vector<Notice> notices;
};

/// Throws DataError if two columns have one name. `data` has a label for each row.
ScreenedColumns screen_columns(const Dataset& data, Job& job);

}  // namespace rocwood
