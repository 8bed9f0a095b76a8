// The shape of a table in a file: everything that must be known before its rows are read.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/form.hpp"
#include "io/records.hpp"
#include "rocwood/read.hpp"

namespace rocwood::reading {

struct Layout {
  FileFormat format = FileFormat::kCsv;
  Dialect dialect = {};
  std::vector<std::string> names = {};     ///< One per column; none empty, no two alike.
  std::vector<std::string> repeated = {};  ///< Names that the file has more than once.
  bool has_header = true;
  bool has_row_names = false;  ///< In the first column.
  bool trusts_quotes = false;  ///< The user has named them.
  bool uses_quotes = false;    ///< Some sampled cell could not do without them.
  bool may_have_totals = false;
  bool has_weights = false;         ///< ARFF's, in braces after a row. They are the last column.
  bool is_sparse = false;           ///< Whether its rows leave out the numbers that are 0.
  std::size_t fewest_rows = 0;      ///< Those that were seen on the way to the layout.
  std::size_t empty_columns = 0;    ///< After the last, with no name and no sampled value.
  std::size_t first_index = 1;      ///< LIBSVM's index of the first feature.
  std::vector<Form> declared = {};  ///< One per column, where the format gives types.
  std::vector<Record> sample = {};  ///< The first rows, where it does not.

  /// Per column, the field that a sparse row means by leaving it out.
  std::vector<std::string> absent_fields = {};
};

/// A field of a row that lists only some of its columns.
struct SparseField {
  std::size_t column;
  std::string_view field;
};

/// What the caller knows of the file.
struct Expected {
  std::vector<std::string> names = {};  ///< Of columns that it should have.
  const Schema* schema = nullptr;
};

/// Gives the layout these names, made distinct as pandas does: x, x.1, x.2. A column without one
/// is column_1, column_2 and so on.
void set_names(Layout& layout, std::vector<std::string> names, std::vector<Notice>& notices);

/// Whether the model was trained on a file with no header.
bool was_headerless(const Schema& schema);

}  // namespace rocwood::reading
