// Finding the delimiter and the quote of delimited text.
#pragma once

#include <span>
#include <string_view>

#include "io/layout.hpp"

namespace rocwood::reading {

/// The number of cells that most records have, comments aside.
std::size_t usual_width(std::span<const Record> records);

bool is_comment(const Record& record);

/// The dialect under which the first records of `head` are most alike in width.
Dialect guess_dialect(std::string_view head, const ReadOptions& options, const Expected& expected,
                      Remarks& remarks);

}  // namespace rocwood::reading
