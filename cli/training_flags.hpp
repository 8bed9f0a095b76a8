// The flags of rocwood/options.hpp, each declared once for every command that takes it.
#pragma once

#include "cli/command.hpp"
#include "rocwood/control.hpp"
#include "rocwood/options.hpp"

namespace rocwood::cli {

Section tree_flags(ForestOptions& forest);
Section sampling_flags(ForestOptions& forest);
Section decision_flags(DecisionOptions& decision);

/// --unlabeled, --no-oob, --importance and --seed.
Section training_flags(TrainOptions& options);

/// --threads.
Section control_flags(Control& control);

}  // namespace rocwood::cli
