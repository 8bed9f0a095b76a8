// One call into the library: its threads, its progress and its stop flag.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <thread>

#include "rocwood/control.hpp"

namespace rocwood {

class ThreadPool;

class Job {
 public:
  explicit Job(Control control = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// For work inside one task of a parallel loop: it has so many threads, reports no progress of
  /// its own, and stops when this job does.
  [[nodiscard]] Job nested(int threads = 1) { return Job(*root_, threads); }

  [[nodiscard]] std::size_t threads() const;

  /// Starts a stage of `total` steps, outside any parallel loop. `stage` must be a literal.
  void begin(std::string_view stage, std::uint64_t total);

  /// Any thread may call these. check() throws Interrupted once the job has been stopped, and
  /// costs about as much as reading the clock.
  void advance(std::uint64_t steps = 1) { done_.fetch_add(steps, std::memory_order_relaxed); }
  void check();

  /// Runs body(task, worker) for every task below `tasks`, starting them in order. `worker`, below
  /// threads(), indexes scratch space. If tasks throw, the lowest one's exception is rethrown.
  /// A loop within a task has only that task's thread, unless it runs on a nested() job.
  void parallel_for(std::size_t tasks,
                    const std::function<void(std::size_t task, std::size_t worker)>& body);

  /// Ends the threads that wait for the next loop. A job that outlasts a call into the library must
  /// do this before that returns, since the process may then fork.
  void dismiss_helpers();

 private:
  Job(Job& root, int threads);

  void poll_caller();

  Control control_;
  Job* root_ = this;
  std::thread::id caller_ = std::this_thread::get_id();
  mutable std::atomic<std::size_t> threads_ = 0;  // found on first use: it takes system calls
  std::atomic<bool> stopped_ = false;
  std::chrono::steady_clock::time_point next_poll_ = {};
  std::string_view stage_;
  std::uint64_t total_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> pool_busy_ = false;
  std::unique_ptr<ThreadPool> pool_;  // made by the first loop that needs it
};

/// How many pieces of `size` it takes to hold `count`.
constexpr std::size_t pieces(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

}  // namespace rocwood
