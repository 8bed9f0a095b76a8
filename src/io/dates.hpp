// Dates and times as ordered values.
#pragma once

#include <optional>
#include <string_view>

#include "rocwood/table.hpp"

namespace rocwood::reading {

/// Seconds since 1970 for a date, with or without a time; since midnight for a time alone. A time
/// with no zone is taken as UTC. With no `order`, a date that needs one is not read.
std::optional<double> parse_date(std::string_view text, std::optional<DateOrder> order);

}  // namespace rocwood::reading
