#include "io/text_stream.hpp"

#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kOpeningBytes = 1024;

/// Held back from each chunk, so that the last one has all of any footer.
constexpr std::size_t kLookaheadBytes = kChunkBytes / 64;

/// However long they are, a head has this many lines: a header and some rows.
constexpr std::size_t kFewestHeadLines = 4;

constexpr Dialect kLinesOnly = {.quote = kNoQuote};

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

/// Removes a byte order mark from `opening`. Gives the encoding if the mark, or UTF-16's zero
/// bytes, show it.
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

/// Whether `text` has the control bytes of a file that is not text at all.
bool looks_binary(std::string_view text) {
  text = text.substr(0, kSniffedBytes);
  const auto is_control = [](char c) { return c != '\0' && unsigned_byte(c) < '\t'; };
  // Hive parts its cells with \x01, so one kind of control byte is not enough.
  const auto* first = std::find_if(text.begin(), text.end(), is_control);
  return std::any_of(first, text.end(), [&](char c) { return is_control(c) && c != *first; });
}

/// Appends the whole characters of `bytes` to `text`, and says how many bytes they took.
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

/// Makes 8-bit text UTF-8, and says whether it changed. With no encoding given, the bytes that are
/// not UTF-8 are taken as Windows-1252.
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

LineError line_too_long(std::uint64_t line) {
  return {line, msg::row_too_long(limits::kLineBytes >> 20)};
}

bool has_lines(std::string_view text, std::size_t count) {
  for (; count > 0 && !text.empty(); --count) take_line(text);
  return !text.empty();
}

void end_last_line(std::string& text) {
  if (text.ends_with('\x1a')) text.pop_back();  // the end-of-file mark of DOS
  if (!text.empty() && !is_line_end(text.back())) text += '\n';
}

}  // namespace

TextStream::TextStream(const std::filesystem::path& path, std::optional<Encoding> encoding,
                       Job& job, std::vector<Notice>& notices)
    : bytes_(path, job), encoding_(encoding) {
  std::string opening(kOpeningBytes, '\0');
  opening.resize(bytes_.read(opening.data(), opening.size()));
  refuse_foreign_format(opening);
  std::string_view text = opening;
  const std::optional<Encoding> shown = take_encoding(text);
  const std::optional<Encoding> taken = encoding ? encoding : shown;
  if (taken == Encoding::kUtf16Le || taken == Encoding::kUtf16Be) {
    if (!encoding) notices.push_back(msg::read_as_utf16());
    utf16_ = taken;
    encoding_ = Encoding::kUtf8;
    undecoded_ = text;
  } else if (!encoding && looks_binary(text)) {
    throw msg::not_text();
  } else {
    buffer_ = text;
  }
}

void TextStream::buffer(std::size_t size) {
  if (ended_ || waiting().size() >= size) return;
  buffer_.erase(0, std::exchange(used_, 0));
  while (!ended_ && buffer_.size() < size) {
    std::string& into = utf16_ ? undecoded_ : buffer_;
    const std::size_t before = into.size();
    into.resize(before + kChunkBytes);
    const std::size_t got = bytes_.read(into.data() + before, kChunkBytes);
    into.resize(before + got);
    ended_ = got < kChunkBytes;
    if (utf16_)
      undecoded_.erase(0, append_utf16(undecoded_, utf16_ == Encoding::kUtf16Be, buffer_));
  }
  if (ended_ && !undecoded_.empty()) {
    throw msg::utf16_cut_short();
  }
}

std::size_t TextStream::read(char* into, std::size_t size) {
  if (utf16_) buffer(size);
  std::size_t filled = waiting().copy(into, size);
  used_ += filled;
  if (filled < size && !ended_) {
    buffer_.clear();
    used_ = 0;
    filled += bytes_.read(into + filled, size - filled);
    ended_ = filled < size;
  }
  return filled;
}

void TextStream::unread(std::string_view tail) {
  if (tail.size() <= used_) {
    used_ -= tail.size();
  } else {
    buffer_.replace(0, std::exchange(used_, 0), tail);
  }
}

std::string TextStream::peek(std::size_t size) {
  std::string_view text;
  for (;; size *= 2) {
    buffer(size + 1);
    text = waiting().substr(0, size);
    if (waiting().size() <= size) break;
    if (has_lines(text, kFewestHeadLines) || size >= limits::kLineBytes) {
      text = text.substr(0, whole_records(text, kLinesOnly));
      if (text.empty()) throw line_too_long(skipped_lines_ + 1);
      break;
    }
  }
  std::string head(text);
  end_last_line(head);
  try {
    guessed_encoding_ |= decode(head);
  } catch (const LineError& error) {
    throw error.moved_down(skipped_lines_);
  }
  return head;
}

std::string_view TextStream::peek_all() {
  buffer(std::string::npos);
  return waiting();
}

void TextStream::skip_lines(std::uint64_t count) {
  for (std::size_t size = kLookaheadBytes + 1; count > 0 && !done();) {
    buffer(size);
    std::string_view rest = waiting();
    take_line(rest);
    if (rest.empty() && !ended_) {
      if (size > limits::kLineBytes) throw line_too_long(skipped_lines_ + 1);
      size = 2 * waiting().size();
      continue;
    }
    used_ = buffer_.size() - rest.size();
    ++skipped_lines_;
    --count;
  }
}

bool TextStream::next_chunk(std::string& chunk, std::size_t size, const Dialect& dialect) {
  for (std::size_t filled = 0;; size *= 2) {
    size = std::min<std::size_t>(size, limits::kLineBytes);
    chunk.resize(size + kLookaheadBytes);
    filled += read(chunk.data() + filled, chunk.size() - filled);
    if (filled < chunk.size()) {
      chunk.resize(filled);
      end_last_line(chunk);
      return !chunk.empty();
    }
    const std::string_view text = chunk;
    if (std::size_t whole = whole_records(text.substr(0, size), dialect); whole > 0) {
      if (text[whole - 1] == '\r' && text[whole] == '\n') ++whole;
      unread(text.substr(whole));
      chunk.resize(whole);
      return true;
    }
    if (size == limits::kLineBytes) throw line_too_long(1);
  }
}

bool TextStream::decode(std::string& chunk) const {
  return make_utf8(chunk, encoding_) && !encoding_;
}

double TextStream::share_read() const {
  const InputFile& file = bytes_.file();
  if (file.size() == 0) return 0;
  return static_cast<double>(file.position()) / static_cast<double>(file.size());
}

}  // namespace rocwood::reading
