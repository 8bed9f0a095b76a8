// Tables in memory. A column either owns its values or borrows them; copying one is cheap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "rocwood/notice.hpp"

namespace rocwood {
class SparseColumns;  ///< Private to the library, and so not exported.
}

namespace ROCWOOD_API rocwood {

/// A sparse matrix in SciPy's compressed form, borrowed. Row i of a CSR matrix has values[k] in
/// column indexes[k], for k from starts[i] up to starts[i + 1]; CSC has rows for columns. The
/// indexes may come in any order, and the values of one that repeats add up.
struct SparseMatrix {
  enum class Form { kCsr, kCsc };
  using Indexes = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;
  using Values = std::variant<std::span<const float>, std::span<const double>>;

  Form form = Form::kCsr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  Indexes starts = {};
  Indexes indexes = {};
  Values values = {};
  double fill = 0;  ///< The value of a cell that has no entry.
};

/// Numbers, with NaN for missing, or categories: indexes into a list of levels, -1 for missing.
/// A column of a sparse matrix stores only the numbers that are not its fill.
class Column {
 public:
  enum class Type { kFloat, kDouble, kCategory };

  static Column numbers(std::string name, std::vector<double> values);

  /// Borrows `rows` values that lie `stride` values apart. They must outlive the column and its
  /// copies, unless `owner` keeps them alive.
  static Column view(std::string name, const double* values, std::size_t rows,
                     std::ptrdiff_t stride = 1, std::shared_ptr<const void> owner = {});
  static Column view(std::string name, const float* values, std::size_t rows,
                     std::ptrdiff_t stride = 1, std::shared_ptr<const void> owner = {});

  /// Levels must differ from each other. Their order, and levels that no row has, do not matter.
  static Column categories(std::string name, std::vector<std::int32_t> indexes,
                           std::vector<std::string> levels);

  /// The same cells as categories. A number's level is its shortest text: 3, not 3.0.
  [[nodiscard]] Column as_categories() const;

  /// The same cells, which are not copied.
  [[nodiscard]] Column renamed(std::string name) const;

  /// A copy of the given rows, in that order.
  [[nodiscard]] Column select(std::span<const std::uint32_t> rows) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool is_categorical() const { return type_ == Type::kCategory; }

  /// A cell of a numeric column.
  [[nodiscard]] double number(std::size_t row) const {
    if (is_sparse_) return sparse_number(row);
    const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(row) * stride_;
    return type_ == Type::kFloat ? static_cast<const float*>(data_)[at]
                                 : static_cast<const double*>(data_)[at];
  }

  /// The cells and levels of a categorical column.
  [[nodiscard]] std::span<const std::int32_t> indexes() const {
    return {static_cast<const std::int32_t*>(data_), rows_};
  }
  [[nodiscard]] const std::vector<std::string>& levels() const { return *levels_; }

  /// The first cell, of type(), and the distance between cells. For a sparse column, data() makes
  /// a dense copy, which lasts as long as the column does.
  [[nodiscard]] const void* data() const { return is_sparse_ ? dense_data() : data_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }

  /// A sparse column has stored_values() in stored_rows(), which ascend, and fill() in the others.
  /// Both last as long as the column does.
  [[nodiscard]] bool is_sparse() const { return is_sparse_; }
  [[nodiscard]] std::span<const std::uint32_t> stored_rows() const { return stored_rows_; }
  [[nodiscard]] Column stored_values() const;
  [[nodiscard]] double fill() const { return fill_; }

 private:
  friend class SparseColumns;

  [[nodiscard]] double sparse_number(std::size_t row) const;
  [[nodiscard]] const void* dense_data() const;

  Column(std::string name, Type type, const void* data, std::size_t rows, std::ptrdiff_t stride,
         std::shared_ptr<const void> owner);

  std::string name_;
  Type type_;
  bool is_sparse_ = false;
  const void* data_;
  std::size_t rows_;
  std::ptrdiff_t stride_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const std::vector<std::string>> levels_;
  std::span<const std::uint32_t> stored_rows_;
  double fill_ = 0;
};

/// Columns of one length. A model matches them by name, or by position when they have no names.
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<Column> columns);

  /// Borrows a matrix as unnamed columns. Strides count values: row-major is (columns, 1).
  static Table view(const double* values, std::size_t rows, std::size_t columns,
                    std::ptrdiff_t row_stride, std::ptrdiff_t column_stride);
  static Table view(const float* values, std::size_t rows, std::size_t columns,
                    std::ptrdiff_t row_stride, std::ptrdiff_t column_stride);

  /// The same for a sparse matrix, which stays sparse. CSC with 32-bit indexes that ascend and no
  /// stored fill is read in place, and must outlive the columns unless `owner` keeps it alive. Of
  /// any other, the entries are copied. Throws DataError if the arrays do not form such a matrix.
  static Table view(const SparseMatrix& matrix, std::shared_ptr<const void> owner = {});

  [[nodiscard]] Table select(std::span<const std::uint32_t> rows) const;

  [[nodiscard]] std::size_t rows() const { return columns_.empty() ? 0 : columns_[0].rows(); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

 private:
  std::vector<Column> columns_;
};

