#include "data/transpose.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace rocwood {
namespace {

constexpr std::size_t kSquareSide = 8;
constexpr std::size_t kStripeRows = 64;
constexpr std::size_t kBytesPerTask = 256 << 10;

using ByteSquare = std::array<std::uint64_t, kSquareSide>;

/// In each square of 2 kSize bytes a side, swaps the two quarters that lie off its diagonal.
template <std::size_t kSize>
void swap_quarters(ByteSquare& words, std::uint64_t low_halves) {
  for (std::size_t i = 0; i < kSquareSide; ++i) {
    if ((i & kSize) != 0) continue;
    const std::uint64_t change = (words[i] >> 8 * kSize ^ words[i + kSize]) & low_halves;
    words[i] ^= change << 8 * kSize;
    words[i + kSize] ^= change;
  }
}

void transpose_square(const std::uint8_t* from, std::size_t from_stride, std::uint8_t* to,
                      std::size_t to_stride) {
  static_assert(std::endian::native == std::endian::little, "bytes are moved in words");
  ByteSquare words;
  for (std::size_t i = 0; i < kSquareSide; ++i) {
    std::memcpy(&words[i], from + i * from_stride, kSquareSide);
  }
  swap_quarters<4>(words, 0x00000000ffffffff);
  swap_quarters<2>(words, 0x0000ffff0000ffff);
  swap_quarters<1>(words, 0x00ff00ff00ff00ff);
  for (std::size_t i = 0; i < kSquareSide; ++i) {
    std::memcpy(to + i * to_stride, &words[i], kSquareSide);
  }
}

void transpose_stripe(const std::uint8_t* from, std::size_t column_stride, std::size_t rows,
                      std::size_t columns, std::uint8_t* to) {
  if (rows < kStripeRows || columns < kSquareSide) {
    for (std::size_t j = 0; j < columns; ++j) {
      for (std::size_t i = 0; i < rows; ++i) to[i * columns + j] = from[j * column_stride + i];
    }
    return;
  }
  for (std::size_t next = 0; next < columns; next += kSquareSide) {
    const std::size_t j = std::min(next, columns - kSquareSide);  // the last squares overlap
    for (std::size_t i = 0; i < kStripeRows; i += kSquareSide) {
      transpose_square(from + j * column_stride + i, column_stride, to + i * columns + j, columns);
    }
  }
}

}  // namespace

Buffer<std::uint8_t> transposed(const std::uint8_t* cells, std::size_t column_stride,
                                std::size_t rows, std::size_t columns, Job& job) {
  Buffer<std::uint8_t> by_row(rows * columns);
  if (by_row.size() == 0) return by_row;
  claim_pages({by_row.data(), by_row.size()}, job);
  const std::size_t band = pieces(kBytesPerTask, columns * kStripeRows) * kStripeRows;
  job.parallel_for(pieces(rows, band), [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t end = std::min(rows, (task + 1) * band);
    for (std::size_t row = task * band; row < end; row += kStripeRows) {
      transpose_stripe(cells + row, column_stride, std::min(kStripeRows, end - row), columns,
                       &by_row[row * columns]);
    }
  });
  return by_row;
}

}  // namespace rocwood
