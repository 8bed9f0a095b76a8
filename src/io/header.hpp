// Telling a header from a first row.
#pragma once

#include <span>

#include "io/layout.hpp"

namespace rocwood::reading {

/// Whether the first of `records` names the columns.
bool starts_with_header(std::span<const Record> records, const Expected& expected,
                        Remarks& remarks);

}  // namespace rocwood::reading
