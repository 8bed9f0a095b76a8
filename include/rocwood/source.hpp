// Columns as a front end has them, and the rules that make features, labels, groups and weights of
// them. Files go by the same rules, so a front end only has to describe its columns as a Source.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "rocwood/table.hpp"

namespace ROCWOOD_API rocwood {

/// Dates are numbers too: seconds since 1970, or since midnight for a time alone.
enum class ColumnType { kNumber, kDate, kCategory };

/// One of a column's distinct values.
struct Cell {
  std::string text = {};  ///< How it is spelled as a level or a label.
  /// None for text, which may spell a value of any type. Empty text is missing.
  std::optional<ColumnType> type = {};
  double number = 0;       ///< Of a number or a date.
  std::uint64_t line = 0;  ///< Where it first stands, if that is in a file.
};

/// A number with its shortest spelling: 3, not 3.0.
Cell number_cell(double value);

/// The plain number or the unambiguous date that `text` spells, or else a category.
Cell read_cell(std::string text);

/// Either `numbers`, which are not copied, or `cells` and `indexes`.
struct SourceColumn {
  std::optional<ColumnType> type = {};  ///< If it has none, its cells decide.
  std::optional<Column> numbers = {};
  std::vector<Cell> cells = {};
  std::vector<std::int32_t> indexes = {};  ///< Per row, into `cells`; -1 is missing.
};

/// A table that is asked only for the columns that are needed, on the caller's thread.
struct Source {
  std::vector<std::string> names;  ///< One per column; all empty if the table has no names.
  std::size_t rows = 0;

  /// `wanted` is what the column will be used as, if that is known. Numbers that are wanted as
  /// categories are spelled by number_cell(), so give cells if their own spelling is another.
  std::function<SourceColumn(std::size_t position, std::optional<ColumnType> wanted)> column;
};

/// What the columns are for. A column is given by name, by position from 1, or as "last".
struct ColumnRoles {
  std::string label = {};                     ///< --label; ARFF and LIBSVM have a default.
  std::optional<std::string> positive = {};   ///< --positive
  std::optional<std::string> negative = {};   ///< --negative: rows of other classes are dropped.
  std::vector<std::string> ignore = {};       ///< --ignore
  std::vector<std::string> categorical = {};  ///< --categorical
  std::string groups = {};                    ///< --groups
  std::string weights = {};                   ///< --weights
  std::string time = {};                      ///< --time
  std::string sampling_weights = {};          ///< --sampling-weights
  std::string segments = {};                  ///< --segments: it is still a feature.
  std::string amounts = {};                   ///< --amounts: it is still a feature.
  std::vector<std::string> increasing = {};   ///< --increasing
  std::vector<std::string> decreasing = {};   ///< --decreasing
  std::vector<std::string> coordinates = {};  ///< --coordinates: x and y.
};

/// Rows to train on. Every column without a role is a feature, and one without a name is x0, x1 and
/// so on. Labels are compared as a file's are; leave them out to take them from read_labels().
Dataset read_dataset(const Source& source, const ColumnRoles& roles = {});

/// Rows for a model to score. Columns are found by name if both sides have names, else by position.
Table read_features(const Source& source, const Schema& schema);

/// The same, and adds a warning for what was doubtful, such as numbers where training had dates.
Table read_features(const Source& source, const Schema& schema, std::vector<Notice>& notices);

/// Gives `data` the first column of `source` in a role that is named as its option is, such as
/// "groups" or "sampling-weights". The role "coordinates" takes both of its two columns.
void read_role(Dataset& data, std::string_view role, const Source& source);

/// Which class is positive if none is named. The command line takes the first of a pair such as
/// yes and no, or else the rarer. scikit-learn and R take the last in order, which here is the
/// order of the column's cells.
enum class DefaultPositive { kUsualOrRarer, kLast };

struct ClassChoice {
  std::optional<Cell> positive = {};
  std::optional<Cell> negative = {};
  std::optional<std::array<Cell, 2>> trained = {};  ///< A model's classes, the negative first.
  DefaultPositive otherwise = DefaultPositive::kUsualOrRarer;
};

struct Labels {
  ClassLabels classes;
  std::vector<std::uint8_t> rows;     ///< 1 or 0; or 2 for neither, if both classes were named.
  bool positive_is_usual = false;     ///< Whether it is 1, yes, or the like.
  bool positive_is_negation = false;  ///< Whether it is no, negative, not fire, or the like.
};

/// The labels in the first column of `source`. Only trained classes may have no rows.
Labels read_labels(const Source& source, const ClassChoice& choice = {});

/// The type of each feature.
std::vector<ColumnType> feature_types(const Schema& schema);

/// False for a model that was trained on columns without names.
bool has_names(const Schema& schema);

}  // namespace rocwood
