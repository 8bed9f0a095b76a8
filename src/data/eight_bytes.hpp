// Looking at eight bytes of text at once, which spares a mispredicted branch for every cell.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace rocwood::reading {

inline constexpr std::uint64_t kEveryByte = 0x0101010101010101;
inline constexpr std::uint64_t kTopBits = kEveryByte * 0x80;

/// The first byte is the lowest.
inline std::uint64_t load_word(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

/// How many bytes come before the first that is `mark` or a control character; 8 if none is.
inline int bytes_before(std::uint64_t word, char mark) {
  const std::uint64_t unlike = word ^ (kEveryByte * static_cast<unsigned char>(mark));
  const std::uint64_t stops =
      ((unlike - kEveryByte) & ~unlike) | ((word - kEveryByte * ' ') & ~word);
  return std::countr_zero(stops & kTopBits) / 8;
}

struct Digits {
  std::uint64_t value;
  int count;
};

/// The digits that `word` begins with.
inline Digits leading_digits(std::uint64_t word) {
  word ^= kEveryByte * '0';
  const int count = std::countr_zero(((word + kEveryByte * (0x80 - 10)) | word) & kTopBits) / 8;
  word = word << (32 - 4 * count) << (32 - 4 * count);  // in two steps, as 64 is too far for one
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  return {(word * 10000 + (word >> 32)) & 0xffffffff, count};
}

/// The most that short_number() looks at.
inline constexpr std::size_t kShortNumberBytes = 17;

/// Reads a number with at most 7 digits on each side of its decimal mark, and returns its end; or
/// null for anything else. An exponent is left unread. The digits and the power of ten are both
/// exact as doubles, so their quotient is correctly rounded (Clinger 1990).
inline const char* short_number(const char* at, char decimal, double& value) {
  static constexpr std::array<std::int64_t, 8> kPowers = {1,      10,      100,       1'000,
                                                          10'000, 100'000, 1'000'000, 10'000'000};
  const bool negative = *at == '-';
  at += static_cast<int>(negative);
  const Digits whole = leading_digits(load_word(at));
  if (whole.count == 0 || whole.count == 8) return nullptr;
  at += whole.count;
  auto size = static_cast<double>(static_cast<std::int64_t>(whole.value));
  if (*at == decimal) {
    const Digits part = leading_digits(load_word(at + 1));
    if (part.count == 8) return nullptr;
    at += 1 + part.count;
    const std::int64_t power = kPowers[part.count];
    size = static_cast<double>(static_cast<std::int64_t>(whole.value * power + part.value)) /
           static_cast<double>(power);
  }
  value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | std::uint64_t{negative} << 63);
  return at;
}

}  // namespace rocwood::reading
