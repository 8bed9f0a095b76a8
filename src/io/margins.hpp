// What exports put around a table: titles and comments above it, units below its header, and
// totals after it.
#pragma once

#include <span>
#include <string>

#include "io/layout.hpp"

namespace rocwood::reading {

/// Whether a cell is a number or a date, in any convention.
bool is_value(std::string_view cell);

/// How many of `records` stand above the table.
std::size_t count_titles(std::span<const Record> records);

/// Whether every filled cell is a dash or is in brackets, like (kg).
bool is_units_row(const Record& record);

/// Removes a row of totals or a closing code fence from the text that ends a file.
void remove_footer(std::string& text, const Dialect& dialect, Remarks& remarks);

}  // namespace rocwood::reading
