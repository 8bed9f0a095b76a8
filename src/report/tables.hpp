// A summary's tables, for the text and the HTML alike.
#pragma once

#include <vector>

#include "report/page.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report {

/// Each class's strength and correlation under a head; no rows without them.
std::vector<Cells> margin_table(const Diagnostics& diagnostics);

/// The most important first. Permutation importance orders the features where it was measured.
std::vector<Importance> by_importance(std::vector<Importance> features);

bool was_permuted(const Importance& feature);

}  // namespace rocwood::report
