// Finds the signs that rows are not independent draws from one source, which every figure and
// promise assumes. docs/reference/statistics.md gives the tests.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/job.hpp"
#include "model/labelled_rows.hpp"

namespace rocwood {

/// Makes groups of the identical rows that should stay together, and counts them and the ties that
/// remain. `columns` are the features that describe a row, without any that number it.
std::optional<Notice> keep_copies_together(std::span<const Column> columns, Copies choice,
                                           LabelledRows& rows, Job& job);

/// Warns if many rows of one class lie between two others, as those of SMOTE do.
std::optional<Notice> notice_interpolation(std::span<const Column> columns, const RowFacts& rows,
                                           Job& job);

/// Warns of the dates among the columns that later rows will lie beyond and, for rows without
/// times, of the first with which the labels or the other columns drift.
std::vector<Notice> notice_dates(std::span<const Column> columns,
                                 std::span<const std::string> date_columns, const RowFacts& rows);

/// Warns if a class's scores drift with the order of the rows, or are like their neighbours'.
/// Rows with times or coordinates draw no warning, since periods or blocks allow for their order.
std::optional<Notice> notice_order(std::span<const double> scores, const RowFacts& rows);

/// The codes of the warnings that speak against a promise's condition, or will once it is made.
std::vector<std::string> doubts_of(std::span<const Notice> notices, const LabelledRows& rows);

}  // namespace rocwood
