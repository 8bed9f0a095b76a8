// A bag: the rows that one member is grown on.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace rocwood {

/// The weight of each class among some draws. A whole bag weighs less than kHeaviestBag.
struct ClassWeights {
  std::int32_t negative = 0;
  std::int32_t positive = 0;

  [[nodiscard]] std::int32_t total() const { return negative + positive; }
  [[nodiscard]] bool is_pure() const { return negative == 0 || positive == 0; }
  ClassWeights operator+(const ClassWeights& other) const {
    return {negative + other.negative, positive + other.positive};
  }
  ClassWeights operator-(const ClassWeights& other) const {
    return {negative - other.negative, positive - other.positive};
  }
  friend bool operator==(const ClassWeights&, const ClassWeights&) = default;
};

inline constexpr std::int32_t kHeaviestBag = 1 << 30;

/// A row in the bag. Its weight is how often it was drawn, times its own weight in fixed point.
struct Draw {
  std::uint32_t row;
  std::uint32_t label_and_weight;

  static Draw make(std::uint32_t row, std::uint32_t label, std::uint32_t weight) {
    return {row, label << 31 | weight};
  }
  [[nodiscard]] std::uint32_t label() const { return label_and_weight >> 31; }
  [[nodiscard]] std::int32_t weight() const {
    return static_cast<std::int32_t>(label_and_weight & 0x7fffffff);
  }
  [[nodiscard]] ClassWeights weights() const {
    const auto positive = static_cast<std::int32_t>(label()) * weight();
    return {weight() - positive, positive};
  }
};

struct Bag {
  std::span<Draw> draws;  ///< Each row once, ascending.
  ClassWeights weights;
  double weight_per_draw = 1;
  std::array<std::uint64_t, 2> class_rows = {};  ///< Those that it was drawn from, by label.
};

/// One bit for each row.
using RowBits = std::span<std::uint64_t>;
inline constexpr std::size_t kRowsPerWord = 64;

inline bool has_row(std::span<const std::uint64_t> bits, std::size_t row) {
  return (bits[row / kRowsPerWord] >> row % kRowsPerWord & 1) != 0;
}

inline void add_row(RowBits bits, std::size_t row) {
  bits[row / kRowsPerWord] |= std::uint64_t{1} << row % kRowsPerWord;
}

/// A bit for each of 64 bytes, set unless the byte is 0.
inline std::uint64_t nonzero_bytes(const std::uint8_t* bytes) {
  static_assert(std::endian::native == std::endian::little, "bytes are read in words");
  constexpr std::uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  constexpr std::uint64_t kGatherHighBits = 0x0002040810204081;  // into the top byte
  std::uint64_t bits = 0;
  for (int first = 0; first < 64; first += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, bytes + first, sizeof eight);
    const std::uint64_t high_bits = (((eight & kLowBits) + kLowBits) | eight) & ~kLowBits;
    bits |= high_bits * kGatherHighBits >> 56 << first;
  }
  return bits;
}

/// Calls visit(row) for each bit that is set in the word with this index.
template <class Visit>
void for_each_row(std::uint64_t word, std::size_t index, const Visit& visit) {
  for (; word != 0; word &= word - 1) {
    visit(static_cast<std::uint32_t>(index * kRowsPerWord + std::countr_zero(word)));
  }
}

}  // namespace rocwood
