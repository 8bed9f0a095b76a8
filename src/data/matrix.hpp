// Tables whose columns are those of one matrix, which can then be read a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "rocwood/table.hpp"

namespace rocwood {

/// Calls visit() with the first cell of a dense numeric column, as a float or a double.
template <class Visit>
auto with_cells(const Column& column, const Visit& visit) {
  return column.type() == Column::Type::kFloat ? visit(static_cast<const float*>(column.data()))
                                               : visit(static_cast<const double*>(column.data()));
}

/// Whether the columns have no names, and each row's cells lie side by side from the first's on.
inline bool is_row_major(const Table& table) {
  if (table.columns().empty() || table.columns()[0].is_categorical()) return false;
  const Column& first = table.columns()[0];
  const std::size_t size = first.type() == Column::Type::kFloat ? sizeof(float) : sizeof(double);
  std::size_t offset = 0;
  for (const Column& column : table.columns()) {
    if (column.is_sparse() || column.type() != first.type() || column.stride() != first.stride() ||
        !column.name().empty() ||
        reinterpret_cast<std::uintptr_t>(column.data()) !=
            reinterpret_cast<std::uintptr_t>(first.data()) + offset) {
      return false;
    }
    offset += size;
  }
  return true;
}

}  // namespace rocwood
