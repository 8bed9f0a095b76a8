// From a matrix of bytes by column to the same by row, or back.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"
#include "base/job.hpp"

namespace rocwood {

inline constexpr std::size_t kSquareSide = 16;

/// Odd numbers of cache lines keep the columns from competing for the same cache sets.
constexpr std::size_t padded_column(std::size_t rows) { return (pieces(rows, 64) | 1) * 64; }

/// Copies from[i * from_stride + j] to to[j * to_stride + i], for i and j below kSquareSide.
void transpose_square(const std::uint8_t* from, std::size_t from_stride, std::uint8_t* to,
                      std::size_t to_stride);

/// The cell of row i and column j moves from cells[j * column_stride + i] to [i * columns + j].
/// kSquareSide more bytes follow the last, so that rows can be read in pieces of that size.
Buffer<std::uint8_t> transposed(const std::uint8_t* cells, std::size_t column_stride,
                                std::size_t rows, std::size_t columns, Job& job);

}  // namespace rocwood
