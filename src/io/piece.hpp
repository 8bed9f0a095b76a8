// Parsing one chunk of rows, with no knowledge of the others.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/dictionary.hpp"
#include "io/layout.hpp"

namespace rocwood::reading {

/// Where each column's cells go in a Piece.
struct Plan {
  struct Slot {
    Form form;
    std::uint32_t index;  ///< Among the numeric, the sparse or the text columns.
    bool is_sparse = false;
  };

  Plan(const Layout& table, const std::vector<Form>& forms, const Missing& spellings);

  const Layout& layout;
  const Missing& missing;
  std::vector<Slot> slots;
  std::vector<std::size_t> numeric_columns;
  std::vector<std::size_t> sparse_columns;  ///< Numbers that are 0 unless a row lists them.
  std::vector<std::size_t> text_columns;
};

/// The cells of a chunk, row after row. Its lines count from 1 at the start of the chunk.
struct Piece {
  std::size_t rows = 0;
  std::uint64_t lines = 0;
  std::vector<double> numbers;
  std::vector<std::int32_t> codes;  ///< Into the column's dictionary.
  std::vector<Dictionary> fields;   ///< Per text column.
  Oddities oddities;

  // The entries of the sparse columns, as in a CSR matrix without its first start.
  std::vector<std::size_t> row_ends;
  std::vector<std::int32_t> indexes;
  std::vector<double> values;
};

/// Refills `piece`, whose memory is used again. Throws LineError.
void parse_chunk(std::string_view chunk, const Plan& plan, Piece& piece);

}  // namespace rocwood::reading
