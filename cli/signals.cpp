#include "cli/signals.hpp"

#include <pthread.h>
#include <unistd.h>

#include <array>

#include "cli/console.hpp"

namespace rocwood::cli {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP};
constexpr int kSignalExitBase = 128;

pthread_t main_thread;
std::vector<const char*> unfinished_files;  // changed only while the signals are held back

void end_now(int number) {
  if (::pthread_equal(::pthread_self(), main_thread) == 0) {
    ::pthread_kill(main_thread, number);  // which may be holding it back
    return;
  }
  for (const char* path : unfinished_files) ::unlink(path);
  erase_status();
  // A shell goes on with its loop unless the command died of the signal.
  std::signal(number, SIG_DFL);
  std::raise(number);
  ::_exit(kSignalExitBase + number);  // A container's first process cannot die of its own signal.
}

}  // namespace

SignalsHeldBack::SignalsHeldBack() {
  sigset_t held;
  sigemptyset(&held);
  for (const int number : kEndingSignals) sigaddset(&held, number);
  ::pthread_sigmask(SIG_BLOCK, &held, &earlier_);
}

SignalsHeldBack::~SignalsHeldBack() { ::pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

SignalHandling::SignalHandling() {
  main_thread = ::pthread_self();
  const auto handle = [&](int number, void (*handler)(int)) {
    struct sigaction action = {};
    ::sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) return;  // under nohup
    earlier_.emplace_back(number, action);
    action.sa_flags = SA_NODEFER | SA_RESTART;
    action.sa_handler = handler;
    ::sigaction(number, &action, nullptr);
  };
  for (const int number : kEndingSignals) handle(number, end_now);
  for (const int number : {SIGPIPE, SIGXFSZ}) handle(number, SIG_IGN);
}

SignalHandling::~SignalHandling() {
  erase_status();
  for (const auto& [number, action] : earlier_) ::sigaction(number, &action, nullptr);
}

GuardedFile::GuardedFile(const std::filesystem::path& path) {
  // Opening a named pipe waits for its reader, and makes no temporary file.
  if (std::error_code unknown; std::filesystem::is_fifo(path, unknown)) {
    file_.emplace(path);
    return;
  }
  const SignalsHeldBack held;
  temporary_ = file_.emplace(path).temporary();
  unfinished_files.push_back(temporary_.c_str());
}

GuardedFile::~GuardedFile() {
  const SignalsHeldBack held;
  file_.reset();
  std::erase(unfinished_files, temporary_.c_str());
}

}  // namespace rocwood::cli
