// New rows as sparse codes, by the places of an ensemble's inputs and derived features.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/sparse_codes.hpp"
#include "scoring/scorer.hpp"

namespace rocwood {

/// Whether these columns are quicker to score so. The scores are the same either way.
bool are_sparse(std::span<const InputColumn> columns, std::size_t rows);

/// The code of a missing value at each place.
std::vector<std::uint32_t> missing_codes(const Ensemble& ensemble);

/// These two code `count` rows from `first` on: at one place, or at all.
SparseFeature code_sparse_input(const Ensemble& ensemble, std::span<InputColumn> columns,
                                std::size_t place, std::size_t first, std::size_t count);
SparseCodes code_sparse_rows(const Ensemble& ensemble, std::span<InputColumn> columns,
                             std::size_t first, std::size_t count);

}  // namespace rocwood
