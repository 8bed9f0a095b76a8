#include "data/transpose.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace rocwood {
namespace {

constexpr std::size_t kStripeRows = 64;
constexpr std::size_t kBytesPerTask = 256 << 10;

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

// Dealing the two halves into each other turns the bits of each byte's index by one place, so four
// deals swap its row and its column. Compilers make each deal of a few vector instructions.
void transpose_square(const std::uint8_t* from, std::size_t from_stride, std::uint8_t* to,
                      std::size_t to_stride) {
  using Square = std::array<std::uint8_t, kSquareSide * kSquareSide>;
  const auto deal = [](const Square& in, Square& out) {
    for (std::size_t i = 0; i < in.size() / 2; ++i) {
      out[2 * i] = in[i];
      out[2 * i + 1] = in[in.size() / 2 + i];
    }
  };
  Square square;
  Square dealt;
  for (std::size_t i = 0; i < kSquareSide; ++i) {
    std::memcpy(&square[i * kSquareSide], from + i * from_stride, kSquareSide);
  }
  deal(square, dealt);
  deal(dealt, square);
  deal(square, dealt);
  deal(dealt, square);
  for (std::size_t i = 0; i < kSquareSide; ++i) {
    std::memcpy(to + i * to_stride, &square[i * kSquareSide], kSquareSide);
  }
}

Buffer<std::uint8_t> transposed(const std::uint8_t* cells, std::size_t column_stride,
                                std::size_t rows, std::size_t columns, Job& job) {
  Buffer<std::uint8_t> by_row(rows * columns + kSquareSide);
  if (columns == 0) return by_row;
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
