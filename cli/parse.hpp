#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace rocwood::cli {

/// Sets the flags and runs the command that `words` name, or prints help or the version.
/// Throws OptionError for bad usage.
void parse_and_run(const Command& program, const std::vector<std::string>& words);

}  // namespace rocwood::cli
