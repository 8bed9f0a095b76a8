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

/// While this lives, SIGINT, SIGTERM and SIGHUP remove unfinished files before they end the
/// process, and a closed pipe or a file size limit makes a write fail rather than kill it.
class SignalHandling {
 public:
  SignalHandling();
  SignalHandling(const SignalHandling&) = delete;
  SignalHandling& operator=(const SignalHandling&) = delete;
  ~SignalHandling();

 private:
  std::vector<std::pair<int, struct sigaction>> earlier_;
};

/// Makes those signals wait. Like GuardedFile, it is for the thread that made the SignalHandling.
class SignalsHeldBack {
 public:
  SignalsHeldBack();
  SignalsHeldBack(const SignalsHeldBack&) = delete;
  SignalsHeldBack& operator=(const SignalsHeldBack&) = delete;
  ~SignalsHeldBack();

 private:
  sigset_t earlier_ = {};
};

/// An AtomicFile whose temporary file those signals remove.
class GuardedFile {
 public:
  explicit GuardedFile(const std::filesystem::path& path);
  GuardedFile(const GuardedFile&) = delete;
  GuardedFile& operator=(const GuardedFile&) = delete;
  ~GuardedFile();

  AtomicFile& get() { return *file_; }

 private:
  std::optional<AtomicFile> file_;
  std::filesystem::path temporary_;
};

}  // namespace rocwood::cli
