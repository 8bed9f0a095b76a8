// The flags of rocwood/read.hpp.
#pragma once

#include "cli/command.hpp"
#include "rocwood/read.hpp"

namespace rocwood::cli {

/// What the columns are for.
Section column_flags(ColumnRoles& roles);

/// The same, for a command that measures scores and grows no tree.
Section measured_column_flags(ColumnRoles& roles);

/// The form of the file.
Section reading_flags(ReadOptions& options);

}  // namespace rocwood::cli
