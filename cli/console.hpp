// The standard streams: results on stdout; messages and the progress bar on stderr.
#pragma once

#include <cstddef>
#include <string_view>

#include "rocwood/control.hpp"

namespace rocwood::cli {

/// Writes to stdout. It gives false once the reader has gone, as `head` does, which is no error.
/// Any other failure throws FileError.
bool print(std::string_view bytes);

/// Writes to stderr, and ignores failure: there is nowhere left to report it.
void print_aside(std::string_view text);

/// One line on stderr, such as "rocwood: warning: ...". An empty message prints nothing.
void tell(std::string_view kind, std::string_view message);

/// The columns of the terminal behind a descriptor, or 0 if there is none.
std::size_t terminal_width(int descriptor);

/// Replaces the status line on stderr. Any other printing erases it first.
void show_status(std::string_view line);

/// Safe in a signal handler.
void erase_status();

/// Gives `control` a progress bar with the time left, if stderr is a terminal. It appears once
/// the work has taken a second.
Control with_progress_bar(Control control);

}  // namespace rocwood::cli
