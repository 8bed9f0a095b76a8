#pragma once

#include <cstdint>
#include <span>

#include "rocwood/summary.hpp"

namespace rocwood {

/// Makes the rows that a summary names count as in the file, from which some may be dropped.
inline void number_as_in_source(Summary& summary, std::span<const std::uint32_t> source_rows) {
  if (!summary.unlabeled) return;
  for (LikelyPositive& likely : summary.unlabeled->likely_positives) {
    if (likely.row < source_rows.size()) likely.row = source_rows[likely.row];
  }
}

}  // namespace rocwood
