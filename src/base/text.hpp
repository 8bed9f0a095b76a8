// Words and numbers for messages.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace rocwood {

/// Text from a file made safe for a terminal: control characters and bytes that are not UTF-8
/// become escapes such as \x1b.
std::string printable(std::string_view text);

/// printable(), in single quotes, and cut short when long.
std::string quote(std::string_view text);

/// "'a', 'b' and 3 more".
std::string quote_list(std::span<const std::string> items, std::size_t most = 5);

/// "12,345".
std::string with_commas(std::uint64_t count);

/// "1 row", "12,345 rows". `noun` takes a plain s.
std::string counted(std::uint64_t count, std::string_view noun);

/// The shortest text that reads back as `value`, in any locale; whole numbers have no exponent.
std::string number_text(double value);

/// The length of the well-formed UTF-8 character that `text` begins with, or 0.
std::size_t utf8_length(std::string_view text);

}  // namespace rocwood
