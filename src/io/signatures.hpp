// Files that people take for tables but that rocwood does not read.
#pragma once

#include <string_view>

namespace rocwood::reading {

/// Throws a DataError that says what to do, if a file that begins with `opening` is a workbook, an
/// archive or the like.
void refuse_foreign_format(std::string_view opening);

}  // namespace rocwood::reading
