// Weka's attribute-relation file format.
#pragma once

#include <string_view>
#include <vector>

#include "io/layout.hpp"
#include "io/text_stream.hpp"

namespace rocwood::reading {

bool looks_like_arff(std::string_view head);

/// Reads the declarations, and moves `stream` to the first row.
Layout arff_layout(TextStream& stream, const ReadOptions& options, std::vector<Notice>& notices);

/// Splits a sparse row, such as {0 1.5, 3 red}, and moves past it.
void split_arff_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields);

}  // namespace rocwood::reading