/// The two classes as the user's data spell them.
struct ClassLabels {
  std::string negative = "0";
  std::string positive = "1";
};

/// Which comes first in a date such as 01/02/2024.
enum class DateOrder { kDayFirst, kMonthFirst };

/// What set one column of the training file apart from the others.
struct ColumnConventions {
  std::string column = {};
  std::string decimal = {};  ///< "." or ",", or empty.
  std::optional<DateOrder> date_order = {};
  std::string date_pattern = {};  ///< As ARFF declares it: yyyyMMdd.
  bool has_equal_codes = false;   ///< Whether two levels are one number, as 1.1 and 1.10 are.
};

/// What a file to be scored is read by, besides its features. Empty for rows that no file gave.
struct Conventions {
  std::vector<std::string> columns = {};  ///< All of the training file's, to match by position.
  std::vector<std::string> date_columns = {};  ///< Features that hold seconds since 1970.
  std::optional<DateOrder> date_order = {};
  std::optional<std::vector<std::string>> missing = {};  ///< As given with --missing.

  /// Saved with the model and never read by the library. Python keeps its labels' type here.
  std::string front_end = {};

  std::string decimal = {};                     ///< "." or ",", if the file showed one.
  std::optional<std::int64_t> first_year = {};  ///< As given with --first-year.
  std::vector<ColumnConventions> exceptions = {};

  // These two are false in a model of format 1, whose cells are read as they always were.
  bool from_file = false;  ///< Levels are as a file spelled them; cells in memory go by its rules.
  bool exact_ids = false;  ///< No level is a decimal that was rounded to a double.
};

/// Labelled rows.
struct Dataset {
  Table features;
  std::vector<std::uint8_t> labels;        ///< 1 for a positive row, 0 for a negative one.
  std::vector<double> weights = {};        ///< One per row, or none.
  std::vector<std::uint32_t> groups = {};  ///< One per row, or none. Equal ids form a group.
  ClassLabels classes = {};
  std::string label_column = {};
  std::string groups_column = {};
  std::vector<std::string> notes = {};     ///< How the rows were read, for the summary.
  std::vector<std::string> warnings = {};  ///< What was doubtful about them.
  Conventions conventions = {};            ///< Training copies them to the schema.

  /// Each row's place among the file's rows, from 0; or none, when no row was dropped.
  std::vector<std::uint32_t> source_rows = {};

  std::vector<Notice> notices = {};  ///< The notes and warnings as values.

  // Each of the next three has one value per row, or none.
  std::vector<double> times = {};             ///< When the row arose.
  std::vector<double> sampling_weights = {};  ///< How many rows of the population it stands for.
  std::vector<std::uint32_t> segments = {};   ///< Indexes into `segment_names`.
  std::vector<std::string> segment_names = {};
  bool times_are_dates = false;  ///< Whether they are seconds since 1970.
  std::string time_column = {};
  std::string sampling_weights_column = {};
  std::string segments_column = {};
  std::vector<double> amounts = {};  ///< The money at stake in each row, or none. NaN counts as 0.
  std::string amounts_column = {};
  /// Each row's x and each row's y, or none. Rows are then grouped in square blocks.
  std::array<std::vector<double>, 2> coordinates = {};
  std::vector<std::string> coordinate_columns = {};  ///< Two, or none.

  /// The features that the score may only rise with, or only fall with. One without a name is x0,
  /// x1 and so on.
  std::vector<std::string> increasing = {};
  std::vector<std::string> decreasing = {};

  /// A copy of the given rows, in that order.
  [[nodiscard]] Dataset select(std::span<const std::uint32_t> rows) const;
};

/// A column as a model saw it in training.
struct Feature {
  std::string name;
  bool categorical = false;
  std::vector<std::string> levels = {};  ///< In byte order.
  bool used = true;                      ///< False when it was left out or could split nothing.
};

/// What a model expects of a table.
struct Schema {
  std::vector<Feature> features;
  ClassLabels classes = {};
  std::string label_column = {};
  std::string groups_column = {};
  Conventions conventions = {};
  std::string time_column = {};
  std::string sampling_weights_column = {};
  std::string segments_column = {};
  std::string amounts_column = {};
  std::vector<std::string> increasing = {};  ///< The features that the score only rises with.
  std::vector<std::string> decreasing = {};
  std::vector<std::string> coordinate_columns = {};  ///< Two, or none.
};

}  // namespace rocwood
