// The model file's primitives: little-endian numbers, and whole numbers of seven bits a byte.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "rocwood/error.hpp"

namespace rocwood {

inline void put_fixed(std::string& bytes, std::uint64_t value, std::size_t width) {
  for (std::size_t i = 0; i < width; ++i) bytes += static_cast<char>(value >> 8 * i);
}

inline void put_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

inline void put_double(std::string& bytes, double value) {
  put_fixed(bytes, std::bit_cast<std::uint64_t>(value), sizeof value);
}

/// Throws DataError, with `what` as a clause about the file.
inline void require_sound(bool sound, const char* what) {
  if (!sound) throw DataError(what);
}

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

  std::string_view take(std::size_t count) {
    require_sound(count <= rest_.size(), "a section of it ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t fixed(std::size_t width) {
    std::uint64_t value = 0;
    const std::string_view bytes = take(width);
    for (std::size_t i = 0; i < width; ++i) {
      value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
    }
    return value;
  }

  double real() { return std::bit_cast<double>(fixed(sizeof(double))); }

  /// A whole number that must be below `bound`.
  std::uint64_t varint(std::uint64_t bound, const char* what) {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require_sound(shift < 63, what);
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    require_sound(value < bound, what);
    return value;
  }

  /// How many things follow, each of at least `bytes_each`. So no count can ask for much more
  /// memory than the file takes.
  std::size_t count(std::size_t bytes_each) {
    return varint(rest_.size() / bytes_each + 1, "it declares more than it holds");
  }

 private:
  std::string_view rest_;
};

}  // namespace rocwood
