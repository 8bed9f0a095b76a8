#include "cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/files.hpp"
#include "base/text.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

constexpr std::size_t kUsualWidth = 80;

std::atomic<bool> status_shown = false;

}  // namespace

bool print(std::string_view bytes) {
  if (::isatty(STDOUT_FILENO) != 0) erase_status();
  const int error = write_all(STDOUT_FILENO, bytes);
  if (error == 0 || error == EPIPE) return error == 0;
  throw FileError("cannot write to standard output: " + std::generic_category().message(error));
}

void print_aside(std::string_view text) {
  erase_status();
  write_all(STDERR_FILENO, text);
}

void tell(std::string_view kind, std::string_view message) {
  if (!message.empty()) print_aside(fmt::format("rocwood: {}: {}\n", kind, printable(message)));
}

std::size_t terminal_width(int descriptor) {
  winsize size = {};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : kUsualWidth;
}

void show_status(std::string_view line) {
  status_shown = true;
  write_all(STDERR_FILENO, fmt::format("\r{}\x1b[K", line));
}

void erase_status() {
  if (status_shown.exchange(false)) write_all(STDERR_FILENO, "\r\x1b[K");
}

}  // namespace rocwood::cli
