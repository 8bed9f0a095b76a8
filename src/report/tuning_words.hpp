// What the search found, for the text and the HTML alike. The summary must have a tuning.
#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"
#include "rocwood/summary.hpp"

namespace rocwood::report {

/// The gain over the default forest, and whether chance explains it.
std::string gain_words(const Summary& summary);

/// How many settings were tried and pooled, and what keeps the figures fair.
std::string search_words(const Tuning& tuning);

/// The settings in the model or, with `all`, every one that was tried.
std::vector<Cells> tried_table(const Tuning& tuning, bool all);

/// Each class's strength and correlation before and after, beside the paper's table 2.
std::vector<Cells> movement_table(const Summary& summary);
std::string movement_words(const Summary& summary);

}  // namespace rocwood::report
