#include "io/encoding.hpp"

#include <array>

#include "base/text.hpp"
#include "data/ascii.hpp"
#include "data/values.hpp"
#include "io/errors.hpp"

namespace rocwood::reading {
namespace {

constexpr char32_t kReplacementCharacter = 0xfffd;
constexpr std::size_t kSniffedBytes = 512;

/// Bytes 0x80 to 0x9f. The rest of Windows-1252 is Latin-1.
constexpr std::array<char16_t, 32> kWindows1252 = {
    0x20ac, 0x0081, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008d, 0x017d, 0x008f, 0x0090, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
    0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x009d, 0x017e, 0x0178};

bool is_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits |= c;  // no early exit, so that it is vectorised
  return unsigned_byte(bits) < 0x80;
}

std::size_t valid_utf8_bytes(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const std::size_t length = unsigned_byte(text[at]) < 0x80 ? 1 : utf8_length(text.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

std::uint64_t line_of_last_byte(std::string_view text) {
  std::uint64_t line = 0;
  for (; !text.empty(); ++line) take_line(text);
  return line;
}

}  // namespace

std::optional<Encoding> take_encoding(std::string_view& opening) {
  if (take_prefix(opening, "\xef\xbb\xbf")) return Encoding::kUtf8;
  if (take_prefix(opening, "\xff\xfe")) return Encoding::kUtf16Le;
  if (take_prefix(opening, "\xfe\xff")) return Encoding::kUtf16Be;
  const std::size_t units = std::min(opening.size(), kSniffedBytes) / 2;
  std::array<std::size_t, 2> zeros = {};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += opening[i] == '\0';
  if (2 * zeros[1] > units && 8 * zeros[0] < units) return Encoding::kUtf16Le;
  if (2 * zeros[0] > units && 8 * zeros[1] < units) return Encoding::kUtf16Be;
  return std::nullopt;
}

bool looks_binary(std::string_view text) {
  text = text.substr(0, kSniffedBytes);
  const auto is_control = [](char c) { return c != '\0' && unsigned_byte(c) < '\t'; };
  // Hive parts its cells with \x01, so one kind of control byte is not enough.
  const auto* first = std::find_if(text.begin(), text.end(), is_control);
  return std::any_of(first, text.end(), [&](char c) { return is_control(c) && c != *first; });
}

std::size_t append_utf16(std::string_view bytes, bool big_endian, std::string& text) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return unsigned_byte(bytes[at + !big_endian]) << 8 | unsigned_byte(bytes[at + big_endian]);
  };
  std::size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800) {
      if (at + 4 > bytes.size()) break;
      if ((unit(at + 2) & 0xfc00) == 0xdc00) {
        at += 2;
        code = 0x10000 + ((code & 0x3ff) << 10 | (unit(at) & 0x3ff));
      }
    }
    append_utf8((code & 0x1ff800) == 0xd800 ? kReplacementCharacter : code, text);
  }
  return at;
}

bool make_utf8(std::string& text, std::optional<Encoding> encoding) {
  if (is_ascii(text)) return false;
  const bool all_windows = encoding == Encoding::kWindows1252;
  std::string_view rest = text;
  if (!all_windows) {
    const std::size_t valid = valid_utf8_bytes(rest);
    if (valid == rest.size()) return false;
    if (encoding) {
      throw LineError(line_of_last_byte(rest.substr(0, valid + 1)), msg::not_utf8());
    }
  }
  std::string decoded;
  while (!rest.empty()) {
    const std::size_t valid = all_windows ? 0 : valid_utf8_bytes(rest);
    const char32_t byte = unsigned_byte(rest[0]);
    if (valid > 0) {
      decoded += rest.substr(0, valid);
    } else {
      append_utf8(byte >= 0x80 && byte < 0xa0 ? kWindows1252[byte - 0x80] : byte, decoded);
    }
    rest.remove_prefix(std::max<std::size_t>(valid, 1));
  }
  text = std::move(decoded);
  return true;
}

}  // namespace rocwood::reading
