// The sparse format of LIBSVM and SVMlight: a label, then INDEX:VALUE for each value that is not 0.
#pragma once

#include <string_view>
#include <vector>

#include "io/layout.hpp"
#include "io/text_stream.hpp"

namespace rocwood::reading {

bool looks_like_libsvm(std::string_view head);

/// Names the columns label, feature_1, feature_2, ... Only the whole file shows how many there are,
/// so it is read into memory unless `schema` tells.
Layout libsvm_layout(TextStream& stream, const ReadOptions& options, const Schema* schema, Job& job,
                     std::vector<Notice>& notices);

/// Splits a row and moves past it. Features beyond the layout's are passed over.
void split_libsvm_row(Scanner& scanner, const Layout& layout, std::vector<SparseField>& fields);

}  // namespace rocwood::reading
