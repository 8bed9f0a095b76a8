// From a matrix of bytes by column to the same by row.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"
#include "base/job.hpp"

namespace rocwood {

/// The cell of row i and column j moves from cells[j * column_stride + i] to [i * columns + j].
Buffer<std::uint8_t> transposed(const std::uint8_t* cells, std::size_t column_stride,
                                std::size_t rows, std::size_t columns, Job& job);

}  // namespace rocwood
