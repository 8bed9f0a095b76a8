// Finding the layout of a file in each format.
#pragma once

#include "io/layout.hpp"
#include "io/text_stream.hpp"

namespace rocwood::reading {

inline constexpr std::size_t kSampleRows = 10'000;

/// Finds the dialect, the header and a sample of rows, and moves `stream` to the first row.
Layout csv_layout(TextStream& stream, const ReadOptions& given, const Expected& expected,
                  std::vector<Notice>& notices);

// Its steps, in dialect.cpp, titles.cpp and header.cpp.

/// The dialect under which the first records of `head` are most alike in width.
Dialect guess_dialect(std::string_view head, const ReadOptions& options, const Expected& expected,
                      std::vector<Notice>& notices);

/// The number of cells that most records have, comments aside.
std::size_t usual_width(std::span<const Record> records);

bool is_comment(const Record& record);

/// How many of `records` stand above the table.
std::size_t count_titles(std::span<const Record> records);

/// Whether the first of `records` has only dashes and words in brackets, like (kg), over numbers.
bool starts_with_units(std::span<const Record> records);

bool is_total_word(std::string_view cell);

/// Removes a closing code fence from the text that ends a file, or removes and gives a last row
/// that begins with a word such as Total.
std::string take_footer(std::string& text, const Dialect& dialect);

bool has_expected_name(const Record& record, const Expected& expected);

/// Whether the first of `records` names the columns.
bool starts_with_header(std::span<const Record> records, const Expected& expected,
                        std::vector<Notice>& notices);

// ARFF and LIBSVM, whose rows may list only some of their columns.

bool looks_like_arff(std::string_view head);

/// Reads the declarations, and moves `stream` to the first row.
Layout arff_layout(TextStream& stream, const ReadOptions& options, std::vector<Notice>& notices);

/// Splits a row, which may be sparse, as {0 1.5, 3 red} is, and moves past it.
void split_arff_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields);

bool looks_like_libsvm(std::string_view head);

/// Names the columns label, feature_1, feature_2, ... Only the whole file shows how many there are,
/// so it is read into memory unless `schema` tells.
Layout libsvm_layout(TextStream& stream, const ReadOptions& options, const Schema* schema, Job& job,
                     std::vector<Notice>& notices);

/// Splits a row and moves past it. Features beyond the layout's are passed over.
void split_libsvm_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields);

}  // namespace rocwood::reading
