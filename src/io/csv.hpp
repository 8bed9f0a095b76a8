// The layout of delimited text.
#pragma once

#include "io/layout.hpp"
#include "io/text_stream.hpp"

namespace rocwood::reading {

/// Finds the dialect, the header and a sample of rows, and moves `stream` to the first row.
Layout csv_layout(TextStream& stream, const ReadOptions& given, const Expected& expected,
                  Remarks& remarks);

}  // namespace rocwood::reading
