#include "io/text_stream.hpp"

#include "base/limits.hpp"
#include "io/encoding.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kOpeningBytes = 1024;

/// Held back from each chunk, so that the last one has all of any footer.
constexpr std::size_t kLookaheadBytes = kChunkBytes / 64;

/// However long they are, a head has this many lines: a header and some rows.
constexpr std::size_t kFewestHeadLines = 4;

constexpr Dialect kLinesOnly = {.quote = kNoQuote};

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
