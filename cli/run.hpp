#pragma once

#include <string>
#include <vector>

#include "base/converters.hpp"

namespace rocwood::cli {

/// The whole program: takes the words after its name, and gives the exit code.
/// Until it returns, Ctrl-C removes unfinished files and ends the process.
int run(const std::vector<std::string>& words, Converters lent = {});

}  // namespace rocwood::cli
