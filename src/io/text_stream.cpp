#include "io/text_stream.hpp"

#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kOpeningBytes = 1024;

/// Held back from each chunk, so that the last one has all of any footer.
constexpr std::size_t kLookaheadBytes = kChunkBytes / 64;

/// However long they are, a head has this many lines: a header and some rows.
constexpr std::size_t kFewestHeadLines = 4;

constexpr Dialect kLinesOnly = {.quote = kNoQuote};

constexpr std::size_t kSniffedBytes = 512;
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

/// In the order of Encoding.
constexpr std::string_view kEncodingNames[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "Windows-1252"};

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

std::uint64_t count_lines(std::string_view text, std::uint64_t most = UINT64_MAX) {
  std::uint64_t lines = 0;
  for (; !text.empty() && lines < most; ++lines) take_line(text);
  return lines;
}

/// The UTF-16 that a byte order mark or the zero bytes show, or nothing.
std::string_view shown_encoding(std::string_view opening) {
  const std::size_t units = std::min(opening.size(), kSniffedBytes) / 2;
  std::array<std::size_t, 2> zeros = {};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += opening[i] == '\0';
  if (opening.starts_with("\xff\xfe") || (2 * zeros[1] > units && 8 * zeros[0] < units))
    return "UTF-16LE";
  if (opening.starts_with("\xfe\xff") || (2 * zeros[0] > units && 8 * zeros[1] < units))
    return "UTF-16BE";
  return {};
}

/// Whether `text` has the control bytes of a file that is not text at all.
bool looks_binary(std::string_view text) {
  text = text.substr(0, kSniffedBytes);
  const auto is_control = [](char c) { return c != '\0' && unsigned_byte(c) < '\t'; };
  // Hive parts its cells with \x01, so one kind of control byte is not enough.
  const auto* first = std::find_if(text.begin(), text.end(), is_control);
  return std::any_of(first, text.end(), [&](char c) { return is_control(c) && c != *first; });
}

/// The five bytes that Windows-1252 leaves undefined are Latin-1's, as they are in Windows.
const std::string& from_windows_1252(char byte) {
  static const auto characters = [] {
    std::array<std::string, 256> all;
    for (std::size_t code = 0x80; code < all.size(); ++code) {
      std::string bytes(1, static_cast<char>(code));
      Decoder("Windows-1252").decode(bytes, all[code], true);
      if (all[code] == "\xff") all[code] = {'\xc2', static_cast<char>(code)};
    }
    return all;
  }();
  return characters[unsigned_byte(byte)];
}

LineError line_too_long(std::uint64_t line) {
  return {line, msg::row_too_long(limits::kLineBytes >> 20)};
}

void end_last_line(std::string& text) {
  if (text.ends_with('\x1a')) text.pop_back();  // the end-of-file mark of DOS
  if (!text.empty() && !is_line_end(text.back())) text += '\n';
}

}  // namespace

TextStream::TextStream(const std::filesystem::path& path, ReadOptions& options, Job& job,
                       std::vector<Notice>& notices)
    : bytes_(path, options, job, notices),
      encoding_(options.encoding_name),
      buffer_(kOpeningBytes, '\0') {
  if (encoding_.empty() && options.encoding) {
    encoding_ = kEncodingNames[static_cast<std::size_t>(*options.encoding)];
  }
  buffer_.resize(bytes_.read(buffer_.data(), buffer_.size()));
  if (encoding_.empty() || !buffer_.starts_with("\xff\xfe")) refuse_foreign_format(buffer_);
  if (encoding_.empty()) {
    encoding_ = shown_encoding(buffer_);
    if (!encoding_.empty()) notices.push_back(msg::read_as_utf16());
    if (encoding_.empty() && looks_binary(buffer_)) throw msg::not_text();
  }
  if (buffer_.starts_with(kUtf8Mark)) buffer_.erase(0, kUtf8Mark.size());
  if (encoding_.empty() || is_word(encoding_, "utf-8")) return;
  decoder_.emplace(encoding_);
  undecoded_.swap(buffer_);
  buffer(kUtf8Mark.size());
  if (buffer_.starts_with(kUtf8Mark)) used_ = kUtf8Mark.size();
}

void TextStream::buffer(std::size_t size) {
  if (ended_ || waiting().size() >= size) return;
  buffer_.erase(0, std::exchange(used_, 0));
  while (!ended_ && buffer_.size() < size) {
    std::string& into = decoder_ ? undecoded_ : buffer_;
    const std::size_t before = into.size();
    const std::size_t wanted = std::clamp(size - buffer_.size(), kChunkBytes / 8, kChunkBytes);
    into.resize(before + wanted);
    into.resize(before + bytes_.read(into.data() + before, wanted));
    ended_ = into.size() < before + wanted;
    if (decoder_) decoder_->decode(undecoded_, buffer_, ended_);
  }
}

std::string TextStream::peek(std::size_t size) {
  std::string_view text;
  for (;; size *= 2) {
    buffer(size + 1);
    text = waiting().substr(0, size);
    if (waiting().size() <= size) break;
    if (count_lines(text, kFewestHeadLines + 1) > kFewestHeadLines || size >= limits::kLineBytes) {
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
  for (;; size *= 2) {
    size = std::min<std::size_t>(size, limits::kLineBytes);
    buffer(size + kLookaheadBytes);
    const std::string_view text = waiting();
    const bool is_last = text.size() < size + kLookaheadBytes;
    std::size_t whole = is_last ? text.size() : whole_records(text.substr(0, size), dialect);
    if (!is_last && whole > 0 && text[whole - 1] == '\r' && text[whole] == '\n') ++whole;
    if (is_last || whole > 0) {
      chunk = text.substr(0, whole);
      used_ += whole;
      end_last_line(chunk);
      return !chunk.empty();
    }
    if (size == limits::kLineBytes) throw line_too_long(1);
  }
}

bool TextStream::decode(std::string& chunk) const {
  std::string_view rest = chunk;
  std::size_t valid = is_ascii(rest) ? rest.size() : valid_utf8_bytes(rest);
  if (valid == rest.size()) return false;
  if (!encoding_.empty()) {
    throw LineError(count_lines(rest.substr(0, valid + 1)), msg::not_utf8(encoding_));
  }
  std::string decoded;
  for (; valid < rest.size(); valid = valid_utf8_bytes(rest)) {
    decoded.append(rest.substr(0, valid)).append(from_windows_1252(rest[valid]));
    rest.remove_prefix(valid + 1);
  }
  chunk = decoded.append(rest);
  return true;
}

}  // namespace rocwood::reading
