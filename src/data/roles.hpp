// The columns that describe a row rather than being its features.
#pragma once

#include <cmath>

#include "data/cells.hpp"
#include "data/names.hpp"

namespace rocwood::reading {

/// To add a role, give it a field in ColumnRoles and in Dataset, and an entry in all_roles().
struct Role {
  const char* option;
  std::string ColumnRoles::*column;
  std::string Schema::*trained;  ///< Where a model remembers the column, if it does.
  ColumnType type;               ///< With kDate, numbers will do too.
  void (*read)(const Cells&, Reading&, Dataset&);
  /// A file's cells are then checked as they are parsed, to name the line.
  bool is_weight = false;
  bool stays_feature = false;
};

/// The label is the first.
std::span<const Role> all_roles();

/// Those of x and y, which one option names together. They have no `column` and no `trained`.
std::span<const Role, 2> coordinate_roles();

inline bool is_coordinate(double value) { return std::abs(value) <= 1e15; }

struct RoleColumn {
  const Role* role;
  std::size_t column;
};

std::vector<RoleColumn> find_roles(const ColumnRoles& given, const ColumnFinder& finder);

/// The classes that `given` names, as text.
ClassChoice class_choice(const ColumnRoles& given);

/// Gives `data` these columns and its features, and drops the rows of other classes.
void complete(Dataset& data, std::vector<Column> features, const Source& source,
              std::span<const RoleColumn> roles, Reading& reading);

}  // namespace rocwood::reading
