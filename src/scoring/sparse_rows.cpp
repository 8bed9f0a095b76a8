#include "scoring/sparse_rows.hpp"

#include <algorithm>

#include "data/sparse_columns.hpp"
#include "scoring/walker.hpp"

namespace rocwood {
namespace {

std::uint32_t missing_code(const Ensemble& ensemble, std::size_t place) {
  return place < ensemble.inputs.size() ? ensemble.inputs[place].values()
                                        : ensemble.edges(place).size() + 1;
}

void append_entries(const Input& input, InputColumn& cells, std::size_t first, SparseCodes& block) {
  const Column& column = *cells.column;
  const auto [begin, end] = entries_in(column, first, block.rows);
  const std::uint32_t fill = input.numbers.code(column.fill());
  const std::uint32_t values = input.values();
  std::size_t missing = fill == kMissingCode ? block.rows - (end - begin) : 0;
  const Column stored = column.stored_values();
  for (std::size_t i = begin; i < end; ++i) {
    const std::uint32_t code = input.numbers.code(stored.number(i));
    missing += code == kMissingCode ? 1 : 0;
    const auto row = static_cast<std::uint32_t>(column.stored_rows()[i] - first);
    if (code != fill) block.by_column.entries.push_back({row, std::min(code, values)});
  }
  block.by_column.end_list();
  block.usual.push_back(std::min(fill, values));
  if (missing > 0) __atomic_fetch_add(&cells.missing, missing, __ATOMIC_RELAXED);
}

}  // namespace

bool are_sparse(std::span<const InputColumn> columns, std::size_t rows) {
  std::size_t stored = 0;
  bool any = false;
  for (const InputColumn& cells : columns) {
    stored += stored_cells(*cells.column);
    any |= cells.column->is_sparse();
  }
  return any && are_few_cells(stored, rows, columns.size());
}

std::vector<std::uint32_t> missing_codes(const Ensemble& ensemble) {
  std::vector<std::uint32_t> missing(ensemble.width());
  for (std::size_t place = 0; place < missing.size(); ++place) {
    missing[place] = missing_code(ensemble, place);
  }
  return missing;
}

SparseFeature code_sparse_input(const Ensemble& ensemble, std::span<InputColumn> columns,
                                std::size_t place, std::size_t first, std::size_t count) {
  std::vector<std::uint32_t> codes(count);
  for (std::size_t done = 0; done < count; done += kRowsCodedAtOnce) {
    code_input(ensemble, columns, place, first + done,
               {&codes[done], std::min(kRowsCodedAtOnce, count - done)});
  }
  const std::uint32_t missing = missing_code(ensemble, place);
  for (std::uint32_t& code : codes) code = std::min(code, missing);
  return SparseFeature::of(codes);
}

SparseCodes code_sparse_rows(const Ensemble& ensemble, std::span<InputColumn> columns,
                             std::size_t first, std::size_t count) {
  SparseCodes block = {count};
  for (std::size_t place = 0; place < ensemble.width(); ++place) {
    if (place < columns.size() && columns[place].column->is_sparse()) {
      append_entries(ensemble.inputs[place], columns[place], first, block);
    } else {
      block.append(code_sparse_input(ensemble, columns, place, first, count));
    }
  }
  return block;
}

}  // namespace rocwood
