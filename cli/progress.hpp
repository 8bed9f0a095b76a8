#pragma once

#include "rocwood/control.hpp"

namespace rocwood::cli {

/// Gives `control` a progress bar with the time left, if stderr is a terminal. It appears once
/// the work has taken a second.
Control with_progress_bar(Control control);

}  // namespace rocwood::cli
