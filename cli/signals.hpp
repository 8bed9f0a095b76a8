// Ctrl-C ends the process from inside the handler, so it acts at once wherever the program is:
// growing trees, or blocked on a pipe. Unfinished files are all that there is to clean up.
#pragma once

#include <csignal>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "base/files.hpp"

namespace rocwood::cli {

/// While this lives, SIGINT, SIGTERM and SIGHUP exit with 128 plus their number, and a closed
/// pipe or a file size limit makes a write fail rather than kill the process.
class SignalHandling {
 public:
  SignalHandling();
  SignalHandling(const SignalHandling&) = delete;
  SignalHandling& operator=(const SignalHandling&) = delete;
  ~SignalHandling();

 private:
  std::vector<std::pair<int, struct sigaction>> earlier_;
};

/// An AtomicFile whose temporary file those signals remove. Make and destroy one only while no
/// other thread runs, which is between calls into the library.
class GuardedFile {
 public:
  explicit GuardedFile(const std::filesystem::path& path);
  GuardedFile(const GuardedFile&) = delete;
  GuardedFile& operator=(const GuardedFile&) = delete;
  ~GuardedFile();

  AtomicFile* operator->() { return &*file_; }

 private:
  std::optional<AtomicFile> file_;
  std::filesystem::path temporary_;
};

}  // namespace rocwood::cli
