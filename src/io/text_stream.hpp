// A file as text: its head, to learn its form from, and then chunks of whole records.
// A known encoding is decoded as it is read. Otherwise the text is UTF-8, and any bytes that are
// not are Windows-1252, which is settled later, chunk by chunk.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "io/decoder.hpp"
#include "io/records.hpp"
#include "rocwood/read.hpp"

namespace rocwood::reading {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION  // so that short inputs cross the boundaries
inline constexpr std::size_t kChunkBytes = 64;
#else
inline constexpr std::size_t kChunkBytes = 1 << 18;  ///< A chunk and its cells fit in L2 cache.
#endif
inline constexpr std::size_t kHeadBytes = 4 * kChunkBytes;

class TextStream {
 public:
  TextStream(const std::filesystem::path& path, ReadOptions& options, Job& job,
             std::vector<Notice>& notices);

  /// The next whole lines, in UTF-8, without consuming them: about `size` bytes, or more when the
  /// lines are long. Empty at the end of the file.
  [[nodiscard]] std::string peek(std::size_t size);

  /// Everything that is left, not decoded, and without consuming it.
  [[nodiscard]] std::string_view peek_all();

  void skip_lines(std::uint64_t count);
  [[nodiscard]] std::uint64_t skipped_lines() const { return skipped_lines_; }

  /// Puts about `size` bytes of whole records in `chunk`; false at the end of the file. Where a
  /// chunk ends depends only on the file. It still needs decode().
  bool next_chunk(std::string& chunk, std::size_t size, const Dialect& dialect);

  /// Makes a chunk UTF-8, and says whether that took a guess. Any thread may call it.
  bool decode(std::string& chunk) const;

  /// Whether peek() took a guess at the encoding.
  [[nodiscard]] bool guessed_encoding() const { return guessed_encoding_; }

  [[nodiscard]] bool done() const { return ended_ && waiting().empty(); }

  [[nodiscard]] const ByteStream& bytes() const { return bytes_; }

 private:
  [[nodiscard]] std::string_view waiting() const { return std::string_view(buffer_).substr(used_); }
  void buffer(std::size_t size);

  ByteStream bytes_;
  std::string encoding_;  // empty if it is neither given nor shown
  std::optional<Decoder> decoder_;
  std::string undecoded_;  // not yet a whole character
  std::string buffer_;
  std::size_t used_ = 0;
  bool ended_ = false;
  bool guessed_encoding_ = false;
  std::uint64_t skipped_lines_ = 0;
};

}  // namespace rocwood::reading
