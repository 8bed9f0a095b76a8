// The flags that choose between a forest and boosters, and those whose meaning follows the choice.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "rocwood/options.hpp"

namespace rocwood::cli {

/// The value of --method.
Method method_named(const std::string& text);

/// --method, and after it every flag that says how the members are grown.
std::vector<Section> method_flags(TrainOptions& options);

}  // namespace rocwood::cli
