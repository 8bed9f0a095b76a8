// Turning text into UTF-8. UTF-16 is decoded as it is read. The 8-bit encodings spell delimiters,
// quotes and line ends alike, so they are decoded later, chunk by chunk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rocwood/read.hpp"

namespace rocwood::reading {

/// Removes a byte order mark from `opening`. Gives the encoding if the mark, or UTF-16's zero
/// bytes, show it.
std::optional<Encoding> take_encoding(std::string_view& opening);

/// Whether `text` has the control bytes of a file that is not text at all.
bool looks_binary(std::string_view text);

/// Appends the whole characters of `bytes` to `text`, and says how many bytes they took.
std::size_t append_utf16(std::string_view bytes, bool big_endian, std::string& text);

/// Makes 8-bit text UTF-8, and says whether it changed. With no encoding given, the bytes that are
/// not UTF-8 are taken as Windows-1252.
bool make_utf8(std::string& text, std::optional<Encoding> encoding);

}  // namespace rocwood::reading
